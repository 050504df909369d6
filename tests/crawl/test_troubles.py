"""A bad minute costs no story, and never looks like success."""

from random import Random

import pytest
from pytest_twisted import ensureDeferred

from newsfinder.store import sites as stored_sites
from newsfinder.urls import site_key
from tests.troubles import (
    CONSENT,
    HTML,
    TROUBLES,
    heal,
    is_page,
    of_site,
    texts,
    true_texts,
    unhealed,
    with_trouble,
)
from tests.website import cards, document

ONCE = {"RETRY_TIMES": 0, "REDIRECT_MAX_TIMES": 3}


def publish(site, count, hours_ago=0):
    return [site.publish(hours_ago=hours_ago + n / 10) for n in range(count, 0, -1)]


@pytest.mark.parametrize("is_known", [False, True], ids=["at the first visit", "at a later one"])
@ensureDeferred
async def test_each_trouble_is_named_and_the_first_healthy_run_makes_up_for_it(website, crawl, is_known):
    sites = {name: website().with_feed(items=20) for name in TROUBLES}
    for site in sites.values():
        publish(site, 2, hours_ago=5)
    if is_known:
        await crawl(*sites.values())
    for name, site in sites.items():
        publish(with_trouble(site, name), 7)

    troubled = await crawl(*sites.values(), settings=ONCE)
    notes = {report.station.url: report.note for report in troubled.reports}
    for name, site in sites.items():
        found, note = of_site(troubled.articles, site), notes[site.url]
        assert texts(found).items() <= true_texts(site, site.stories).items(), name
        assert TROUBLES[name].named in note, name
        assert note not in ("", "nothing fresh"), name
        if TROUBLES[name].hits("/news/") and not TROUBLES[name].hits("/feed/"):
            assert {article.title for article in found} == {story.title for story in site.stories}, name

    heal(*sites.values())
    assert unhealed((await crawl(*sites.values())).articles, sites) == []


@ensureDeferred
async def test_random_troubles_end_with_the_stories_of_an_untroubled_crawl(website, crawl):
    rng, sites = Random(7), {}
    shapes = {
        "feed": lambda site: site.with_feed(items=30),
        "short feed": lambda site: site.with_feed(items=3).with_sitemap(),
        "sitemap": lambda site: site.with_sitemap(),
        "homepage": lambda site: site,
    }
    for number, (shape, give_sources) in enumerate([*shapes.items()] * 3):
        site = sites[f"{shape} {number}"] = give_sources(website())
        site.on_homepage = 30
    for run in range(4):
        for site in sites.values():
            publish(site, rng.randint(1, 3), hours_ago=8 - 2 * run)
            heal(site)
            if rng.random() < 0.8:
                healthy, troubled = site.reply, with_trouble(site, rng.choice(list(TROUBLES))).reply
                share, seed = rng.choice([0.4, 1]), rng.random()

                def reply(path, site=site, healthy=healthy, troubled=troubled, share=share, seed=seed):
                    name = next((n for n, story in enumerate(site.stories) if story.path == path), path)
                    return (troubled if Random(f"{seed} {name}").random() < share else healthy)(path)

                site.reply = reply
        await crawl(*sites.values(), settings=ONCE)
    heal(*sites.values())
    assert unhealed((await crawl(*sites.values())).articles, sites) == []


@ensureDeferred
async def test_a_link_with_no_headline_is_not_given_up_for_the_page_that_came_in_its_place(website, crawl):
    not_found = document("Not found", "<h1>Not found</h1>" + "<p>There is nothing here. Try a search.</p>" * 10)
    replies = {
        "a long notice": lambda site: not_found,
        "an old story": lambda site: site.stories[0].html(site.origin),
        "a redirect to an old story": lambda site: (302, {"Location": site.stories[0].path}, b""),
    }
    sites = {name: website().with_sitemap() for name in replies}
    for name, site in sites.items():
        site.fill(fresh=0)
        site.on_homepage, story = 0, site.publish(path="/news/1234567.html")
        site.routes[story.path] = replies[name](site)
    assert all("1 page failed" in note for note in (await crawl(*sites.values())).notes)
    for site in sites.values():
        del site.routes["/news/1234567.html"]
    assert (await crawl(*sites.values())).urls == {f"{site.url}news/1234567.html" for site in sites.values()}


@ensureDeferred
async def test_links_after_pages_that_failed_are_not_taken_for_old(website, crawl):
    site = website()
    publish(with_trouble(site, "pages answer 404"), 5)
    await crawl(site)
    heal(site)
    assert unhealed((await crawl(site)).articles, {"site": site}) == []


@ensureDeferred
async def test_a_sitemaps_stories_are_named_as_missing_and_come_in_the_first_healthy_run(website, crawl):
    sites = {name: website().with_sitemap() for name in ("refused", "empty", "one not found")}
    for site in sites.values():
        site.on_homepage, site.fresh = 1, site.fill(fresh=6)
    routes = {name: dict(site.routes) for name, site in sites.items()}
    with_trouble(sites["refused"], "pages answer 403")
    sites["empty"].routes["/sitemap.xml"] = sites["empty"].urlset([])
    sites["one not found"].routes[sites["one not found"].fresh[2].path] = 404, {}, b""
    assert all((await crawl(*sites.values())).notes)
    for name, site in sites.items():
        heal(site)
        site.routes = routes[name]
    assert (await crawl(*sites.values())).urls == {url for site in sites.values() for url in site.urls(site.fresh)}


@ensureDeferred
async def test_a_story_that_left_the_feed_during_a_trouble_is_still_completed(website, crawl):
    site = website().with_feed(items=4)
    site.on_homepage = 1
    publish(with_trouble(site, "pages say back soon"), 4, hours_ago=2)
    await crawl(site)
    heal(site)
    publish(site, 4)
    assert unhealed((await crawl(site)).articles, {"site": site}) == []


@ensureDeferred
async def test_pages_that_always_fail_keep_no_other_waiting(website, crawl):
    site = website().with_feed(items=20)
    good, broken = publish(site, 3, hours_ago=5), publish(site, 8)
    site.routes |= {story.path: (500, {}, b"") for story in broken}
    await crawl(site, settings=ONCE)
    result = await crawl(site, settings=ONCE)
    assert texts(result.articles) == true_texts(site, good)
    assert len(result.articles) == 11


@ensureDeferred
async def test_a_portal_moves_no_station_and_makes_no_double(website, crawl, store):
    portal, sites = website(), {name: website().with_feed() for name in ("one", "two")}
    portal.routes["/"] = 200, HTML, CONSENT
    for site in sites.values():
        publish(site, 3)
        site.reply = lambda path: (404, {}, b"") if path == "/robots.txt" else (302, {"Location": portal.url}, b"")
    troubled = await crawl(*sites.values())
    assert all(report.failed and "which has no stories" in report.note for report in troubled.reports)
    assert {(state.home, state.same_as) for state in stored_sites.every(store)} == {(None, None)}
    heal(*sites.values())
    assert unhealed((await crawl(*sites.values())).articles, sites) == []


@ensureDeferred
async def test_a_temporary_redirect_is_followed_only_while_it_lasts(website, crawl):
    site, other = website().with_feed(), website().with_feed()
    own, borrowed = site.fill(), other.fill()
    site.reply = lambda path: (302, {"Location": other.origin + path}, b"")
    result = await crawl(site)
    assert (result.urls, result.notes) == (other.urls(borrowed), [f"redirected to {site_key(other.url)}"])
    other.hits.clear()
    await crawl(site)
    assert other.asked == ["/", "/feed/"]
    heal(site)
    assert (await crawl(site, only_new="true")).urls == site.urls(own)


@pytest.mark.parametrize("end", ["closes", "shows no stories"])
@ensureDeferred
async def test_a_station_goes_back_when_its_new_address_stops_giving_stories(website, crawl, end):
    site, new = website().with_feed(), website().with_feed()
    own, moved = site.fill(), new.fill()
    site.reply = lambda path: (301, {"Location": new.origin + path}, b"")
    assert (await crawl(site)).urls == new.urls(moved)
    heal(site)
    new.close() if end == "closes" else with_trouble(new, "all says back soon")
    assert (await crawl(site, only_new="true", settings=ONCE)).urls == site.urls(own)


@ensureDeferred
async def test_a_station_keeps_its_new_address_through_an_outage_there(website, crawl):
    old, new = website(), website().with_feed()
    new.fill()
    old.reply = lambda path: (301, {"Location": new.origin + path}, b"")
    await crawl(old)
    old.close()
    with_trouble(new, "all answers 503")
    assert "HTTP 503" in (await crawl(old.url, settings=ONCE)).notes[0]
    heal(new)
    story = new.publish(hours_ago=0)
    assert (await crawl(old.url, only_new="true")).urls == new.urls([story])


@ensureDeferred
async def test_two_stations_with_one_feed_fetch_it_and_its_stories_once(website, crawl):
    site = website().with_feed()
    fresh = site.fill()
    for town in ("/north/", "/south/"):
        site.routes[town] = document("Times", cards(site.newest(5)), site.head.replace("/feed/", "/north/feed/"))
    site.routes["/north/feed/"] = site.routes["/feed/"]
    result = await crawl(f"{site.origin}/north/", f"{site.origin}/south/")
    assert result.urls == site.urls(fresh)
    assert site.asked.count("/north/feed/") == 1
    assert [site.asked.count(story.path) for story in fresh] == [1, 1, 1]
    assert not any("nothing fresh" in note for note in result.notes)


@ensureDeferred
async def test_links_whose_query_changes_at_each_reading_are_not_fetched_again(website, crawl):
    site = website().with_feed()
    fresh, feed = site.fill(), site.routes["/feed/"]

    def changing():
        text = feed().replace("/</link>", f"/?cb={len(site.hits)}</link>")
        return text.replace('<guid isPermaLink="false">', f'<guid isPermaLink="false">{len(site.hits)}')

    site.routes["/feed/"], healthy = changing, site.reply
    site.reply = lambda path: healthy(path.partition("?")[0])
    await crawl(site)
    site.hits.clear()
    assert (await crawl(site)).urls == site.urls(fresh)
    assert not any(map(is_page, site.asked))


@ensureDeferred
async def test_a_sitemap_whose_newest_part_fails_does_not_pass_for_whole(website, crawl):
    site = website()
    fresh, site.on_homepage = site.fill(fresh=8, old=6), 1
    site.robots.append(f"Sitemap: {site.origin}/index.xml")
    site.routes["/index.xml"] = site.index({"/post-sitemap1.xml": None, "/post-sitemap2.xml": None})
    site.routes["/post-sitemap1.xml"] = site.urlset(site.stories[:9])
    site.routes["/post-sitemap2.xml"] = document("Maintenance", "Back soon")
    [report] = (await crawl(site)).reports
    assert "its sitemap has a part that failed" in report.note
    assert not report.covered
    site.routes["/post-sitemap2.xml"] = site.urlset(site.stories[9:])
    assert (await crawl(site)).urls == site.urls(fresh)
