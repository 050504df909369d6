"""The lists of stories. Each route narrows one Query, which serves the page, its RSS and its JSON."""

from collections import Counter
from dataclasses import replace
from datetime import UTC, date, datetime, time, timedelta

from flask import Blueprint, Response, abort

from newsfinder import clock
from newsfinder.errors import InputError
from newsfinder.geo import areas
from newsfinder.geo.places import area_of
from newsfinder.newsroom import front_page, lists
from newsfinder.newsroom.rules.acceptance import MAIN_FEED_SIZE
from newsfinder.stations import off_region
from newsfinder.store import stories
from newsfinder.web import formats, map_data, near, params, place_links, security
from newsfinder.web.formats import Listing, listed
from newsfinder.web.site import room, site, store
from newsfinder.web.slices import Slice, everything, named, unbounded
from newsfinder.web.wording import MONTHS

routes = Blueprint("slices", __name__)

_PLACE = f"/{place_links.PREFIX}<area:key>"
_GEOTAGGED_MILES = 1
_TOPICS_SHOWN, _PLACES_SHOWN = 14, 10


def _show(shown: Slice, template: str = "lists/stories.html", **context: object) -> Response:
    number = params.page_number()
    if shown.main:
        page = lists.main_feed(store(), shown.query, clock.now(), number)
    else:
        page = lists.page(store(), shown.query, number, params.MOST_IDS if shown.query.ids else MAIN_FEED_SIZE)
    return _respond(shown, page, template, **context)


def _respond(shown: Slice, page: lists.Page, template: str, **context: object) -> Response:
    if formats.wanted() == "html":
        topics = Counter(tag for entry in page.entries for tag in entry.shown_tags if tag not in shown.tags)
        places = place_links.in_focus(entry.article for entry in page.entries)
        context |= {
            "slice": shown,
            "entries": page.entries,
            "late": page.late,
            "topics": [tag for tag, _ in topics.most_common(_TOPICS_SHOWN)],
            "places": [area for area in places if area != shown.area][:_PLACES_SHOWN],
            "map": map_data.beside(page.entries, shown.region if shown.query.radius else None, stations=shown.main),
            "store_is_empty": not page.entries and not stories.last_seq(store()),
            "crawl": near.crawl_notice() if shown.main else None,
        }
    lines = (formats.line_of(entry.article) for entry in page.entries)
    return Listing(shown.heading, shown.described(), page.has_next).respond(lines, template, **context)


@listed(routes, "/")
def front() -> Response:
    whole = everything()
    heading = f"News around {whole.region.name}" if whole.region and whole.region != site().region else "Latest"
    shown = replace(whole, heading=heading, main=whole.query.status == "accepted" and not whole.query.search)
    query, centre = shown.query, shown.region.centre if shown.region else None
    area = (centre.area or area_of(centre)) if centre and not query.about else None
    if params.order() == "newest" or not shown.main or formats.wanted() != "html":
        return _show(shown, own_area=area)
    if not centre and (asked := areas.by_key(query.about or "")):
        query = replace(query, latitude=asked.latitude, longitude=asked.longitude)
    found = front_page.page(store(), query, clock.now(), params.page_number(), area, off_region.keys(store()))
    return _respond(shown, found.page, "lists/stories.html", own_area=area, events=found.events, ranked=found.ranked)


@listed(routes, "/<subject>")
def subject_page(subject: str) -> Response:
    shown = named(subject)
    tag = shown.tags[0] if shown.tags and shown.slug == shown.tags[0].slug else None
    parent = room().tags.find(tag.parent) if tag and tag.parent else None
    return _show(shown, tag=tag, parent=parent, children=room().tags.children(tag.slug) if tag else [])


@listed(routes, _PLACE)
def place_page(key: str) -> Response:
    shown = named(key=key)
    return _show(shown, holders=areas.parents(shown.area) if shown.area else ())


@listed(routes, "/geotagged")
@listed(routes, "/<subject>/geotagged")
def geotagged(subject: str = "") -> Response:
    chosen = params.chosen_region(_GEOTAGGED_MILES)
    if not (params.text("radius") or params.text("ids") or params.text("place")):
        params.carry_nothing()  # a spot on the map, not a region to read on in
    whole = named(subject, chosen=chosen)
    query = replace(whole.query, geotagged=True, by_place=True)
    if ids := params.ids():
        return _show(whole.narrowed("On the map", replace(query, ids=ids, radius=None, grouped=False)))
    return _show(whole.narrowed("Geotagged", query))


@listed(routes, "/search")
def search() -> Response:
    whole = everything()
    if not whole.query.search:
        return _show(whole.narrowed("Search", replace(whole.query, ids=())))
    return _show(replace(whole, heading=f"Search: {whole.query.search}"))


@listed(routes, "/archive/<month:month>")
@listed(routes, "/<subject>/<month:month>")
@listed(routes, f"{_PLACE}/<month:month>")
def one_month(month: str, subject: str = "", key: str = "") -> Response:
    year, _, name = month.lower().partition("-")
    if name not in MONTHS or int(year) not in params.YEARS:
        raise InputError(f"{month[:40]!r} is not a month, such as 2024-jan")
    first = date(int(year), MONTHS.index(name) + 1, 1)
    whole = named(subject, key)
    return _show(whole.narrowed(f"{first:%B %Y}", lists.in_month(whole.query, first.year, first.month, site().zone)))


@listed(routes, "/accepted")
def accepted() -> Response:
    whole, day = everything(anywhere=bool(security.editor())), params.day("date")
    query, heading = replace(whole.query, order="accepted", grouped=False), "Accepted"
    if day:
        start = datetime.combine(day, time.min, UTC)
        query = replace(query, accepted_since=start, accepted_until=start + timedelta(days=1))
        heading = f"Accepted on {day:%B} {day.day}, {day.year}"
    today = clock.now().date()
    days = [min(today, (day or today) + timedelta(days=2)) - timedelta(days=back) for back in range(7)]
    return _show(whole.narrowed(heading, query), "lists/accepted.html", day=day, days=days)


@listed(routes, "/feed/<slug>")
def one_feed(slug: str) -> Response:
    feed, whole = room().feeds.get(slug), unbounded()
    return _show(replace(whole, heading=feed.name, query=replace(whole.query, feed_url=feed.url), feed=feed))


@listed(routes, "/feeds/inbox")
def inbox() -> Response:
    if not security.editor():
        abort(security.to_log_in())
    whole = everything(anywhere=True)
    status = params.text("status") or "suggested"
    return _show(whole.narrowed("Inbox", replace(whole.query, status=status, grouped=False)), "lists/inbox.html")
