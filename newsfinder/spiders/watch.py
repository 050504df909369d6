"""Polls the watchlist."""

import asyncio
import logging

from scrapy.http import TextResponse

from newsfinder import clock
from newsfinder.crawl.fetcher import Fetcher
from newsfinder.errors import NewsfinderError
from newsfinder.middlewares.base import header
from newsfinder.middlewares.budgets import Patience
from newsfinder.middlewares.failures import FetchError
from newsfinder.spiders.base import FetchingSpider
from newsfinder.store import Store, watchlist

logger = logging.getLogger(__name__)


class WatchSpider(FetchingSpider):
    """The watched pages that are due."""

    name = "watch"

    async def work(self, store: Store, fetcher: Fetcher) -> None:
        patience = self.settings.getfloat("STATION_PATIENCE") or float("inf")
        slots = asyncio.Semaphore(self.settings.getint("CONCURRENT_REQUESTS") or 1)

        async def poll(page: watchlist.Watched) -> None:
            async with slots:
                await poll_page(store, fetcher, page, Patience(patience))

        await asyncio.gather(*map(poll, watchlist.due(store, clock.now())))


async def poll_page(store: Store, fetcher: Fetcher, page: watchlist.Watched, patience: Patience) -> bool:
    """Records what came of it, which also sets the page's next poll. True if it has changed."""
    fetcher.allow(page.url)
    try:
        response = (await fetcher.get(page.url, patience)).response
        body = response.text if isinstance(response, TextResponse) else response.body
        kind = header(response, "Content-Type") or "text/html"
        change = watchlist.record(
            store, page.id, clock.now(), body=body, url=response.url, status=response.status, content_type=kind
        )
    except FetchError as error:
        problem = str(error)
    except NewsfinderError:
        raise
    except Exception as error:  # one odd page must not keep the others from being polled
        logger.exception("%s could not be read", page.url)
        problem = f"an error in newsfinder: {error!r:.80}"
    else:
        return change is not None
    watchlist.record_failure(store, page.id, clock.now(), problem)
    return False
