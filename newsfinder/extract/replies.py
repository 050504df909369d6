"""What a reply says besides its content: wait, go elsewhere, or prove that you are human."""

import re
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime

from w3lib.html import get_meta_refresh

LONGEST_WAIT = 7 * 86400
_SMALL_PAGE = 4_000  # a page that only redirects
_CHALLENGE_PAGE = 40_000
_CHALLENGE_TITLE = re.compile(
    rb"<title>\s*(?:just a moment|attention required|access denied|access to this page has been denied|human "
    rb"verification|are you a (?:human|robot)|pardon our interruption|one moment, please|robot challenge|checking your "
    rb"browser|verifying (?:you are human|your browser)|security check)(?:\W*|\W+cloudflare)</title>"
)
_CHALLENGE_MARKS = (
    b"window._cf_chl_opt", b"captcha-delivery.com/", b'id="px-captcha"', b"/.well-known/sgcaptcha/",
    b"incapsula incident id", b"sucuri_cloudproxy_js",
)  # fmt: skip


def retry_after(value: str | None, now: datetime) -> float | None:
    """The seconds that a Retry-After header asks for."""
    text = (value or "").strip()
    try:
        if re.fullmatch(r"[0-9]+(\.[0-9]+)?", text):
            return min(float(text), LONGEST_WAIT)
        moment = parsedate_to_datetime(text)
    except (ValueError, OverflowError):
        return None
    return min(max((moment.replace(tzinfo=moment.tzinfo or UTC) - now).total_seconds(), 0), LONGEST_WAIT)


def is_challenge(status: int, mitigation: str | None, body: bytes) -> bool:
    """A check for robots in place of the page. One with a plain refusal's status is reported as that status."""
    if mitigation == "challenge":
        return True
    if status not in (200, 202, 429, 503) or len(body) >= _CHALLENGE_PAGE:
        return False
    lowered = body.lower()
    return bool(_CHALLENGE_TITLE.search(lowered)) or any(mark in lowered for mark in _CHALLENGE_MARKS)


def meta_refresh(body: bytes, page_url: str) -> str | None:
    if len(body) > _SMALL_PAGE or b"refresh" not in body.lower():
        return None
    seconds, url = get_meta_refresh(body.decode("latin-1"), page_url)
    return url if seconds is not None and seconds <= 15 else None
