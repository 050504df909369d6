"""The lists of things other than stories: tags, publishers, feeds, watched pages and months."""

import io
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import TypeVar

from flask import Blueprint, Response, render_template, request

from newsfinder.items import Article, Station
from newsfinder.newsroom import lists
from newsfinder.newsroom.rules.records import Feed, Publisher, Tag
from newsfinder.stations.identity import by_outlet
from newsfinder.store import watchlist
from newsfinder.web import formats, map_data, params, slices
from newsfinder.web.formats import Line, Listing, line_of, listed, one_page
from newsfinder.web.site import room, site, store

routes = Blueprint("indexes", __name__)

_PUBLISHERS_ON_A_PAGE = 100
_Named = TypeVar("_Named", Publisher, Feed)


def _matching(things: Sequence[_Named]) -> list[_Named]:
    wanted = params.text("q").casefold()
    return [thing for thing in things if wanted in thing.name.casefold() or wanted in thing.url.casefold()]


def _publisher_line(publisher: Publisher) -> Line:
    place = publisher.place
    return line_of(
        Article(
            publisher.url,
            id=publisher.slug,
            title=publisher.name,
            published=publisher.added_at,
            station=publisher.name,
            station_url=publisher.url,
            city=publisher.city,
            state=publisher.state,
            place=place.name if place else None,
            latitude=publisher.latitude,
            longitude=publisher.longitude,
        )
    )


def _tag_record(tag: Tag) -> Line:
    place = tag.place
    where = {
        "place": place and place.name,
        "latitude": place and place.latitude,
        "longitude": place and place.longitude,
    }
    return {"slug": tag.slug, "name": tag.name, "description": tag.description, "parent": tag.parent} | where


def _publisher_record(publisher: Publisher) -> Line:
    return {
        name: getattr(publisher, name) for name in ("slug", "name", "url", "city", "state", "latitude", "longitude")
    }


@listed(routes, "/tags")
def tags() -> Response:
    every = room().tags.all()
    if formats.wanted() == "json":
        return formats.json_response([_tag_record(tag) for tag in every])
    lines = (line_of(Article(request.host_url + tag.slug, title=tag.name, summary=tag.description)) for tag in every)
    listing = Listing("Topics", "Every topic has a page and a feed of its own")
    return listing.respond(lines, "tags.html", children=by_parent(every))


def by_parent(every: Sequence[Tag]) -> dict[str | None, list[Tag]]:
    children = defaultdict(list)
    for tag in every:
        children[tag.parent].append(tag)
    return children


def _publishers(*, newest_first: bool) -> list[Publisher]:
    every, chosen = _matching(room().publishers.all(newest_first)), params.chosen_region()
    return [each for each in every if chosen.holds(each.latitude, each.longitude)] if chosen else every


@listed(routes, "/publishers")
def publishers() -> Response:
    if params.text("marker"):
        return _publishers_of_marker()
    every = _publishers(newest_first=False)
    if formats.wanted() == "json":
        return formats.json_response([_publisher_record(publisher) for publisher in every])
    outlets, has_next = one_page(by_outlet(every), _PUBLISHERS_ON_A_PAGE)
    listing = Listing("Publishers", f"The outlets {params.chosen_region() or 'that the stories come from'}", has_next)
    return _respond_with_outlets(listing, outlets)


def _respond_with_outlets(listing: Listing, outlets: Sequence[list[Publisher]], **context: object) -> Response:
    """An outlet is a publisher for each of its domains."""
    lines = (_publisher_line(first) for first, *_ in outlets)
    return listing.respond(lines, "publishers.html", rows=outlets, region=params.region(), **context)


def _publishers_of_marker() -> Response:
    pins, by_slug = map_data.stations_of_marker(), {each.slug: each for each in room().publishers.all()}
    rows = [by_slug[pin.slug] for pin in pins if pin.slug in by_slug]
    if formats.wanted() == "json":
        return formats.json_response([_publisher_record(publisher) for publisher in rows])
    silent = [pin for pin in pins if not pin.slug]
    return _respond_with_outlets(Listing("Publishers", "The outlets of one marker"), by_outlet(rows), silent=silent)


@listed(routes, "/justin")
def just_in() -> Response:
    outlets, has_next = one_page(by_outlet(_publishers(newest_first=True)))
    listing = Listing("New publishers", "The outlets that were added last", has_next)
    return _respond_with_outlets(listing, outlets)


@listed(routes, "/feeds")
def feeds() -> Response:
    shown, has_next = one_page(sorted(_matching(room().feeds.all()), key=lambda feed: -feed.id))
    lines = (
        line_of(Article(feed.url, id=feed.slug, title=feed.name, published=feed.added_at, station=feed.publisher_name))
        for feed in shown
    )
    return Listing("Feeds", "The publishers' feeds that are read", has_next).respond(lines, "feeds.html", rows=shown)


@listed(routes, "/feeds/discovered")
def discovered() -> Response:
    shown, has_next = one_page(
        [feed for feed in room().feeds.discovered() if params.text("q").lower() in feed.url.lower()]
    )
    lines = (line_of(Article(feed.url, id=feed.slug, title=feed.url, station=feed.station_key)) for feed in shown)
    listing = Listing("Discovered feeds", "The feeds that crawls found on the publishers' sites", has_next)
    return listing.respond(lines, "discovered.html", rows=shown)


@routes.get("/-/opml")
def opml() -> Response:
    from newsfinder.stations.opml import write_opml

    every = room().publishers.all()
    stations = {each.key: Station(each.url, each.name, key=each.key) for each in every}
    keys = {each.slug: each.key for each in every}
    found = [(keys.get(feed.publisher_slug or ""), feed.url) for feed in room().feeds.all()]
    found += [(feed.station_key, feed.url) for feed in room().feeds.discovered() if not feed.slug]
    addresses = defaultdict(list)
    for key, url in found:
        addresses[key or url].append(url)
    file = io.StringIO()
    write_opml(file, [(stations.get(key) or Station(urls[0], key), urls) for key, urls in addresses.items()])
    headers = {"Content-Disposition": 'attachment; filename="feeds.opml"'}
    return Response(file.getvalue(), mimetype="text/x-opml", headers=headers)


def _watched_line(page: watchlist.Watched, changes: Sequence[watchlist.Change]) -> Line:
    news = " · ".join(changes[0].lines[:5])[:400] if changes else ""
    line = line_of(
        Article(page.url, id=str(page.id), title=page.title, summary=news or None, published=page.changed_at)
    )
    return line | {"guid": f"{page.url} {line['published'] or ''}".strip()}  # each change is news to a feed reader


@listed(routes, "/watchlist")
def watched() -> Response:
    shown, has_next = one_page(watchlist.pages(store()))
    pages = [(page, watchlist.changes(store(), page.id, limit=1)) for page in shown]
    listing = Listing("Watchlist", "Pages that have no feed, the latest change first", has_next)
    return listing.respond((_watched_line(*each) for each in pages), "watchlist.html", pages=pages)


@routes.get("/archive")
def archive() -> str:
    whole = slices.named_by_of()
    query = replace(whole.query, search=None)
    return render_template(
        "archive.html", slice=replace(whole, query=query), months=lists.months(store(), query, site().zone)
    )
