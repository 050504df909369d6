"""JSON Feed 1.0 and 1.1."""

import json
from html import escape
from typing import Any

from newsfinder import limits
from newsfinder.extract.feed_entries import INHERITED_AUTHORS, Entry, check_count, is_picture
from newsfinder.extract.loose_xml import absolute, checked
from newsfinder.extract.text import decode_entities, one_line


def json_entries(document: str, url: str) -> tuple[list[Entry], str | None] | None:
    """The feed's items and the address of its next page, or None if `document` is no JSON Feed."""
    # Counted before they take up memory. Prose has commas too, hence the allowance.
    if document.count("{") + document.count("[") + document.count(",") // 4 > limits.FEED_TAGS:
        raise ValueError(f"more than the limit of {limits.FEED_TAGS:,} values")
    try:
        feed = json.loads(document.replace("\ufeff", ""), strict=False, parse_int=str, parse_float=str)
    except (ValueError, RecursionError):
        return None
    if not isinstance(feed.get("items"), list) or not feed.keys() & {"version", "title"}:
        return None
    check_count(len(feed["items"]))
    authors = _authors(feed)[:INHERITED_AUTHORS]
    entries = [_entry(item, url, authors, _text(feed, "language")) for item in _list(feed, "items", dict)]
    return entries, absolute(_text(feed, "next_url"), url)


def _entry(item: dict[str, Any], base: str, authors: list[str], language: str) -> Entry:
    guid = _text(item, "id")
    address = _text(item, "url") or _text(item, "external_url") or (guid if guid.startswith("http") else "")
    paragraphs = filter(str.strip, _text(item, "content_text").splitlines())
    attached = ((_text(file, "url"), _text(file, "mime_type")) for file in _list(item, "attachments", dict))
    return Entry(
        base=base,
        url=absolute(address, base),
        title=one_line(decode_entities(_text(item, "title"))),
        published=[_text(item, "date_published")],
        modified=[_text(item, "date_modified")],
        guid=guid,
        summary=_text(item, "summary"),
        content=_text(item, "content_html") or "".join(f"<p>{escape(line, quote=False)}</p>" for line in paragraphs),
        authors=_authors(item) or authors,
        categories=_list(item, "tags", str),
        images=[_text(item, "image"), _text(item, "banner_image"), *(a for a, kind in attached if is_picture(a, kind))],
        language=_text(item, "language") or language,
    )


def _authors(holder: dict[str, Any]) -> list[str]:
    people = _list(holder, "authors", object) or [holder.get("author")]
    names = (_text(person, "name") if isinstance(person, dict) else person for person in people)
    return [name for name in names if name and isinstance(name, str)]


def _text(holder: dict[str, Any], key: str) -> str:
    value = holder.get(key)
    if not isinstance(value, str):
        return ""
    # JSON can spell half of a character, which nothing downstream could store.
    return checked(value).encode(errors="ignore").decode().strip()


def _list(holder: dict[str, Any], key: str, kind: type) -> list[Any]:
    values = holder.get(key)
    return [value for value in values if isinstance(value, kind)] if isinstance(values, list) else []
