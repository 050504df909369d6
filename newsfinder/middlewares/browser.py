"""For a request with `render` in its meta, replaces a page that is empty without JavaScript by what Chromium shows."""

import asyncio
import sys
import threading
from collections.abc import Coroutine
from functools import cached_property
from time import monotonic
from typing import Any, TypeVar

from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy.http import Response

from newsfinder.extract.listing import is_empty_shell
from newsfinder.middlewares.base import Middleware, patience_of
from newsfinder.middlewares.budgets import Patience
from newsfinder.middlewares.chromium import NoBrowser
from newsfinder.middlewares.failures import Gone, download_failure, status_failure
from newsfinder.middlewares.pages import page_of
from newsfinder.middlewares.rendering import Renderer

T = TypeVar("T")


class Browser(Middleware):
    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self.renderer = Renderer(crawler.settings)
        self._downloads: set[asyncio.Future[Response]] = set()
        crawler.signals.connect(self._close, signals.spider_closed)

    @cached_property
    def _loop(self) -> asyncio.AbstractEventLoop:
        """Playwright's own. On Windows it needs a kind of loop that Twisted cannot run on."""
        if sys.platform == "win32":
            loop = asyncio.ProactorEventLoop()
        else:
            loop = asyncio.SelectorEventLoop()
        threading.Thread(target=loop.run_forever, name="browser", daemon=True).start()
        return loop

    async def process_response(self, request: Request, response: Response) -> Response:
        if not (request.meta.get("render") and response.status == 200 and _is_shell(response)):
            return response
        crawl_loop, patience, began = asyncio.get_running_loop(), patience_of(request), monotonic()

        async def fetch(asked: Request) -> Response:
            return await _run_on(crawl_loop, self._fetch(asked, patience))

        try:
            async with self.session.unless_stopped():
                rendered = await _run_on(self._loop, self.renderer.render(response, fetch))
        except NoBrowser as error:
            request.meta["no_browser"] = str(error)
            return response
        finally:
            patience.extend(monotonic() - began)  # the browser's slowness is not the site's
        self.crawler.stats.inc_value("rendered")
        return rendered

    async def _fetch(self, request: Request, patience: Patience) -> Response:
        request.meta.update(patience=patience, dont_retry=True)
        began, download = monotonic(), asyncio.ensure_future(self.crawler.engine.download_async(request))
        self._downloads.add(download)
        download.add_done_callback(self._downloads.discard)
        try:
            response = await asyncio.shield(download)  # cancelled, it would never give its turn back
        except Exception as error:
            raise download_failure(error, request.url, began) from error
        if failure := status_failure(response, began):
            raise failure
        return response

    async def _close(self) -> None:
        if "_loop" in vars(self):
            await _run_on(self._loop, self.renderer.close())
            self._loop.call_soon_threadsafe(self._loop.stop)


def _is_shell(response: Response) -> bool:
    try:
        return is_empty_shell(page_of(response))
    except Gone:
        return False


def _run_on(loop: asyncio.AbstractEventLoop, work: Coroutine[Any, Any, T]) -> asyncio.Future[T]:
    return asyncio.wrap_future(asyncio.run_coroutine_threadsafe(work, loop))
