"""WordPress's REST API: its addresses, and its replies as Links."""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta, timezone
from typing import Any
from urllib.parse import urlencode

from newsfinder.extract.dates import is_placeholder
from newsfinder.extract.feed_entries import Entry, check_count
from newsfinder.extract.loose_xml import absolute
from newsfinder.extract.text import plain
from newsfinder.items import Link

PAGE_SIZE = 100  # the most that it allows
POSTS, TYPES = "wp/v2/posts", "wp/v2/types"
INDEX = {"_fields": "id,link,date,date_gmt,modified_gmt,excerpt.protected"}
HEADLINES = {
    "_fields": "id,link,date,date_gmt,modified_gmt,title,excerpt,class_list,yoast_head_json.author,_links,_embedded",
    "_embed": "author,wp:term,wp:featuredmedia",
}
STORIES = HEADLINES | {"_fields": f"{HEADLINES['_fields']},content"}

_IN_HEADER = re.compile(r"""<([^<>]+)>\s*;\s*rel=["']?https://api\.w\.org/""")
_RESTRICTED = re.compile(r"member|premium|subscriber|paywall|restrict|exclusive|locked|gated", re.IGNORECASE)
_SHORTCODE = re.compile(r"\[/[a-z]+_\w+\]")  # page builders expand theirs only on the page
_WIDEST_OFFSET = timedelta(hours=14)


@dataclass(slots=True)
class Posts:
    links: list[Link] = field(default_factory=list)  # each with `post N` as its guid
    protected: list[Link] = field(default_factory=list)  # by a password
    marked: set[str] = field(default_factory=set)  # addresses of those whose labels hint at a paywall
    # Of the whole list, by the reply's headers; 0 if they do not say.
    total: int = 0
    pages: int = 0
    is_last: bool = False  # of those pages

    @property
    def guids(self) -> set[str | None]:
        return {link.guid for link in (*self.links, *self.protected)}


def root_in_header(link_header: str) -> str | None:
    return found[1] if (found := _IN_HEADER.search(link_header)) else None


def route(root: str, name: str) -> str:
    """The root ends in /wp-json/ or, without pretty addresses, in ?rest_route=/."""
    return f"{root.rstrip('/')}/{name}"


def with_query(url: str, parameters: Mapping[str, object]) -> str:
    return f"{url}{'&' if '?' in url else '?'}{urlencode(parameters, safe=',:')}"


def between(start: datetime | None, end: datetime | None) -> dict[str, str]:
    """It compares these with the site's own clock, whose zone is not known yet. Whole hours let caches answer."""
    bounds = {"after": start and start - _WIDEST_OFFSET, "before": end and end + _WIDEST_OFFSET + timedelta(hours=1)}
    return {name: f"{moment.astimezone(UTC):%Y-%m-%dT%H}:00:00" for name, moment in bounds.items() if moment}


def is_post_guid(guid: str | None) -> bool:
    return bool(re.fullmatch(r"post \d+", guid or ""))


def post_id(guid: str | None) -> str:
    return (guid or "").removeprefix("post ")


def read_types(body: bytes) -> dict[str, str]:
    """Each post type's name -> its route. Raises ValueError."""
    types = _json(body, dict)
    return {
        name: f"{_at(each, 'rest_namespace') or 'wp/v2'}/{base}"
        for name, each in types.items()
        if re.fullmatch(r"[\w-]+", base := _at(each, "rest_base"))
    }


def read_posts(body: bytes, url: str) -> Posts:
    """Raises ValueError for anything but a list of posts."""
    items, posts = _json(body, list), Posts()
    check_count(len(items))
    for item in items:
        if not isinstance(item, dict) or not isinstance(item.get("id"), int) or not _at(item, "link"):
            raise ValueError("not a list of posts")
        link = _link(item, url)
        is_protected = any(_value(item, name, "protected") is True for name in ("content", "excerpt"))
        (posts.protected if is_protected else posts.links).append(link)
        if _RESTRICTED.search(f"{item.get('class_list')} {link.categories}"):
            posts.marked.add(link.url)
    return posts


def _json(body: bytes, kind: type[Any]) -> Any:
    try:
        value = json.loads(body)
    except (ValueError, RecursionError):
        value = None
    if not isinstance(value, kind):
        raise ValueError("not a reply of its API")
    return value


def _value(value: object, *path: str | int) -> object:
    for step in path:
        try:
            value = value[step]  # type: ignore[index]
        except (LookupError, TypeError):
            return None
    return value


def _at(value: object, *path: str | int) -> str:
    return found if isinstance(found := _value(value, *path), str) else ""


def _list(value: object) -> list[object]:
    return value if isinstance(value, list) else []


def _link(item: dict[str, Any], url: str) -> Link:
    embedded = item.get("_embedded")
    terms = [term for group in _list(_value(embedded, "wp:term")) for term in _list(group)]
    picture = _value(embedded, "wp:featuredmedia", 0)
    summary, content = (_at(item, name, "rendered") for name in ("excerpt", "content"))
    if _SHORTCODE.search(content):
        summary = content = ""
    link = Entry(
        base=url,
        url=absolute(item["link"], url),
        title=plain(_at(item, "title", "rendered")),
        published=[],
        modified=[],
        guid=f"post {item['id']}",
        summary=summary,
        content=content,
        authors=[_at(embedded, "author", 0, "name") or _at(item, "yoast_head_json", "author")],
        categories=[_at(term, "name") for term in terms if _at(term, "taxonomy") not in ("author", "post_format")],
        images=[_at(picture, "source_url")] if _at(picture, "media_type") == "image" else [],
        language="",
    ).link(UTC)
    local, published, modified = (_time(_at(item, name)) for name in ("date", "date_gmt", "modified_gmt"))
    if published:
        offset = local - published if local else timedelta(0)
        zone = timezone(offset if abs(offset) <= _WIDEST_OFFSET else timedelta(0))
        link.published = published.astimezone(zone)
        link.modified = modified.astimezone(zone) if modified and modified > published else None
    return link


def _time(text: str) -> datetime | None:
    try:
        moment = datetime.fromisoformat(text).replace(tzinfo=UTC)
    except ValueError:
        return None
    return None if is_placeholder(moment) else moment
