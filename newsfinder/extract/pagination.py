"""The next page of a story or of a list: the same address, with a page number that is one higher."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple
from urllib.parse import urlsplit

from selectolax.lexbor import LexborHTMLParser, LexborNode

from newsfinder.extract.markup import ancestors
from newsfinder.extract.roles import Role, role_of
from newsfinder.urls import clean_url, host_key

_IN_QUERY = re.compile(r"(?:[\w-]*[-_])?(?:paged?|pg|pagina|pagenum(?:ber)?)=(\d{1,5})", re.IGNORECASE)
_IN_PATH = re.compile(r"(?:([/_-](?:page|pagina|seite)[/_-]?)|/(?=[1-9]\d?(?:\.html?)?$))(\d{1,5})(?:\.html?)?$")
_SECOND = re.compile(r"((?:paged?|pg|pagina|seite|pagenum(?:ber)?)[=/_-]?)2\b", re.IGNORECASE)
_NUMBERED_FILE = re.compile(r"(.*[a-z])(\d{0,4})(\.html?)")
_NEXT = re.compile(r"\W*(?:(?:next|continued?|siguiente)\b.{0,20})?", re.IGNORECASE)


class _Numbered(NamedTuple):
    stem: tuple[str, ...]  # what all its pages share
    number: int = 1
    is_bare: bool = False  # as in /slug/2/, where nothing says that the number is a page's


def following_page(url: str, links: list[str]) -> str | None:
    """Of a list's links, the one to its next page. A bare number may be a story's or a day's, so it does not count."""
    own = _numbered(url, bare=False)
    wanted = _Numbered(own.stem, own.number + 1)
    named = (link for link in links if str(wanted.number) in link and _numbered(link, bare=False) == wanted)
    return next(named, None) or (file if (file := _following_file(url)) in links else None)


def _following_file(url: str) -> str | None:
    """Static sites number their files: index.html, index2.html, index3.html."""
    found = _NUMBERED_FILE.fullmatch(f"{url}index.html" if url.endswith("/") else url)
    return f"{found[1]}{int(found[2] or 1) + 1}{found[3]}" if found else None


def page_address(second: str, number: int) -> str | None:
    """The address of any page of a list, made from that of its second."""
    if _numbered(second, bare=False).number == 2:
        return _SECOND.sub(rf"\g<1>{number}", second)
    found = _NUMBERED_FILE.fullmatch(second)
    return f"{found[1]}{number}{found[3]}" if found and found[2] == "2" else None


def next_story_page(tree: LexborHTMLParser, url: str) -> str | None:
    """`rel=next` alone proves nothing: many sites mark the next story so."""
    url = clean_url(url) or ""
    # The 12 in /archives/12 may be the story's page or its id.
    for own in dict.fromkeys((_numbered(url, bare=False), _numbered(url, bare=True))):
        for node, address in _links_to(tree, own.number + 1, url):
            found, label = _numbered(address, bare=True), " ".join(node.text().split()).lower()
            if found[:2] != (own.stem, own.number + 1) or "query-" in address or _is_for_comments(node):
                continue
            if label.removeprefix("page").strip(" []()") == str(found.number) or "next page" in label:
                return address
            if not own.is_bare and (_NEXT.fullmatch(label) or node.attributes.get("rel") == "next"):
                return address
    return None


def _links_to(tree: LexborHTMLParser, number: int, base: str) -> Iterator[tuple[LexborNode, str]]:
    ending = re.compile(rf"(?:^|/|[=/_-]?page[=/_-]?|\w=){number}(?:\.html?|/)?(?:$|[&#?])")
    likely = [f'[href$="{number}{end}"]' for end in ("", "/")]  # most addresses have a 2 somewhere
    likely += [f'[href*="{number}{after}"]' for after in (".htm", "&", "#", "?", "/#", "/?")]
    for node in tree.css(f'[href*="{number}"]:is({", ".join(likely)})'):
        href = node.attrs.get("href") or ""
        if ending.search(href) and (address := clean_url(href, base)):
            yield node, address


def _is_for_comments(link: LexborNode) -> bool:
    names = (f"{node.attrs.get('class')} {node.id}" for node in islice(ancestors(link), 4))
    return any(role_of(name) is Role.COMMENTS for name in names)


def _numbered(url: str, *, bare: bool) -> _Numbered:
    parts = urlsplit(url)
    host, path = host_key(url), parts.path.rstrip("/")
    pairs = sorted(filter(None, parts.query.split("&")))
    for pair in pairs:
        if found := _IN_QUERY.fullmatch(pair):
            return _Numbered((host, path.removesuffix(".html"), *(p for p in pairs if p != pair)), int(found[1]))
    if (found := _IN_PATH.search(path)) and (bare or found[1]):
        return _Numbered((host, path[: found.start()].removesuffix(".html"), *pairs), int(found[2]), not found[1])
    return _Numbered((host, path.removesuffix(".html"), *pairs))
