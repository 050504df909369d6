"""How often stories were shared on Facebook, by its Graph API. Without a token, nothing is asked."""

import json
import logging
import os
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPException
from itertools import islice
from threading import Event
from urllib.error import HTTPError
from urllib.parse import urlencode
from urllib.request import HTTPSHandler, build_opener

from newsfinder import limits, trust

logger = logging.getLogger(__name__)

ENDPOINT = "https://graph.facebook.com/"
TIMEOUT = 5
AT_ONCE = 2
MOST_BYTES = 2**16
ABOUT_ONE_ADDRESS = (100, 613)  # Graph's codes for an address that it cannot use, or was asked about too often
ADVICE = {
    190: "it does not accept the token",
    **dict.fromkeys((4, 17, 32), "the token has used up its requests for this hour"),
}


def configured_token(setting: str | None = None) -> str | None:
    """`setting`: the value of FACEBOOK_TOKEN."""
    return (setting or os.environ.get("NEWSFINDER_FACEBOOK_TOKEN") or "").strip() or None


def share_counts(urls: Iterable[str], token: str | None, endpoint: str | None = None) -> dict[str, int]:
    """Asks about the first addresses only, so give the best first. Those that got no answer are left out."""
    if not token:
        return {}
    endpoint = endpoint or os.environ.get("NEWSFINDER_FACEBOOK_URL") or ENDPOINT
    opener, stopped, troubles = build_opener(HTTPSHandler(context=trust.context())), Event(), []

    def ask(url: str) -> int | None:
        if stopped.is_set():
            return None
        query = urlencode({"id": url, "fields": "engagement", "access_token": token})
        # The address holds the token, and an error's text may quote either, so only our own words are logged.
        try:
            with opener.open(f"{endpoint}?{query}", timeout=TIMEOUT) as reply:
                return max(int(json.loads(reply.read(MOST_BYTES))["engagement"]["share_count"]), 0)
        except HTTPError as error:
            if (code := _graph_code(error)) in ABOUT_ONE_ADDRESS:
                return None
            troubles.append(ADVICE.get(code, f"HTTP {error.code}"))
        except KeyError:
            return None
        except (OSError, HTTPException, ValueError, TypeError, OverflowError):
            troubles.append("no usable answer")
        stopped.set()
        return None

    asked = list(islice(dict.fromkeys(urls), limits.SHARE_COUNTS))
    with ThreadPoolExecutor(AT_ONCE) as pool:
        counts = dict(zip(asked, pool.map(ask, asked), strict=True))
    if troubles:
        logger.warning("Facebook's share counts are missing from the ranking: %s", troubles[0])
    return {url: count for url, count in counts.items() if count is not None}


def _graph_code(error: HTTPError) -> int:
    try:
        with error:
            return int(json.loads(error.read(MOST_BYTES))["error"]["code"])
    except (OSError, HTTPException, ValueError, TypeError, KeyError):
        return 0
