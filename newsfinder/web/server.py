"""Serving the site with waitress."""

import logging
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from waitress import create_server

from newsfinder import limits
from newsfinder.errors import NewsfinderError
from newsfinder.store import Store, upgrade_queue
from newsfinder.web.app import create_app
from newsfinder.web.site import Site

_THREADS = 8


def listen(site: Site, host: str, port: int, proxy: str | None = None) -> Any:
    """`proxy` is the address of the reverse proxy whose X-Forwarded headers are believed."""
    forwarding: dict[str, object]
    if proxy:
        headers = {"x-forwarded-for", "x-forwarded-proto", "x-forwarded-host"}
        forwarding = {"trusted_proxy": proxy, "trusted_proxy_headers": headers}
    else:  # nothing believes the headers, but they betray a proxy that we were not told of
        forwarding = {"clear_untrusted_proxy_headers": False}
    app = create_app(site)
    try:
        return create_server(
            app,
            host=host.strip("[]"),
            port=port,
            threads=_THREADS,
            ident="newsfinder",
            max_request_body_size=limits.WEB_FORM_BYTES,
            **forwarding,
        )
    except (OSError, ValueError) as error:
        cause = error.strerror if isinstance(error, OSError) else "no such host"
        raise NewsfinderError(f"cannot listen on {host}, port {port}: {cause}. Try another --host or --port") from None


@contextmanager
def _upgrading() -> Iterator[None]:
    """Gives an earlier release's stories their places and events. A thread would hold up every request meanwhile."""
    with Store() as store:
        waiting = upgrade_queue.size(store)
    if not waiting:
        yield
        return
    command = [sys.executable, "-P", "-m", "newsfinder", "upgrade"]
    with subprocess.Popen(command, stdin=subprocess.DEVNULL, start_new_session=True) as child:
        try:
            yield
        finally:
            child.kill()  # it loses nothing


def serve(site: Site, host: str, port: int, proxy: str | None, started: Callable[[str], None]) -> None:
    """Until a KeyboardInterrupt, which the command also raises on SIGTERM. `started` is given the site's address."""
    server = listen(site, host, port, proxy)
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)  # it warns whenever a request waits for a thread
    several = getattr(server, "effective_listen", None)  # a name such as localhost has more than one address
    address, port = several[0] if several else (server.effective_host, server.effective_port)
    try:
        started(f"http://{f'[{address}]' if ':' in address else address}:{port}/")
        with _upgrading():
            server.run()
    finally:
        site.crawls.stop()
