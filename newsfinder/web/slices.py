"""What a request asks to see: the stories of a region, a tag, a publisher or a place, as one Query."""

import re
from dataclasses import dataclass, replace

from newsfinder.errors import InputError
from newsfinder.geo import areas
from newsfinder.geo.areas import Area
from newsfinder.newsroom import NotFound
from newsfinder.newsroom.ownership import same_outlet
from newsfinder.newsroom.rules.records import Feed, Publisher, Tag
from newsfinder.stations.choice import whole_area_fields
from newsfinder.store.query import Query
from newsfinder.web import params, place_links
from newsfinder.web.region import Region
from newsfinder.web.site import room, site, store

_MOST_PARTS = 4  # of an address such as /publisher+tag+tag


@dataclass(frozen=True, slots=True)
class Slice:
    heading: str
    query: Query
    region: Region | None
    publisher: Publisher | None = None
    other_sites: tuple[Publisher, ...] = ()  # of the same outlet
    tags: tuple[Tag, ...] = ()
    feed: Feed | None = None
    area: Area | None = None  # of a place's own page
    main: bool = False

    @property
    def slug(self) -> str:
        """Its path without the first slash, which is also how `of` names it."""
        if self.area:
            return place_links.PREFIX + self.area.key
        return "+".join(part.slug for part in (self.publisher, *self.tags) if part)

    @property
    def can_narrow(self) -> bool:
        return 0 < len(self.tags) + bool(self.publisher) < _MOST_PARTS

    @property
    def takes_a_region(self) -> bool:
        """A region leaves nothing out of the page of a publisher, a feed or a place."""
        return not self.area and (self.query.by_place or not (self.publisher or self.feed))

    def by_place(self) -> "Slice":
        """The stories with a location. The region then holds those that happened in it, whoever published them."""
        chosen = params.chosen_region() if self.query.radius is None else self.region
        radius = chosen.radius if chosen and not self.area else None
        return replace(self, query=replace(self.query, geotagged=True, by_place=True, radius=radius))

    def narrowed(self, heading: str, query: Query) -> "Slice":
        return replace(self, heading=f"{self.heading}: {heading}" if self.heading else heading, query=query)

    def described(self) -> str:
        query = self.query
        if query.ids:
            return "The stories of one marker"
        words = [f"{'' if query.status == 'accepted' else query.status} {' or '.join(query.scopes or ())} stories"]
        if area := areas.by_key(query.about or ""):
            words.append(f"about {area.label}")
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
        text = " ".join(" ".join(words).split())
        return text[0].upper() + text[1:]


def everything(*, anywhere: bool = False, chosen: Region | None = None) -> Slice:
    """With `anywhere`, or `about` a place, the site's own region gives distances but leaves nothing out."""
    query, chosen, home = params.query(), chosen or params.chosen_region(), site().region
    if region := chosen or home:
        query = replace(
            query,
            latitude=region.centre.latitude,
            longitude=region.centre.longitude,
            radius=None if (anywhere or query.about) and not chosen else region.radius,
            include_unplaced=bool(home and home.centre == region.centre),  # such as what editors add by hand
        )
        if region.whole:
            fields = whole_area_fields(store(), region.centre, region.whole, site().stations)
            query = replace(query, within=fields["within"], also_stations=fields["also_stations"])
    return Slice("", query, region)


def unbounded(chosen: Region | None = None) -> Slice:
    """No region leaves a story out, unless it is `chosen` or the request asks where the stories happened."""
    whole = everything(anywhere=True, chosen=chosen)
    return whole if whole.query.by_place or chosen else replace(whole, query=replace(whole.query, radius=None))


def named_by_of() -> Slice:
    name = params.text("of")
    return named(key=name.removeprefix(place_links.PREFIX)) if name.startswith(place_links.PREFIX) else named(name)


def named(subject: str = "", key: str = "", chosen: Region | None = None) -> Slice:
    """By the parts of a route: a `subject`, the `key` of a place, or neither."""
    if key:
        return _of_place(key)
    return _of_subject(subject, chosen) if subject else everything(chosen=chosen)


def _of_place(key: str) -> Slice:
    if not (area := areas.by_key(key.lower())):
        raise NotFound(f"there is no place {key[:80]!r}; a place's page is linked from its stories")
    whole = everything(anywhere=True)
    about = area.key
    if (other := areas.by_key(whole.query.about or "")) and not areas.holds(other, area):
        if not areas.holds(area, other):
            raise InputError(f"about: {other.label} is not in {area.label}")
        about = other.key
    return replace(whole, heading=area.label, query=replace(whole.query, about=about, radius=None), area=area)


def _of_subject(subject: str, chosen: Region | None) -> Slice:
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
    outlet = same_outlet(store(), publisher) if publisher else []
    whole = unbounded(chosen) if publisher else everything(chosen=chosen)
    query = replace(whole.query, tags=[tag.slug for tag in tags], station_keys=[each.key for each in outlet] or None)
    heading = " + ".join(part.name for part in (publisher, *tags) if part)
    return replace(whole, heading=heading, query=query, publisher=publisher, tags=tags, other_sites=tuple(outlet[1:]))
