"""Being a good guest. These tests hold lower bounds on waiting, never upper ones."""

import threading
import time
from datetime import timedelta
from itertools import pairwise

import pytest
from pytest_twisted import ensureDeferred

from newsfinder import clock, limits
from newsfinder.middlewares import retry_after
from newsfinder.middlewares.budgets import Patience
from newsfinder.store import politeness
from tests.website import gzipped


def gaps(hits):
    return [b.at - a.at for a, b in pairwise(sorted(hits, key=lambda hit: hit.at))]


@ensureDeferred
async def test_robots_txt_holds_for_every_request_also_after_a_redirect(website, crawl):
    site = website().with_feed()
    site.robots.append("Disallow: /private/")
    for n in range(5):
        site.publish(path=f"/private/story-number-{n}-of-the-day/")
    allowed, moved = site.publish(), site.publish()
    site.routes[moved.path] = (301, {"Location": "/private/moved-here-today/"}, "")
    result = await crawl(site)
    assert not [path for path in site.asked if path.startswith("/private/")]
    assert [article.url for article in result.articles if article.text] == [site.origin + allowed.path]


@ensureDeferred
async def test_a_robots_txt_that_fails_allows_nothing(website, crawl):
    site = website().with_feed()
    site.fill()
    site.routes["/robots.txt"] = (503, {}, "")
    assert (await crawl(site)).reports[0].failed
    assert set(site.asked) == {"/robots.txt"}


@ensureDeferred
async def test_a_site_that_bars_us_by_name_is_reported(website, crawl):
    site = website().with_feed()
    site.robots += ["Disallow:", "", "User-agent: newsfinder", "Disallow: /"]
    assert (await crawl(site)).notes == ["refused (disallowed by its robots.txt)"]
    assert site.asked == ["/robots.txt"]


@ensureDeferred
async def test_crawl_delay_holds_even_with_no_spacing(website, crawl):
    site = website().with_feed()
    site.robots.append("Crawl-delay: 0.3")
    site.fill()
    await crawl(site)
    paced = site.hits[1:]
    assert sum(gaps(paced)) > 0.3 * (len(paced) - 2)


@ensureDeferred
async def test_a_long_crawl_delay_cuts_the_visit_short_and_outlasts_the_run(website, crawl):
    site = website().with_feed()
    site.robots.append("Crawl-delay: 600")
    site.fill()
    assert (await crawl(site)).notes[0].startswith("cut short by its Crawl-delay of 600 s")
    await crawl(site)
    assert site.asked == ["/robots.txt", "/"]


@ensureDeferred
async def test_a_visit_that_is_cut_short_gives_headlines_and_the_next_completes_them(website, crawl):
    site = website().with_feed()
    fresh = site.fill(fresh=6)
    site.routes[fresh[-1].path] = site.routes[fresh[-2].path] = (503, {"Retry-After": "0"}, "")
    result = await crawl(site)
    assert result.urls == site.urls(fresh)
    assert any(article.partial for article in result.articles)
    del site.routes[fresh[-1].path], site.routes[fresh[-2].path]
    assert not any(article.partial for article in (await crawl(site)).articles)


@ensureDeferred
async def test_at_most_two_requests_at_once(website, crawl):
    site, lock, busy, peaks = website().with_feed(), threading.Lock(), [], []

    def slow(story):
        with lock:
            busy.append(story)
            peaks.append(len(busy))
        time.sleep(0.05)
        busy.remove(story)
        return story.html(site.origin)

    site.routes |= {story.path: lambda story=story: slow(story) for story in site.fill(fresh=8)}
    await crawl(site)
    assert len(peaks) == 8
    assert max(peaks) <= 2


@ensureDeferred
async def test_a_short_retry_after_is_waited_out(website, crawl):
    site = website().with_feed()
    fresh = site.fill()
    feed = site.routes["/feed/"]
    site.routes["/feed/"] = lambda: (429, {"Retry-After": "1"}, "") if site.asked.count("/feed/") == 1 else feed()
    assert (await crawl(site)).urls == site.urls(fresh)
    assert gaps([hit for hit in site.hits if hit.path == "/feed/"])[0] >= 1


@ensureDeferred
async def test_a_long_retry_after_ends_the_visit_and_is_remembered(website, crawl):
    site = website().with_feed()
    site.routes["/feed/"] = (429, {"Retry-After": "3600"}, "")
    assert "asked us to wait until" in (await crawl(site)).notes[0]
    assert site.asked == ["/robots.txt", "/", "/feed/"]
    assert "asked us to wait until" in (await crawl(site)).notes[0]
    assert len(site.asked) == 3


@ensureDeferred
async def test_sites_of_one_platform_share_a_budget(website, crawl):
    sites = [website().with_feed() for _ in range(3)]
    for site in sites:
        site.headers["X-TNCMS"] = "1"
        site.fill(fresh=2)
    await crawl(*sites, settings={"DOWNLOAD_DELAY": 0.1})
    hits = [hit for site in sites for hit in site.hits]
    assert sum(gaps(hits)) > 0.1 * (len(hits) - 3)


@ensureDeferred
async def test_a_challenge_page_is_reported_and_not_tried_again(website, crawl):
    site = website()
    site.routes["/"] = (503, {}, "<!doctype html><title>Just a moment...</title>")
    assert (await crawl(site)).notes == ["refused (a challenge page)"]
    assert site.asked.count("/") == 1


@ensureDeferred
async def test_no_link_or_redirect_reaches_a_file_or_a_private_host_that_was_not_named(website, crawl, tmp_path):
    site, private = website().with_feed(), website("127.0.0.2")
    secret = tmp_path / "secret.html"
    secret.write_text(private.publish().html(private.origin))
    port = private.server.server_port
    targets = [private.url, f"http://2130706434:{port}/", f"http://[::ffff:127.0.0.2]:{port}/", secret.as_uri()]
    for target in targets:
        site.routes[site.publish().path] = (302, {"Location": target}, "")
    site.robots.append(f"Sitemap: {private.origin}/sitemap.xml")
    result = await crawl(site, settings={"HTTPPROXY_ENABLED": False})
    assert not private.hits
    assert not [article for article in result.articles if article.text]


@ensureDeferred
async def test_private_hosts_can_be_allowed(website, crawl):
    site, private = website(), website("127.0.0.2")
    site.robots.append(f"Sitemap: {private.origin}/sitemap.xml")
    await crawl(site, settings={"HTTPPROXY_ENABLED": False, "ALLOW_PRIVATE_ADDRESSES": True})
    assert "/sitemap.xml" in private.asked


@ensureDeferred
async def test_past_a_limit_that_page_is_given_up_and_the_crawl_goes_on(website, crawl):
    site = website().with_feed()
    large, inflating, looping, nested, sound = (site.publish() for _ in range(5))
    site.routes[large.path] = "x" * 300_000
    site.routes[inflating.path] = (200, {"Content-Encoding": "gzip"}, gzipped("x" * 300_000))
    site.routes[looping.path] = (302, {"Location": looping.path}, "")
    site.routes[nested.path] = "<!doctype html>" + "<div>" * (limits.HTML_NESTING * 2)
    result = await crawl(site, settings={"DOWNLOAD_MAXSIZE": 200_000})
    assert {article.url for article in result.articles if not article.partial} == site.urls([sound])
    assert site.asked.count(looping.path) == limits.REDIRECTS + 1
    assert site.asked.count(large.path) == site.asked.count(inflating.path) == 1


@pytest.mark.parametrize("headers", [{}, {"Retry-After": "900"}])
@ensureDeferred
async def test_one_address_that_always_answers_429_does_not_hold_its_platform(
    website, crawl, store, monkeypatch, headers
):
    monkeypatch.setattr(retry_after, "UNSTATED_WAITS", (0.1, 0.2, 900))
    sites = [website().with_feed() for _ in range(3)]
    for site in sites:
        site.headers["X-TNCMS"] = "1"
    stuck, *fresh = sites[0].fill(old=0)
    sites[0].routes[stuck.path] = (429, headers, "")
    others = {url for site in sites[1:] for url in site.urls(site.fill(fresh=4, old=0))}
    for _ in range(2):
        result = await crawl(*sites, spider="rss", settings={"DOWNLOAD_DELAY": 0.01})
        whole = {article.url for article in result.articles if not article.partial}
        assert whole >= others | (set() if headers else sites[0].urls(fresh))
        assert result.urls == others | sites[0].urls([stuck, *fresh])


@ensureDeferred
async def test_429_from_several_sites_holds_their_platform(website, crawl, store, monkeypatch):
    monkeypatch.setattr(retry_after, "UNSTATED_WAITS", (0.1, 0.2, 900))
    sites = [website() for _ in range(4)]
    for site in sites:
        site.headers["X-TNCMS"] = "1"
        site.routes["/"] = (429, {}, "")
    await crawl(*sites, settings={"DOWNLOAD_DELAY": 0.01})
    assert politeness.held_until(store, "platform:blox") > clock.now() + timedelta(minutes=10)


@pytest.mark.parametrize("whose", ["ours", "the site's"])
@ensureDeferred
async def test_only_a_sites_own_slowness_cuts_its_visit_short(website, crawl, monkeypatch, whose):
    monkeypatch.setattr(Patience, "EARNED", 0)
    site = website().with_feed()
    fresh = site.fill(fresh=8, old=0)

    class Stall:
        def process_item(self, item):
            time.sleep(0.4)  # as when other programs have the processor
            return item

    if whose != "ours":
        site.routes |= {each.path: lambda each=each: time.sleep(1.5) or each.html(site.origin) for each in fresh}
    stages = {Stall: 95} if whose == "ours" else {}
    result = await crawl(site, spider="rss", settings={"STATION_PATIENCE": 2, "ITEM_PIPELINES": stages})
    assert ("too slowly" in result.notes[0]) == (whose != "ours")
