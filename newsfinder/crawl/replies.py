"""Two spider middlewares that bring what a callback has made of a response back to the visit that asked for it."""

import asyncio
from collections.abc import AsyncIterator, Callable, Iterable
from dataclasses import dataclass, field
from time import monotonic
from typing import Any

from scrapy.http import Response

from newsfinder.crawl.candidate import Candidate, Origin
from newsfinder.items import Article, Link
from newsfinder.middlewares.failures import FetchError, Ignored


@dataclass(eq=False)
class Reply:
    """Travels as `reply` in the meta of a visit's request."""

    track: Callable[[object], asyncio.Future[bool]]  # see Fetcher.track
    origin: Origin | None = None  # of the story that is asked for
    began: float = field(default_factory=monotonic)
    done: asyncio.Future[Response] = field(default_factory=asyncio.Future)
    links: list[Link] = field(default_factory=list)  # that the callback yielded
    document: Any = None  # the feed, sitemap or listing that our own callback read
    candidate: Candidate | None = None
    processed: asyncio.Future[bool] | None = None  # the candidate's way through the pipelines

    @property
    def response(self) -> Response:
        return self.done.result()

    def end(self, result: Response | BaseException) -> None:
        if self.done.done():
            return
        if isinstance(result, Response):
            self.done.set_result(result)
            # A cycle would keep each parsed page until the next full garbage collection, which is hundreds of MB away.
            result.meta.pop("reply", None)
        else:
            self.done.set_exception(result)


def _carried_reply(response: Response) -> Reply | None:
    return response.meta.get("reply") if response.request else None


def reply_to(response: Response) -> Reply | None:
    """None for a response with no visit behind it."""
    reply = _carried_reply(response)
    return reply if reply and not reply.done.done() else None


def _is_abandoned(response: Response) -> bool:
    """Its visit has ended meanwhile. The next visit asks again; read now, it would pass for a page with no visit."""
    reply = _carried_reply(response)
    return reply is not None and reply.done.cancelled()


class CollectLinks:
    """Next to the spider. Links and failures are for the visit, and no other middleware would know them."""

    async def process_spider_output(self, response: Response, result: AsyncIterator[Any]) -> AsyncIterator[Any]:
        if _is_abandoned(response):
            return
        reply = reply_to(response)
        async for each in result:
            if reply and isinstance(each, Link):
                reply.links.append(each)
            else:
                yield each

    def process_spider_exception(self, response: Response, exception: Exception) -> Iterable[Any] | None:
        if isinstance(exception, FetchError) and (reply := reply_to(response)):
            reply.end(exception)
            return ()
        return None


class EndReplies:
    """Next to the engine. It sees what the user's middlewares have left of a callback's output."""

    async def process_spider_output(self, response: Response, result: AsyncIterator[Any]) -> AsyncIterator[Any]:
        reply = reply_to(response)
        async for each in result:
            if reply and reply.origin and not reply.candidate and isinstance(each, Article):
                if getattr(each, "origin", None) is not reply.origin:  # a user's code has made a copy
                    each = Candidate.of(each, reply.origin)
                reply.candidate, reply.processed = each, reply.track(each)
            yield each
        if reply:
            reply.end(response)

    def process_spider_exception(self, response: Response, exception: Exception) -> None:
        if reply := reply_to(response):  # Scrapy logs it
            reply.end(Ignored(f"an error in a callback: {exception!r:.80}"))
