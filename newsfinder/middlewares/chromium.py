"""Chromium, through Playwright. It is started for the first page that needs it, and has no network."""

import asyncio
import contextlib
import logging
import shutil
from pathlib import Path
from typing import TYPE_CHECKING, Any

from scrapy.settings import BaseSettings

if TYPE_CHECKING:
    from playwright.async_api import BrowserContext, Playwright

logger = logging.getLogger(__name__)

COMMANDS = (
    *("chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome", "microsoft-edge"),
    "/Applications/Chromium.app/Contents/MacOS/Chromium",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    r"C:\Program Files\Google\Chrome\Application\chrome.exe",
)
CLOSING_SECONDS = 15
HOW_TO_INSTALL = (
    "Install it with `apt install chromium` or `playwright install chromium`, or name it with -s CHROMIUM_PATH=FILE"
)
# A page's requests are answered by the crawl. What cannot be intercepted (WebSockets, WebRTC, prefetches, favicons,
# Chromium's own services) goes to a proxy whose name, like every other, does not resolve.
NO_NETWORK: dict[str, Any] = {
    "proxy": {"server": "http://nowhere.invalid", "bypass": "<-loopback>"},
    "args": [
        "--host-resolver-rules=MAP * ~NOTFOUND",
        "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
        "--webrtc-ip-handling-policy=disable_non_proxied_udp",
        "--disable-quic",
        "--blink-settings=imagesEnabled=false",
    ],
}


class NoBrowser(Exception):
    """The message is a phrase for the closing table. The user has been told what to do."""


class Chromium:
    def __init__(self, settings: BaseSettings) -> None:
        self.settings = settings
        self._playwright: Playwright | None = None
        self._started: asyncio.Task[BrowserContext] | None = None

    async def context(self) -> "BrowserContext":
        self._started = self._started or asyncio.create_task(self._start())
        return await asyncio.shield(self._started)

    async def _start(self) -> "BrowserContext":
        from playwright.async_api import Error, async_playwright

        self._playwright = self._playwright or await async_playwright().start()
        chromium = self._playwright.chromium
        path = self._executable(chromium.executable_path)
        # Chromium's sandbox is not to be had for root, nor in most containers.
        for sandbox in (True, False):
            try:
                browser = await chromium.launch(executable_path=path, chromium_sandbox=sandbox, **NO_NETWORK)
                browser.on("disconnected", lambda _: setattr(self, "_started", None))  # the next page starts another
                agent = self.settings["USER_AGENT"]
                return await browser.new_context(user_agent=agent, service_workers="block", accept_downloads=False)
            except Error as error:
                reason = error.message.partition("\n")[0]
        logger.warning("%s did not start as Chromium (%s). %s", path, reason, HOW_TO_INSTALL)
        raise NoBrowser("Chromium did not start")

    def _executable(self, playwrights_own: str) -> str:
        named = self.settings["CHROMIUM_PATH"]
        commands = [str(Path(named).expanduser())] if named else [*COMMANDS, playwrights_own]
        if path := next(filter(None, map(shutil.which, commands)), None):
            return path
        missing = f"CHROMIUM_PATH, {named}, is no program" if named else "none was found"
        logger.warning("Some pages need Chromium, and %s. %s", missing, HOW_TO_INSTALL)
        raise NoBrowser("no Chromium was found")

    async def close(self) -> None:
        """It starts again if it is needed again."""
        if self._started:
            await asyncio.gather(self._started, return_exceptions=True)
        playwright, self._playwright, self._started = self._playwright, None, None
        if playwright:
            with contextlib.suppress(Exception):  # Ctrl-C reaches Playwright's process too, which has then gone
                await asyncio.wait_for(playwright.stop(), CLOSING_SECONDS)
