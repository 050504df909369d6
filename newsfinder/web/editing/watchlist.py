"""Watched pages, and the history of their changes."""

from datetime import timedelta

from flask import Blueprint, render_template, request
from werkzeug import Response

from newsfinder import clock
from newsfinder.errors import InputError
from newsfinder.newsroom import NotFound
from newsfinder.newsroom.rules.page_changes import parse_interval
from newsfinder.store import watchlist
from newsfinder.web.editing.forms import done
from newsfinder.web.params import text
from newsfinder.web.site import store

routes = Blueprint("watchlist", __name__, url_prefix="/-/edit/watchlist")


def _page(number: str) -> watchlist.Watched:
    try:
        return watchlist.find(store(), number)
    except InputError as error:
        raise NotFound(str(error)) from None


@routes.post("")
def add() -> Response:
    """Adding a watched page again changes it. A field that is sent empty is cleared."""
    title = text("title") if "title" in request.form else None
    every = parse_interval(text("every")) if text("every") else timedelta(0) if "every" in request.form else None
    page = watchlist.add(store(), text("url"), clock.now(), title=title, every=every, only=text("only"))
    return done(f"Watching {page.title}.")


@routes.get("/<number>")
def history(number: str) -> str:
    page = _page(number)
    return render_template("edit/watched.html", watched=page, changes=watchlist.changes(store(), page.id))


@routes.post("/<number>/remove")
def remove(number: str) -> Response:
    page = _page(number)
    watchlist.remove(store(), page.id)
    return done(f"No longer watching {page.title}.", "/watchlist")
