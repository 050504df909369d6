"""The ways of finding a station's pages, by name."""

from functools import partial

from newsfinder.crawl.decisions import coverage
from newsfinder.crawl.decisions.state import LISTINGS, SOURCE_KINDS
from newsfinder.crawl.discover import Discovery
from newsfinder.crawl.download import download
from newsfinder.crawl.recursion import recursive, recursive_sitemap
from newsfinder.crawl.survey import Survey
from newsfinder.crawl.visit import Crawler, Visit


async def by_sources(visit: Visit, kinds: tuple[str, ...], *, harvests: bool = True) -> None:
    survey, state, finished = Survey(visit, harvests=harvests), visit.state, False
    known = [source for source in state.sources if source.kind in kinds and not source.parent]
    trusted = harvests and known and not coverage.discovery_due(state, visit.window.now)
    try:
        if not trusted or not await survey.refresh(known):
            await Discovery(survey, kinds).run()
        if survey.harvest.cut_short:
            raise survey.harvest.cut_short
        finished = True
    finally:
        survey.close(finished=finished)


by_sitemaps = partial(by_sources, kinds=("news_sitemap", "sitemap"))

CRAWLERS: dict[str, Crawler] = {
    "local": partial(by_sources, kinds=SOURCE_KINDS),
    "rss": partial(by_sources, kinds=("feed",)),
    "sitemap": by_sitemaps,
    "homepage": partial(by_sources, kinds=LISTINGS),
    "recursive": recursive,
    "recursive_sitemap": partial(recursive_sitemap, read_sitemaps=by_sitemaps),
    "download": download,
    "discover": partial(by_sources, kinds=SOURCE_KINDS, harvests=False),
}
