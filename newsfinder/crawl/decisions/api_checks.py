"""Which of an API's lists hold stories, and whether its text is what the public is shown."""

import re
from collections.abc import Collection, Iterable, Sequence

from newsfinder.crawl.decisions.sitemap_children import lists_stories
from newsfinder.extract.text import plain
from newsfinder.items import Article, Link
from newsfinder.newsroom.rules.words import words

MOST_TYPES = 5

_TYPE_IN_SITEMAP = re.compile(r"posts-([\w-]+)-\d+\.xml|=posts&.*subtype=([\w-]+)|/([\w-]+?)-sitemap\d*\.xml")
_STORY_TYPE = re.compile(r"^post$|articl|stor(?:y|ies)|news(?!letter|pack)|brief|column|opinion|editorial|obit|sport")
_OTHER_TYPE = re.compile(
    r"^(?:page|attachment|post_tag|post_format|nav_menu_item|feedback|ads?|wp_\w+|jp_\w+|jb_\w+|tribe_\w+|newspack_\w+"
    r"|elementor\w*|e-[\w-]+|et_\w+|rm_\w+|tdb_\w+|spectra[\w-]*|kadence\w*)$|popup|template|block|layout|slide|form$|advert"
)
_RUN = 5  # words


def may_hold_stories(post_type: str) -> bool:
    return not _OTHER_TYPE.search(post_type) and lists_stories(f"/{post_type}")


def is_named_for_stories(post_type: str) -> bool:
    return bool(_STORY_TYPE.search(post_type))


def types_in_sitemaps(urls: Iterable[str]) -> set[str]:
    """The post types that the children of a sitemap index are named after."""
    names = (found[found.lastindex or 0] for url in urls if (found := _TYPE_IN_SITEMAP.search(url)))
    return {name for name in names if may_hold_stories(name) and name != "news"}


def samples(links: Sequence[Link], marked: Collection[str], feed: Sequence[Link]) -> list[Link]:
    """The stories whose pages are likeliest to withhold something, likeliest first.

    Those are the ones that the feed cuts short while it gives others whole, those with a label such as "Premium", and
    then the longest and the oldest.
    """
    whole = [link for link in links if link.content and "<!--nextpage-->" not in link.content]
    in_feed = {entry.url: len(plain(entry.content or "")) for entry in feed}
    shares = {k.url: in_feed[k.url] / (len(plain(k.content or "")) or 1) for k in whole if k.url in in_feed}
    cut = [link for link in whole if shares.get(link.url, 1) < 0.8 < max(shares.values(), default=0)]
    by_length = sorted(whole, key=lambda link: len(link.content or ""), reverse=True)
    labelled = [link for link in by_length if link.url in marked]
    oldest = [link for link in reversed(whole) if link in by_length[: len(whole) // 2 + 1]]
    return list({k.url: k for k in (*cut[:1], *labelled[:1], *by_length[:1], *oldest[:1], *by_length)}.values())


def differs_from_page(given: Article, page: Article, shown: str) -> bool:
    """`shown` is all the text of the page. It may show less than the API gives, or more, or another byline."""
    text, shown = words(given.text or ""), f" {' '.join(words(' '.join([shown, *page.authors])))} "
    runs = [" ".join(text[at : at + _RUN]) for at in range(0, len(text) - _RUN + 1, _RUN)]
    return (
        page.paywalled
        or sum(run not in shown for run in runs) > 0.15 * len(runs)
        or len(page.text or "") > 1.5 * len(given.text or "") + 300
        or (bool(page.authors) and not any(f" {' '.join(words(name))} " in shown for name in given.authors))
        or len(page.authors) > max(len(given.authors), 1)
    )
