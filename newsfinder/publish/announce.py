"""Announcements: posting the new stories of saved queries, each once, or a digest of them each day."""

import logging
import re
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict
from datetime import date, datetime, time, timedelta
from threading import Event
from zoneinfo import ZoneInfo

from newsfinder.errors import InputError
from newsfinder.items import Article
from newsfinder.newsroom.rules.announcing import MOST_REFUSALS, STALE, last_due_day, parse_hour
from newsfinder.publish import digest
from newsfinder.publish.digest import Audience, Digest
from newsfinder.publish.filters import describe, query_fields, resolve
from newsfinder.store import Store, announcements, stories
from newsfinder.store.announcements import Announcement
from newsfinder.store.query import Query

PER_HOUR, MOST_PER_HOUR = 10, 3_600

logger = logging.getLogger(__name__)


def add(
    store: Store,
    name: str,
    target: str,
    filters: Mapping[str, str],
    now: datetime,
    *,
    per_hour: int = PER_HOUR,
    backlog: timedelta | None = None,
    replace: bool = False,
    digest_at: str | None = None,
    zone: str | None = None,
) -> Announcement:
    """Stories that are stored already are not posted, but for those of the `backlog`.

    With `digest_at`, a time of day, one digest is posted each day instead. `zone` is by default that of its place.
    """
    from newsfinder.publish.services import Service

    name, target = name.strip(), target.strip()
    if not re.fullmatch(r"\w[\w .-]{0,59}", name):  # not repeated: it may be the target, typed in the wrong place
        raise InputError("an announcement's name is up to 60 letters, digits, spaces, dots and hyphens")
    if not 1 <= per_hour <= MOST_PER_HOUR:
        raise InputError(f"the posts an hour are from 1 to {MOST_PER_HOUR}, not {per_hour}")
    if backlog and backlog > STALE:
        raise InputError(f"the backlog is at most {STALE.days} days; `newsfinder export` gives older stories")
    if digest_at is not None and backlog:
        raise InputError("a digest takes no backlog: the first one begins a day before it is added")
    if zone and digest_at is None:
        raise InputError("a time zone is for a digest; give its hour too, such as --digest 7am")
    plan = day = None
    if digest_at is None:
        chosen = resolve(store, filters)
        query, description = query_fields(chosen), f"stories {describe(chosen)}" if chosen else "every story"
    else:
        hour, readers = parse_hour(digest_at), digest.audience(store, filters, zone)
        plan, day = {"hour": f"{hour:%H:%M}", "audience": asdict(readers)}, last_due_day(hour, readers.zone, now)
        query, backlog = readers.fields, digest.DAY
        description = f"the digest of {readers.name}" + (f" (stories {readers.words})" if readers.words else "")
    shown = Service(target).shown
    with store.write():
        if (existing := announcements.find(store, name)) and not replace:
            raise InputError(f"there is an announcement named {existing.name} already; --replace changes it")
        if day and existing and existing.digest_day:  # a later hour must not bring today's digest again
            day = max(day, date.fromisoformat(existing.digest_day))
        return announcements.save(
            store,
            existing.name if existing else name,
            now,
            target=target,
            shown_target=shown + (f" ({target})" if target.startswith("env:") else ""),
            query=query,
            description=description,
            per_hour=per_hour,
            backlog=backlog,
            digest=plan,
            digest_day=day,
        )


def next_digest_at(announcement: Announcement, now: datetime) -> datetime:
    """It is in the past while today's is due. The digest of a day that has ended is not made up for."""
    plan = announcement.digest or {}
    zone, done = ZoneInfo(plan["audience"]["zone"]), date.fromisoformat(announcement.digest_day or "")
    day = max(done + digest.DAY, now.astimezone(zone).date())
    return datetime.combine(day, time.fromisoformat(plan["hour"]), zone)


def next_digest(store: Store, announcement: Announcement, now: datetime, through: int | None = None) -> Digest:
    """Of the stories accepted since the last one, so that none is in two and one that was found late is not lost."""
    readers = Audience(**(announcement.digest or {})["audience"])
    through = stories.last_accepted_seq(store) if through is None else through
    start = max(announcement.since, now - STALE)
    return digest.since_last(store, readers, start, now, range(announcement.accepted_after + 1, through + 1))


def waiting(store: Store, announcement: Announcement, now: datetime) -> list[Article]:
    """The oldest first, but a story that the service has refused holds up no other."""
    query = Query(
        **announcement.query,
        status="accepted",
        accepted_since=now - STALE,
        since=max(announcement.since, now - STALE),
        include_undated=True,
        grouped=True,
        order="oldest",
        with_text=False,
    )
    found = []
    for entry in stories.entries(store, query):
        if (entry.accepted_seq or 0) > announcement.accepted_after:
            refusals = announcements.refusals(store, announcement, entry.article)
            if refusals is not None and refusals < MOST_REFUSALS:
                found.append((refusals, entry.article))
    return [article for _, article in sorted(found, key=lambda pair: pair[0])]


def announce_due(store: Store, now: datetime, *, stop: Event | None = None) -> int:
    """Posts what waits, as far as each rate limit allows. A failure is logged, and tried again by a later call."""
    chosen = announcements.every(store)
    results = send_all(store, chosen, now, stop=stop)
    for announcement, (_, error) in zip(chosen, results, strict=True):
        if error:
            logger.warning("Announcement %s: %s. It will be tried again.", announcement.name, error)
    return sum(posted for posted, _ in results)


def send_all(
    store: Store, chosen: Sequence[Announcement], now: datetime, *, stop: Event | None = None
) -> list[tuple[int, str | None]]:
    """As `send`, each in a thread of its own, so that a slow service holds up no other."""
    if len(chosen) < 2:
        return [send(store, announcement, now, stop=stop) for announcement in chosen]
    stop = stop or Event()

    def send_one(announcement: Announcement) -> tuple[int, str | None]:
        with Store(store.path) as own:
            return send(own, announcement, now, stop=stop)

    with ThreadPoolExecutor(len(chosen)) as pool:
        try:
            return list(pool.map(send_one, chosen))
        except KeyboardInterrupt:
            stop.set()
            raise


def send(
    store: Store, announcement: Announcement, now: datetime, *, stop: Event | None = None
) -> tuple[int, str | None]:
    """How many stories were posted, and the failure that ended it."""
    posted, service = 0, None
    if not announcements.may_post(store, announcement, now):
        return 0, None
    if announcement.digest:
        return _send_digest(store, announcement, now)
    for article in waiting(store, announcement, now):
        from newsfinder.publish.services import PostError, Service  # slow to import, and most calls post nothing

        if (stop and stop.is_set()) or not announcements.may_post(store, announcement, now):
            break
        try:
            service = service or Service(announcement.target)
            if not announcements.claim(store, announcement, article, now):
                continue
            service.post(article)
        except (InputError, PostError) as error:
            announcements.record_failure(store, announcement, article if service else None, str(error), now)
            return posted, str(error)
        announcements.record_success(store, announcement)
        posted += 1
    return posted, None


def _send_digest(store: Store, announcement: Announcement, now: datetime) -> tuple[int, str | None]:
    if (due := next_digest_at(announcement, now)) > now:
        return 0, None
    from newsfinder.publish.services import PostError, Service

    through = stories.last_accepted_seq(store)
    made = next_digest(store, announcement, now, through)
    if not announcements.claim_digest(store, announcement, due.date(), now):
        return 0, None
    if not made.stories:
        logger.warning("Announcement %s: no new story is stored, so there is no digest today.", announcement.name)
        return 0, None
    try:
        Service(announcement.target).post_digest(made)
    except (InputError, PostError) as error:
        announcements.record_digest_failure(store, announcement, str(error), now)
        return 0, str(error)
    announcements.record_digest(store, announcement, due.date(), through, now)
    return 1, None
