"""`near` starts on the shipped stations while the public lists are being downloaded."""

import threading
from dataclasses import replace

from pytest_twisted import ensureDeferred

from newsfinder.crawl.plan import make_plan
from newsfinder.options import CrawlOptions


def plan_for(store, place, said):
    return make_plan(store, "local", CrawlOptions.parse({"place": place, "radius": 10}), said.append, head_start=True)


@ensureDeferred
async def test_the_public_lists_stations_join_a_running_crawl(lists, shipped, store, said, website, crawl, near):
    site, asked = website(), threading.Event()
    fresh = site.with_feed().fill()
    site.routes["/robots.txt"] = lambda: asked.set() or ""
    shipped.write_text(f"url,name,city,state\n{site.url},Harbor Times,Seattle,WA\n")
    plan = plan_for(store, "Seattle, WA", said)
    assert said == ["Seattle, WA: 1 station within 10 miles so far"]
    assert not lists.requests

    waiting = replace(plan, late=lambda: asked.wait(60) and plan.late())
    result = await crawl(plan=waiting, settings={"ALLOW_PRIVATE_ADDRESSES": True, "RETRY_TIMES": 0})
    everyone = near("Seattle, WA")
    assert result.urls == site.urls(fresh)
    assert "herald.example" in everyone
    assert sorted(report.station.key for report in result.reports) == sorted(everyone)
    assert said[-1] == f"Seattle, WA: {len(everyone)} stations within 10 miles"
    assert plan_for(store, "Seattle, WA", said).late is None


def test_with_no_shipped_station_in_range_it_waits_for_the_lists(lists, store, said):
    plan = plan_for(store, "Honolulu, HI", said)
    assert ([target.station.key for target in plan.targets], plan.late) == (["island.example"], None)
