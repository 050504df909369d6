"""Accepting, suppressing, placing and adding stories."""

from datetime import datetime

from flask import Blueprint, render_template
from werkzeug import Response

from newsfinder.errors import InputError
from newsfinder.items import Article
from newsfinder.newsroom import lookup
from newsfinder.newsroom.rules.records import Entry
from newsfinder.store import stories, suppressions
from newsfinder.web.editing.forms import done, typed_place, typed_publisher, user
from newsfinder.web.formats import Listing, one_page
from newsfinder.web.params import YEARS, text
from newsfinder.web.site import room, site, store
from newsfinder.wording import counted

routes = Blueprint("stories", __name__, url_prefix="/-/edit")


@routes.app_template_global()
def copies_of(entry: Entry) -> dict[str, int]:
    """How many of its copies are suppressed, and how many are not."""
    group = suppressions.in_group(store(), entry.article.story or "")
    marks = [is_suppressed for id, is_suppressed in group.items() if id != entry.article.id]
    return {"suppressed": marks.count(True), "others": marks.count(False)}


@routes.app_template_global()
def as_stored(entry: Entry) -> Article:
    """Pages show a tidied headline and a shortened summary."""
    return lookup.entry(store(), entry.article.id or "").article


@routes.post("/accept")
def accept() -> Response:
    room().stories.accept(text("story"), user=user())
    return done("Accepted the story.")


@routes.post("/accept-all")
def accept_all() -> Response:
    count = room().stories.accept_all(text("feed") or None, publisher=text("publisher") or None, user=user())
    return done(f"Accepted {counted(count, 'story', 'stories')}.")


@routes.post("/suppress")
def suppress() -> Response:
    copies = text("copies") == "true"
    room().stories.suppress(text("story"), user=user(), copies=copies)
    if copies:
        return done("Suppressed the story and its copies, also those that are found later.")
    entry = stories.entry(store(), lookup.id_of(store(), text("story")))
    if entry and (left := copies_of(entry)["others"]):
        said = f"Suppressed the story, but not its {counted(left, 'copy', 'copies')}."
        return done(said, f"/newsitem/{entry.article.id}")
    return done("Suppressed the story. The page Suppressed can bring it back.")


@routes.post("/unsuppress")
def unsuppress() -> Response:
    room().stories.unsuppress(text("story"), copies=(copies := text("copies") == "true"))
    return done(f"The story {'and its copies are' if copies else 'is'} no longer suppressed.")


@routes.post("/reword")
def reword() -> Response:
    room().stories.edit(text("story"), text("title"), text("summary"))
    return done("Saved the headline and the summary.")


@routes.post("/delete")
def delete() -> Response:
    room().stories.delete(text("story"), user=user())
    return done("Deleted the story, and suppressed its address.", "/-/edit/suppressed")


@routes.get("/suppressed")
def suppressed() -> str:
    shown, has_next = one_page(room().stories.suppressed())
    return render_template("edit/suppressed.html", suppressions=shown, listing=Listing("Suppressed", "", has_next))


@routes.post("/geotag")
def geotag() -> Response:
    place = typed_place()
    room().stories.geotag(text("story"), place, user=user())
    if not place:
        return done("Took the editor's place off the story.")
    return done(f"Placed the story at {place.name} ({place.latitude:.4f}, {place.longitude:.4f}).")


@routes.get("/add")
def additions() -> str:
    return render_template("edit/add.html", publishers=room().publishers.all())


def _published() -> datetime | None:
    if not (given := text("published")):
        return None
    try:
        moment = datetime.fromisoformat(given)
    except ValueError:
        moment = None
    if not moment or moment.year not in YEARS:
        raise InputError(f"published {given[:40]!r} is not a time, such as 2024-01-31 14:30")
    return moment if moment.tzinfo else moment.replace(tzinfo=site().zone).astimezone(site().zone)


@routes.post("/stories")
def add() -> Response:
    story = room().stories.add(
        text("url"),
        text("title"),
        user=user(),
        summary=text("summary"),
        published=_published(),
        publisher=typed_publisher(),
        again=True,
    )
    return done("Added the story.", f"/newsitem/{story.id}")
