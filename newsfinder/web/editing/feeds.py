"""Feeds and their policies."""

from flask import Blueprint, render_template
from werkzeug import Response

from newsfinder.newsroom.ownership import reach_of
from newsfinder.web.editing.forms import done, typed_publisher, when_crawled
from newsfinder.web.params import text
from newsfinder.web.site import room, store
from newsfinder.web.wording import POLICIES

routes = Blueprint("feeds", __name__, url_prefix="/-/edit")


@routes.post("/feeds")
def add() -> Response:
    """Adding a known feed renames it, or gives it to another publisher."""
    known = room().feeds.find(text("url"))
    feed = room().feeds.add(
        text("url"), publisher=typed_publisher(), name=text("name") or None, policy=text("policy") or None
    )
    said = [f"Saved the feed {feed.name}.", reach_of(store(), feed) if text("policy") else ""]
    if not known or known.publisher_slug != feed.publisher_slug:
        said.append(when_crawled(room().publishers.get(feed.publisher_slug or "")))
    return done(" ".join(filter(None, said)), f"/-/edit/feeds/{feed.slug}")


@routes.get("/feeds/<slug>")
def one(slug: str) -> str:
    feed, taggings = room().feeds.get(slug), room().tags.taggings(feed=slug)
    return render_template("edit/feed.html", feed=feed, reach=reach_of(store(), feed), taggings=taggings)


@routes.post("/feeds/<slug>/remove")
def remove(slug: str) -> Response:
    room().feeds.remove(slug)
    return done("Removed the feed. Its stories stay.", "/feeds")


@routes.post("/feed-policy")
def set_policy() -> Response:
    room().feeds.set_policy(text("feed"), text("policy") or None)
    feed = room().feeds.get(text("feed"))
    return done(f"The policy of {feed.name} is now: {POLICIES[feed.policy]}. {reach_of(store(), feed)}".strip())
