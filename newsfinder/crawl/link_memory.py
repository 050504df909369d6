"""What is remembered of a station's links, under each of the names by which a story may come again."""

from dataclasses import replace

from newsfinder.crawl.decisions.seen_links import Seen
from newsfinder.extract.wordpress_api import is_post_guid
from newsfinder.items import Link
from newsfinder.store import Store, links
from newsfinder.urls import url_key


class LinkMemory:
    def __init__(self, store: Store, site: str) -> None:
        self.store, self.site = store, site

    def recall(self, link: Link) -> Seen | None:
        """Some feeds use a guid again, so by any other name than its address or an API's id the date must agree too."""
        if seen := links.get(self.store, url_key(link.url)):
            return seen
        others = (links.get(self.store, key) for key in self._other_keys(link)) if link.published else ()
        return next(
            (seen for seen in others if seen and (seen.dated == link.published or is_post_guid(link.guid))), None
        )

    def _other_keys(self, link: Link) -> list[str]:
        """A guid outlasts a change of slug, and the headline a query that differs at each reading."""
        bare, _, query = link.url.partition("?")
        names = [link.guid, query and link.title and f"{bare} {link.title}"]
        return [f"{self.site} {name}" for name in names if name]

    def put(self, url: str, seen: Seen) -> None:
        links.put(self.store, self.site, url_key(url), seen)

    def put_story(self, link: Link, canonical: str, seen: Seen, *, is_new: bool) -> None:
        """Only one of a story's links keeps its address. A 404 at one that the story has left means nothing."""
        own = url_key(link.url)
        with self.store.write():
            if not is_new and not ((known := links.get(self.store, own)) and known.url):
                links.forget_addresses(self.store, self.site, seen.story_id or "")
            for key in {url_key(canonical), *self._other_keys(link)} - {own}:
                links.put(self.store, self.site, key, replace(seen, url=None))
            links.put(self.store, self.site, own, seen)
