"""What someone who knows Scrapy expects of its spiders and settings."""

import json
import os
import subprocess
import sys
import threading
import time
from dataclasses import fields, replace
from pathlib import Path

import pytest
from itemadapter import ItemAdapter
from pytest_twisted import ensureDeferred
from scrapy import Request
from scrapy.exceptions import DropItem, IgnoreRequest

from newsfinder import Article, InputError
from newsfinder.spiders import HomepageSpider, RssSpider, SitemapSpider

ROOT = Path(__file__).parents[2]
QUICK = ("-s", "DOWNLOAD_DELAY=0")


def python(*words, cwd, stdin=""):
    env = os.environ | {"PYTHONPATH": os.pathsep.join([str(cwd), str(ROOT)])}
    command = [sys.executable, *map(str, words)]
    return subprocess.run(command, cwd=cwd, env=env, input=stdin, capture_output=True, text=True, timeout=120)


@pytest.mark.parametrize("full_text", [False, True])
@pytest.mark.parametrize("limit", ["CLOSESPIDER_ITEMCOUNT=5", "CLOSESPIDER_PAGECOUNT=3"])
def test_closespider_ends_the_crawl_and_the_next_has_the_rest(website, cli, limit, full_text):
    sites = [website().with_feed(items=60, full_text=full_text and n == 0) for n in range(2)]
    fresh = [story for site in sites for story in site.fill(fresh=30)]
    Path(cli.folder / "urls.txt").write_text("\n".join(site.url for site in sites))
    words = ("crawl", "rss", "-a", "urls=urls.txt", "-a", "days=2", "-o", "-:jsonl", *QUICK)
    result = cli(*words, "-s", limit)
    assert (result.returncode, "Traceback" in result.stderr) == (0, False), result.stderr
    assert (5 if "ITEM" in limit else 0) <= len(result.stdout.splitlines()) <= 12
    assert len(cli(*words).stdout.splitlines()) == len(fresh)


HOLDING_MIDDLEWARE = """
import asyncio

class Hold:
    async def process_response(self, request, response):
        while "held" in response.url and not request.meta["reply"].done.done():
            await asyncio.sleep(0.02)
        return response
"""


def test_a_page_that_arrives_while_the_crawl_closes_is_left_for_the_next(website, cli):
    """With its visit gone, it would be judged without its station, its feed's entry and the window."""
    site, asked = website().with_feed(), threading.Event()
    first, held = site.publish(), site.publish("Bridge work is held up by rain")
    site.routes[held.path] = lambda: asked.set() or held.html(site.origin)
    site.routes[first.path] = lambda: asked.wait(15) and (time.sleep(0.1) or first.html(site.origin))
    (cli.folder / "holding.py").write_text(HOLDING_MIDDLEWARE)
    words = (*f"-m newsfinder crawl rss -a url={site.url} -a only_new=true -o -:jsonl".split(), *QUICK)
    limit = ("-s", "CLOSESPIDER_ITEMCOUNT=1", "-s", 'DOWNLOADER_MIDDLEWARES={"holding.Hold": 1}')
    runs = [python(*words, *more, cwd=cli.folder).stdout.splitlines() for more in (limit, ())]
    assert [[json.loads(line)["title"] for line in lines] for lines in runs] == [[first.title], [held.title]]


def test_closing_does_not_wait_for_a_crawl_delay(website, cli):
    site = website().with_feed()
    site.robots.append("Crawl-delay: 500")
    result = cli("crawl", "rss", "-a", f"url={site.url}", "-s", "CLOSESPIDER_TIMEOUT=2")
    assert (result.returncode, site.asked) == (0, ["/robots.txt", "/"])


class Mine(RssSpider):
    name = "mine"
    label = ""

    def parse_article(self, response):
        for story in super().parse_article(response):
            yield replace(story, title=f"{self.label}: {story.title}")


@ensureDeferred
async def test_a_subclass_has_its_own_name_arguments_and_callback(website, crawl):
    site = website().with_feed(full_text=True)
    fresh = site.fill()
    result = await crawl(site, spider=Mine, label="Harbor")
    assert {article.title for article in result.articles} == {f"Harbor: {story.title}" for story in fresh}
    assert {type(article) for article in result.articles} == {Article}


@pytest.mark.parametrize(
    ("base", "callback"),
    [(RssSpider, "parse_feed"), (SitemapSpider, "parse_sitemap"), (HomepageSpider, "parse_listing")],
)
@ensureDeferred
async def test_the_callback_of_a_source_chooses_its_links(website, crawl, base, callback):
    site = website().with_feed().with_sitemap()
    unwanted, *wanted = site.fill()

    def choose(self, response):
        return (link for link in getattr(base, callback)(self, response) if not link.url.endswith(unwanted.path))

    assert (await crawl(site, spider=type("Choosy", (base,), {callback: choose}))).urls == site.urls(wanted)
    assert unwanted.path not in site.asked


@ensureDeferred
async def test_a_callback_may_yield_requests_and_items_of_its_own(website, crawl):
    site = website().with_feed()
    fresh = site.fill()
    site.routes["/extra/a-story-that-no-feed-lists/"] = (extra := website().publish()).html("")

    class Further(RssSpider):
        def parse_feed(self, response):
            yield from super().parse_feed(response)
            yield Request(f"{site.origin}/extra/a-story-that-no-feed-lists/", self.parse_article)

    result = await crawl(site, spider=Further)
    assert {article.title for article in result.articles} == {story.title for story in [*fresh, extra]}


@ensureDeferred
async def test_a_users_pipelines_join_ours_and_see_a_plain_item(website, crawl):
    site, seen = website().with_feed(), {"early": [], "late": []}
    unwanted, *wanted = site.fill()

    class Early:
        def process_item(self, item):
            seen["early"].append(ItemAdapter(item).asdict())
            if item.title == unwanted.title:
                raise DropItem("not this one")
            return item

    class Late:
        def process_item(self, item):
            seen["late"].append(item)
            return item

    result = await crawl(site, spider="rss", settings={"ITEM_PIPELINES": {Early: 95, Late: 300}})
    assert result.urls == site.urls(wanted)
    assert seen["late"] == result.articles
    assert [list(item) for item in seen["early"]] == [[field.name for field in fields(Article)]] * 3
    for name in ("og_type", "linked_headlines", "is_not_from_subdomain", "url_rank"):
        assert sum(n for key, n in result.stats.items() if key.startswith(f"heuristics/{name}/")) == 3


@ensureDeferred
async def test_a_spider_middleware_sees_responses_items_and_start_requests(website, crawl):
    site, responses = website().with_feed(), []
    dropped_item, dropped_request, kept = site.fill()

    class Sieve:
        def process_spider_input(self, response):
            responses.append(response.url)

        async def process_spider_output(self, response, result):
            async for each in result:
                if each.title != dropped_item.title:
                    yield each

        async def process_start(self, start):
            async for each in start:
                if not each.url.endswith(dropped_request.path):
                    yield each

    assert (await crawl(site, spider="rss", settings={"SPIDER_MIDDLEWARES": {Sieve: 500}})).urls == site.urls([kept])
    assert {site.url, f"{site.origin}/feed/", site.origin + kept.path} <= set(responses)
    assert len((await crawl(site, spider="rss")).urls) == 3


@pytest.mark.parametrize(
    ("settings", "status", "tries"),
    [
        ({}, 503, 3),
        ({"RETRY_ENABLED": False}, 503, 1),
        ({"DOWNLOADER_MIDDLEWARES": {"scrapy.downloadermiddlewares.retry.RetryMiddleware": None}}, 503, 1),
        ({"RETRY_HTTP_CODES": [404]}, 503, 1),
        ({"RETRY_HTTP_CODES": [404]}, 404, 3),
    ],
)
@ensureDeferred
async def test_retry_settings(website, crawl, settings, status, tries):
    site = website().with_feed()
    story = site.fill()[0]
    site.routes[story.path] = (status, {}, "")
    await crawl(site, spider="rss", settings=settings)
    assert site.asked.count(story.path) == tries


@ensureDeferred
async def test_redirects_can_be_switched_off(website, crawl):
    site = website().with_feed()
    story = site.fill()[0]
    site.routes |= {story.path: (301, {"Location": "/moved/"}, ""), "/moved/": story.html(site.origin)}
    await crawl(site, settings={"REDIRECT_ENABLED": False})
    assert "/moved/" not in site.asked


@pytest.mark.parametrize(
    "setting",
    [
        {"JOBDIR": "job"},
        {"ROBOTSTXT_OBEY": "False"},
        {"CONCURRENT_REQUESTS_PER_IP": 1},
        {"TWISTED_DNS_RESOLVER": "scrapy.resolver.CachingHostnameResolver"},
        {"DOWNLOADER_MIDDLEWARES": {"scrapy.downloadermiddlewares.robotstxt.RobotsTxtMiddleware": None}},
    ],
)
@ensureDeferred
async def test_a_setting_that_would_do_nothing_is_refused(website, crawl, setting):
    site = website()
    with pytest.raises(InputError, match=r"cannot be (used|switched off): \w+"):
        await crawl(site, settings=setting)
    assert not site.hits


def test_a_refused_setting_is_one_line(cli):
    result = cli("crawl", "rss", "-a", "url=http://127.0.0.1:9/", "-s", "JOBDIR=job")
    assert (result.returncode, result.stderr.count("\n")) == (2, 1)
    assert "run the same command again" in result.stderr


@ensureDeferred
async def test_an_ignored_request_costs_a_story_only_in_that_run(website, crawl):
    site = website().with_feed()
    fresh = site.fill(fresh=8)

    class Ignore:
        def process_request(self, request):
            if "/news/" in request.url:
                raise IgnoreRequest

    for _ in range(4):
        result = await crawl(site, settings={"DOWNLOADER_MIDDLEWARES": {Ignore: 543}})
        assert not result.urls
        assert "ignored by a middleware" in result.notes[0]
    result = await crawl(site)
    assert {article.url for article in result.articles if not article.partial} == site.urls(fresh)


def test_a_middleware_that_raises_shows_its_traceback(website, tmp_path):
    site = website().with_feed()
    fresh = site.fill()
    (tmp_path / "mine.py").write_text(
        "class Broken:\n"
        "    def process_request(self, request):\n"
        "        if '/news/' in request.url:\n"
        "            raise KeyError('no such header')\n"
    )
    words = ("-m", "newsfinder", "crawl", "rss", "-a", f"url={site.url}", "-a", "days=2", "-o", "-:jsonl", *QUICK)
    result = python(*words, "-s", 'DOWNLOADER_MIDDLEWARES={"mine.Broken": 543}', cwd=tmp_path)
    assert result.returncode == 1
    assert 'mine.py", line 4' in result.stderr
    assert "connection failed" not in result.stderr
    assert len(python(*words, cwd=tmp_path).stdout.splitlines()) == len(fresh)


def test_scrapy_parse_runs_the_callbacks(website, cli):
    site = website().with_feed()
    story = site.publish()
    result = cli("parse", "--spider=rss", "-c", "parse_feed", "-d", 2, "-o", "out.jsonl", f"{site.origin}/feed/")
    assert result.returncode == 0, result.stderr
    assert json.loads((cli.folder / "out.jsonl").read_text())["text"] == "\n\n".join(story.paragraphs)
    assert story.title in cli("parse", "--spider=local", "-c", "parse_article", site.origin + story.path).stdout


def test_scrapy_shell_reaches_a_site_on_loopback(website, cli):
    url = website().url.replace("127.0.0.1", "localhost")
    result = cli("shell", url, "-s", "ALLOW_PRIVATE_ADDRESSES=True", "-c", "response.css('title::text').get()")
    assert result.stdout.strip() == "Harbor Times", result.stderr


@pytest.mark.parametrize("process", ["CrawlerProcess", "AsyncCrawlerProcess"])
def test_a_script_needs_none_of_the_projects_settings(website, tmp_path, process):
    site = website().with_feed()
    fresh = site.fill()
    (tmp_path / "script.py").write_text(
        f"from scrapy.crawler import {process}\n"
        "from newsfinder.spiders import LocalSpider\n"
        f"process = {process}({{'FEEDS': {{'out.jsonl': {{'format': 'jsonlines'}}}}, 'DOWNLOAD_DELAY': 0}})\n"
        f"process.crawl(LocalSpider, url={site.url!r}, days=2)\n"
        "process.start()\n"
    )
    result = python("script.py", cwd=tmp_path)
    assert "ERROR" not in result.stderr
    assert {json.loads(line)["url"] for line in (tmp_path / "out.jsonl").read_text().splitlines()} == site.urls(fresh)
    assert {hit.headers["User-Agent"].partition("/")[0] for hit in site.hits} == {"newsfinder"}


def test_the_crawl_command_runs_a_users_spider(website, tmp_path):
    site = website().with_feed()
    fresh = site.fill()
    (tmp_path / "mine.py").write_text(
        "from newsfinder.spiders import RssSpider\n"
        "class Mine(RssSpider):\n"
        "    name = 'mine'\n"
        "    def __init__(self, paper, **arguments):\n"
        "        super().__init__(url=paper, days=2, **arguments)\n"
    )
    words = ("-m", "newsfinder", "crawl", "mine", "-s", "SPIDER_MODULES=mine", "-o", "-:jsonl", *QUICK)
    result = python(*words, "-a", f"paper={site.url}", cwd=tmp_path)
    assert len(result.stdout.splitlines()) == len(fresh), result.stderr
    assert "3 stories from 1 of 1 station" in result.stderr
    mistaken = python(*words, "-a", "paper=no address", cwd=tmp_path)
    assert (mistaken.returncode, mistaken.stderr.count("\n")) == (2, 1), mistaken.stderr
