"""How the stations answer our crawls."""

from collections import Counter

from flask import Blueprint, render_template

from newsfinder import clock
from newsfinder.web import params
from newsfinder.web.formats import Listing, one_page
from newsfinder.web.site import site, store

routes = Blueprint("health", __name__)

_ON_A_PAGE = 100


@routes.get("/-/edit/health")
def stations() -> str:
    from newsfinder.stations.health import health, visited_stations

    region = params.region()
    listed = region.stations(store(), site().stations) if region else visited_stations(store())
    reports = health(store(), listed, clock.now())
    shown, has_next = one_page([each for each in reports if params.text("state") in ("", each.state)], _ON_A_PAGE)
    listing = Listing("Station health", f"The stations {region or 'that crawls have visited'}", has_next)
    return render_template(
        "edit/health.html", reports=shown, states=Counter(each.state for each in reports), listing=listing
    )
