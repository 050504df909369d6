"""The place and radius form, and the crawl that it may start."""

from dataclasses import dataclass
from datetime import timedelta

from flask import Blueprint, redirect
from flask.typing import ResponseReturnValue

from newsfinder import clock
from newsfinder.errors import InputError
from newsfinder.store import sites
from newsfinder.web import crawls, params, security
from newsfinder.web.region import Region
from newsfinder.web.site import site, store

routes = Blueprint("near", __name__)

_FRESH_FOR = timedelta(hours=1)


@dataclass(frozen=True, slots=True)
class CrawlNotice:
    state: str  # running, ended; or why the region is not fresh: editors only, too wide, busy, stale
    run: crawls.Run | None = None


def _is_fresh(region: Region) -> bool:
    """Has every station been visited lately, or asked to be left alone? With none known, a crawl may download some."""
    now, stations = clock.now(), region.stations(store(), site().stations)
    states = (sites.load(store(), station.key) for station in stations)
    return bool(stations) and all(
        (state.visited_at and now - state.visited_at < _FRESH_FOR) or (state.retry_at and state.retry_at > now)
        for state in states
    )


@routes.post("/-/near")
def choose() -> ResponseReturnValue:
    if not (region := params.region()):
        raise InputError('give a place, such as "Missoula, MT" or a ZIP code')
    if security.is_trusted() and not crawls.is_too_wide(region) and not _is_fresh(region):
        site().crawls.start(region, site().stations)
    return redirect(params.address("/", params.region_parameters()), 303)


def crawl_notice() -> CrawlNotice | None:
    """What the front page says about the freshness of its region."""
    region, trusted = params.region(), security.is_trusted()
    if region and (run := site().crawls.of(region)) and (trusted or not run.ended_at):
        return CrawlNotice("ended" if run.ended_at else "running", run)
    if not region or not params.region_parameters():
        return None
    if crawls.is_too_wide(region):
        return CrawlNotice("too wide") if trusted else None
    if _is_fresh(region):
        return None
    if not trusted:
        return CrawlNotice("editors only")
    return CrawlNotice("busy" if site().crawls.running() else "stale")
