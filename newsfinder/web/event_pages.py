"""An event's page and feed: each newsroom's own story on one happening, with copies folded."""

from dataclasses import replace

from flask import Blueprint, Response, abort, redirect, request

from newsfinder.newsroom import NotFound, lists
from newsfinder.newsroom.rules.ranking import Headline
from newsfinder.newsroom.rules.records import Entry
from newsfinder.store import event_rows, selection, stories
from newsfinder.store.query import Query
from newsfinder.web import formats, map_data, params, slices
from newsfinder.web.formats import Listing, listed
from newsfinder.web.site import room, store
from newsfinder.wording import counted

routes = Blueprint("events", __name__)


def other_reports(entry: Entry) -> int:
    """How many stories on the same happening are no copies of this one."""
    query = Query(status="accepted", events=[entry.article.event or ""], grouped=True)
    copies = event_rows.of_groups(store(), [entry.article.story or ""])
    return len(set(selection.numbers(store(), query)).difference(copies))


def _described(event: Headline) -> str:
    words = counted(len(event.reports), "story", "stories")
    if event.newsrooms:
        words += f", reported by {counted(event.newsrooms, 'newsroom')}"
    if copies := len(event.articles) - len(event.reports):
        words += f", and {counted(copies, 'copy', 'copies')}"
    return words


@listed(routes, "/-/event/<id>")
def event_page(id: str) -> Response:
    if (current := room().events.get(id).event) != id:
        abort(redirect(params.address(request.path.replace(id, current, 1), request.args.to_dict())))
    every = list(stories.entries(store(), Query(status="accepted", events=[id], with_text=False)))
    if not every:
        raise NotFound("the stories of this event were taken down by their publishers")
    query = replace(slices.unbounded().query, status="accepted", events=[id], grouped=False, with_text=False)
    entries = {entry.article.id: entry for entry in lists.dressed(store(), stories.entries(store(), query), query)}
    event = Headline([entry.article for entry in entries.values()], query.centre)
    # The first story names it, so that the name of its feed holds while the event goes on.
    title = Headline([entry.article for entry in every]).reports[0].article.title or "An event"
    lines = (formats.line_of(report.article) for report in reversed(event.reports))
    drawn = map_data.beside(list(entries.values()), None, stations=False) if formats.wanted() == "html" else None
    return Listing(title, _described(event)).respond(
        lines, "event.html", id=id, event=event, entries=entries, map=drawn
    )
