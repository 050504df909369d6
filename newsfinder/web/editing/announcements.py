"""Saved queries that are posted to Mastodon, mail, Slack and the like."""

from flask import Blueprint, render_template
from werkzeug import Response

from newsfinder import clock
from newsfinder.errors import InputError
from newsfinder.publish import announce
from newsfinder.store import announcements
from newsfinder.web.editing.forms import done
from newsfinder.web.params import text
from newsfinder.web.site import store

routes = Blueprint("announcements", __name__, url_prefix="/-/edit/announcements")

_FILTERS = ("q", "exclude", "tag", "station", "about", "place", "radius", "local_only")


@routes.get("")
def every() -> str:
    return render_template("edit/announcements.html", announcements=announcements.every(store()))


@routes.post("")
def add() -> Response:
    per_hour = text("per_hour") or str(announce.PER_HOUR)
    if not per_hour.isdecimal() or len(per_hour) > 9:
        raise InputError(f"the posts an hour, {per_hour[:40]!r}, are not a whole number")
    filters = {name: text(name) for name in _FILTERS}
    if text("picked_name"):
        filters |= {"place": "", "lat": text("picked_lat"), "lon": text("picked_lon")}
    name, hour = text("name"), text("digest") or None
    added = announce.add(store(), name, text("target"), filters, clock.now(), per_hour=int(per_hour), digest_at=hour)
    if added.digest:
        return done(f"Added {added.name}. The daemon posts its digest {added.pace}.")
    return done(f"Added {added.name}. The daemon posts the stories that are accepted from now on.")


@routes.post("/pause")
def pause() -> Response:
    paused = text("paused") == "true"
    announcements.pause(store(), text("name"), paused, clock.now())
    return done(f"{'Paused' if paused else 'Resumed'} {text('name')}.")


@routes.post("/remove")
def remove() -> Response:
    announcements.remove(store(), text("name"))
    return done(f"Removed {text('name')}.")
