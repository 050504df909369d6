"""Posting through Apprise. A target is an address with tokens in it, so no message here repeats any of it."""

import logging
import os
import re
from collections.abc import Callable
from contextlib import suppress
from datetime import datetime
from typing import Any

import apprise
from apprise.plugins.bluesky import NotifyBlueSky

from newsfinder import paths, trust
from newsfinder.errors import InputError, NewsfinderError
from newsfinder.items import Article
from newsfinder.newsroom.rules.announcing import Room, compose
from newsfinder.publish.bluesky import Bluesky
from newsfinder.publish.digest import Digest
from newsfinder.publish.digest_posts import compose_digest
from newsfinder.urls import clean_url

_EXAMPLES = "such as mastodons://TOKEN@HOST, slack://A/B/C, mailtos://USER:PASSWORD@DOMAIN or https://HOST/WEBHOOK"
_LINK_CHARS = {"Mastodon": 23, "Twitter": 23}
_PUBLIC_HOSTS = ("Mastodon", "E-Mail")  # in other services' addresses, a token can stand where the host does
_SHOWN = {"JSON": "webhook", "Twitter": "X", "BlueSky": "Bluesky"}
_PATIENCE_SECONDS = 20.0  # a post that is given up too soon may have arrived, and would be repeated
_LONGEST_PAUSE_SECONDS = 5
_NAMES: dict[str, Any] = {"app_id": "newsfinder", "app_desc": "newsfinder"}
_HINTS = {
    "401": "check the token",
    "402": "payment is required. X charges for each post, so add credit to the developer account",
    "403": "check the token",
    "404": "check the address",
    "429": "too many posts",
}

# These log whole addresses, headers and replies when the program's log level is DEBUG.
for _name in ("apprise", "urllib3", "oauthlib", "requests_oauthlib"):
    logging.getLogger(_name).propagate = False
    logging.getLogger(_name).addHandler(logging.NullHandler())


class PostError(NewsfinderError):
    pass


class Service:
    """`target` is an Apprise address, the http(s) address of a webhook, or env:NAME for a variable that holds one."""

    def __init__(self, target: str) -> None:
        address = _from_environment(target) if target.startswith("env:") else target
        asset = apprise.AppriseAsset(**_NAMES)
        plugin = None
        if re.fullmatch(r"\w+://\S+", address):
            plugin = apprise.Apprise.instantiate(address, asset) or apprise.Apprise.instantiate(_hook(address), asset)
        if plugin is None:
            raise InputError(f"the target is not an address that Apprise can post to, {_EXAMPLES}")
        if isinstance(plugin, NotifyBlueSky):
            asset = apprise.AppriseAsset(**_NAMES, storage_path=_sessions(), storage_mode="flush")
            plugin = Bluesky(**plugin.parse_url(address), asset=asset)  # type: ignore[no-untyped-call]
        if "rto=" not in address:
            plugin.socket_read_timeout = _PATIENCE_SECONDS
        name = str(plugin.service_name)
        self.shown = f"{name} at {plugin.host}" if name in _PUBLIC_HOSTS else _SHOWN.get(name, name)
        is_mail = name == "E-Mail"
        takes_html = is_mail and "format=text" not in address.lower()
        self.room = Room(plugin.body_maxlen, plugin.title_maxlen, _LINK_CHARS.get(name), not is_mail, takes_html)
        self._plugin: Any = plugin
        self._sender = apprise.Apprise(plugin, asset=asset)
        self._limited = False
        self._pause: Callable[..., None] = plugin.throttle
        plugin.throttle = self._throttle  # type: ignore[method-assign]

    def post(self, article: Article) -> None:
        if isinstance(self._plugin, Bluesky):
            self._plugin.link = clean_url(article.url)
        self._send(*compose(article, self.room), apprise.NotifyFormat.TEXT)

    def post_digest(self, digest: Digest) -> None:
        if isinstance(self._plugin, Bluesky):
            self._plugin.link = None
        body_format = apprise.NotifyFormat.HTML if self.room.html else apprise.NotifyFormat.TEXT
        self._send(*compose_digest(digest, self.room), body_format)

    def _send(self, title: str, body: str, body_format: apprise.NotifyFormat) -> None:
        with trust.bundle() as authorities:
            if self._plugin.verify_certificate and "REQUESTS_CA_BUNDLE" not in os.environ:
                self._plugin.verify_certificate = authorities  # Apprise hands it to `requests`, which takes a path
            with self._sender.notify(body, title, body_format=body_format) as result:
                if self._limited:
                    raise PostError(f"{self.shown} takes no more posts for now: its rate limit is used up")
                if not result:
                    raise PostError(f"{self.shown} {_cause(' '.join(entry.message for entry in result.logs()))}")

    def _throttle(self, last_io: datetime | None = None, wait: float | None = None) -> None:
        """Apprise would sleep until the service's rate limit is renewed, which can take a day."""
        self._limited = bool(wait and wait > _LONGEST_PAUSE_SECONDS)
        if self._limited:
            raise PostError("rate limit")
        self._pause(last_io, wait)


def _sessions() -> str:
    """The folder where Apprise keeps a log-in for an hour. Bluesky allows only a few hundred a day."""
    folder = paths.home() / "sessions"
    with suppress(OSError):  # each round then logs in
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return str(folder)


def _from_environment(target: str) -> str:
    name = target.removeprefix("env:")
    if not re.fullmatch(r"[A-Za-z_]\w*", name):
        raise InputError("env: is followed by the name of an environment variable, as in env:MASTODON_URL")
    if not (address := os.environ.get(name, "").strip()):
        raise InputError(f"the environment variable {name} is not set")
    return address


def _hook(address: str) -> str:
    """Apprise's spelling of a webhook that takes JSON: "-" marks a parameter as the webhook's and not its own."""
    path, mark, query = re.sub(r"(?i)^http(s?)://", r"json\1://", address).partition("?")
    return path + mark + "&".join(f"-{pair}" for pair in query.split("&") if pair) if path != address else address


def _cause(log: str) -> str:
    """Apprise's own words can quote the address or the reply, so only their gist is passed on."""
    if status := re.search(r"(?:error|status|code)[=: ]+([1-5]\d\d)\b", log, re.IGNORECASE):
        return f"answered with status {status[1]}" + (f": {_HINTS[status[1]]}" if status[1] in _HINTS else "")
    if re.search("connect|timed? ?out", log, re.IGNORECASE):
        return "could not be reached, or did not let us log in"
    return "did not take the post"
