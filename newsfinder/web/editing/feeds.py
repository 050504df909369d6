"""Feeds and their policies."""

from flask import Blueprint, render_template
from werkzeug import Response

from newsfinder.web.editing.forms import done
from newsfinder.web.params import text
from newsfinder.web.site import room
from newsfinder.web.wording import POLICIES

routes = Blueprint("feeds", __name__, url_prefix="/-/edit")


@routes.post("/feeds")
def add() -> Response:
    """Adding a known feed renames it, or gives it to another publisher."""
    feed = room().feeds.add(
        text("url"), publisher=text("publisher") or None, name=text("name") or None, policy=text("policy") or None
    )
    return done(f"Saved the feed {feed.name}. Crawls of {feed.publisher_name} read it.", f"/-/edit/feeds/{feed.slug}")


@routes.get("/feeds/<slug>")
def one(slug: str) -> str:
    return render_template("edit/feed.html", feed=room().feeds.get(slug), taggings=room().tags.taggings(feed=slug))


@routes.post("/feeds/<slug>/remove")
def remove(slug: str) -> Response:
    room().feeds.remove(slug)
    return done("Removed the feed. Its stories stay.", "/feeds")


@routes.post("/feed-policy")
def set_policy() -> Response:
    room().feeds.set_policy(text("feed"), text("policy") or None)
    feed = room().feeds.get(text("feed"))
    return done(f"The policy of {feed.name} is now: {POLICIES[feed.policy]}.")
