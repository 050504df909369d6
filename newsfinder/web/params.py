"""Reading a request's parameters. What cannot be used raises InputError, which becomes a 400 with its message."""

from collections.abc import Mapping
from datetime import date
from urllib.parse import urlencode

from flask import abort, g, request
from werkzeug.exceptions import HTTPException

from newsfinder import limits
from newsfinder.errors import InputError
from newsfinder.geo.coordinates import parse_point
from newsfinder.geo.distance import parse_radius
from newsfinder.geo.places import AmbiguousPlace, Place, resolve
from newsfinder.options import ARGUMENTS, DEFAULT_RADIUS
from newsfinder.stations.centre import find_centre
from newsfinder.store.query import Query, parse_scopes
from newsfinder.web import security
from newsfinder.web.region import Region
from newsfinder.web.site import site, store

YEARS = range(1900, 3000)
MOST_IDS = 150  # stories on a map, all of which one marker may stand for
_LAST_PAGE_OF_A_SEARCH = 999_999
_REGION = ("place", "latitude", "longitude", "lat", "lon", "osm", "radius")
_FILTERS = ("exclude", "kinds", "local_only")
# Requests to the geocoder that visitors can cause in an hour. Towns, ZIP codes and known addresses need none.
_LOOK_UPS_OF_VISITOR, _LOOK_UPS_OF_ALL = 10, 60


def text(name: str) -> str:
    """Of the form that was sent, or else of the address."""
    return (request.form if request.method == "POST" else request.args).get(name, "").strip()


def page_number() -> int:
    given = text("page") or "1"
    if not (given.isascii() and given.isdecimal() and len(given) < 10 and 1 <= int(given) <= last_page()):
        raise InputError(f"page {given[:40]!r} is not a whole number from 1 to {last_page()}")
    return int(given)


def last_page() -> int:
    """The archive leads to the rest of a list by date. A search has no such way on, so all its pages are served."""
    return _LAST_PAGE_OF_A_SEARCH if text("q") else limits.WEB_PAGES


def day(name: str) -> date | None:
    if not (given := text(name)):
        return None
    try:
        found = date.fromisoformat(given)
    except ValueError:
        found = date.min
    if found.year not in YEARS:
        raise InputError(f"{name} {given[:40]!r} is not a day, such as 2024-01-31")
    return found


def _may_look_up() -> bool:
    refusal = "Too many addresses have been looked up lately. A US town with its state, or a ZIP code, still works."
    security.ration(site().look_ups, refusal, each=_LOOK_UPS_OF_VISITOR, in_all=_LOOK_UPS_OF_ALL)
    return True


def _osm_place(given: str) -> str:
    """Takes N123, and 123/N or 123/NODE."""
    number, slash, kind = given.partition("/")
    found = (kind[:1] + number if slash else given).upper()
    if found[:1] not in ("N", "W", "R") or not found[1:].isdecimal():
        raise InputError(f"osm {given[:40]!r} is not an OpenStreetMap id, such as R237385 or 237385/R")
    return f"osm:{found}"


def centre() -> Place | None:
    place = text("place") or (text("osm") and _osm_place(text("osm")))
    latitude, longitude = text("latitude") or text("lat"), text("longitude") or text("lon")
    if not (place or latitude or longitude):
        return None
    return find_centre(store(), place, latitude, longitude, may_ask=_may_look_up)


def chosen_region(default_radius: float | None = None) -> Region | None:
    """The region that the request names. A radius alone is around the site's centre."""
    try:
        g.chosen_region = chosen = _chosen_region(default_radius)
    except (InputError, HTTPException):
        carry_nothing()  # or each link of the error page would fail in the same way
        raise
    return chosen


def _chosen_region(default_radius: float | None) -> Region | None:
    home, point = site().region, centre()
    radius = parse_radius(text("radius")) if text("radius") else None
    if point:
        usual = home.radius if home and not home.whole else DEFAULT_RADIUS
        return Region.around(point, radius, default_radius or usual)
    if radius and not home and "place" not in request.values:  # a form's emptied place means everywhere
        raise InputError("radius needs a centre: give place, or latitude and longitude")
    return Region(home.centre, radius) if home and radius else None


def region() -> Region | None:
    return chosen_region() or site().region


def region_parameters() -> dict[str, str]:
    if "region_parameters" not in g:  # each of a page's hundreds of links asks
        given = {name: text(name) for name in _REGION if text(name)}
        g.region_parameters = {} if given.keys() == {"radius"} and not site().region else given
    return dict(g.region_parameters)


def carried() -> dict[str, str]:
    """What the page's links add to their addresses, so that the reader stays in the region that they chose."""
    return {} if g.get("region_ends_here") else region_parameters()


def link(path: str, **parameters: object) -> str:
    """Every link from one of the readers' pages to another is made here."""
    return address(path, carried() | parameters)


def radius_in_force() -> dict[str, str]:
    """For links to /geotagged, which would take a centre that comes alone for a spot of one mile."""
    if not carried() or text("radius"):
        return {}
    chosen, home = g.get("chosen_region"), site().region
    if chosen and chosen.whole:
        return {}
    return {"radius": f"{chosen.radius if chosen else home.radius if home else DEFAULT_RADIUS:g}"}


def filters(without: str = "") -> dict[str, str]:
    """What narrows this list besides its region, for another view of the same list."""
    names = ("q", *_FILTERS, "about", "scope", "by_place", "status")
    return {name: text(name) for name in names if text(name) and name != without}


def ids() -> list[str] | None:
    found = text("ids").replace(",", " ").split()
    if len(found) > MOST_IDS:
        raise InputError(f"ids names more than {MOST_IDS} stories")
    return found or None


def marker() -> tuple[float, ...]:
    """A map's centre and radius, and a point on it."""
    if len(parts := text("marker").split(",")) != 5:
        raise InputError(f"marker {text('marker')[:40]!r} is not one of a map's markers")
    return *parse_point(*parts[:2]), parse_radius(parts[2]), *parse_point(*parts[3:])


def carry_nothing() -> None:
    g.region_ends_here = True


def _read(name: str, like: str | None = None) -> object:
    try:
        return ARGUMENTS[like or name].read(text(name))
    except InputError as error:
        raise InputError(f"{name}: {error}") from None


def _subject() -> dict[str, object]:
    found: dict[str, object] = {"scopes": parse_scopes(text("scope"))} if text("scope") else {}
    try:
        return found | ({"about": resolve(text("about")).key} if text("about") else {})
    except AmbiguousPlace:
        g.ambiguous = "about"  # the parameter that the error page offers to settle
        raise


def order() -> str:
    if (given := text("order").lower() or "top") not in ("top", "newest"):
        raise InputError(f"order {given[:40]!r} is neither top nor newest")
    return given


def query() -> Query:
    """The filters that every list of stories takes, but for its region."""
    given = {name: _read(name) for name in _FILTERS if text(name)}
    given |= _subject()
    by_place = bool(text("by_place") and _read("by_place", like="local_only"))
    status = text("status") or "accepted"
    if status != "accepted" and not security.editor():
        abort(403, "Only editors see stories that are not accepted.")
    search = str(_read("q")) or None
    return Query(status=status, grouped=status == "accepted", search=search, by_place=by_place, **given)  # type: ignore[arg-type]


def address(path: str, parameters: Mapping[str, object]) -> str:
    given = {name: value for name, value in parameters.items() if value not in (None, "")}
    return f"{path}?{urlencode(given, safe=',')}" if given else path
