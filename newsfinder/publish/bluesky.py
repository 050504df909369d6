"""Apprise's Bluesky plugin, with links that can be clicked and a log-in that outlasts the process."""

import json
from typing import Any

from apprise.plugins.bluesky import NotifyBlueSky

_BAD_TOKEN = ("ExpiredToken", "InvalidToken", "AuthenticationRequired", "AuthMissing")


class Bluesky(NotifyBlueSky):
    link: str | None = None  # where the last line of the next post leads

    def login(self) -> bool:
        done: bool = super().login()  # type: ignore[no-untyped-call]
        self.ratelimit_remaining = 1  # that reply counted log-ins, which says nothing of posts
        return done

    def _fetch(self, url: str, payload: Any = None, *args: Any, **options: Any) -> tuple[bool, Any]:
        if not url.endswith(self.xrpc_suffix_record):
            return self._request(url, payload, *args, **options)
        post = json.loads(payload)
        if self.link:
            post["record"]["facets"] = [_link_facet(post["record"]["text"], self.link)]
        taken, reply = self._request(url, json.dumps(post), *args, **options)
        if not taken and isinstance(reply, dict) and reply.get("error") in _BAD_TOKEN:
            self.store.clear()  # the account may have moved to another server, too
            if self.login():
                return self._request(url, json.dumps(post), *args, **options)
        return taken, reply

    def _request(self, *args: Any, **options: Any) -> tuple[bool, Any]:
        result: tuple[bool, Any] = super()._fetch(*args, **options)  # type: ignore[no-untyped-call]
        return result


def _link_facet(text: str, link: str) -> dict[str, Any]:
    """Bluesky counts in bytes of UTF-8."""
    encoded = text.encode()
    return {
        "index": {"byteStart": encoded.rfind(b"\n") + 1, "byteEnd": len(encoded)},
        "features": [{"$type": "app.bsky.richtext.facet#link", "uri": link}],
    }
