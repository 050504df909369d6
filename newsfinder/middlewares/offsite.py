"""Scrapy's `allowed_domains`, also for a visit's requests, which Scrapy would let pass as they are not filtered."""

from scrapy import Request
from scrapy.downloadermiddlewares.offsite import OffsiteMiddleware


class Offsite(OffsiteMiddleware):
    def process_request(self, request: Request) -> None:  # type: ignore[override]
        if getattr(self.crawler.spider, "allowed_domains", None):
            super().process_request(request.replace(dont_filter=False) if "reply" in request.meta else request)
