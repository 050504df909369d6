"""Who is asking, what they may do, and the headers that keep crawled text from ever running as a page's own."""

import secrets
from base64 import b64encode
from hashlib import sha256
from ipaddress import IPv6Address, ip_address, ip_network
from urllib.parse import quote, urlencode, urlsplit

from flask import Flask, Response, abort, g, redirect, request, session
from flask.sessions import SecureCookieSessionInterface
from markupsafe import Markup
from werkzeug import Response as BaseResponse

from newsfinder import clock
from newsfinder.store import editors
from newsfinder.web.site import site, store
from newsfinder.web.throttle import Throttle

_POLICY = (
    "default-src 'none'; script-src 'self'; connect-src 'self'; img-src 'self' https: http:; "
    "form-action 'self'; base-uri 'none'; frame-ancestors 'none'; style-src 'self'"
)
_HEADERS = {
    "X-Content-Type-Options": "nosniff",
    "X-Frame-Options": "DENY",
    "Referrer-Policy": "strict-origin-when-cross-origin",  # OpenStreetMap serves no tiles without a Referer
    "Cross-Origin-Opener-Policy": "same-origin",
}
_PROXY_HEADERS = ("Forwarded", "Via", "X-Forwarded-For", "X-Forwarded-Host", "X-Forwarded-Proto", "X-Real-IP")


class Cookies(SecureCookieSessionInterface):
    def get_cookie_secure(self, app: Flask) -> bool:
        return request.is_secure


def add_headers(response: Response) -> Response:
    response.headers.update(_HEADERS)
    response.headers["Content-Security-Policy"] = _POLICY + "".join(
        f" 'sha256-{style}'" for style in g.get("styles", ())
    )
    return response


def allowed_style(css: str) -> Markup:
    """A style element of our own making, which the response's policy will name by its hash."""
    g.setdefault("styles", []).append(b64encode(sha256(css.encode()).digest()).decode())
    return Markup(f"<style>{css}</style>")


def is_loopback(host: str) -> bool:
    try:
        return ip_address(host.strip("[]")).is_loopback
    except ValueError:
        return host.lower() == "localhost"


def editor() -> str | None:
    """The name of the editor who is logged in."""
    if "editor" not in g:
        token = session.get("token")
        g.editor = editors.in_session(store(), token, clock.now()) if token else None
    name: str | None = g.editor
    return name


def this_page() -> str:
    return quote(request.path, safe="/+") + (f"?{urlencode(request.args.to_dict())}" if request.args else "")


def to_log_in() -> BaseResponse:
    return redirect(f"/-/login?{urlencode({'next': this_page()}, safe='/')}")


def is_trusted() -> bool:
    """May this visitor make the site send requests of its own?"""
    led_here = request.headers.get("Sec-Fetch-Site") == "cross-site"  # any page can make a browser ask for ours
    return (bool(editor()) or is_at_this_computer()) and not led_here


def is_at_this_computer() -> bool:
    # The Host header tells a tunnel, or another site whose name has been pointed at loopback, from the user's own tab.
    host = request.host if request.host.endswith("]") else request.host.rsplit(":", 1)[0]
    proxied = any(name in request.headers for name in _PROXY_HEADERS)
    return not site().public and not proxied and is_loopback(host) and is_loopback(request.remote_addr or "")


def visitor() -> str:
    """What a visitor is throttled by: their address, or with IPv6 their network, in which they can pick any."""
    try:
        address = ip_address(request.remote_addr or "")
    except ValueError:
        return ""
    if isinstance(address, IPv6Address):
        return str(address.ipv4_mapped or ip_network((address, 64), strict=False))
    return str(address)


def ration(throttle: Throttle, refusal: str, *, each: int, in_all: int) -> None:
    """Answers 429 once this visitor, or all together, have used up their allowance. Trusted visitors have no limit."""
    if not is_trusted() and (wait := throttle.take({"all": in_all, f"from {visitor()}": each})):
        abort(429, refusal, retry_after=int(wait.total_seconds()) + 1)


def csrf_token() -> str:
    return str(session.setdefault("csrf", secrets.token_urlsafe(32)))


def refuse_other_origins() -> None:
    """Browsers say where a form was sent from. This alone guards the readers' form, so readers need no cookie."""
    if request.method != "POST":
        return
    if fetched_from := request.headers.get("Sec-Fetch-Site"):
        ours = fetched_from in ("same-origin", "none")
    else:
        ours = request.origin is None or request.origin.partition("://")[2] == urlsplit(request.host_url).netloc
    if not ours:
        abort(403, "This form was sent from another site, so nothing was changed.")


def require_csrf_token() -> None:
    sent, expected = request.form.get("csrf", ""), session.get("csrf", "")
    if not expected or not secrets.compare_digest(sent.encode(), expected.encode()):
        abort(403, "This form has expired, so nothing was changed. Go back, reload the page and send it again.")
