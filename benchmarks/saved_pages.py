"""The saved pages in ../shared/corpus, and changes to them that must not matter to how they are read."""

import csv
import gzip
import json
import random
import re
import zlib
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cache
from html import escape
from pathlib import Path
from statistics import mean
from urllib.parse import urljoin

from selectolax.lexbor import LexborHTMLParser, LexborNode

from newsfinder.urls import host_key

CORPUS = Path(__file__).resolve().parents[2] / "shared" / "corpus"
AS_SAVED = "as saved"


@dataclass(frozen=True)
class Saved:
    url: str
    html: bytes | str
    site: str
    kind: str  # "article", or what else the page is
    title: str | None
    authors: list[str] | None
    text: str | None


@cache
def saved_pages() -> list[Saved]:
    rows = map(json.loads, (CORPUS / "pages" / "truth.jsonl").read_text("utf-8").splitlines())
    return [
        Saved(
            row["url"],
            gzip.decompress((CORPUS / "pages" / row["file"]).read_bytes()),
            site_of(row["url"]),
            *map(row.get, ("kind", "title", "authors", "text")),
        )
        for row in rows
    ]


@dataclass(frozen=True)
class SavedLink:
    url: str
    text: str
    source: str
    is_article: bool


@cache
def saved_links() -> list[SavedLink]:
    with (CORPUS / "urls" / "truth.csv").open(encoding="utf-8", newline="") as file:
        return [
            SavedLink(row["url"], row["text"], row["source"], row["is_article"] == "1") for row in csv.DictReader(file)
        ]


def site_of(url: str) -> str:
    """The same for all hosts of one publisher."""
    labels = (host_key(url) or "").split(".")
    return ".".join(labels[-3 if len(labels) > 2 and labels[-2] in ("co", "com", "org", "go") else -2 :])


def shingles(text: str | None) -> Counter[tuple[str, ...]]:
    words = re.findall(r"\w+", text or "")
    return Counter(tuple(words[n : n + 4]) for n in range(max(len(words) - 3, bool(words))))


def body_f1(pairs: Iterable[tuple[str | None, str | None]]) -> float:
    """Over runs of four words, of (found, true) texts. Each page counts the same."""
    counts = [(shingles(found), shingles(true)) for found, true in pairs]
    precision = mean((found & true).total() / found.total() for found, true in counts if found)
    recall = mean((found & true).total() / true.total() for found, true in counts)
    return 2 * precision * recall / (precision + recall)


class _Editor:
    """Puts markup into a page, balanced or not, beside the story's true paragraphs."""

    def __init__(self, page: Saved) -> None:
        self.page = page
        self.tree = LexborHTMLParser(page.html, encoding=isinstance(page.html, bytes))
        self.random = random.Random(page.url)
        self._markup: list[str] = []
        true = shingles(page.text)
        found = [p for p in self.tree.css("p") if (own := shingles(p.text())).total() > 4 and own <= true]
        parents = Counter(p.parent.mem_id for p in found if p.parent).most_common(1)
        self.paragraphs = [p for p in found if p.parent and p.parent.mem_id == parents[0][0]]
        self.is_whole = sum(shingles(p.text()).total() for p in self.paragraphs) > 0.75 * true.total()

    def put(self, markup: str, *, before: LexborNode | None = None, after: LexborNode | None = None) -> None:
        mark = f"\ue000{len(self._markup)}\ue000"
        self._markup.append(markup)
        if before:
            before.insert_before(mark)
        elif after:
            after.insert_after(mark)

    def name(self) -> str:
        return self.random.choice(("", f' class="c{self.random.randrange(10**6)}"'))

    def other_story(self) -> tuple[str, list[str]]:
        page = self.random.choice([page for page in saved_pages() if page.title and page.text])
        lines = [escape(line) for line in (page.text or "").splitlines() if 80 < len(line) < 700]
        return (escape(page.title or ""), lines) if len(lines) > 7 and page != self.page else self.other_story()

    def done(self, **changes: str) -> Saved:
        html = re.sub("\ue000(\\d+)\ue000", lambda mark: self._markup[int(mark[1])], self.tree.html or "")
        return replace(self.page, html=html, **changes)


def classes_renamed(page: Saved) -> Saved:
    """As a build tool does, which gives every class a meaningless name."""
    editor = _Editor(page)
    for node in editor.tree.css("body [class], body [id]"):
        for key in {"class", "id"} & set(node.attributes):
            node.attrs[key] = " ".join(f"c{zlib.crc32(name.encode())}" for name in (node.attrs[key] or "").split())
    return editor.done()


def metadata_removed(page: Saved) -> Saved:
    editor = _Editor(page)
    for node in editor.tree.css("meta[content], script[type*=json]"):
        node.decompose()
    return editor.done()


def address_disguised(page: Saved) -> Saved:
    """A story gets an address that says nothing, and any other page one like a story's."""
    path = "/harbor/" if page.kind == "article" else "/news/what-to-know-about-the-harbor/"
    return replace(page, url=urljoin(page.url, path))


def wrappers_added(page: Saved) -> Saved | None:
    """Each run of a few paragraphs gets wrappers of its own."""
    editor = _Editor(page)
    paragraphs, size, depth = editor.paragraphs, editor.random.randint(1, 4), editor.random.randint(1, 3)
    for start in range(0, len(paragraphs), size):
        editor.put("".join(f"<div{editor.name()}>" for _ in range(depth)), before=paragraphs[start])
        editor.put("</div>" * depth, after=paragraphs[start : start + size][-1])
    return editor.done() if len(paragraphs) > 3 else None


def advertisement_put_in(page: Saved) -> Saved | None:
    """The elements around the text close before the advertisement, and others open after it."""
    editor = _Editor(page)
    if len(editor.paragraphs) < 4:
        return None
    cut = editor.random.choice(editor.paragraphs[2:-1])
    around: list[LexborNode] = []
    while len(around) < editor.random.randint(1, 3) and (outer := (around or [cut])[-1].parent) and outer.tag == "div":
        around.append(outer)
    alike = editor.random.random() < 0.5
    names = (f' class="{escape(node.attrs.get("class") or "")}"' if alike else editor.name() for node in around[::-1])
    slot = f"<div{editor.name()}><span>Advertisement</span><a href='https://shop.test/'>Half price all week</a></div>"
    editor.put("</div>" * len(around) + slot + "".join(f"<div{name}>" for name in names), before=cut)
    return editor.done() if around else None


def related_list_put_in(page: Saved) -> Saved | None:
    editor = _Editor(page)
    if len(editor.paragraphs) < 3:
        return None
    card = editor.random.choice(
        (
            "<div><h3><a href='/news/{0}'>{1}</a></h3><p>{2}</p></div>",
            "<article><a href='/news/{0}'><h4>{1}</h4></a><div><p>{2}</p></div></article>",
            "<div><div><a href='/news/{0}'>{1}</a></div><p>{2}</p></div>",
            "<li><a href='/news/{0}'>{1}</a><p>{2}</p></li>",
        )
    )
    stories = [editor.other_story() for _ in range(editor.random.randint(2, 6))]
    cards = "".join(card.format(n, title, lines[0][:300]) for n, (title, lines) in enumerate(stories))
    last = editor.paragraphs[-1]
    place = editor.random.choice((editor.paragraphs[1], last, last.parent))
    editor.put(f"<div{editor.name()}><h2>Elsewhere in town</h2>{cards}</div>", after=place)
    return editor.done()


def cut_to_a_brief(page: Saved) -> Saved | None:
    """Three paragraphs have to hold their own against all else on the page."""
    editor = _Editor(page)
    return editor.done(text=text) if (text := _shorten(editor)) else None


def next_story_preloaded(page: Saved) -> Saved | None:
    """A brief, and after it a longer story, as infinite scroll leaves it."""
    editor = _Editor(page)
    text, heading = _shorten(editor), editor.tree.css_first("h1")
    story = editor.paragraphs[0].parent if text else None
    while story and heading and story.tag != "body" and not story.css_first("h1"):
        story = story.parent
    if not (text and heading and story) or story.tag == "body":
        return None
    title, lines = editor.other_story()
    level, outer = editor.random.choice(("h1", "h2")), editor.random.choice(("article", story.tag))
    names = escape((editor.paragraphs[0].parent or story).attrs.get("class") or "")
    body = f"<div class='{names}'>{''.join(f'<p>{line}</p>' for line in lines)}</div>"
    start = f"<{outer} class='{escape(story.attrs.get('class') or '')}'>"
    title = editor.random.choice((title, title, f"<a href='/news/next'>{title}</a>"))
    editor.put(f"{start}<{level}>{title}</{level}>{body}</{outer}>", after=story)
    return editor.done(text=text)


def _shorten(editor: _Editor) -> str | None:
    if len(editor.paragraphs) < 4 or not editor.is_whole:
        return None
    last = editor.paragraphs[2]
    while last.next:
        last.next.decompose()
    before = " ".join(re.findall(r"\w+", editor.page.text or ""))
    ending = " ".join(re.findall(r"\w+", last.text()))
    return before[: before.index(ending) + len(ending)] if ending in before else None


@cache
def changed_pages() -> dict[str, list[Saved]]:
    """By the name of the change. A page is left out where the change has no place in it."""
    pages = saved_pages()
    found = {AS_SAVED: pages}
    for change in (classes_renamed, metadata_removed, address_disguised):
        found[change.__name__.replace("_", " ")] = list(map(change, pages))
    for edit in (wrappers_added, advertisement_put_in, related_list_put_in, cut_to_a_brief, next_story_preloaded):
        found[edit.__name__.replace("_", " ")] = [edited for page in pages if page.text and (edited := edit(page))]
    return found
