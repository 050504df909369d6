"""What fit_weights.py learns from: the signs of each saved page and link, with the right answer."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from urllib.parse import urljoin

from benchmarks.saved_pages import AS_SAVED, Saved, changed_pages, saved_links, saved_pages, shingles, site_of
from newsfinder.extract.blocks import Block, Marks
from newsfinder.extract.container import Container
from newsfinder.extract.page import Page
from newsfinder.extract.weights import Signs
from newsfinder.heuristics.page import Context, signs_of
from newsfinder.heuristics.url_rank import link_signs, read_address, ruled_out
from tests.heuristics.addresses import OTHERS, STORIES, WITH_TEXT

COUNTS = {AS_SAVED: 1, "address disguised": 0.15}  # what a page counts for; after any other change, 0.4


@dataclass(frozen=True)
class Example:
    site: str
    weight: float
    options: list[Signs]
    right: list[bool]


def _yes_or_no(site: str, weight: float, signs: Signs, answer: bool) -> Example:
    return Example(site, weight, [signs, {}], [answer, not answer])


def _pages() -> Iterator[tuple[Saved, float]]:
    for change, pages in changed_pages().items():
        yield from ((page, COUNTS.get(change, 0.4)) for page in pages)


@cache
def _blocks() -> tuple[list[Example], list[Example]]:
    cores, joins = [], []
    for saved, weight in _pages():
        page, true = Page(saved.html, saved.url), shingles(saved.text)
        if not true or page.metadata.has_type("liveblogposting"):  # the sources disagree on what its text is
            continue

        def counts(block: Block, true: object = true) -> tuple[int, int]:
            runs = [run for line in block.lines for run in shingles(line.text).elements()]
            return sum(run in true for run in runs), len(runs)

        container = Container(page.layout, Marks(page.layout, page.url), page.pointers)
        candidates = list(container.cores())
        gains = [2 * right - total for right, total in (counts(block) for block, _ in candidates)]
        if (best := max(gains, default=0)) > 0:
            options = [signs for _, signs in candidates]
            cores.append(Example(saved.site, weight, options, [gain >= 0.3 * best for gain in gains]))
            for block, signs in container.others(candidates[gains.index(best)][0]):
                right, total = counts(block)  # a block counts by its share of the story
                share = min(total / true.total(), 0.5)
                joins.append(_yes_or_no(saved.site, weight * (10 * share + 0.15), signs, 2 * right > total))
    return cores, joins


def _homepage(page: Saved) -> str:
    """On the host that most of the site's saved stories are on."""
    hosts = Counter(
        urljoin(other.url, "/") for other in saved_pages() if other.site == page.site and other.kind == "article"
    )
    return max(hosts, key=hosts.__getitem__, default=f"https://{page.site}/")


def _verdicts() -> Iterator[Example]:
    """Videos and galleries are left out: the verdict passes them, and their kind tells them from articles."""
    for saved, weight in _pages():
        if saved.kind not in ("video", "gallery"):
            signs = signs_of(Page(saved.html, saved.url), Context(_homepage(saved)))
            is_story = saved.kind == "article"
            yield _yes_or_no(saved.site, weight * (1 if is_story else 1.5), signs, is_story)


def _links() -> Iterator[Example]:
    """Each saved link counts with its text and, as a sitemap lists it, without."""
    made_up = [("", 25.0, *link) for link in (*((path, "", path in STORIES) for path in STORIES + OTHERS), *WITH_TEXT)]
    saved = [
        (site_of(link.url), weight, link.url, text, link.is_article)
        for link in saved_links()
        for text, weight in ((link.text, 1.0), ("", 0.4))
    ]
    for site, weight, url, text, answer in saved + made_up:
        if not ruled_out(address := read_address(url)):
            yield _yes_or_no(site, weight, dict.fromkeys(link_signs(address, text), 1), answer)


EXAMPLES = {"core": lambda: _blocks()[0], "join": lambda: _blocks()[1], "page": _verdicts, "link": _links}
