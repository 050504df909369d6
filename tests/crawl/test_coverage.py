"""Every story of the window, or a word that some are missing."""

from datetime import UTC, datetime, timedelta

import pytest
from pytest_twisted import ensureDeferred

import newsfinder
from newsfinder.crawl.decisions.coverage import Extent, complete_since
from newsfinder.store import coverage, sites
from newsfinder.urls import site_key
from tests.troubles import is_page
from tests.website import cards, document

NOW = datetime(2030, 1, 10, tzinfo=UTC)


def with_older_pages(site, per_page=5, pinned=()):
    def page(number):
        listed = site.newest()[(number - 1) * per_page : number * per_page]
        older = f'<a href="/page/{number + 1}/">Older posts</a>' * (number * per_page < len(site.stories))
        return document("Times", cards([*pinned, *listed] if number == 1 else listed) + older, site.head)

    for number in range(1, -(-len(site.stories) // per_page) + 1):
        site.routes[f"/page/{number}/" if number > 1 else "/"] = lambda number=number: page(number)
    return site


def with_feed_pages(site, head, per_page=5):
    """`head` gives what the feed's page of a number says of itself."""
    site.with_feed()
    for number in range(1, -(-len(site.stories) // per_page) + 1):
        feed = site.rss(site.newest()[(number - 1) * per_page : number * per_page])
        site.routes[f"/feed/?paged={number}" if number > 1 else "/feed/"] = feed.replace(
            "</title>", f"</title>{head(number)}", 1
        )
    return site


def next_link(number):
    return f'<atom:link xmlns:atom="http://www.w3.org/2005/Atom" rel="next" href="/feed/?paged={number + 1}"/>'


def wordpress(number):
    return "<generator>https://wordpress.org/?v=6.1</generator>"


@pytest.mark.parametrize("pins", [1, 3])
@ensureDeferred
async def test_old_stories_pinned_to_the_homepage_do_not_end_it(website, crawl, pins):
    site = website()
    fresh = site.fill(fresh=13, old=8)
    result = await crawl(with_older_pages(site, pinned=site.stories[:pins]))
    assert (result.urls, result.notes) == (site.urls(fresh), [""])
    assert "/page/5/" not in site.asked


@ensureDeferred
async def test_older_posts_are_read_where_feed_and_homepage_show_the_same(website, crawl):
    site = website().with_feed(items=5)
    fresh = site.fill(fresh=13)
    result = await crawl(with_older_pages(site))
    assert (result.urls, result.notes) == (site.urls(fresh), [""])


@pytest.mark.parametrize("head", [next_link, wordpress])
@ensureDeferred
async def test_a_feeds_further_pages_are_read_as_far_as_needed(website, crawl, head):
    site = website()
    fresh = site.fill(fresh=12, old=18)
    result = await crawl(with_feed_pages(site, head))
    assert (result.urls, result.notes) == (site.urls(fresh), [""])
    assert [path for path in site.asked if "paged" in path] == ["/feed/?paged=2", "/feed/?paged=3"]


@ensureDeferred
async def test_a_gap_is_named_until_the_window_has_passed_it(website, crawl, store, monkeypatch):
    site = website().with_feed(items=5)
    fresh = site.fill(fresh=12)
    for _ in range(2):
        [report] = (await crawl(site)).reports
        assert fresh[-5].published <= report.covered_from <= fresh[-4].published
        since = f"{report.covered_from.astimezone():%F %H:%M}"
        assert report.note == f"stories may be missing: complete only back to {since}"
        assert (report.covered, sites.load(store, site_key(site.url)).gap) == (False, report.note)
    assert [start for start, _ in coverage.spans(store, site_key(site.url))] == [report.covered_from]

    monkeypatch.setattr(newsfinder.clock, "now", lambda: datetime.now(UTC) + timedelta(hours=46))
    assert (await crawl(site)).reports[0].covered


@pytest.mark.parametrize(
    "give_source",
    [with_older_pages, lambda site: with_feed_pages(site, next_link), lambda site: site.with_sitemap()],
    ids=["listing", "feed", "sitemap"],
)
@ensureDeferred
async def test_a_past_month_is_collected_without_the_months_after(website, crawl, give_source):
    site, year = website(), datetime.now(UTC).year - 1
    for day in range(0, 330, 3):
        site.publish(at=datetime(year, 2, 2, 20, tzinfo=UTC) + timedelta(days=day))
    result = await crawl(give_source(site), since=f"{year}-03", until=f"{year}-03")
    assert result.urls == site.urls(story for story in site.stories if story.published.month == 3)
    assert len(site.hits) < 40
    assert sum(story.path in site.asked for story in site.stories if story.published.month > 3) <= 12


@ensureDeferred
async def test_a_deleted_story_is_removed_when_it_leaves_the_feed_and_comes_back_with_it(website, crawl):
    site = website().with_feed()
    fresh = site.fill()
    await crawl(site)
    site.stories.remove(fresh[1])
    assert (await crawl(site)).urls == site.urls(fresh[::2])
    site.stories.append(fresh[1])
    assert (await crawl(site)).urls == site.urls(fresh)


@ensureDeferred
async def test_a_story_that_only_leaves_the_feed_is_checked_once_and_stays(website, crawl):
    site = website().with_feed()
    fresh = site.fill()
    await crawl(site)
    site.routes[fresh[1].path] = fresh[1].html(site.origin)
    site.stories.remove(fresh[1])
    site.hits.clear()
    for hours in (0.2, 0.1):
        fresh.append(site.publish(hours_ago=hours))
        assert (await crawl(site)).urls == site.urls(fresh)
    assert [hit.status for hit in site.hits if hit.path == fresh[1].path] == [304]


@ensureDeferred
async def test_a_correction_beyond_the_feed_is_found_by_its_lastmod(website, crawl):
    site = website().with_feed(items=5).with_sitemap()
    story = site.fill(fresh=9)[0]
    await crawl(site)
    story.title, story.modified = f"{story.title}, says the mayor", datetime.now(UTC) + timedelta(seconds=1)
    site.hits.clear()
    [line] = [each for each in (await crawl(site)).articles if each.url.endswith(story.path)]
    assert (line.title, bool(line.modified)) == (story.title, True)
    assert list(filter(is_page, site.asked)) == [story.path]


def test_find_takes_lists_and_gives_each_stations_result(website, caplog):
    whole, short = website().with_feed(), website().with_feed(items=5)
    wanted = whole.urls(whole.fill()) | short.urls(short.fill(fresh=12)[-5:])
    quick = {"settings": {"DOWNLOAD_DELAY": 0}, "days": 2}
    stories = newsfinder.find(
        stations=[newsfinder.Station(whole.url, "Whole"), {"url": short.url, "name": "Short"}], **quick
    )
    assert {story.url for story in stories} == wanted
    results = {each.station.name: (each.stories, each.covered, bool(each.covered_from)) for each in stories.stations}
    assert results == {"Whole": (3, True, False), "Short": (5, False, True)}
    assert "Short: stories may be missing" in caplog.text
    assert {story.url for story in newsfinder.find(urls=[whole.url, short.url], **quick)} == wanted
    with pytest.raises(newsfinder.InputError, match="stations has no value"):
        newsfinder.find(stations=[])


def ago(*days):
    return [NOW - timedelta(days=each) for each in days]


@pytest.mark.parametrize(
    ("later", "days"),
    [
        (Extent("homepage", *ago(1, 0.5)), 3),  # it shows nothing that the feed lacks
        (Extent("sitemap", *ago(9, 0.5), new=ago(5)), 9),
        (Extent("homepage", *ago(1, 0.1), new=ago(0.1)), 3),  # the feed only lags
        (Extent("homepage", *ago(1, 0.5), new=ago(0.8)), 1),  # the feed leaves stories out
        (Extent("feed", *ago(9, 0.5), new=ago(0.8)), 3),  # each is one section's
        (Extent("homepage", failed=True), None),
    ],
)
def test_a_source_is_believed_until_another_shows_what_it_left_out(later, days):
    assert complete_since([Extent("feed", *ago(3, 0.5)), later], NOW) == (days and ago(days)[0])


@ensureDeferred
async def test_a_section_does_not_speak_for_a_site_whose_static_homepage_shows_other_stories(website, crawl):
    site = website()
    fresh = site.fill(fresh=8)
    recent = cards(site.newest(3)).replace("main>", "aside>")
    site.routes["/"] = document("Harbor Times", f'<nav><a href="/local/">Local news</a></nav><h1>Welcome</h1>{recent}')
    site.routes["/local/"] = document("Local news", cards([each for each in site.newest() if each not in fresh[1::2]]))
    [report] = (await crawl(site)).reports
    assert "stories may be missing" in report.note
