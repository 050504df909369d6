"""The tag tree, hand taggings, and backfill."""

import re
from typing import Any

from flask import Blueprint, render_template, request
from werkzeug import Response

from newsfinder.newsroom.rules.records import Tag
from newsfinder.web.editing.forms import done, typed_place, user
from newsfinder.web.indexes import by_parent
from newsfinder.web.params import text
from newsfinder.web.site import room
from newsfinder.wording import counted

routes = Blueprint("tags", __name__)


def _fields(current: Tag | None = None) -> dict[str, Any]:
    return {
        "name": text("name"),
        "parent": text("parent") or None,
        "hints": [hint.strip() for hint in re.split(r"[,\n]", text("hints")) if hint.strip()],
        "place": typed_place(current.place if current else None),
        "description": text("description") or None,
    }


@routes.get("/-/edit/tags")
def tree() -> str:
    return render_template("edit/tags.html", children=by_parent(room().tags.all()))


@routes.post("/-/edit/tags")
def add() -> Response:
    tag = room().tags.add(slug=text("slug") or None, **_fields())
    return done(f"Added the tag {tag.name}. These stored stories may deserve it.", f"/{tag.slug}/autotag")


@routes.get("/-/edit/tags/<slug>")
def one(slug: str) -> str:
    return render_template("edit/tag.html", tag=room().tags.get(slug))


@routes.post("/-/edit/tags/<slug>")
def edit(slug: str) -> Response:
    tag = room().tags.edit(slug, **_fields(room().tags.get(slug)))
    return done(f"Saved the tag {tag.name}.")


@routes.post("/-/edit/tags/<slug>/remove")
def remove(slug: str) -> Response:
    room().tags.remove(slug)
    return done(f"Removed the tag {slug}.", "/-/edit/tags")


@routes.get("/<slug>/autotag")
def offers(slug: str) -> str:
    return render_template("edit/backfill.html", tag=room().tags.get(slug), offers=room().tags.backfill(slug))


@routes.post("/<slug>/autotag")
def backfill(slug: str) -> Response:
    count = room().tags.apply_backfill(slug, request.form.getlist("story"), user=user())
    return done(f"Tagged {counted(count, 'story', 'stories')}.")


def _subject() -> dict[str, str]:
    return {name: text(name) for name in ("story", "publisher", "feed") if text(name)}


@routes.post("/-/edit/tag")
def apply() -> Response:
    room().tags.apply(text("tag"), user=user(), reason=text("reason"), **_subject())
    return done(f"Tagged it {room().tags.get(text('tag')).name}.")


@routes.post("/-/edit/untag")
def withdraw() -> Response:
    room().tags.withdraw(text("tag"), **_subject())
    return done(f"Took the tag {room().tags.get(text('tag')).name} off.")
