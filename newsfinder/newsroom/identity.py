"""Which stored story a reading is of. Functions that write expect the caller's transaction."""

from itertools import count

from newsfinder.items import Article, Station
from newsfinder.newsroom.rules.records import Entry
from newsfinder.newsroom.rules.sameness import is_another_story, is_stored_twice
from newsfinder.store import Store, addresses, stories, story_rows
from newsfinder.urls import story_id, url_key


def identify(store: Store, article: Article, station: Station | None) -> Entry | None:
    """Sets the article's id, and gives the stored story if there is one.

    The caller's id says which story it expected. Where the reading is plainly another, its address decides.
    """
    named = stories.entry(store, article.id) if article.id else None
    if named and url_key(named.article.url) != url_key(article.url) and is_another_story(named.article, article):
        named = article.id = None
    found = named
    if (at_address := addresses.story_at(store, article.url)) and not (named and at_address == article.id):
        other = stories.entry(store, at_address)
        found = named if named and other and _stored_twice(named, other) else other
    if found and is_another_story(found.article, article):
        if twin := _twin(store, article, station, found):
            article.url = twin.article.url
            found = twin
        elif _release(store, found, article.url):
            found, article.id = None, _free_id(store, article)
    article.id = found.article.id if found else article.id or story_id(article.url)
    return found


def move(store: Store, stored: Entry, url: str) -> None:
    """Records a new address. A feed may have given it, as a second story, before the old one was seen to lead there."""
    other = stories.entry(store, addresses.story_at(store, url) or "")
    if other and other.seq != stored.seq:
        story_rows.delete(store, other.seq)
    for address in (stored.article.url, url):
        addresses.add(store, address, stored.article.id or "")


def _stored_twice(one: Entry, later: Entry) -> bool:
    same_station = one.publisher_slug == later.publisher_slug
    return same_station and one.seq < later.seq and is_stored_twice(one.article, later.article)


def _twin(store: Store, article: Article, station: Station | None, expected: Entry) -> Entry | None:
    """The station's story that was served in place of the expected one."""
    id = stories.twin(store, station.key, article, other_than=expected.article.id) if station else None
    return stories.entry(store, id) if id else None


def _release(store: Store, stored: Entry, url: str) -> bool:
    """Takes the address from a story that has left it, or that can go back to an earlier one."""
    id, key = stored.article.id or "", url_key(url)
    if url_key(stored.article.url) == key:
        earlier = [address for address in addresses.of_story(store, id) if url_key(address) != key]
        if story_id(url) == id or not earlier:
            return False
        story_rows.set_url(store, stored.seq, next((each for each in earlier if story_id(each) == id), earlier[0]))
    addresses.remove(store, url)
    return True


def _free_id(store: Store, article: Article) -> str:
    """The address's own id stays with the story that had the address first."""
    ids = (story_id(f"{article.url}{'/again' * times}") for times in count())
    return next(id for id in ids if not stories.entry(store, id))
