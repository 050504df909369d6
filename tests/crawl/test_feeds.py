"""Crawling by feeds."""

from dataclasses import replace
from datetime import UTC, datetime, timedelta

from pytest_twisted import ensureDeferred

from newsfinder import clock
from newsfinder.crawl.decisions import coverage
from newsfinder.items import OUTPUT_FIELDS


@ensureDeferred
async def test_a_feed_gives_the_fresh_stories_and_no_old_page_is_fetched(website, crawl):
    site = website().with_feed()
    fresh = site.fill()
    result = await crawl(site)
    assert result.urls == site.urls(fresh)
    assert {path for path in site.asked if path.startswith("/news/")} == {story.path for story in fresh}
    line = next(article for article in result.articles if article.title == fresh[0].title).line()
    assert tuple(line) == OUTPUT_FIELDS
    assert line["text"] == "\n\n".join(fresh[0].paragraphs)
    assert datetime.fromisoformat(line["published"]) == fresh[0].published
    assert (line["authors"], line["station"], line["found_by"]) == (["Dana Whitfield"], "Station 1", "rss")
    assert line["distance_miles"] == 1.6
    assert "newsfinder" in site.hits[0].headers["User-Agent"]


@ensureDeferred
async def test_a_feed_with_whole_texts_needs_no_page(website, crawl):
    site = website().with_feed(full_text=True)
    fresh = site.fill()
    result = await crawl(site)
    assert {article.text for article in result.articles} == {"\n\n".join(story.paragraphs) for story in fresh}
    assert not [path for path in site.asked if path.startswith("/news/")]


@ensureDeferred
async def test_headlines_need_no_page_and_a_later_run_completes_them(website, crawl):
    site = website().with_feed()
    fresh = site.fill()
    headlines = await crawl(site, text="false")
    assert {(a.title, a.text, a.partial) for a in headlines.articles} == {(s.title, None, True) for s in fresh}
    assert not [path for path in site.asked if path.startswith("/news/")]
    whole = await crawl(site)
    assert {a.id for a in whole.articles} == {a.id for a in headlines.articles}
    assert all(article.text and not article.partial for article in whole.articles)


@ensureDeferred
async def test_a_rerun_costs_one_conditional_request_and_emits_the_whole_window(website, crawl):
    site = website().with_feed().with_sitemap()
    fresh = site.fill()
    await crawl(site)
    site.hits.clear()
    assert (await crawl(site)).urls == site.urls(fresh)
    assert [(hit.path, hit.status) for hit in site.hits] == [("/feed/", 304)]


@ensureDeferred
async def test_only_new_gives_what_has_come_since(website, crawl):
    site = website().with_feed(items=4).with_sitemap()
    site.fill(fresh=8)
    await crawl(site)
    site.hits.clear()
    new = site.publish(hours_ago=0)
    assert (await crawl(site, only_new="true")).urls == site.urls([new])
    assert site.asked == ["/feed/", new.path]


@ensureDeferred
async def test_a_wider_window_goes_back_for_what_was_too_old(website, crawl):
    site = website().with_feed()
    site.fill()
    await crawl(site)
    assert (await crawl(site, days=30)).urls == site.urls(site.stories)


@ensureDeferred
async def test_a_short_feed_is_made_up_from_the_sitemap(website, crawl):
    site = website().with_feed(items=3).with_sitemap()
    fresh = site.fill(fresh=9)
    assert (await crawl(site)).urls == site.urls(fresh)
    turned_over = [site.publish(hours_ago=n / 60) for n in range(6, 0, -1)]
    assert (await crawl(site, only_new="true")).urls == site.urls(turned_over)


@ensureDeferred
async def test_a_stale_or_empty_feed_does_not_end_discovery(website, crawl):
    stale, empty = website().with_feed().with_sitemap(), website().with_feed().with_sitemap()
    fresh = stale.urls(stale.fill(fresh=7)) | empty.urls(empty.fill(fresh=7))
    stale.routes["/feed/"], empty.routes["/feed/"] = stale.rss(stale.stories[:4]), empty.rss([])
    assert (await crawl(stale, empty)).urls == fresh


@ensureDeferred
async def test_a_feed_that_leaves_stories_out_is_not_trusted_again(website, crawl, monkeypatch):
    site = website().with_feed().with_sitemap()
    fresh = site.fill(fresh=6)
    site.routes["/feed/"] = site.rss([*fresh[::2], *site.stories[:4]])
    assert (await crawl(site)).urls == site.urls(fresh)
    unlisted = site.publish(hours_ago=0)
    assert (await crawl(site, only_new="true")).urls == site.urls([unlisted])
    monkeypatch.setattr(coverage, "SOURCES_KEPT_FOR", timedelta(0))
    await crawl(site)
    monkeypatch.setattr(coverage, "SOURCES_KEPT_FOR", timedelta(days=7))
    after_discovery = site.publish(hours_ago=0)
    assert (await crawl(site, only_new="true")).urls == site.urls([after_discovery])


@ensureDeferred
async def test_comment_feeds_are_not_read_and_a_platforms_feed_is_found_unadvertised(website, crawl):
    site = website().with_feed("/arc/outboundfeeds/rss/?outputType=xml", advertised=False)
    site.head = (
        '<script src="/pf/dist/x.js"></script><link rel="alternate" type="application/rss+xml" href="/comments/feed/">'
    )
    fresh = site.fill(fresh=7)
    result = await crawl(site)
    assert result.urls == site.urls(fresh)
    assert {article.found_by for article in result.articles} == {"rss"}
    assert "/comments/feed/" not in site.asked


@ensureDeferred
async def test_a_feed_that_stops_working_is_replaced(website, crawl):
    site = website().with_feed("/old.xml")
    site.fill()
    await crawl(site)
    del site.routes["/old.xml"]
    site.head = ""
    new = site.with_feed("/new.xml").publish(hours_ago=0)
    assert (await crawl(site, only_new="true")).urls == site.urls([new])
    site.hits.clear()
    await crawl(site)
    assert site.asked == ["/new.xml"]


@ensureDeferred
async def test_a_site_that_refuses_its_pages_gives_headlines_and_is_not_asked_again(website, crawl, monkeypatch):
    site = website().with_feed(items=20)
    fresh = site.fill(fresh=12)
    site.routes |= {story.path: (403, {}, "No") for story in site.stories}
    result = await crawl(site)
    assert result.urls == site.urls(fresh)
    assert all(article.partial and article.summary and article.text is None for article in result.articles)
    assert len([path for path in site.asked if path.startswith("/news/")]) <= 4
    assert "refuses its pages" in result.notes[0]
    site.hits.clear()
    site.publish(hours_ago=0)
    monkeypatch.setattr(clock, "now", lambda: datetime.now(UTC) + timedelta(hours=2))
    assert len((await crawl(site, only_new="true")).articles) == 1
    assert site.asked == ["/feed/"]


@ensureDeferred
async def test_a_future_date_is_wrong_and_the_page_decides(website, crawl):
    site = website().with_feed()
    old, fresh = site.publish(hours_ago=500), site.publish()
    tomorrow = datetime.now(UTC) + timedelta(days=30)
    site.routes["/feed/"] = site.rss([type(s)(s.title, s.path, tomorrow, seed=s.seed) for s in (old, fresh)])
    result = await crawl(site)
    assert [(article.url, article.published) for article in result.articles] == [
        (site.origin + fresh.path, fresh.published)
    ]


@ensureDeferred
async def test_one_story_under_many_addresses_is_one_line(website, crawl):
    site = website().with_feed().with_sitemap()
    story = site.publish()
    site.routes["/feed/"] = site.rss([story]).replace("/</link>", "/?utm_source=rss&amp;fbclid=1#top</link>")
    site.routes["/sitemap.xml"] = site.urlset([story]).replace("/</loc>", "</loc>")
    assert (await crawl(site)).urls == site.urls([story])
    assert site.asked.count(story.path) == 1


@ensureDeferred
async def test_an_edited_headline_keeps_its_id_and_a_repeated_one_is_another_story(website, crawl):
    site = website().with_feed()
    story = site.publish("Ferry delayed by fog near harbor")
    [first] = (await crawl(site)).articles
    story.title, story.path = "Ferry sails again after fog", "/news/ferry-sails-again-after-fog/"
    namesake = site.publish(story.title, path="/news/ferry-sails-again-after-fog-2/", hours_ago=0)
    by_url = {article.url: article for article in (await crawl(site)).articles}
    assert set(by_url) == site.urls([story, namesake])
    assert (by_url[site.origin + story.path].id, by_url[site.origin + story.path].title) == (first.id, story.title)
    assert by_url[site.origin + namesake.path].id != first.id


@ensureDeferred
async def test_keywords_kinds_and_limit_choose_the_lines(website, crawl):
    site = website().with_feed()
    zoning, _ = site.publish("Zoning board hears neighbors on depot"), site.publish(hours_ago=2)
    obituary = site.publish("Alma Reyes of Harbor Street", path="/obituaries/alma-reyes-of-harbor-street/", hours_ago=3)
    assert (await crawl(site, limit=1)).urls == site.urls([zoning])
    assert (await crawl(site, q="zoning")).urls == site.urls([zoning])
    assert len((await crawl(site, exclude="zoning")).urls) == 1
    assert obituary.path not in site.asked
    assert (await crawl(site, kinds="obituary")).urls == site.urls([obituary])


@ensureDeferred
async def test_a_feed_may_be_named_in_place_of_a_site(website, crawl):
    site = website().with_feed(advertised=False)
    site.fill()
    assert (await crawl(spider="rss", url=f"{site.origin}/feed/")).urls == site.urls(site.stories)
    assert (await crawl(spider="rss", url=f"{site.origin}/feed/")).urls == site.urls(site.stories)


@ensureDeferred
async def test_an_entry_that_gives_only_its_last_change_is_dated_by_its_page(website, crawl):
    site = website().with_feed()
    story = site.publish(hours_ago=5)
    feed = site.rss([replace(story, published=story.published + timedelta(hours=4))], full_text=True)
    site.routes["/feed/"] = feed.replace("pubDate", "updated")
    [article] = (await crawl(site)).articles
    assert (article.published, article.date_source) == (story.published, "jsonld")
