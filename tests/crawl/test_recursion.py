import json
import subprocess
import sys
import threading
from collections import Counter
from datetime import UTC, datetime, timedelta
from urllib.parse import parse_qs, urlsplit

import pytest
from pytest_twisted import ensureDeferred

from tests.website import cards, document


def link(path, text="More"):
    return f'<a href="{path}">{text}</a>'


def with_archive(site, per_page=5, section="/local/"):
    """A section in the menu, whose pages list every story."""
    site.menu += f"<nav>{link(section, 'Local')}</nav>"
    for number in range(1, 100):

        def page(number=number):
            listed = site.newest()[(number - 1) * per_page : number * per_page]
            return document("Local", site.menu + cards(listed) + link(f"{section}page/{number + 1}/", "Older"))

        site.routes[section if number == 1 else f"{section}page/{number}/"] = page
    return site


def with_maze(site, entrance, exits):
    """Every address that the site does not know is a page, with links to `exits(path)` and to the latest stories."""
    site.menu += link(entrance, "Browse")
    reply = site.reply

    def maze(path):
        if (known := reply(path))[0] != 404:
            return known
        onward = "".join(link(url, "Next") for url in exits(path))
        return 200, {"Content-Type": "text/html"}, document("Browse", onward + cards(site.newest(3))).encode()

    site.reply = maze


def with_links(site, story, *paths):
    site.routes[story.path] = story.html(site.origin).replace("</body>", "".join(map(link, paths)) + "</body>")


def number_in(path):
    return int("".join(filter(str.isdigit, path)))


@ensureDeferred
async def test_a_whole_site_with_each_page_once_and_stories_first(website, crawl):
    site = with_archive(website())
    site.fill(fresh=3, old=30)
    result = await crawl(spider="recursive", url=site.url)
    assert result.urls == site.urls(site.stories)
    assert {article.found_by for article in result.articles} == {"link"}
    assert max(Counter(site.asked).values()) == 1
    assert set(site.asked[2:7]) == {story.path for story in site.newest(5)}
    assert sum("/page/" in path for path in site.asked) < 12  # the empty pages go on, and the crawl does not


@ensureDeferred
async def test_a_finished_crawl_starts_afresh_and_fetches_no_story_again(website, crawl):
    site = with_archive(website())
    site.fill(old=10)
    await crawl(spider="recursive", url=site.url)
    site.hits.clear()
    added = [site.publish(hours_ago=0.1), site.publish(hours_ago=5000)]
    result = await crawl(spider="recursive", url=site.url)
    assert result.urls == site.urls(site.stories)
    assert {path for path in site.asked if path.startswith("/news/")} == {story.path for story in added}


@pytest.mark.parametrize("spider", ["recursive", "recursive_sitemap"])
@ensureDeferred
async def test_a_window_keeps_out_of_the_archive(website, crawl, spider):
    site = with_archive(website()).with_sitemap()
    fresh = site.fill(fresh=17, old=200)
    assert (await crawl(site, spider=spider)).urls == site.urls(fresh)
    assert len(site.asked) < len(fresh) + 20


MAZES = {
    "calendar": ("/calendar/1", lambda path: [f"/calendar/{number_in(path) + step}" for step in (1, 7, 30)]),
    "months": ("/whats-on?month=600", lambda path: [f"/whats-on?month={number_in(path) + n}" for n in (-1, 1)]),
    "filters": ("/find?a=x", lambda path: [f"{path}&{name}=x" for name in "bcdefghij" if f"{name}=" not in path]),
    "deeper": ("/a/", lambda path: [f"{path}{name}/" for name in ("a", "b", "c")]),
    "story-like": ("/x/what-is-on-at-the-hall-1", lambda path: [path + digit for digit in "123"]),
}


@pytest.mark.parametrize("maze", MAZES)
@pytest.mark.parametrize(("days", "most"), [("all", 200), (2, 45)])
@ensureDeferred
async def test_a_maze_is_left(website, crawl, maze, days, most):
    site = with_archive(website())
    site.fill(fresh=12, old=0)
    with_maze(site, *MAZES[maze])
    result = await crawl(spider="recursive", url=site.url, days=days)
    assert result.urls == site.urls(site.stories)
    assert len(site.asked) < most


@ensureDeferred
async def test_one_story_under_endless_addresses(website, crawl):
    site = website()
    story, reply = site.publish(), site.reply

    def with_view(path):
        view = int(parse_qs(urlsplit(path).query).get("view", [0])[0])
        with_links(site, story, f"?view={view + 1}")
        return reply(urlsplit(path).path)

    site.reply = with_view
    assert (await crawl(spider="recursive", url=site.url)).urls == site.urls([story])
    assert len(site.asked) < 40


@ensureDeferred
async def test_an_archive_by_month_and_day_is_no_maze(website, crawl):
    site, months = website(), []
    for n in range(40):
        at = datetime(2015, 1, 15, tzinfo=UTC) + timedelta(days=30.44 * n)
        months.append(f"/archive/{at:%Y/%m}/")
        site.routes[months[-1]] = document("Archive", link(f"{months[-1]}{at:%d}/"))
        site.routes[f"{months[-1]}{at:%d}/"] = document("Archive", cards([site.publish(at=at)]))
    site.menu = "".join(map(link, months))
    assert (await crawl(spider="recursive", url=site.url)).urls == site.urls(site.stories)


@ensureDeferred
async def test_stories_that_only_other_stories_link_to(website, crawl):
    site = website()
    site.on_homepage = 1
    site.fill(fresh=6, old=6)
    for newer, older in zip(site.newest(), site.newest()[1:], strict=False):
        with_links(site, newer, older.path)
    assert (await crawl(site, spider="recursive")).urls == site.urls(site.newest(6))
    assert (await crawl(spider="recursive", url=site.url)).urls == site.urls(site.stories)


@ensureDeferred
async def test_link_filters_other_hosts_and_closed_doors(website, crawl, tmp_path):
    site, other = website(), website()
    story, sport = site.publish(), site.publish(path="/sport/rovers-win-the-cup-at-last/")
    closed = [f"/members/{name}" for name in ("home", "login", "profile", "billing")]
    site.menu = "".join(map(link, [*closed, "/report.dat", "/secret/", other.url, "mailto:a@b.example", "/more/"]))
    site.routes |= dict.fromkeys(closed, (403, {}, "")) | {"/more/": document("More", cards([story]))}
    site.on_homepage = 1
    site.robots.append("Disallow: /secret/")
    (tmp_path / "newscrawler.cfg").write_text('[Crawler]\nignore_regex = ".*/sport/"\nignore_file_extensions = "dat"')
    site.routes["/"] = document("Harbor Times", site.menu + cards([sport]))
    result = await crawl(spider="recursive", url=site.url)
    assert (result.urls, result.notes) == (site.urls([story]), [""])
    assert not {"/report.dat", "/secret/", sport.path} & set(site.asked)
    assert not other.hits


@pytest.mark.parametrize("days", [2, "all"])
@ensureDeferred
async def test_links_are_followed_from_the_pages_of_a_sitemap(website, crawl, days):
    site = website().with_sitemap()
    site.on_homepage = 0
    listed, linked, in_section = site.fill(old=0)
    with_links(site, listed, linked.path)
    site.routes["/harbor/"] = document("Harbor", cards([in_section]))
    section = f"<url><loc>{site.origin}/harbor/</loc></url></urlset>"
    site.routes["/sitemap.xml"] = site.urlset([listed]).replace("</urlset>", section)
    result = await crawl(spider="recursive_sitemap", url=site.url, days=days)
    assert result.urls == site.urls(site.stories)
    assert max(Counter(site.asked).values()) == 1


@ensureDeferred
async def test_a_sitemap_of_sections_only(website, crawl):
    site = with_archive(website()).with_sitemap()
    site.fill(old=0)
    site.routes["/"] = document("Harbor Times", "")
    site.routes["/sitemap.xml"] = site.urlset([]).replace(
        "</urlset>", f"<url><loc>{site.url}local/</loc></url></urlset>"
    )
    assert (await crawl(spider="recursive_sitemap", url=site.url)).urls == site.urls(site.stories)


@ensureDeferred
async def test_a_list_that_fails_is_tried_again_at_the_end(website, crawl):
    site = with_archive(website())
    site.fill(old=12)
    replies = [site.routes["/local/page/2/"](), *[(500, {}, "")] * 3]
    site.routes["/local/page/2/"] = replies.pop
    result = await crawl(spider="recursive", url=site.url)
    assert (result.urls, result.notes) == (site.urls(site.stories), [""])


@ensureDeferred
async def test_a_run_of_broken_pages_does_not_end_the_crawl(website, crawl):
    site = with_archive(website())
    site.fill(old=20)
    broken = site.newest()[4:13]
    site.routes |= {story.path: (500, {}, "") for story in broken}
    result = await crawl(spider="recursive", url=site.url)
    assert (result.urls, result.notes) == (site.urls(site.stories) - site.urls(broken), ["9 pages failed (HTTP 500)"])


@ensureDeferred
async def test_an_outage_ends_it_and_the_next_run_misses_nothing(website, crawl):
    site = with_archive(website())
    site.fill(old=20)
    reply = site.reply
    site.reply = lambda path: reply(path) if len(site.hits) < 11 else (500, {}, b"")
    assert "its pages fail" in (await crawl(spider="recursive", url=site.url)).notes[0]
    site.reply = reply
    result = await crawl(spider="recursive", url=site.url)
    assert (result.urls, result.notes) == (site.urls(site.stories), [""])
    assert site.asked.count("/local/") == 1


@ensureDeferred
async def test_depth_limit(website, crawl):
    site = with_archive(website())
    site.fill(old=12)
    result = await crawl(spider="recursive", url=site.url, settings={"DEPTH_LIMIT": 3})
    assert result.urls == site.urls(site.newest(10))


@ensureDeferred
async def test_a_site_without_a_sitemap_falls_back(website, crawl, tmp_path):
    site = website()
    site.fill(old=0)
    (tmp_path / "sites.hjson").write_text(json.dumps({"base_urls": [{"url": site.url, "crawler": "SitemapCrawler"}]}))
    assert (await crawl(spider="sites", sites=tmp_path / "sites.hjson")).urls == site.urls(site.stories)


@ensureDeferred
async def test_a_date_filter_does_not_end_the_way_to_its_dates(website, crawl, tmp_path):
    site = with_archive(website(), per_page=2)
    site.fill(fresh=30, old=0)
    wanted = site.publish(at=datetime(2019, 5, 5, tzinfo=UTC))
    (tmp_path / "newscrawler.cfg").write_text("[DateFilter]\nend_date = '2020-01-01'")
    assert (await crawl(spider="recursive", url=site.url)).urls == site.urls([wanted])


@pytest.mark.parametrize("spider", ["recursive", "recursive_sitemap", "sitemap"])
def test_a_killed_crawl_goes_on_where_it_stopped(website, cli, tmp_path, spider):
    site, halfway, killed = with_archive(website()).with_sitemap(), threading.Event(), threading.Event()
    site.fill(old=57)
    reply = site.reply

    def stall(path):
        if len(site.hits) > 40 and not killed.is_set():
            halfway.set()
            killed.wait(60)
        return reply(path)

    site.reply = stall
    command = ["crawl", spider, "-a", f"url={site.url}", "-s", "DOWNLOAD_DELAY=0", "-O", tmp_path / "out.jsonl"]
    with subprocess.Popen([sys.executable, "-m", "newsfinder", *command], cwd=tmp_path) as process:
        halfway.wait(60)
        process.kill()
    killed.set()
    assert cli(*command).returncode == 0
    lines = [json.loads(line)["url"] for line in (tmp_path / "out.jsonl").read_text().splitlines()]
    assert sorted(lines) == sorted(site.urls(site.stories))
    again = {path for path, count in Counter(site.asked).items() if count > 1} - {"/", "/sitemap.xml"}
    assert len(again) <= 3
