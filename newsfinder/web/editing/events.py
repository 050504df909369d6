"""Splitting a story off its event, and joining two events."""

import re

from flask import Blueprint, render_template, request
from werkzeug import Response

from newsfinder.errors import InputError
from newsfinder.newsroom import lookup
from newsfinder.newsroom.rules.ranking import Headline, group
from newsfinder.web.editing.forms import done, user
from newsfinder.web.params import text
from newsfinder.web.site import room

routes = Blueprint("events", __name__, url_prefix="/-/edit/events")

_OFFERED = 10
_SEARCHED = 60


def _offers(event: Headline) -> list[Headline]:
    """Other events that match the editor's words, or else those of its headline."""
    longest = sorted(re.findall(r"[^\W_]{4,}", (event.article.title or "").lower()), key=len, reverse=True)
    if not (words := text("q") or " ".join(longest[:8])):
        return []
    found = list(room().stories.select(search=words, status="accepted", limit=_SEARCHED, with_text=False))
    return [other for other in group(found, None) if other.event != event.event][:_OFFERED]


@routes.get("/<name>")
def one(name: str) -> str:
    event = room().events.get(name)
    return render_template("edit/event.html", event=event, offers=_offers(event))


@routes.post("/split")
def split() -> Response:
    room().events.split(text("story"), user=user())
    return done("The story and its copies are now an event of their own. Later crawls leave it so.")


@routes.post("/join")
def join() -> Response:
    other = text("other")
    if (url := lookup.address(other)) and url.split("/")[2] == request.host:  # a link to one of this site's pages
        other = url.partition("?")[0].rstrip("/").rpartition("/")[2]
    try:
        joined = room().events.get(other).event
    except lookup.NotFound:
        raise InputError(f"{other[:200]!r} is not an accepted story or an event of this site") from None
    if joined == room().events.get(text("event")).event:
        raise InputError("that story is part of this event already")
    event = room().events.join(text("event"), other, user=user())
    return done("Joined the two events. Later crawls leave them so.", f"/-/edit/events/{event}")
