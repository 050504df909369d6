"""Runs the pipelines, and tells the visit that waits for an item when they are done with it."""

import asyncio
from typing import Any

from scrapy.exceptions import DropItem
from scrapy.pipelines import ItemPipelineManager

from newsfinder.crawl.fetcher import Fetcher
from newsfinder.errors import NewsfinderError


class ItemProcessor(ItemPipelineManager):
    async def process_item_async(self, item: Any) -> Any:
        fetcher: Fetcher = self.crawler.spider.fetcher  # type: ignore[union-attr]
        worked = True
        try:
            return await super().process_item_async(item)
        except NewsfinderError as error:  # such as a full disk, which must end the crawl; Scrapy would only log it
            if not fetcher.item_done(item, error):
                self.crawler.spider.fail(error)  # type: ignore[union-attr]
            raise DropItem(str(error)) from error
        except DropItem as dropped:
            # Scrapy keeps it in a reference cycle, whose frames would hold the parsed page until a full collection.
            asyncio.get_running_loop().call_soon(dropped.with_traceback, None)
            raise
        except Exception:
            worked = False
            self.crawler.stats.inc_value("component_errors/pipelines")  # type: ignore[union-attr]
            raise
        finally:
            fetcher.item_done(item, worked)

    async def close_spider_async(self) -> None:
        await self.crawler.spider.stop_work()  # type: ignore[union-attr]  # while the outputs are still open
        await super().close_spider_async()
