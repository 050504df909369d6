"""Completes a story that was read from its page with what its source said, and notes how it was found."""

from dataclasses import replace
from datetime import timedelta

from newsfinder import clock
from newsfinder.crawl.candidate import Candidate, Origin
from newsfinder.crawl.decisions.seen_links import Verdict
from newsfinder.items import Article
from newsfinder.pipelines.stage import Stage
from newsfinder.urls import within

# Where the page leaves one of these empty, its entry in the feed may fill it.
_FILLED = ("title", "summary", "authors", "image", "language", "feed_title", "latitude", "longitude")


class Extraction(Stage):
    def process(self, story: Candidate, origin: Origin) -> None:
        link, page = origin.lead.link, origin.page
        if page and origin.is_own(page.url) and not within(origin.station.url, story.url, subdomains=True):
            story.url = page.url  # a canonical address in another city's part of the host
        if page and (link.title or link.published):
            entry = replace(link, content=None) if story.text else link  # its text would be read for nothing
            _fill(story, origin.read_entry(entry))
        if not story.title and not origin.named:
            self.drop(origin, "no title", Verdict.OTHER)
        has_own_zone = story.date_source == "api" and story.published and story.published.utcoffset()
        if story.published and story.date_source in ("feed", "sitemap", "api") and not (link.day_only or has_own_zone):
            story.published = story.published.astimezone(origin.window.zone)
        story.fetched, story.found_by, story.rank = clock.now(), origin.found_by, round(origin.lead.rank, 3)


def _fill(article: Article, entry: Article) -> None:
    for name in _FILLED:
        setattr(article, name, getattr(article, name) or getattr(entry, name))
    article.categories += [name for name in entry.categories if name not in article.categories]
    article.syndicated |= entry.syndicated
    if not article.text and entry.text != entry.summary:
        article.text, article.partial = entry.text, entry.partial
    if not entry.published:
        return
    # The page's date stands, as a feed may date an old story anew, unless the entry gives that same day's time.
    agrees = article.published is not None and abs(article.published - entry.published) < timedelta(hours=36)
    if not article.published or (agrees and (article.date_precision, entry.date_precision) == ("day", "time")):
        article.published, article.date_source = entry.published, entry.date_source
        article.date_precision = entry.date_precision
