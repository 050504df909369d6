"""A digest as one post, in as much detail as a service has room for."""

from dataclasses import replace

from newsfinder.newsroom.rules.announcing import Room, compose, cut, inert, length, safe_link
from newsfinder.publish import digest_formats
from newsfinder.publish.digest import Digest

_SHORT_POST = 2_000  # characters: with fewer, only headlines and links are worth their room


def compose_digest(digest: Digest, room: Room) -> tuple[str, str]:
    """The title and the body. A long digest loses its last entries, and no link is cut."""
    title = inert(digest_formats.title(digest), room)
    if room.html:
        return cut(title, room.title), digest_formats.as_html(digest, for_mail=True)
    body = _headlines(digest, title, room) if room.body < _SHORT_POST else _text(digest, room)
    return cut(title, room.title), body


def _text(digest: Digest, room: Room) -> str:
    while True:
        text = digest_formats.as_text(digest, titled=not room.title, written=lambda text: inert(text, room), width=None)
        if length(text) <= room.body or not digest.sections:
            return text.strip()
        *sections, last = digest.sections
        sections += [replace(last, events=last.events[:-1])] if len(last.events) > 1 else []
        digest = replace(digest, sections=sections, left_out=digest.left_out + 1)


def _headlines(digest: Digest, title: str, room: Room) -> str:
    leads = [event.article for section in digest.sections for event in section.events]
    blocks = [] if room.title else [title]
    used = sum(length(block) + 2 for block in blocks)
    first = compose(replace(leads[0], station=None), replace(room, title=0, body=room.body - used))[1]
    for number, lead in enumerate(leads):
        headline, link = inert(lead.title, room), safe_link(lead.url)
        used += length(headline) + 1 + (room.link or len(link))
        if used > room.body:
            return "\n\n".join(blocks if number else [*blocks, first])
        blocks.append(f"{headline}\n{link}")
        used += 2
    return "\n\n".join(blocks)
