"""The readers' pages that are no lists: one story, and the map."""

from dataclasses import replace

from flask import Blueprint, render_template

from newsfinder.newsroom import NotFound
from newsfinder.store import stories
from newsfinder.web import map_data, maps, params, security, story_lists
from newsfinder.web.site import room, site, store

routes = Blueprint("pages", __name__)

_STORIES_ON_THE_MAP = 150


@routes.get("/newsitem/<id>")
def story(id: str) -> str:
    stored = stories.entry(store(), id)
    if not stored or (stored.status != "accepted" and not security.editor()):
        raise NotFound(f"there is no story {id[:40]!r}")
    explained = room().stories.explain(id)
    entry = explained.entry
    if (home := site().region) and (publisher := room().publishers.find(entry.publisher_slug or "")):
        entry.article.distance_miles = home.miles_to(publisher.latitude, publisher.longitude)
    return render_template(
        "story.html",
        explained=explained,
        entry=entry,
        tags={tag.slug: tag for tag in room().tags.all()},
        map=map_data.beside([entry], None, stations=False),
    )


@routes.get("/-/map")
def whole_map() -> str:
    whole = story_lists.about(params.text("of")) if params.text("of") else story_lists.everything()
    query = replace(whole.query, geotagged=True, limit=_STORIES_ON_THE_MAP, with_text=False)
    places = map_data.by_place(list(stories.entries(store(), query)))
    region = (whole.region if query.radius else None) or map_data.fitted(list(places))
    outlets = map_data.outlets(region) if region else []
    drawn = map_data.draw(region, places, outlets, maps.WIDE) if region else None
    return render_template("map.html", slice=whole, map=drawn, places=places, outlets=outlets)
