"""What the editors' forms have in common."""

from flask import flash, redirect
from werkzeug import Response

from newsfinder.geo.coordinates import parse_point
from newsfinder.geo.places import Place
from newsfinder.stations.centre import find_centre
from newsfinder.web import params, security
from newsfinder.web.login import own_path
from newsfinder.web.site import store

_MESSAGE_CHARS = 300  # it travels in the cookie


def user() -> str:
    return security.editor() or ""


def done(message: str, to: str | None = None) -> Response:
    """Says what was changed, on the page that the form was on unless `to` names another."""
    flash(message[:_MESSAGE_CHARS], "done")
    return redirect(to or own_path(params.text("back"), "/"), 303)


def typed_place(current: Place | None = None) -> Place | None:
    """Looks the field `place` up, unless it still names `current`, or the editor has picked one of several matches."""
    if params.text("picked_name"):
        return Place(params.text("picked_name"), *parse_point(params.text("picked_lat"), params.text("picked_lon")))
    if not (typed := params.text("place")):
        return None
    return current if current and typed == current.name else find_centre(store(), typed)
