"""Runs a fetched page's scripts in Chromium. All that they ask for is fetched by the crawl, and so is paced."""

import asyncio
import contextlib
import logging
import re
from collections.abc import Awaitable, Callable
from time import monotonic
from typing import TYPE_CHECKING, Any

from scrapy import Request
from scrapy.http import HtmlResponse, Response
from scrapy.settings import BaseSettings

from newsfinder import limits
from newsfinder.middlewares.chromium import Chromium
from newsfinder.middlewares.failures import FetchError, Gone, Refused
from newsfinder.urls import host_key

if TYPE_CHECKING:
    from playwright.async_api import Page, Route
    from playwright.async_api import Request as BrowserRequest

logger = logging.getLogger(__name__)

Fetch = Callable[[Request], Awaitable[Response]]

SCRIPTS_KEPT_FOR = 600  # seconds
SCRIPTS_KEPT_BYTES = 64 * 2**20
IDLE_SECONDS = 300  # then the browser is closed, so that a daemon does not keep it for weeks
OPENING_SECONDS = 60  # for a tab, on a busy machine
POLL = 0.1
QUIET_WHEN_FILLED = 0.3  # seconds without a change or a request, after which a page is taken as it stands
QUIET_WHEN_EMPTY = 3.0  # its script may be waiting for a timer
OTHER_HOSTS_WAIT = 3.0  # once the page has its content
FILLED_CHARS = 400

# The length of the page's text, and of what it has in paragraphs, headings and headline links.
_MEASURE = """() => {
    const own = [...document.querySelectorAll("p, h1, h2, h3, a")].filter(e => !e.closest("nav, footer"));
    const lengths = own.map(e => e.textContent.trim().length).filter(n => n > 25);
    return [document.body ? document.body.innerText.length : 0, lengths.reduce((a, b) => a + b, 0)];
}"""
# A crawl is no reader, and must not be counted or billed as one.
_COUNTERS = re.compile(
    r"(?:^|\.)(?:google-analytics|googletagmanager|googletagservices|googlesyndication|doubleclick|amazon-adsystem"
    r"|scorecardresearch|chartbeat|parsely|quantserve|taboola|outbrain|hotjar|adnxs|criteo|facebook)\.(?:com|net)$"
)
_SENT = re.compile(r"accept$|content-type|origin|referer|authorization|apikey|x-")
_PASSED_ON = ("content-type", "access-control-allow-origin", "access-control-allow-credentials")


class Stuck(FetchError):
    """The page hangs, or ends the browser."""


class Renderer:
    def __init__(self, settings: BaseSettings) -> None:
        self.browser = Chromium(settings)
        self._tabs = asyncio.Semaphore(max(settings.getint("BROWSER_PAGES"), 1))
        self._rendering = 0
        self._resting: asyncio.Task[None] | None = None
        self._fetching: set[asyncio.Future[Response]] = set()
        self._scripts: dict[tuple[str, str], asyncio.Future[Response]] = {}
        self._scripts_since, self._scripts_bytes = monotonic(), 0

    async def render(self, shell: Response, fetch: Fetch) -> Response:
        """Raises NoBrowser or Stuck."""
        self._rendering += 1
        try:
            return await self._render(shell, fetch)
        finally:
            self._rendering -= 1
            if self._resting:
                self._resting.cancel()
            self._resting = asyncio.create_task(self._rest())

    async def _rest(self) -> None:
        await asyncio.sleep(IDLE_SECONDS)
        if not self._rendering:
            self._scripts.clear()
            await asyncio.shield(self.browser.close())

    async def _render(self, shell: Response, fetch: Fetch) -> Response:
        async with self._tabs:
            context, tab = await self.browser.context(), Tab(self, shell, fetch)
            try:
                async with tab.timeout:
                    markup = await tab.show(await context.new_page())
            except Exception as error:  # Playwright has no narrower class for a browser that has gone
                logger.debug("%s: %r", shell.url, error)
                raise Stuck("stuck in the browser") from error
            finally:
                await tab.close()
        headers = {"Content-Type": "text/html; charset=utf-8"}
        return HtmlResponse(tab.document.url, body=markup.encode(errors="replace"), headers=headers, flags=["rendered"])

    def start(self, asked: "BrowserRequest", fetch: Fetch) -> asyncio.Future[Response]:
        """A site's pages share their scripts, which are fetched once."""
        headers = {name: value for name, value in asked.headers.items() if _SENT.match(name)}
        if monotonic() - self._scripts_since > SCRIPTS_KEPT_FOR or self._scripts_bytes > SCRIPTS_KEPT_BYTES:
            self._scripts, self._scripts_since, self._scripts_bytes = {}, monotonic(), 0
        key, is_script = (asked.url, headers.get("origin", "")), asked.resource_type == "script"
        if is_script and key in self._scripts:
            return self._scripts[key]
        request = Request(asked.url, method=asked.method, headers=headers, body=asked.post_data_buffer)
        reply = asyncio.ensure_future(fetch(request))
        self._fetching.add(reply)
        if is_script:
            self._scripts[key] = reply

        def ended(_: object) -> None:
            self._fetching.discard(reply)
            if reply.cancelled() or reply.exception():
                if reply.cancelled() or not isinstance(reply.exception(), Gone | Refused):
                    self._scripts.pop(key, None)
            elif is_script:
                self._scripts_bytes += len(reply.result().body)

        reply.add_done_callback(ended)
        return reply

    async def close(self) -> None:
        for work in filter(None, (self._resting, *self._fetching)):
            work.cancel()
        await self.browser.close()


class Tab:
    """One page in the browser."""

    def __init__(self, renderer: Renderer, shell: Response, fetch: Fetch) -> None:
        self.renderer, self.document, self.fetch = renderer, shell, fetch
        self.timeout = asyncio.timeout(OPENING_SECONDS)
        self._page: Page | None = None
        self._asked = 0
        self._waiting: dict[object, float] = {}  # for each open request, how long a filled page waits for it
        self._active_at = monotonic()

    async def show(self, page: "Page") -> str:
        """The page's markup, once its scripts have run."""
        self._page = page
        self.timeout.reschedule(asyncio.get_running_loop().time() + limits.RENDER_SECONDS * 1.5)
        page.on("popup", lambda popup: popup.close())
        await page.route("**", self._route)
        await page.goto(self.document.url, wait_until="commit")
        await self._settle(page)
        return await page.content()

    async def _route(self, route: "Route") -> None:
        from playwright.async_api import Error

        with contextlib.suppress(Error):  # the page may have closed meanwhile
            if reply := await self._reply(route.request):
                await route.fulfill(**reply)
            else:
                await route.abort()

    async def _reply(self, asked: "BrowserRequest") -> dict[str, Any] | None:
        kind = asked.resource_type
        if kind == "stylesheet":  # some scripts stop if theirs fails to load
            return {"content_type": "text/css", "body": ""}
        leads_on = kind == "document" and not asked.frame.parent_frame
        if not leads_on and kind not in ("script", "xhr", "fetch"):
            return None
        self._asked += 1
        if leads_on and self._asked == 1:
            return _fulfilment(self.document)
        stay = {"status": 204} if leads_on else None  # a failed navigation would leave Chromium's error page
        allowed = ("GET",) if leads_on else ("GET", "POST")
        if self._asked > limits.RENDER_REQUESTS or asked.method not in allowed or _COUNTERS.search(host_key(asked.url)):
            return stay
        is_own = host_key(asked.url) == host_key(self.document.url)
        self._waiting[asked] = monotonic() + (limits.RENDER_SECONDS if is_own else OTHER_HOSTS_WAIT)
        try:
            response = await asyncio.shield(self.renderer.start(asked, self.fetch))
        except (FetchError, ValueError) as error:
            logger.debug("%s, for %s: %s", asked.url, self.document.url, error)
            return stay
        finally:
            del self._waiting[asked]
            self._active_at = monotonic()
        self.document = response if leads_on else self.document
        return _fulfilment(response)

    async def _settle(self, page: "Page") -> None:
        from playwright.async_api import Error

        deadline, length = monotonic() + limits.RENDER_SECONDS, None
        while monotonic() < deadline and not page.is_closed():
            await asyncio.sleep(POLL)
            try:
                shown, content = await page.evaluate(_MEASURE)
            except Error:  # it is on its way to another address
                continue
            now, filled = monotonic(), content >= FILLED_CHARS
            if shown != length or any(not filled or now < until for until in self._waiting.values()):
                length, self._active_at = shown, now
            if now - self._active_at >= (QUIET_WHEN_FILLED if filled else QUIET_WHEN_EMPTY):
                break
        with contextlib.suppress(Error):
            await page.evaluate("window.stop()")  # so that it does not navigate while it is read

    async def close(self) -> None:
        if self._page and not self._page.is_closed():
            with contextlib.suppress(Exception):
                await asyncio.wait_for(self._page.close(), 5)


def _fulfilment(response: Response) -> dict[str, Any]:
    headers = {name: (response.headers.get(name) or b"").decode("latin-1") for name in _PASSED_ON}
    # An empty value for the origin stays, as Playwright would otherwise let any page read the reply.
    return {"status": response.status, "headers": headers, "body": response.body}
