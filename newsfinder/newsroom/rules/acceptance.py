"""Which stories the site's lists show, and under what date."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from enum import StrEnum
from typing import Self

from newsfinder.errors import InputError, did_you_mean
from newsfinder.items import Article

OLDEST = timedelta(days=7)
FURTHEST_AHEAD = timedelta(days=7)
MAIN_FEED_SIZE = 30
LATE_FOR = timedelta(hours=24)  # how long a story that was accepted late stays on the main feed
LATE_OLDEST = timedelta(days=14)
SUMMARY_CHARS = 400

# Not the stop of an initial or of a short title: "J. Smith", "Gov. Lee".
_FULL_STOP = re.compile(r"(?<!\b[A-Za-z])(?<!\b[A-Z][a-z])(?<!\b[A-Z][a-z]{2})\.[\"”’]?(?=\s+[^\sa-z\d(—–-])")


class Policy(StrEnum):
    ACCEPT = "ACCEPT"
    ACCEPT_EVEN_WITHOUT_DATES = "ACCEPT_EVEN_WITHOUT_DATES"
    ACCEPT_IGNORING_DATE = "ACCEPT_IGNORING_DATE"
    SUGGEST = "SUGGEST"
    IGNORE = "IGNORE"

    @classmethod
    def named(cls, text: str) -> Self:
        try:
            return cls("_".join(text.upper().replace("-", " ").split()))
        except ValueError:
            raise InputError(f"{text[:60]!r} is not a policy; {did_you_mean(text, cls)}") from None


HOLDING_BACK = (Policy.SUGGEST, Policy.IGNORE)


def stricter(policy: Policy, other: Policy | None) -> Policy:
    return other if other and other in HOLDING_BACK and policy is not Policy.IGNORE else policy


def screening(of_feeds: Sequence[Policy | None], before: Policy | None) -> Policy | None:
    """What the own policies of a publisher's feeds mean for the stories that it gives in other ways.

    A sitemap or an API lists the same stories as the feeds, so holding back every feed holds back the publisher.
    A feed that turns up later does not end that by having no policy, unless the others are all ignored.
    """
    if of_feeds and all(policy in HOLDING_BACK for policy in of_feeds):
        return Policy.SUGGEST if Policy.SUGGEST in of_feeds else Policy.IGNORE
    none_accepts = all(policy is None or policy in HOLDING_BACK for policy in of_feeds)
    return Policy.SUGGEST if before and none_accepts and Policy.SUGGEST in of_feeds else None


@dataclass(frozen=True, slots=True)
class Decision:
    status: str  # accepted, suggested or refused
    listed: datetime
    reasons: Sequence[str] = ()


def published_end(article: Article) -> datetime | None:
    """The last moment that the story's date can mean."""
    if article.published and article.date_precision == "day":
        return article.published.replace(hour=23, minute=59, second=59)
    return article.published


def decide(article: Article, policy: Policy, now: datetime, since: datetime | None = None) -> Decision:
    """`since` is the start of a crawl's window: what the user asked for is not too old."""
    listed = article.published or now
    if policy is Policy.IGNORE:
        return Decision("refused", listed, ["its source is ignored"])
    if policy is Policy.SUGGEST:
        return Decision("suggested", listed)
    reasons = []
    if not (article.title or "").strip():
        reasons.append("it has no title")
    if article.published and article.published > now + FURTHEST_AHEAD:
        reasons.append(f"it is dated more than {FURTHEST_AHEAD.days} days ahead")
    if policy is Policy.ACCEPT:
        end = published_end(article)
        if end is None:
            reasons.append("it has no date")
        elif end < now - OLDEST and (since is None or end < since):
            reasons.append(f"it is more than {OLDEST.days} days old")
    if reasons:
        return Decision("refused", listed, reasons)
    return Decision("accepted", now if policy is Policy.ACCEPT_IGNORING_DATE else listed)


def as_listed(article: Article) -> Article:
    """For the site's lists: no headline in capitals, and a long summary cut to its first sentence."""
    title, summary = article.title, article.summary
    if title and title.isupper():
        title = re.sub(r"\w", lambda first: first[0].upper(), title.lower(), count=1)
    if (
        summary
        and len(summary) > SUMMARY_CHARS
        and (stop := _FULL_STOP.search(summary))
        and stop.start() < SUMMARY_CHARS
    ):
        summary = summary[: stop.end()]
    return replace(article, title=title, summary=summary)
