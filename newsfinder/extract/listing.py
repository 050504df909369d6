"""A page of links: a homepage, a section, or any page that a recursive crawl passes through."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import UTC, datetime, tzinfo
from itertools import islice

from selectolax.lexbor import LexborNode

from newsfinder import limits
from newsfinder.extract.authors import AUTHOR_PAGE
from newsfinder.extract.dates import When, parse_date
from newsfinder.extract.markup import ancestors
from newsfinder.extract.page import Page
from newsfinder.extract.page_dates import written_dates
from newsfinder.extract.pagination import following_page
from newsfinder.urls import clean_url

_MENU = "nav a, [role=navigation] a, body > header a, .menu a, .nav a, .navbar a, #menu a, #nav a"
_MARGIN = (
    "aside a, body > footer a, [role=contentinfo] a, [role=complementary] a, #footer a, .site-footer a, #sidebar a, "
    ".sidebar a, [class*=popular] a, [class*=most-read] a, [class*=trending] a"
)
_FEED_TYPE = re.compile(r"(?:rss|atom|rdf)\+xml|feed\+json|^(?:text|application)/xml$", re.IGNORECASE)
_FEED_ADDRESS = re.compile(r"/(?:rss|feed|atom)(?:\.xml|\.php|/)?$|\.rss$|[?&](?:f|format|feed)=rss", re.IGNORECASE)
_OLDER = re.compile(
    r"\W*(?:older|next|(?:load|show|see|view) more|more(?= \w)|previous(?= \w))"
    r"(?: (?:page|posts|entries|stories|articles|news|headlines))?\W*",
    re.IGNORECASE,
)
_FOR_SALE = re.compile(
    r"(?:buy|purchase|bid on) this domain|domain(?: name)?(?: \S+)? (?:is|may be|might be) (?:for sale|available)"
    r"|\w\.[a-z]{2,6} (?:is|may be) for sale|domain (?:is |has )?(?:parked|expired)|parked (?:free|domain)"
    r"|account (?:has been )?suspended",
    re.IGNORECASE,
)
_PARKING_SCRIPT = re.compile(r"""sedoparking\.com|parkingcrew\.net|window\.park\b|location\.href=["']/lander""")
_MOUNT_POINT = "#root, #app, #__next, #__nuxt, app-root, main"
_PLACEHOLDER_CHARS = 30  # such as "Loading"
_ANCESTORS = 6


@dataclass(slots=True)
class Anchor:
    url: str  # cleaned
    text: str
    in_menu: bool = False
    in_margin: bool = False  # a sidebar or the footer
    ancestors: tuple[int, ...] = ()  # nearest first; links that share one stand in the same list
    published: datetime | None = None  # as the page shows it beside the link
    day_only: bool = False


@dataclass(slots=True)
class Listing:
    url: str
    anchors: list[Anchor]  # each address once, in page order
    feeds: list[Anchor]  # those that the page advertises, then links that look like one
    older: str | None  # the next page of the list
    profiles: list[str] = field(default_factory=list)  # what it marks as its own accounts elsewhere
    api: str | None = None  # the root of the WordPress API that it advertises


def read_listing(page: Page, zone: tzinfo = UTC) -> Listing:
    """`zone` is for dates that name none."""
    tree = page.tree
    nodes = tree.css("a[href]")
    if len(nodes) > limits.PAGE_LINKS:
        raise ValueError(f"more than {limits.PAGE_LINKS:,} links on a page")
    declared = tree.css_first("base[href]")
    base = (declared and _address(declared, page.url)) or page.url
    menu, margin = ({node.mem_id for node in tree.css(selector)} for selector in (_MENU, _MARGIN))
    anchors: dict[str, Anchor] = {}
    headlines: defaultdict[int, dict[str, bool]] = defaultdict(dict)  # in each element; true for a heading
    for node in nodes:
        if url := _address(node, base):
            anchor = Anchor(url, _label(node), node.mem_id in menu, node.mem_id in margin, _ancestors(node))
            anchors[url] = _merged(anchors[url], anchor) if url in anchors else anchor
            in_heading = _is_heading(node)
            is_worded = anchor.text.count(" ") >= 2 and not node.attrs.get("rel") and not node.css_first("time")
            if in_heading or (is_worded and not AUTHOR_PAGE.search(url)):
                for holder in (node.mem_id, *anchor.ancestors):
                    headlines[holder][url] = in_heading or headlines[holder].get(url, False)
    _add_dates(anchors, headlines, _shown_dates(page, zone))
    feeds = [
        Anchor(url, node.attributes.get("title") or "")
        for node in tree.css("link[rel~=alternate][href][type]")
        if _FEED_TYPE.search(node.attributes["type"] or "") and (url := _address(node, base))
    ]
    feeds += [anchor for anchor in anchors.values() if _FEED_ADDRESS.search(anchor.url)]
    marked = tree.css_first("link[rel~=next][href], a[rel~=next][href]")
    worded = (anchor.url for anchor in anchors.values() if _OLDER.fullmatch(anchor.text))
    older = following_page(page.url, list(anchors)) or (marked and _address(marked, base)) or next(worded, None)
    profiles = [url for node in tree.css("[rel~=me][href]") if (url := _address(node, base))]
    api = tree.css_first('link[rel="https://api.w.org/"][href]')
    return Listing(page.url, list(anchors.values()), feeds, older, profiles, _address(api, base) if api else None)


def _shown_dates(page: Page, zone: tzinfo) -> Iterator[tuple[LexborNode, When, str]]:
    """Each date with its element and, unless it is marked as a time, the line that it stands in."""
    marked = page.tree.css(
        "time[datetime]:not(.updated:not(.published), [itemprop=dateModified], figure *, h2 *, h3 *)"
    )
    for node in marked:
        if when := parse_date(node.attributes["datetime"] or "", zone):
            yield node, when, ""
    for line in page.layout.lines if len(marked) < 3 else ():
        if len(line.text) < 100 and (when := parse_date(next(written_dates(page, line), ""), zone)):
            yield line.box.node, when, line.text


def _add_dates(
    anchors: dict[str, Anchor], headlines: dict[int, dict[str, bool]], dates: Iterator[tuple[LexborNode, When, str]]
) -> None:
    """A date is a link's if the smallest element that holds it and a headline has no other headline."""
    found: defaultdict[str, list[When]] = defaultdict(list)
    for node, when, text in dates:
        held = next(filter(None, (headlines.get(outer.mem_id) for outer in islice(ancestors(node), _ANCESTORS))), {})
        urls = list(islice(filter(held.get, held), 2)) or list(islice(held, 2))
        # A date within a headline is what the story is about.
        if len(urls) == 1 and not (text and parse_date(anchors[urls[0]].text)):
            found[urls[0]].append(when)
    for url, whens in found.items():
        if len({when.moment.date() for when in whens}) == 1:  # a wrong date would lose the story, so none in doubt
            anchors[url].published, anchors[url].day_only = whens[0]


def _is_heading(link: LexborNode) -> bool:
    return any(node and node.tag in ("h1", "h2", "h3", "h4") for node in (link.parent, *link.iter()))


def is_parked(page: Page) -> bool:
    """For sale or suspended. Asked only of a homepage with next to no stories, as a headline may say the same."""
    headings = " ".join(node.text(separator=" ") for node in page.tree.css("title, h1, h2, p")[:30])
    scripts = " ".join(node.html or "" for node in page.tree.css("script")[:10])
    return bool(_FOR_SALE.search(headings[:5000]) or _PARKING_SCRIPT.search(scripts))


def is_empty_shell(page: Page) -> bool:
    """Shows nothing until its scripts have run."""
    body = page.tree.body
    if not body or not page.tree.css_first("script") or page.tree.css_first(".wp-die-message"):
        return False
    if not page.tree.css_first("h1, article"):
        # A menu and a footer may stand around the place that scripts fill. An empty <main> may be a mere link target.
        mounts = (
            node for node in page.tree.css(_MOUNT_POINT) if node.tag != "main" or not page.tree.css_first("h2, h3")
        )
        if any(len(node.text(strip=True)) < _PLACEHOLDER_CHARS and not node.css_first("a") for node in mounts):
            return True
    shown = 0
    for node in body.traverse(include_text=True):
        if node.is_text_node and node.parent and node.parent.tag not in ("script", "style", "noscript", "template"):
            shown += len((node.text_content or "").strip())
            if shown > 150:
                return False
    return len(page.tree.css("a[href]")) < 5


def _address(node: LexborNode, base: str) -> str | None:
    href = node.attributes.get("href") or "#"
    return None if href.startswith("#") else clean_url(href, base)


def _label(node: LexborNode) -> str:
    """A card's link may hold a teaser as well as the headline."""
    heading = node.css_first("h1, h2, h3, h4") if node.first_child != node.last_child else None
    text = (heading or node).text(separator=" ")[:400]
    return " ".join(text.split()) or node.attributes.get("aria-label") or node.attributes.get("title") or ""


def _ancestors(node: LexborNode) -> tuple[int, ...]:
    return tuple(outer.mem_id for outer in islice(ancestors(node.parent), _ANCESTORS))


def _merged(first: Anchor, again: Anchor) -> Anchor:
    """Two links to one address: a picture and its headline, or a story in the list and in a sidebar."""
    best = again if (first.in_margin or first.in_menu) and not (again.in_margin or again.in_menu) else first
    return Anchor(first.url, max(first.text, again.text, key=len), best.in_menu, best.in_margin, best.ancestors)
