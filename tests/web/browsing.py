"""The site on a real server, and a Chromium that can reach nothing else."""

import shutil
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import wraps
from threading import Thread

import pytest

from newsfinder.web.server import listen

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
NEEDS_CHROMIUM = pytest.mark.skipif(not CHROMIUM, reason="there is no chromium on PATH")
WIDTHS = pytest.mark.parametrize("width", [1280, 360], ids=["desktop", "phone"])
THREAD = ThreadPoolExecutor(1)  # Playwright needs an event loop of its own, and the main thread's is Twisted's
_FLAGS = (
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    "--no-proxy-server",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-quic",
)


def in_thread(test):
    return wraps(test)(lambda **fixtures: THREAD.submit(test, **fixtures).result())


@contextmanager
def served(site, proxy=None):
    """Yields the site's origin."""
    server = listen(site, "127.0.0.1", 0, proxy)
    thread = Thread(target=server.run, daemon=True)
    thread.start()
    try:
        yield f"http://127.0.0.1:{server.effective_port}"
    finally:
        site.crawls.stop()
        server.task_dispatcher.shutdown()
        server.trigger.pull_trigger(lambda: server.asyncore.close_all(server._map))
        thread.join()


@contextmanager
def chromium():
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=30_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=_FLAGS)
