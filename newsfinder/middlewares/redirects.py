"""Scrapy's redirects, with the cookies that a browser would carry along one chain of them."""

from collections.abc import Callable

from scrapy import Request
from scrapy.downloadermiddlewares.redirect import MetaRefreshMiddleware, RedirectMiddleware
from scrapy.exceptions import IgnoreRequest
from scrapy.http import Response
from scrapy.http.cookies import CookieJar

from newsfinder.extract.replies import meta_refresh
from newsfinder.middlewares.failures import BadReply, Gone
from newsfinder.urls import clean_url


class RedirectLoop(BadReply):
    pass


class Redirects(RedirectMiddleware):
    def process_response(self, request: Request, response: Response) -> Request | Response:  # type: ignore[override]
        return _follow(super().process_response, request, response)


class MetaRefreshes(MetaRefreshMiddleware):
    """Only a small page is taken for a redirect. A homepage that reloads itself every few minutes is not one."""

    def process_response(self, request: Request, response: Response) -> Request | Response:  # type: ignore[override]
        target = meta_refresh(response.body) if response.status == 200 else None
        if not target or clean_url(target, response.url) in (None, response.url):
            return response
        return _follow(super().process_response, request, response)


def _follow(
    redirect: Callable[[Request, Response], Request | Response], request: Request, response: Response
) -> Request | Response:
    try:
        result = redirect(request, response)
    except IgnoreRequest as error:
        raise RedirectLoop("redirects in a loop") from error
    except ValueError as error:
        raise Gone("a redirect to no web address") from error
    if isinstance(result, Request):
        result = result.replace(url=result.url.partition("#")[0])
        if "Set-Cookie" in response.headers:
            result.meta.setdefault("chain_cookies", CookieJar()).extract_cookies(response, request)
        if "chain_cookies" in result.meta:
            result.headers.pop("Cookie", None)
            result.meta["chain_cookies"].add_cookie_header(result)
    return result
