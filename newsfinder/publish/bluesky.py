"""Apprise's Bluesky plugin, with links that can be clicked and a log-in that outlasts the process."""

import json
import re
from typing import Any

from apprise.plugins.bluesky import NotifyBlueSky

_BAD_TOKEN = ("ExpiredToken", "InvalidToken", "AuthenticationRequired", "AuthMissing")


class Bluesky(NotifyBlueSky):
    # Where the last line of the next post leads. Without it, each line that is an address becomes a link.
    link: str | None = None

    def login(self) -> bool:
        done: bool = super().login()  # type: ignore[no-untyped-call]
        self.ratelimit_remaining = 1  # that reply counted log-ins, which says nothing of posts
        return done

    def _fetch(self, url: str, payload: Any = None, *args: Any, **options: Any) -> tuple[bool, Any]:
        if not url.endswith(self.xrpc_suffix_record):
            return self._request(url, payload, *args, **options)
        post = json.loads(payload)
        if facets := _link_facets(post["record"]["text"], self.link):
            post["record"]["facets"] = facets
        taken, reply = self._request(url, json.dumps(post), *args, **options)
        if not taken and isinstance(reply, dict) and reply.get("error") in _BAD_TOKEN:
            self.store.clear()  # the account may have moved to another server, too
            if self.login():
                return self._request(url, json.dumps(post), *args, **options)
        return taken, reply

    def _request(self, *args: Any, **options: Any) -> tuple[bool, Any]:
        result: tuple[bool, Any] = super()._fetch(*args, **options)  # type: ignore[no-untyped-call]
        return result


def _link_facets(text: str, last_link: str | None) -> list[dict[str, Any]]:
    """Bluesky counts in bytes of UTF-8."""
    lines = re.finditer(rb"(?m)^.+\Z" if last_link else rb"(?m)^https?://\S+$(?!\nhttp)", text.encode())
    return [
        {
            "index": {"byteStart": line.start(), "byteEnd": line.end()},
            "features": [{"$type": "app.bsky.richtext.facet#link", "uri": last_link or line[0].decode()}],
        }
        for line in lines
    ]
