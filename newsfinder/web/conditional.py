"""Answering conditional requests."""

from collections import OrderedDict
from datetime import datetime, timedelta
from threading import Lock

from flask import Response, request

from newsfinder import clock

_REMEMBERED = 5_000


class Versions:
    """When each address first gave its present content.

    A list also changes when a story is retagged or deleted, so the date of its newest story is no Last-Modified.
    """

    def __init__(self) -> None:
        self._seen: OrderedDict[int, tuple[str, datetime]] = OrderedDict()
        self._lock = Lock()

    def since(self, address: str, etag: str) -> datetime:
        key, now = hash(address), clock.now().replace(microsecond=0)
        with self._lock:
            known, moment = self._seen.pop(key, (etag, now))
            if known != etag:
                moment = max(now, moment + timedelta(seconds=1))  # HTTP dates cannot tell two within a second apart
            self._seen[key] = etag, moment
            if len(self._seen) > _REMEMBERED:
                self._seen.popitem(last=False)
        return moment


def answer(response: Response, versions: Versions, *, personal: bool) -> Response:
    """Turns a page that the browser or feed reader already has into a 304."""
    if request.endpoint == "static":
        return response
    response.cache_control.no_cache = True
    response.cache_control.private = personal or None
    if request.method in ("GET", "HEAD") and response.status_code == 200:
        response.add_etag()
        if not personal:
            response.last_modified = versions.since(request.url, response.headers["ETag"])
        response.make_conditional(request)
    return response
