"""Scrapy's redirects, with the cookies that a browser would carry along one chain of them."""

from collections.abc import Callable
from urllib.parse import quote

from scrapy import Request
from scrapy.downloadermiddlewares.redirect import MetaRefreshMiddleware, RedirectMiddleware
from scrapy.exceptions import IgnoreRequest
from scrapy.http import Response
from scrapy.http.cookies import CookieJar

from newsfinder.extract.replies import meta_refresh
from newsfinder.middlewares.failures import BadReply, Gone
from newsfinder.urls import clean_url

_KEPT_IN_A_QUERY = "!$%&'()*+,/:;=?@[\\]^`{|}"  # as a browser keeps them


class RedirectLoop(BadReply):
    pass


class Redirects(RedirectMiddleware):
    def process_response(self, request: Request, response: Response) -> Request | Response:  # type: ignore[override]
        location = (response.headers.get("Location") or b"").partition(b"#")[0]
        if not (location and 300 <= response.status < 400):
            return response
        address, mark, query = location.partition(b"?")
        if address.decode(errors="ignore").encode() != address:  # not UTF-8, which Scrapy would refuse
            address = quote(address, _KEPT_IN_A_QUERY).encode()
        written = mark.decode() + quote(query, _KEPT_IN_A_QUERY)
        response.headers["Location"] = address + written.encode()
        result = _follow(super().process_response, request, response)
        if isinstance(result, Request) and not result.url.endswith(written):  # Scrapy has spelt it its own way
            return result.replace(url=result.url.partition("?")[0] + written, meta=result.meta | {"verbatim_url": True})
        return result


class MetaRefreshes(MetaRefreshMiddleware):
    """Only a small page is taken for a redirect. A homepage that reloads itself every few minutes is not one."""

    def process_response(self, request: Request, response: Response) -> Request | Response:  # type: ignore[override]
        target = meta_refresh(response.body, response.url) if response.status == 200 else None
        url = clean_url(target, response.url) if target else None
        tests_cookies = "Set-Cookie" in response.headers and "Cookie" not in request.headers
        if not url or (url == response.url and not tests_cookies):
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
