"""What editors do with tags."""

from collections.abc import Collection, Iterable
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import Any

from newsfinder.errors import InputError
from newsfinder.geo.places import Place
from newsfinder.items import Article
from newsfinder.newsroom import lookup
from newsfinder.newsroom.indexing import Indexer
from newsfinder.newsroom.rules.records import Tag, Tagging
from newsfinder.newsroom.rules.tagging import Taxonomy, checked_tag
from newsfinder.store import Store, feeds, publishers, search, stories, tags
from newsfinder.store.query import Query

_EDITABLE = ("name", "parent", "hints", "place", "description")


class TagManager:
    """A tag is named by its slug. Every change reaches the stories' index tags before it returns."""

    def __init__(self, store: Store) -> None:
        self._store = store

    def all(self) -> list[Tag]:
        return sorted(tags.every(self._store), key=lambda tag: tag.name.casefold())

    def tree(self) -> list[tuple[int, Tag]]:
        """Each tag with its depth, parents before their children."""
        return Taxonomy(self.all()).tree()

    def children(self, slug: str) -> list[Tag]:
        return [tag for tag in self.all() if tag.parent == slug]

    def find(self, slug: str) -> Tag | None:
        return next((tag for tag in self.all() if tag.slug == slug.strip().lower()), None)

    def get(self, slug: str) -> Tag:
        if tag := self.find(slug):
            return tag
        raise lookup.NotFound.among("tag", slug, [tag.slug for tag in self.all()], "`newsfinder tags list` lists them")

    def add(
        self,
        name: str,
        *,
        slug: str | None = None,
        parent: str | None = None,
        hints: Iterable[str] = (),
        place: Place | None = None,
        description: str | None = None,
    ) -> Tag:
        tag = checked_tag(Tag(slug or name, name, parent, _hints(hints), place, description))
        with self._store.write():
            if self.find(tag.slug):
                raise InputError(f"there is already a tag {tag.slug}")
            self._change([tag])
        return tag

    def edit(self, slug: str, **changes: Any) -> Tag:
        """Any of name, parent, hints, place and description; None clears one. The slug stays, as addresses hold it."""
        if unknown := changes.keys() - _EDITABLE:
            raise InputError(f"a tag's {min(unknown)} cannot be edited; only its {', '.join(_EDITABLE)}")
        if "hints" in changes:
            changes["hints"] = _hints(changes["hints"] or ())
        with self._store.write():
            tag = checked_tag(replace(self.get(slug), **changes))
            self._change([tag])
        return tag

    def remove(self, slug: str) -> None:
        """With its taggings. Its children move up to its parent."""
        with self._store.write():
            tag = self.get(slug)
            self._change([replace(child, parent=tag.parent) for child in self.children(tag.slug)], {tag.slug})

    def import_file(self, path: Path | str, *, replace: bool = False) -> int:
        """Adds and updates the file's tags, all or none, and says how many. `replace` removes the others."""
        from newsfinder.newsroom.tagfile import read_tags

        found = read_tags(Path(path))
        with self._store.write():
            try:
                self._change(found, {tag.slug for tag in self.all()} - {tag.slug for tag in found} if replace else ())
            except InputError as error:
                raise InputError(f"{path}: {error}") from None
        return len(found)

    def export(self) -> str:
        from newsfinder.newsroom.tagfile import write_tags

        return write_tags(Taxonomy(self.all()))

    def _change(self, saved: list[Tag], removed: Collection[str] = ()) -> None:
        store, before = self._store, {tag.slug: tag for tag in self.all()}
        after = {slug: tag for slug, tag in before.items() if slug not in removed} | {tag.slug: tag for tag in saved}
        for tag in saved:
            if tag.parent and tag.parent not in after:
                raise InputError(
                    f"the parent of {tag.slug}: {lookup.NotFound.among('tag', tag.parent, after, 'add it first')}"
                )
            if publisher := publishers.find(store, "slug", tag.slug):
                raise InputError(
                    f"{tag.slug} is the address of the publisher {publisher.name}; give the tag another slug"
                )
        taxonomy = Taxonomy(after.values())
        moved = [
            slug
            for slug, old in before.items()
            if slug in removed or (old.parent, old.place) != (after[slug].parent, after[slug].place)
        ]
        affected = {seq for slug in moved for seq in tags.story_numbers(store, slug)}
        for slug in removed:
            tags.remove(store, slug)
        for tag in saved:
            tags.save(store, tag)
        Indexer(store, taxonomy).file(sorted(affected))

    def _subject(self, story: str | None, publisher: str | None, feed: str | None) -> tags.Subject:
        if story and not (publisher or feed):
            return "story", lookup.entry(self._store, story).seq
        if publisher and not (story or feed):
            return "publisher", lookup.publisher(self._store, publisher).id
        if feed and not (story or publisher):
            return "feed", lookup.feed(self._store, feed).id
        raise InputError("name one story, one publisher or one feed")

    def _refile(self, subject: tags.Subject) -> None:
        noun, number = subject
        owned = {"publisher": publishers.story_numbers, "feed": feeds.story_numbers}.get(noun)
        Indexer(self._store).file(owned(self._store, number) if owned else [number])

    def taggings(
        self, *, story: str | None = None, publisher: str | None = None, feed: str | None = None
    ) -> list[Tagging]:
        return tags.taggings(self._store, self._subject(story, publisher, feed))

    def apply(
        self,
        tag: str,
        *,
        user: str,
        story: str | None = None,
        publisher: str | None = None,
        feed: str | None = None,
        reason: str | None = None,
    ) -> None:
        """Tags one story, or one publisher or feed and so all of its stories."""
        with self._store.write():
            subject = self._subject(story, publisher, feed)
            tags.apply(self._store, subject, [Tagging(self.get(tag).slug, lookup.editor(user), reason or None)])
            self._refile(subject)

    def withdraw(
        self, tag: str, *, story: str | None = None, publisher: str | None = None, feed: str | None = None
    ) -> None:
        """Whoever put it there, the autotagger included."""
        with self._store.write():
            subject = self._subject(story, publisher, feed)
            if not tags.withdraw(self._store, subject, self.get(tag).slug):
                raise lookup.NotFound(
                    f"the {subject[0]} was not tagged {tag}; an inherited tag comes off at its source"
                )
            self._refile(subject)

    def backfill(self, tag: str, limit: int | None = 100) -> list[Article]:
        """The stories that lack the tag, and have its name or a hint in headline or summary. The latest first."""
        found = self.get(tag)
        numbers = search.mentioning(self._store, (found.name, *found.hints), untagged=found.slug)
        return [
            entry.article for entry in islice(stories.numbered(self._store, numbers, Query(with_text=False)), limit)
        ]

    def apply_backfill(self, tag: str, ids: Iterable[str], *, user: str) -> int:
        """Tags those of the stories that no vote gives the tag yet, and says how many."""
        with self._store.write():
            tagging = Tagging(self.get(tag).slug, lookup.editor(user), "backfill")
            entries = (lookup.entry(self._store, story) for story in ids)
            numbers = {entry.seq for entry in entries if tagging.tag not in entry.article.tags}
            for seq in numbers:
                tags.apply(self._store, ("story", seq), [tagging])
            Indexer(self._store).file(numbers)
        return len(numbers)


def _hints(hints: Iterable[str]) -> tuple[str, ...]:
    return (hints,) if isinstance(hints, str) else tuple(hints)
