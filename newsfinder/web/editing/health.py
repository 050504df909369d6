"""How the stations answer our crawls, and mending one that does not."""

from collections import Counter

from flask import Blueprint, render_template
from werkzeug import Response

from newsfinder import clock
from newsfinder.items import STATION_KINDS, Station
from newsfinder.newsroom import NotFound, station_repairs
from newsfinder.newsroom.added_stations import added_stations, station_of
from newsfinder.stations import editing, select
from newsfinder.stations.choice import known_stations
from newsfinder.stations.edited import is_removed
from newsfinder.stations.health import health, visited_stations
from newsfinder.store import publishers
from newsfinder.web import params
from newsfinder.web.editing.forms import done, when_crawled
from newsfinder.web.formats import Listing, one_page
from newsfinder.web.params import text
from newsfinder.web.site import site, store

routes = Blueprint("health", __name__, url_prefix="/-/edit/health")

_ON_A_PAGE = 100


@routes.get("")
def stations() -> str:
    region = params.region()
    listed = region.stations(store(), site().stations) if region else visited_stations(store())
    keys = {station.key for station in listed}
    added = added_stations(
        store(), region.centre if region else None, region.radius if region and not region.whole else None
    )
    reports = health(store(), listed + [station for station, _ in added if station.key not in keys], clock.now())
    shown, has_next = one_page([each for each in reports if text("state") in ("", each.state)], _ON_A_PAGE)
    listing = Listing("Station health", f"The stations {region or 'that crawls have visited'}", has_next)
    return render_template(
        "edit/health.html", reports=shown, states=Counter(each.state for each in reports), listing=listing
    )


def _station() -> Station:
    """The one that the field `station` names by its key."""
    key, file = text("station"), site().stations
    known = known_stations(store(), None, None, kinds=frozenset(STATION_KINDS), file=file) if file else []
    known += select.healed(store(), list(filter(None, [station_of(store(), key)]))) or visited_stations(store())
    if found := next((each for each in known if each.key == key and not is_removed(store(), each)), None):
        return found
    raise NotFound(f"there is no station {key[:200]!r}")


@routes.get("/station")
def one() -> str:
    station = _station()
    return render_template(
        "edit/station.html",
        report=health(store(), [station], clock.now())[0],
        publisher=publishers.find(store(), "key", station.key),
    )


@routes.post("/retry")
def retry() -> Response:
    station = _station()
    editing.retry(store(), station.key)
    return done(f"{station.name} will be tried again. {when_crawled(station)}")


@routes.post("/address")
def change_address() -> Response:
    station = station_repairs.change_address(store(), _station(), text("url"))
    return done(f"The address of {station.name} is now {station.url}. {when_crawled(station)}")


@routes.post("/sources")
def add_source() -> Response:
    station = _station()
    station_repairs.add_source(store(), station, text("url"), text("kind"))
    return done(f"Added the {text('kind')}. {when_crawled(station)}")


@routes.post("/sources/remove")
def remove_source() -> Response:
    station_repairs.remove_source(store(), _station(), text("url"))
    return done("Removed the source. Its stories stay.")


@routes.post("/remove")
def remove() -> Response:
    station = _station()
    station_repairs.remove(store(), station)
    return done(f"Removed {station.name}. No crawl visits it until it is added again.", "/-/edit/health")
