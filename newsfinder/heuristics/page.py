"""The heuristics that a site's rules can name. Each reads the page's one parse."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from selectolax.lexbor import LexborNode

from newsfinder.extract.page import Page
from newsfinder.extract.weights import Signs, points
from newsfinder.heuristics.evidence import page_signs
from newsfinder.heuristics.url_rank import rank_url
from newsfinder.urls import clean_url, host_key

# The heuristics that are pipeline stages of their own, and whose values the default verdict weighs.
STAGES = ("og_type", "linked_headlines", "is_not_from_subdomain", "url_rank")
_HEADINGS = "h1, h2, h3, h4, h5, h6"


@dataclass(frozen=True, slots=True)
class Context:
    """How the page was reached."""

    site_url: str
    crawler: str = "local"
    min_headlines: int = 5
    link_text: str = ""
    listed: bool = False  # by the site's feed or API, under the title `link_text`
    values: Mapping[str, object] = field(default_factory=dict)  # of the heuristics that have been measured already


def og_type(page: Page, context: Context) -> bool:
    return page.metadata.is_og_article


def linked_headlines(page: Page, context: Context) -> bool | float:
    """The share of headings that hold a link."""
    return _linked_share(page.tree.css(_HEADINGS), context)


def self_linked_headlines(page: Page, context: Context) -> bool | float:
    """The share of headings that hold a link to the site or one of its subdomains."""
    site = "." + host_key(context.site_url)

    def on_site(href: str) -> bool:
        return f".{host_key(clean_url(href, page.url) or '')}".endswith(site)

    return _linked_share(page.tree.css(_HEADINGS), context, on_site)


def main_content_linked_headlines(page: Page, context: Context) -> bool | float:
    """`linked_headlines` within the element that holds the story."""
    return _linked_share(page.story_element.css(_HEADINGS), context)


def meta_contains_article_keyword(page: Page, context: Context) -> bool:
    return any("article" in (value or "") for node in page.tree.css("meta") for value in node.attributes.values())


def crawler_contains_only_article_alikes(page: Page, context: Context) -> bool:
    return context.crawler in ("rss", "sitemap")


def is_not_from_subdomain(page: Page, context: Context) -> bool:
    return host_key(page.url) == host_key(context.site_url)


def url_rank(page: Page, context: Context) -> float:
    return rank_url(page.url, context.link_text)


def looks_like_article(page: Page, context: Context) -> bool:
    """Does the page hold one story? Which kind of story is a question for `Page.kind`."""
    return sum(weigh(page, context).values()) > 0


def weigh(page: Page, context: Context) -> dict[str, float]:
    """The points that each sign gives to `looks_like_article`."""
    return points("page", signs_of(page, context))


def signs_of(page: Page, context: Context) -> Signs:
    values = {}
    for name in STAGES:  # a user's own heuristic of the same name may have recorded anything
        value = context.values.get(name)
        values[name] = value if isinstance(value, bool | float) else BUILT_IN[name](page, context)
    return page_signs(page, values, context.link_text if context.listed else None)


def _linked_share(
    headings: list[LexborNode], context: Context, counts: Callable[[str], bool] = lambda _: True
) -> bool | float:
    """True, which passes any bound, where the headings are too few for a ratio to mean anything."""
    if len(headings) < context.min_headlines:
        return True
    links = ((node for node in heading.traverse() if node.tag == "a" and "href" in node.attrs) for heading in headings)
    linked = sum(any(counts(link.attrs["href"] or "") for link in own) for own in links)
    return linked / len(headings) if headings else 0.0


_ALL: tuple[Callable[[Page, Context], bool | float], ...] = (
    looks_like_article,
    url_rank,
    og_type,
    linked_headlines,
    self_linked_headlines,
    main_content_linked_headlines,
    meta_contains_article_keyword,
    crawler_contains_only_article_alikes,
    is_not_from_subdomain,
)
BUILT_IN = {heuristic.__name__: heuristic for heuristic in _ALL}
