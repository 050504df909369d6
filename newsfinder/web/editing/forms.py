"""What the editors' forms have in common."""

from difflib import get_close_matches

from flask import flash, redirect
from werkzeug import Response

from newsfinder import clock
from newsfinder.daemon.status import status
from newsfinder.errors import InputError
from newsfinder.geo.coordinates import parse_point
from newsfinder.geo.places import Place
from newsfinder.items import Station
from newsfinder.newsroom import NotFound
from newsfinder.newsroom.rules.records import Publisher
from newsfinder.stations.centre import find_centre
from newsfinder.web import params, security
from newsfinder.web.login import own_path
from newsfinder.web.site import room, site, store

_MESSAGE_CHARS = 400  # it travels in the cookie


def user() -> str:
    return security.editor() or ""


def done(message: str, to: str | None = None) -> Response:
    """Says what was changed, on the page that the form was on unless `to` names another."""
    flash(message[:_MESSAGE_CHARS], "done")
    return redirect(to or own_path(params.text("back"), "/"), 303)


def when_crawled(station: Station | Publisher) -> str:
    """What will come of a change to the station."""
    region = site().region
    if region and station.latitude is not None and not region.holds(station.latitude, station.longitude):
        return f"It is not {region}, so crawls of this site's region leave it out."
    if status(store(), clock.now()).state != "stopped":
        return "The daemon reads it within a minute."
    if station.latitude is None:
        return "It has no place, so only the daemon reads it, and none is running."
    return "No daemon is running, so it waits for the next crawl of its region."


def typed_publisher() -> str | None:
    """The slug of the one in the field `publisher`. An unknown one is a mistake in the form, not a missing page."""
    if not (typed := params.text("publisher")):
        return None
    try:
        return room().publishers.get(typed).slug
    except NotFound:
        near = get_close_matches(typed[:200], [each.name for each in room().publishers.all()], n=1)
        advice = f"did you mean {near[0]}?" if near else "add it first, or leave the field empty"
        raise InputError(f"there is no publisher {typed[:200]!r}; {advice}") from None


def typed_place(current: Place | None = None) -> Place | None:
    """Looks the field `place` up, unless it still names `current`, or the editor has picked one of several matches."""
    if params.text("picked_name"):
        return Place(params.text("picked_name"), *parse_point(params.text("picked_lat"), params.text("picked_lon")))
    if not (typed := params.text("place")):
        return None
    return current if current and typed == current.name else find_centre(store(), typed)
