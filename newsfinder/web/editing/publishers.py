"""Publishers: their names, places and policies, and gathering what is on their hosts."""

from flask import Blueprint, render_template, request
from werkzeug import Response

from newsfinder.newsroom.ownership import policy_of
from newsfinder.web.editing.forms import done, typed_place, when_crawled
from newsfinder.web.params import text
from newsfinder.web.site import room, store
from newsfinder.wording import counted

routes = Blueprint("publishers", __name__, url_prefix="/-/edit/publishers")


@routes.post("")
def add() -> Response:
    """Adding a known publisher renames or moves it."""
    known = room().publishers.find(text("url"))
    place = typed_place(known.place if known else None)
    publisher = room().publishers.add(
        text("url"), text("name") or None, place=None if known and place == known.place else place
    )
    outlook = "" if known and known.place == publisher.place else f" {when_crawled(publisher)}"
    return done(f"Saved the publisher {publisher.name}.{outlook}", f"/-/edit/publishers/{publisher.slug}")


@routes.get("/<slug>")
def one(slug: str) -> str:
    publisher = room().publishers.get(slug)
    return render_template(
        "edit/publisher.html",
        publisher=publisher,
        in_force=policy_of(store(), publisher, None),
        feeds=room().feeds.all(slug),
        taggings=room().tags.taggings(publisher=slug),
        gathering=room().publishers.gatherable(slug),
    )


@routes.post("/<slug>/policy")
def set_policy(slug: str) -> Response:
    room().publishers.set_policy(slug, text("policy"))
    return done("Saved the publisher's policy.")


@routes.post("/<slug>/gather")
def gather(slug: str) -> Response:
    count = room().publishers.gather(slug, stories=request.form.getlist("story"), feeds=request.form.getlist("feed"))
    return done(f"Gathered {counted(count, 'item')}.")


@routes.post("/<slug>/remove")
def remove(slug: str) -> Response:
    room().publishers.remove(slug)
    return done(
        "Removed the publisher. No crawl visits it until it is added again. Its stories and feeds stay.", "/publishers"
    )
