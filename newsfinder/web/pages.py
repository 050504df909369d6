"""The readers' pages that are no lists: one story, and the map."""

from dataclasses import replace

from flask import Blueprint, render_template

from newsfinder.newsroom import NotFound
from newsfinder.store import stories, story_places
from newsfinder.web import event_pages, map_data, params, security, slices
from newsfinder.web.map_markers import WIDE
from newsfinder.web.site import room, store

routes = Blueprint("pages", __name__)


@routes.get("/newsitem/<id>")
def story(id: str) -> str:
    stored = stories.entry(store(), id)
    if not stored or (stored.status != "accepted" and not security.editor()):
        raise NotFound(f"there is no story {id[:40]!r}")
    if stored.article.removed and not security.editor():
        raise NotFound("the publisher has taken this story down")
    explained = room().stories.explain(id)
    entry = explained.entry
    if (home := params.region()) and (publisher := room().publishers.find(entry.publisher_slug or "")):
        entry.article.distance_miles = home.miles_to(publisher.latitude, publisher.longitude)
    return render_template(
        "story.html",
        explained=explained,
        entry=entry,
        other_reports=event_pages.other_reports(entry),
        place_reasons=story_places.reasons(store(), entry.seq),
        tags={tag.slug: tag for tag in room().tags.all()},
        map=map_data.beside([entry], None, stations=False),
    )


@routes.get("/-/map")
def whole_map() -> str:
    whole = slices.named_by_of().by_place()
    query = replace(whole.query, limit=params.MOST_IDS, with_text=False)
    places = map_data.by_place(list(stories.entries(store(), query)))
    region = (whole.region if query.radius else None) or map_data.fitted(places)
    outlets = map_data.outlets(region) if region else []
    drawn = map_data.draw(region, places, outlets, WIDE) if region else None
    return render_template("map.html", slice=whole, map=drawn, places=places, outlets=outlets)
