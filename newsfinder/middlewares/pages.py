"""A response's HTML, parsed once for all who read it."""

import logging
from weakref import WeakKeyDictionary

from scrapy.http import Response, TextResponse

from newsfinder.extract.page import Page
from newsfinder.middlewares.base import header
from newsfinder.middlewares.failures import BadReply, Gone
from newsfinder.urls import clean_url

logger = logging.getLogger(__name__)

_pages: WeakKeyDictionary[Response, Page] = WeakKeyDictionary()


def page_of(response: Response) -> Page:
    if response not in _pages:
        _pages[response] = _parse(response)
    return _pages[response]


def _parse(response: Response) -> Page:
    kind = (header(response, "Content-Type") or "").lower()
    if not response.body.strip():
        raise BadReply("an empty reply")
    if not isinstance(response, TextResponse) or (kind and "html" not in kind):
        raise Gone("not an HTML page")
    try:
        return Page(response.text, clean_url(response.url) or response.url)
    except ValueError as error:
        logger.warning("%s was not read: %s", response.url, error)
        raise Gone(str(error)) from error
