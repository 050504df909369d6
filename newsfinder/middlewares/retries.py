"""Scrapy's retries, with fewer after a timeout: waiting again costs most, and helps least."""

from scrapy import Request
from scrapy.downloadermiddlewares.retry import RetryMiddleware
from scrapy.exceptions import DownloadTimeoutError
from scrapy.http import Response

from newsfinder.middlewares.base import patience_of


class Retries(RetryMiddleware):
    def process_exception(self, request: Request, exception: Exception) -> Request | Response | None:  # type: ignore[override]
        if isinstance(exception, DownloadTimeoutError):
            allowed = request.meta.get("max_retry_times", self.max_retry_times)
            request.meta["max_retry_times"] = min(allowed, int(patience_of(request).waits_twice))
        return super().process_exception(request, exception)
