"""Crawling by sitemaps."""

from datetime import UTC, datetime, timedelta

from pytest_twisted import ensureDeferred

from newsfinder.store import sites
from tests.website import document, gzipped


def pages(site):
    return {path for path in site.asked if path.startswith("/news/")}


@ensureDeferred
async def test_a_sitemap_is_found_in_robots_or_at_the_usual_path(website, crawl):
    named, usual = website().with_sitemap("/maps/all.xml"), website().with_sitemap(in_robots=False)
    fresh = named.urls(named.fill(fresh=7)) | usual.urls(usual.fill(fresh=7))
    result = await crawl(named, usual)
    assert result.urls == fresh
    assert {article.found_by for article in result.articles} == {"sitemap"}
    assert "/sitemap.xml" not in named.asked


@ensureDeferred
async def test_a_news_sitemap_gives_headlines_without_pages(website, crawl):
    site = website().with_sitemap("/news-sitemap.xml", news=True)
    fresh = site.fill()
    result = await crawl(site, text="false")
    assert {(a.title, a.published, a.date_source) for a in result.articles} == {
        (story.title, story.published, "sitemap") for story in fresh
    }
    assert not pages(site)


@ensureDeferred
async def test_only_the_children_that_can_hold_fresh_stories_are_fetched(website, crawl):
    site, now = website(), datetime.now(UTC)
    fresh = site.fill(fresh=7)
    never = {
        "/sitemap-2019-03.xml": None,
        "/post-sitemap1.xml": now - timedelta(days=200),
        "/post_tag-sitemap.xml": now,
        "/author-sitemap.xml": now,
        "/page-sitemap.xml": now,
    }
    site.routes["/sitemap.xml"] = site.index({"/sitemap.xml": now, **never, "/post-sitemap2.xml.gz": now})
    site.routes["/post-sitemap2.xml.gz"] = lambda: gzipped(site.urlset(site.stories))
    assert (await crawl(site)).urls == site.urls(fresh)
    assert not set(never) & set(site.asked)
    assert site.asked.count("/sitemap.xml") == 1
    site.hits.clear()
    new = site.publish(hours_ago=0)
    await crawl(site)
    assert site.asked == ["/post-sitemap2.xml.gz", new.path]


@ensureDeferred
async def test_an_index_inside_an_index_is_not_followed(website, crawl):
    site = website()
    site.fill()
    site.routes |= {"/sitemap.xml": site.index({"/inner.xml": None}), "/inner.xml": site.index({"/deep.xml": None})}
    await crawl(site)
    assert "/inner.xml" in site.asked
    assert "/deep.xml" not in site.asked


@ensureDeferred
async def test_numbered_children_are_read_from_whichever_end_is_new(website, crawl):
    for newest_first in (False, True):
        site = website()
        site.on_homepage = 0
        fresh = site.fill(fresh=4, old=26)
        shards = [site.stories[n : n + 6] for n in range(0, 30, 6)][:: -1 if newest_first else 1]
        children = {f"/posts-{n}.xml": site.urlset(shard) for n, shard in enumerate(shards, 1)}
        site.routes |= children | {"/sitemap.xml": site.index(dict.fromkeys(children))}
        assert (await crawl(site)).urls == site.urls(fresh)
        assert not {"/posts-2.xml", "/posts-3.xml", "/posts-4.xml"} & set(site.asked)


@ensureDeferred
async def test_an_undated_file_gives_its_newest_entries_and_spares_the_archive(website, crawl):
    for as_text in (False, True):
        site = website()
        site.on_homepage = 0
        fresh = site.fill(fresh=6, old=60)
        lines = "\n".join(site.origin + story.path for story in site.stories)
        site.routes["/sitemap.xml"] = lines if as_text else site.urlset(site.stories, dated=False)
        assert (await crawl(site)).urls == site.urls(fresh)
        assert len(pages(site)) <= 12


@ensureDeferred
async def test_an_old_story_with_a_fresh_lastmod_is_old_and_is_remembered(website, crawl):
    site = website().with_sitemap()
    fresh = site.fill(fresh=2, old=30)
    site.on_homepage = 2
    amid_old_ones, last_old_one = site.stories[5], site.stories[29]
    by_its_address = site.publish(hours_ago=9000, path="/news/2019/03/04/ferry-returns-to-the-harbor/")
    for story in (amid_old_ones, last_old_one, by_its_address):
        story.modified = datetime.now(UTC) - timedelta(hours=3)
    assert (await crawl(site)).urls == site.urls(fresh)
    assert pages(site) == {story.path for story in (*fresh, last_old_one)}
    site.hits.clear()
    new = site.publish(hours_ago=0)
    await crawl(site)
    assert pages(site) == {new.path}


@ensureDeferred
async def test_dates_that_only_tell_when_the_file_was_made_do_not_cost_the_archive(website, crawl):
    site = website().with_sitemap()
    fresh = site.fill(fresh=6, old=60)
    made = datetime.now(UTC) - timedelta(minutes=5)
    for story in site.stories:
        story.modified = made
    assert (await crawl(site)).urls == site.urls(fresh)
    assert len(pages(site)) <= 12


@ensureDeferred
async def test_a_sitemap_without_stories_does_not_count(website, crawl, store):
    site = website()
    fresh = site.fill()
    site.routes["/sitemap.xml"] = "\n".join(f"{site.origin}/{name}/" for name in ("about", "sports", "contact"))
    assert (await crawl(site)).urls == site.urls(fresh)
    assert [source.kind for state in sites.every(store) for source in state.sources] == ["homepage"]


@ensureDeferred
async def test_a_station_on_a_shared_host_gets_only_its_own_part(website, crawl):
    site = website().with_sitemap(news=True)
    ours = site.publish(path="/tacoma/news/harbor-bridge-opens-to-walkers/")
    site.publish(path="/tacoma-heights/news/orchard-levy-fails-again-this-year/")
    site.publish(path="/news/national-budget-talks-stall-once-more/")
    site.routes["/tacoma/"] = document("Tacoma", "")
    assert (await crawl(f"{site.origin}/tacoma/")).urls == site.urls([ours])


@ensureDeferred
async def test_the_sitemap_spider_takes_a_whole_site_and_no_feed(website, crawl):
    site = website().with_feed()
    site.fill(fresh=2, old=10)
    children = {"/sitemap-2019.xml": site.urlset(site.stories[:6]), "/sitemap-2020.xml": site.urlset(site.stories[6:])}
    site.routes |= children | {"/sitemap.xml": site.index(dict.fromkeys(children))}
    assert (await crawl(spider="sitemap", url=site.url)).urls == site.urls(site.stories)
    assert "/feed/" not in site.asked
