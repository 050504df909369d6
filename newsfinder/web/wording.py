"""How the pages say times, distances and counts."""

from datetime import datetime, timedelta
from textwrap import shorten
from urllib.parse import urlsplit

from newsfinder import clock
from newsfinder.newsroom.rules.acceptance import Policy
from newsfinder.web.site import site
from newsfinder.wording import counted

_SURELY_WHOLE_CHARS = 100
MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
POLICIES = {
    Policy.ACCEPT: "Accept recent stories",
    Policy.ACCEPT_EVEN_WITHOUT_DATES: "Accept, even old or undated",
    Policy.ACCEPT_IGNORING_DATE: "Accept, and list as new",
    Policy.SUGGEST: "Suggest in the inbox",
    Policy.IGNORE: "Ignore",
}


def web_address(url: str | None) -> str | None:
    """Only an http(s) address may become a link or a picture."""
    return url if url and url[:8].lower().startswith(("http://", "https://")) else None


def host(url: str) -> str:
    return urlsplit(url).netloc.removeprefix("www.")


def teaser(summary: str, length: int) -> str:
    """Publishers cut their summaries too, often in the middle of a word."""
    text = shorten(summary, length, placeholder="…") if " " in summary[:length] else summary[:length]
    return f"{text}…" if len(text) > _SURELY_WHOLE_CHARS and text[-1].isalnum() else text


def miles(distance: float) -> str:
    if distance < 1:
        return "under 1 mi"
    return f"{distance:,.0f} mi"


def day(moment: datetime) -> str:
    return f"{moment:%b} {moment.day}" + ("" if moment.year == clock.now().year else f", {moment.year}")


def moment(when: datetime) -> str:
    local = when.astimezone(site().zone)
    return f"{day(local)}, {local:%H:%M %Z}"


def age(when: datetime) -> str:
    passed = clock.now() - when
    if not timedelta(minutes=-5) < passed < timedelta(days=7):
        return day(when.astimezone(site().zone))
    for unit, length in (("day", timedelta(days=1)), ("hour", timedelta(hours=1)), ("minute", timedelta(minutes=1))):
        if passed >= length:
            return f"{counted(passed // length, unit)} ago"
    return "just now"


def today() -> str:
    now = clock.now().astimezone(site().zone)
    return f"{now:%A, %B} {now.day}, {now.year}"


def sentence(message: str) -> str:
    """An error's message, which is worded to follow "newsfinder: ", standing by itself."""
    first = message.partition(" ")[0]
    text = message[:1].upper() + message[1:] if first in ("a", "the", "there", "no", "give", "name") else message
    return text if text.endswith((".", "?")) else f"{text}."
