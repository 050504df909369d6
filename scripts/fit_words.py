"""Chooses the words of newsfinder/extract/words.json by the saved pages and links. fit_weights.py runs it.

A word of candidate_words.toml is dropped if too many of the sites that use it do so in another sense than its list's.
One that no saved site uses is kept, since few of them are local ones. The section words have no candidates: they are
those, other than names, that the menus of several sites use in addresses.
"""

import tomllib
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from benchmarks.saved_pages import Saved, saved_links, saved_pages, shingles, site_of
from newsfinder import rank_url
from newsfinder.extract.blocks import lineages
from newsfinder.extract.page import Page
from newsfinder.extract.roles import name_role, role_of, words_in
from newsfinder.extract.weights import WORDS
from newsfinder.geo.lexicon import is_first_name, is_ordinary
from newsfinder.heuristics.url_rank import phrases_in, read_address, ruled_out
from newsfinder.urls import clean_url
from tests.heuristics.addresses import OTHERS, STORIES

_GROUPS = tomllib.loads(Path(__file__).with_name("candidate_words.toml").read_text("utf-8"))
CANDIDATES = {name: frozenset(words.split()) for group in _GROUPS.values() for name, words in group.items()}
SECTIONS = "section words"
FEWEST_SITES = 4  # for a section word
MOST_WRONG = {"story folders": 0.5}  # the share of its sites that may use a word otherwise; for any other list, 0.25
MADE_UP = ""  # the site of the tests' addresses, which show what local sites have and the saved ones lack

Vote = tuple[str, str, str, int]  # a list, a word, a site, and whether the site bears it out (1), denies it (-1) or 0


def use(table: dict[str, frozenset[str]]) -> None:
    WORDS.update(table)
    for cached in (name_role, role_of, read_address, rank_url):
        cached.cache_clear()


def choose(left_out: frozenset[str] = frozenset()) -> dict[str, frozenset[str]]:
    """The lists, from all sites but those left out."""
    table = {name: set(words) for name, words in CANDIDATES.items()} | {SECTIONS: set()}
    for (name, word), sites in _tallies().items():
        votes = [vote for site, vote in sites.items() if site not in left_out]
        is_usual = len(votes) >= FEWEST_SITES or name != SECTIONS
        is_sound = sum(vote < 0 for vote in votes) <= MOST_WRONG.get(name, 0.25) * len(votes)
        if sites[MADE_UP] > 0 or (is_usual and is_sound):
            table[name].add(word)
        else:
            table[name].discard(word)
    return {name: frozenset(words) for name, words in table.items()}


@cache
def _tallies() -> dict[tuple[str, str], Counter[str]]:
    """For each word of each list, the sum of each site's votes."""
    use(CANDIDATES | {SECTIONS: frozenset()})
    tallies: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    for name, word, site, vote in (*(vote for page in saved_pages() for vote in _class_votes(page)), *_link_votes()):
        tallies[name, word][site] += vote
    return tallies


def _class_votes(saved: Saved) -> Iterator[Vote]:
    """Only a page with a true text can deny a word. The boxes around that text deny none: their names are not read."""

    def votes(names: str, holds_story: bool | None) -> Iterator[Vote]:
        words = {word for name in names.split() if name_role(name) for word in words_in(name)}
        for name in _GROUPS["classes"]:
            vote = 0 if holds_story is None else 1 if holds_story == (name == "body") else -1
            yield from ((name, word, saved.site, vote) for word in words & CANDIDATES[name])

    page, true = Page(saved.html, saved.url), shingles(saved.text)
    for node in page.tree.css("body [class], body [id], body [role]"):
        yield from votes(" ".join(node.attributes.get(key) or "" for key in ("class", "id", "role")), None)
    runs = [shingles(line.text) for line in page.layout.lines]
    story = [line for line, own in zip(page.layout.lines, runs, strict=True) if (own & true).total() > 9]
    around = lineages(line.box for line in story[len(story) // 2 :][:1])
    for box in page.layout.boxes if story else ():
        holds_story = any(box.start <= line.index < box.end for line in story)
        yield from (vote for vote in votes(box.names, holds_story) if box not in around or vote[0] == "body")


def _link_votes() -> Iterator[Vote]:
    for site, url, text, is_story in _links():
        address = read_address(url)
        for name in _GROUPS["folders"]:
            folders = address.folders - {"".join(address.slug)}
            vote = 1 if is_story == (name == "story folders") else -1
            yield from ((name, word, site, vote) for word in folders & CANDIDATES[name])
        said = {"-".join(address.slug), *phrases_in(address.slug), *phrases_in(text.lower().split())}
        for phrase in said & CANDIDATES["standing phrases"]:
            yield "standing phrases", phrase, site, -1 if is_story else 1
        is_other = is_story or address.has_id or ruled_out(address) or address.folders & WORDS["never stories"]
        if not is_other and len(address.slug) < 5:
            words = (word for word in address.slug if word.isalpha() and (is_ordinary(word) or not is_first_name(word)))
            yield from ((SECTIONS, word, site, 1) for word in words)


def _links() -> Iterator[tuple[str, str, str, bool]]:
    """The labelled links, and the saved pages' own: a long text is taken for a headline, a short one for a label."""
    yield from ((MADE_UP, path, "", path in STORIES) for path in STORIES + OTHERS)
    yield from ((site_of(link.url), link.url, link.text, link.is_article) for link in saved_links())
    for saved in saved_pages():
        for link in Page(saved.html, saved.url).tree.css("a[href^='/'], a[href^=http]"):
            url, text = clean_url(link.attributes["href"], saved.url), link.text(separator=" ")
            if url and site_of(url) == saved.site and (count := len(text.split())) not in (0, 4, 5, 6):
                yield saved.site, url, text, count > 6
