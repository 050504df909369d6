"""Makes the story, of its page and of what its source said."""

from dataclasses import replace
from datetime import timedelta

from newsfinder import clock
from newsfinder.crawl.candidate import Candidate
from newsfinder.crawl.decisions.novelty import Verdict
from newsfinder.extract.article import from_feed, read_article
from newsfinder.items import Article
from newsfinder.pipelines.stage import Stage
from newsfinder.urls import within

# Where the page leaves one of these empty, its entry in the feed may fill it.
_FILLED = ("title", "summary", "authors", "image", "language", "feed_title", "latitude", "longitude")


class Extraction(Stage):
    def process(self, candidate: Candidate) -> None:
        visit, link, station = candidate.visit, candidate.lead.link, candidate.visit.station
        if not candidate.page:
            article = from_feed(link, site_name=station.name, source=_date_source(candidate))
            if not link.content or article.text == article.summary:
                article.text = None
        else:
            article = read_article(candidate.page, zone=visit.window.zone, site_name=station.name, now=clock.now())
            if visit.is_own(candidate.page.url) and not within(station.url, article.url, subdomains=True):
                article.url = candidate.page.url  # a canonical address in another city's part of the host
            if link.title or link.published:
                entry = replace(link, content=None) if article.text else link  # its text would be read for nothing
                _fill(article, from_feed(entry, site_name=station.name, source=_date_source(candidate)))
        if not article.title and not visit.target.pages:
            self.drop(candidate, "no title", Verdict.OTHER)
        if article.published and article.date_source in ("feed", "sitemap") and not link.day_only:
            article.published = article.published.astimezone(visit.window.zone)
        article.fetched, article.found_by, article.rank = clock.now(), candidate.found_by, round(candidate.lead.rank, 3)
        candidate.article = article


def _date_source(candidate: Candidate) -> str:
    return "sitemap" if candidate.found_by == "sitemap" else "feed"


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
