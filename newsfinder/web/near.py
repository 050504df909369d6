"""The place and radius form, and the crawl that it may start."""

from dataclasses import dataclass

from flask import Blueprint, redirect
from flask.typing import ResponseReturnValue

from newsfinder import clock
from newsfinder.errors import InputError
from newsfinder.web import crawls, params, security
from newsfinder.web.region import Region
from newsfinder.web.site import site, store

routes = Blueprint("near", __name__)


@dataclass(frozen=True, slots=True)
class CrawlNotice:
    state: str  # running, ended; or why the region is not fresh: editors only, too wide, busy, stale
    run: crawls.Run | None = None


def _is_fresh(region: Region) -> bool:
    return crawls.is_fresh(store(), region, site().stations, clock.now())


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
