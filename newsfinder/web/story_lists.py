"""The lists of stories. Each route narrows one Query, which serves the page, its RSS and its JSON."""

import re
from collections import Counter
from dataclasses import dataclass, replace
from datetime import UTC, date, datetime, time, timedelta

from flask import Blueprint, Response, abort

from newsfinder import clock
from newsfinder.errors import InputError
from newsfinder.newsroom import NotFound, lists
from newsfinder.newsroom.rules.acceptance import MAIN_FEED_SIZE
from newsfinder.newsroom.rules.records import Feed, Publisher, Tag
from newsfinder.store import stories
from newsfinder.store.query import Query
from newsfinder.web import formats, map_data, near, params, security
from newsfinder.web.formats import Listing, listed
from newsfinder.web.region import Region
from newsfinder.web.site import room, site, store
from newsfinder.web.wording import MONTHS

routes = Blueprint("slices", __name__)

_GEOTAGGED_MILES = 1
_MOST_PARTS = 4  # of an address such as /publisher+tag+tag
_TOPICS_SHOWN = 14


@dataclass(frozen=True, slots=True)
class Slice:
    heading: str
    query: Query
    region: Region | None
    publisher: Publisher | None = None
    tags: tuple[Tag, ...] = ()
    feed: Feed | None = None
    main: bool = False

    @property
    def slug(self) -> str:
        return "+".join(part.slug for part in (self.publisher, *self.tags) if part)

    @property
    def can_narrow(self) -> bool:
        return 0 < len(self.tags) + bool(self.publisher) < _MOST_PARTS

    @property
    def takes_a_region(self) -> bool:
        """One station is in range or it is not, so a region only gives its distance."""
        return self.query.by_place or not (self.publisher or self.feed)

    def by_place(self) -> "Slice":
        """The stories with a location. The region then holds those that happened in it, whoever published them."""
        chosen = params.chosen_region() if self.query.radius is None else self.region
        radius = chosen.radius if chosen else None
        return replace(self, query=replace(self.query, geotagged=True, by_place=True, radius=radius))

    def narrowed(self, heading: str, query: Query) -> "Slice":
        return replace(self, heading=f"{self.heading}: {heading}" if self.heading else heading, query=query)

    def described(self) -> str:
        query, words = self.query, ["Stories" if self.query.status == "accepted" else f"{self.query.status} stories"]
        if query.ids:
            return "The stories of one marker"
        if self.tags:
            words.append("tagged " + " and ".join(tag.name for tag in self.tags))
        if query.search:
            words.append(f"that match “{query.search}”")
        if source := self.publisher or self.feed:
            words.append(f"from {source.name}")
        if query.radius:
            words.append(f"{'that happened' if query.by_place else 'published'} {self.region}")
        elif query.geotagged:
            words.append("with a location")
        if len(words) == 1:
            words.append("from every publisher")
        text = " ".join(words)
        return text[0].upper() + text[1:]


def everything(*, anywhere: bool = False, chosen: Region | None = None) -> Slice:
    """What the parameters ask for. With `anywhere`, the site's own region gives distances but leaves nothing out."""
    query, chosen, home = params.query(), chosen or params.chosen_region(), site().region
    if region := chosen or home:
        query = replace(
            query,
            latitude=region.centre.latitude,
            longitude=region.centre.longitude,
            radius=None if anywhere and not chosen else region.radius,
            include_unplaced=bool(home and home.centre == region.centre),  # such as what editors add by hand
        )
    return Slice("", query, region)


def of_one_source(chosen: Region | None = None) -> Slice:
    """No region leaves a publisher or a feed out of its own page."""
    whole = everything(anywhere=True, chosen=chosen)
    return whole if whole.query.by_place or chosen else replace(whole, query=replace(whole.query, radius=None))


def named_by_of() -> Slice:
    return about(params.text("of")) if params.text("of") else everything()


def about(subject: str, chosen: Region | None = None) -> Slice:
    """`subject` is a publisher's or a tag's slug, and any more tags after plus signs."""
    slugs = re.split(r"[+ ]", subject.lower())
    if len(slugs) > _MOST_PARTS:
        raise InputError(f"an address combines at most {_MOST_PARTS} tags and publishers")
    found = room().publishers.find(slugs[0])
    publisher = found if found and found.slug == slugs[0] else None
    known = {tag.slug: tag for tag in room().tags.all()}
    for slug in slugs[bool(publisher) :]:
        if slug not in known:
            noun = "tag or publisher" if slug == slugs[0] else "tag"
            raise NotFound.among(noun, slug, known, "the pages Topics and Publishers list them")
    tags = tuple(known[slug] for slug in slugs[bool(publisher) :])
    whole = of_one_source(chosen) if publisher else everything(chosen=chosen)
    query = replace(whole.query, tags=[tag.slug for tag in tags], station_keys=[publisher.key] if publisher else None)
    heading = " + ".join(part.name for part in (publisher, *tags) if part)
    return replace(whole, heading=heading, query=query, publisher=publisher, tags=tags)


def _show(shown: Slice, template: str = "lists/stories.html", **context: object) -> Response:
    number = params.page_number()
    if shown.main:
        page = lists.main_feed(store(), shown.query, clock.now(), number)
    else:
        page = lists.page(store(), shown.query, number, params.MOST_IDS if shown.query.ids else MAIN_FEED_SIZE)
    if formats.wanted() == "html":
        topics = Counter(tag for entry in page.entries for tag in entry.shown_tags if tag not in shown.tags)
        context |= {
            "slice": shown,
            "entries": page.entries,
            "late": page.late,
            "topics": [tag for tag, _ in topics.most_common(_TOPICS_SHOWN)],
            "map": map_data.beside(page.entries, shown.region if shown.query.radius else None, stations=shown.main),
            "store_is_empty": not page.entries and not stories.last_seq(store()),
            "crawl": near.crawl_notice() if shown.main else None,
        }
    lines = (formats.line_of(entry.article) for entry in page.entries)
    return Listing(shown.heading, shown.described(), page.has_next).respond(lines, template, **context)


@listed(routes, "/")
def front_page() -> Response:
    whole = everything()
    heading = f"News around {whole.region.name}" if whole.region and whole.region != site().region else "Latest"
    return _show(replace(whole, heading=heading, main=whole.query.status == "accepted" and not whole.query.search))


@listed(routes, "/<subject>")
def subject_page(subject: str) -> Response:
    shown = about(subject)
    tag = shown.tags[0] if shown.tags and shown.slug == shown.tags[0].slug else None
    parent = room().tags.find(tag.parent) if tag and tag.parent else None
    return _show(shown, tag=tag, parent=parent, children=room().tags.children(tag.slug) if tag else [])


@listed(routes, "/geotagged")
@listed(routes, "/<subject>/geotagged")
def geotagged(subject: str = "") -> Response:
    chosen = params.chosen_region(_GEOTAGGED_MILES)
    if not (params.text("radius") or params.text("ids") or params.text("place")):
        params.carry_nothing()  # a spot on the map, not a region to read on in
    whole = about(subject, chosen) if subject else everything(chosen=chosen)
    query = replace(whole.query, geotagged=True, by_place=True)
    if ids := params.ids():
        return _show(whole.narrowed("On the map", replace(query, ids=ids, radius=None, grouped=False)))
    return _show(whole.narrowed("Geotagged", query))


@listed(routes, "/search")
def search() -> Response:
    whole = everything()
    if not whole.query.search:
        return _show(whole.narrowed("Search", replace(whole.query, ids=())))
    return _show(replace(whole, heading=f"Search: {whole.query.search}"))


@listed(routes, "/archive/<month:month>")
@listed(routes, "/<subject>/<month:month>")
def one_month(month: str, subject: str = "") -> Response:
    year, _, name = month.lower().partition("-")
    if name not in MONTHS or int(year) not in params.YEARS:
        raise InputError(f"{month[:40]!r} is not a month, such as 2024-jan")
    first = date(int(year), MONTHS.index(name) + 1, 1)
    whole = about(subject) if subject else everything()
    return _show(whole.narrowed(f"{first:%B %Y}", lists.in_month(whole.query, first.year, first.month, site().zone)))


@listed(routes, "/accepted")
def accepted() -> Response:
    whole, day = everything(anywhere=bool(security.editor())), params.day("date")
    query, heading = replace(whole.query, order="accepted", grouped=False), "Accepted"
    if day:
        start = datetime.combine(day, time.min, UTC)
        query = replace(query, accepted_since=start, accepted_until=start + timedelta(days=1))
        heading = f"Accepted on {day:%B} {day.day}, {day.year}"
    today = clock.now().date()
    days = [min(today, (day or today) + timedelta(days=2)) - timedelta(days=back) for back in range(7)]
    return _show(whole.narrowed(heading, query), "lists/accepted.html", day=day, days=days)


@listed(routes, "/feed/<slug>")
def one_feed(slug: str) -> Response:
    feed, whole = room().feeds.get(slug), of_one_source()
    return _show(replace(whole, heading=feed.name, query=replace(whole.query, feed_url=feed.url), feed=feed))


@listed(routes, "/feeds/inbox")
def inbox() -> Response:
    if not security.editor():
        abort(security.to_log_in())
    whole = everything(anywhere=True)
    status = params.text("status") or "suggested"
    return _show(whole.narrowed("Inbox", replace(whole.query, status=status, grouped=False)), "lists/inbox.html")
