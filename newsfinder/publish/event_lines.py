"""One line of output for each event: its lead story, and who else has it."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from datetime import datetime
from itertools import islice
from typing import Any

from newsfinder.geo import areas
from newsfinder.items import Article
from newsfinder.newsroom.rules import ranking
from newsfinder.newsroom.rules.ranking import Headline
from newsfinder.store import Store, selection, stories
from newsfinder.store.query import Query

EVENT_FIELDS = ("newsrooms", "also_on")  # after those of a story

RANKED_AT_ONCE = 5_000  # events, which bounds the memory that a long export takes


def event_fields(headline: Headline) -> dict[str, Any]:
    others = [{name: getattr(other, name) for name in ("id", "station", "title", "url")} for other in headline.others]
    return {"newsrooms": headline.newsrooms, "also_on": others}


def headlines(
    store: Store, query: Query, now: datetime, admits: Callable[[Article], bool]
) -> Iterator[tuple[Article, Headline]]:
    """The events of the query's stories in a front page's order, each with its lead story."""
    area = areas.by_key(query.about) if query.about and query.centre is None else None
    if area:
        query = replace(query, latitude=area.latitude, longitude=area.longitude)
    events, without_text = iter(selection.by_event(store, query)), replace(query, with_text=False)
    while batch := list(islice(events, RANKED_AT_ONCE)):
        entries = stories.numbered(store, [seq for numbers in batch for seq in numbers], without_text)
        found = [entry.article for entry in entries if admits(entry.article)]
        # A removed story stands for its event only when no other is left.
        standing = {article.event for article in found if not article.removed}
        found = [article for article in found if not article.removed or article.event not in standing]
        for headline in ranking.front_page(found, now, query.centre, area=area):
            lead = headline.article
            yield replace(lead, text=stories.text(store, lead.id or "")) if query.with_text else lead, headline
