"""From what a person types to the story, publisher or feed that they mean."""

from collections.abc import Iterable
from difflib import get_close_matches
from typing import Self

from newsfinder.errors import InputError
from newsfinder.newsroom.rules.records import AUTOTAGGER, Entry, Feed, Publisher
from newsfinder.store import Store, addresses, feeds, publishers, stories, suppressions
from newsfinder.urls import site_key, story_id, typed_url, within


class NotFound(InputError):
    """No story, tag, publisher or feed goes by that name."""

    @classmethod
    def among(cls, noun: str, given: str, known: Iterable[str], otherwise: str) -> Self:
        nearest = get_close_matches(given.lower()[:200], list(known), n=1)
        return cls(f"there is no {noun} {given!r:.200}; " + (f"did you mean {nearest[0]}?" if nearest else otherwise))


def address(text: str) -> str | None:
    try:
        return typed_url(text)
    except InputError:
        return None


def editor(user: str) -> str:
    name = " ".join(user.split())
    if not name or name == AUTOTAGGER:
        raise InputError(f"give the name of the editor, other than {AUTOTAGGER!r}")
    return name


def id_of(store: Store, story: str) -> str:
    """`story` is an id or an address."""
    url = address(story)
    if url is None:
        return story.strip()
    return addresses.story_at(store, url) or suppressions.id_at(store, url) or story_id(url)


def entry(store: Store, story: str) -> Entry:
    if found := stories.entry(store, id_of(store, story)):
        return found
    raise NotFound(f"there is no stored story {story!r:.200}; give its id or its address")


def find_publisher(store: Store, name: str) -> Publisher | None:
    """By slug, key or address."""
    text = name.strip().lower()
    if found := publishers.find(store, "slug", text) or publishers.find(store, "key", text):
        return found
    if url := address(name):
        key = site_key(url)
        moved_there = (publisher for publisher in publishers.every(store) if site_key(publisher.url) == key)
        return publishers.find(store, "key", key) or next(moved_there, None)
    return None


def _plain(name: str) -> str:
    return "".join(filter(str.isalnum, name.strip().casefold().removeprefix("the ")))


def publisher(store: Store, name: str) -> Publisher:
    """Also by its name."""
    if found := find_publisher(store, name):
        return found
    every = publishers.every(store)
    if len(named := [each for each in every if _plain(each.name) == _plain(name) != ""]) > 1:
        keys = " or ".join(each.key for each in named)
        raise InputError(f"{len(named)} publishers are named {name!r:.200}; give the address: {keys}")
    if named:
        return named[0]
    known = [publisher.slug for publisher in every]
    raise NotFound.among(
        "publisher", name, known, "`newsfinder feeds publishers` lists them, and add-publisher adds one"
    )


def guess_publisher(store: Store, url: str) -> Publisher | None:
    """The one whose site holds the address (the narrowest, on a shared host), or else the only one on its host."""
    host = site_key(url).partition("/")[0]
    on_host = [each for each in publishers.every(store) if site_key(each.url).partition("/")[0] == host]
    holding = sorted((each for each in on_host if within(each.url, url)), key=lambda each: len(site_key(each.url)))
    return holding[-1] if holding else on_host[0] if len(on_host) == 1 else None


def find_feed(store: Store, name: str) -> Feed | None:
    """By slug or address."""
    url = address(name)
    return feeds.at(store, url) if url else feeds.find(store, "slug", name.strip().lower())


def feed(store: Store, name: str) -> Feed:
    if found := find_feed(store, name):
        return found
    raise NotFound.among("feed", name, [feed.slug for feed in feeds.every(store)], "`newsfinder feeds list` lists them")
