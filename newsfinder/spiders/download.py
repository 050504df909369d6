from dataclasses import replace

from newsfinder.crawl.decisions.leads import STORY, Lead
from newsfinder.crawl.decisions.state import Source
from newsfinder.crawl.harvest import Harvest
from newsfinder.crawl.revisits import Revisits
from newsfinder.crawl.visit import Visit
from newsfinder.heuristics.url_rank import rank_url
from newsfinder.items import Link
from newsfinder.middlewares.failures import Unsuited
from newsfinder.spiders.station import StationSpider
from newsfinder.store import stories


class DownloadSpider(StationSpider):
    """Exactly the addresses given, without asking whether they are articles."""

    name = strategy = "download"

    @staticmethod
    async def collect(visit: Visit) -> None:
        urls = list(visit.target.pages) or _of_station(visit)
        harvest = Harvest(visit)
        leads = [Lead(Link(url), rank_url(url), vouched=True) for url in urls]
        await harvest.take_all(leads, Source(visit.station.url, "link"))
        error = harvest.pages.last
        if error and not (visit.output.count or harvest.met or harvest.pages.cut_short):
            raise Unsuited(str(error))
        await Revisits(harvest).judge_failures()
        if harvest.pages.cut_short:
            raise harvest.pages.cut_short
        if error and not visit.notes:
            visit.note(f"some pages failed ({error})")


def _of_station(visit: Visit) -> list[str]:
    """Around a centre: the stories of which only the headline is stored, and a station's address if it is a story's."""
    stored = stories.select(visit.store, replace(visit.output.query, station_keys=[visit.station.key]))
    own = [visit.station.url] if rank_url(visit.station.url) >= STORY else []
    return own + [article.url for article in stored if article.partial]
