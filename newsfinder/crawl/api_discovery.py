"""Finds the lists of an API that a homepage advertises: posts, and the site's own types of post."""

from contextlib import suppress
from dataclasses import dataclass

from newsfinder.crawl.decisions import api_checks, sitemap_children
from newsfinder.crawl.visit import Visit
from newsfinder.extract import wordpress_api as api
from newsfinder.middlewares.failures import Disallowed, Gone, Refused, Unreachable


@dataclass(slots=True)
class ApiLists:
    urls: dict[str, str]  # by post type
    hidden: set[str]  # the types that the sitemap has and the API has not


async def find_lists(visit: Visit, root: str, sitemap: str | None) -> ApiLists:
    """The sitemap index names the types too, and also those that the API leaves out, so it is asked first."""
    named: set[str] = set()
    if sitemap:
        with suppress(Gone, Refused, Disallowed, Unreachable):
            reply = await visit.peek(sitemap, "parse_sitemap")
            series = sitemap_children.choose_children(reply.links, sitemap, visit.window)
            is_index = reply.document and reply.document[0].is_index
            named = api_checks.types_in_sitemaps(each.urls[0] for each in series) if is_index else named
    routes = {"post": api.POSTS}
    if named != {"post"}:
        try:
            routes |= api.read_types((await visit.get(api.route(root, api.TYPES))).response.body)
        except (Gone, Refused, Disallowed, ValueError):  # its posts may be open all the same
            pass
        except Unreachable:
            return ApiLists({}, set())
    likely = [name for name in routes if api_checks.may_hold_stories(name) and (name in named | {"post"} or not named)]
    likely.sort(key=lambda name: not api_checks.is_named_for_stories(name))
    urls = {name: api.route(root, routes[name]) for name in likely[: api_checks.MOST_TYPES]}
    return ApiLists(urls, named - urls.keys())
