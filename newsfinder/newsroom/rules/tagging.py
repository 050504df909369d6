"""The tag hierarchy, the autotagger, and the votes that give a story its index tags."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence

from newsfinder.errors import InputError
from newsfinder.geo.places import Place
from newsfinder.items import Article
from newsfinder.newsroom.rules import topics
from newsfinder.newsroom.rules.records import AUTOTAGGER, Tag, Tagging, TagVote
from newsfinder.newsroom.rules.slugs import is_reserved, slugify
from newsfinder.newsroom.rules.words import words

PLACES = "places"  # the tags under this one also match by their name
LEAD_CHARS = 400


def lead(article: Article) -> str:
    """The first paragraph, as far as it may stand for a summary."""
    first = (article.text or "")[: LEAD_CHARS + 1].lstrip().partition("\n")[0]
    return first.rpartition(" ")[0] if len(first) > LEAD_CHARS and " " in first else first


def _typed(text: str) -> str:
    # Without quotes, Hjson takes the rest of the line as the value: a comma, a comment, other keys and all.
    if re.search(r"\s(?:#(?!\d)|//)|[\[\]{}]|,\s*\w+\s*:", text):
        raise InputError(f'{text!r:.80} holds a bracket, a comment or another key; in a file, put values in "quotes"')
    return " ".join(text.replace("\0", " ").split()).strip(", “”")


def checked_tag(tag: Tag) -> Tag:
    """The tag as it is kept, from the tag as it was typed."""
    slug, name = slugify(tag.slug), _typed(tag.name or "")
    if not slug or not name:
        raise InputError("a tag needs a name and a slug with a letter or a digit in it")
    if is_reserved(slug):
        raise InputError(f"{slug} is the address of one of the site's own pages; give the tag another slug")
    hints = (_typed(hint) for listed in tag.hints for hint in _typed(listed).split(","))
    distinct = tuple(dict.fromkeys(filter(None, hints)))
    for hint in distinct:
        if not words(hint):
            raise InputError(f"the hint {hint!r:.60} has no letter or digit, so it would never match")
    parent = _typed(tag.parent or "")
    place = tag.place and checked_place(tag.place)
    return Tag(slug, name, slugify(parent) or parent or None, distinct, place, (tag.description or "").strip() or None)


def checked_place(place: Place) -> Place:
    if not (-90 <= place.latitude <= 90 and -180 <= place.longitude <= 180):
        raise InputError(
            f"{place.latitude}, {place.longitude} is not on Earth: latitude is -90 to 90, longitude -180 to 180"
        )
    return place


class Taxonomy:
    def __init__(self, tags: Iterable[Tag]) -> None:
        self.tags = {tag.slug: tag for tag in tags}
        self._ancestors = {slug: self._climb(slug) for slug in self.tags}
        self._hints: dict[str, list[tuple[list[str], str, str]]] | None = None

    def _climb(self, slug: str) -> list[str]:
        line = [slug]
        while parent := self.tags[line[-1]].parent:
            if parent in line:
                raise InputError(f"a tag cannot be its own ancestor: {' is under '.join([*line, parent])}")
            line.append(parent)
        return line[1:]

    def ancestors(self, slug: str) -> list[str]:
        """Nearest first."""
        return self._ancestors[slug]

    def tree(self) -> list[tuple[int, Tag]]:
        """Each tag with its depth, parents before their children, and otherwise by name."""

        def path(tag: Tag) -> list[tuple[str, str]]:
            return [(self.tags[slug].name.casefold(), slug) for slug in [*self.ancestors(tag.slug)[::-1], tag.slug]]

        return [(len(self.ancestors(tag.slug)), tag) for tag in sorted(self.tags.values(), key=path)]

    def _matches(self, text: str) -> Iterator[tuple[str, str]]:
        if self._hints is None:
            self._hints = defaultdict(list)
            for tag in self.tags.values():
                for hint in (*tag.hints, tag.name) if PLACES in self.ancestors(tag.slug) else tag.hints:
                    if parts := words(hint):
                        self._hints[parts[0]].append((parts, tag.slug, hint))
        found = words(text)
        for at, word in enumerate(found):
            for parts, slug, hint in self._hints.get(word, ()):
                if found[at : at + len(parts)] == parts:
                    yield slug, hint

    def autotag(self, article: Article) -> dict[str, str]:
        """The tags that hints and the story's subject give, each with the reason."""
        return topics.subjects(article, self.broad) | self.by_hints(article)

    def broad(self, slug: str) -> str | None:
        """The top of the tag's branch."""
        return [slug, *self.ancestors(slug)][-1] if slug in self.tags else None

    def by_hints(self, article: Article) -> dict[str, str]:
        """The tags whose hints occur in the headline, the summary or a category."""
        found: dict[str, str] = {}
        for part, text in (("headline", article.title), ("summary", article.summary or lead(article))):
            for slug, hint in self._matches(text or ""):
                found.setdefault(slug, f'"{hint}" is in the {part}')
        for category in article.categories:
            for slug, _ in self._matches(category):
                found.setdefault(slug, f'RSS category "{category}"')
        return found

    def votes(self, own: Sequence[Tagging], publisher: Sequence[Tagging], feed: Sequence[Tagging]) -> list[TagVote]:
        votes = [
            TagVote(tagging.tag, f"{whose} by {tagging.user}" + (f": {tagging.reason}" if tagging.reason else ""))
            for whose, taggings in (
                ("tagged", own),
                ("its publisher was tagged", publisher),
                ("its feed was tagged", feed),
            )
            for tagging in taggings
        ]
        direct = dict.fromkeys(vote.tag for vote in votes)
        return votes + [TagVote(above, f"an ancestor of {slug}") for slug in direct for above in self.ancestors(slug)]

    def shown(self, index_tags: Collection[str], own: Sequence[Tagging]) -> tuple[Tag, ...]:
        """The story's own tags if it has any, else its index tags, less each one that a narrower one implies."""
        slugs = {tagging.tag for tagging in own} or set(index_tags)
        slugs &= self.tags.keys()
        implied = {above for slug in slugs for above in self.ancestors(slug)}
        return tuple(self.tags[slug] for slug in sorted(slugs - implied))


def auto_taggings(found: dict[str, str]) -> list[Tagging]:
    return [Tagging(slug, AUTOTAGGER, reason) for slug, reason in found.items()]
