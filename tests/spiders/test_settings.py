"""Scrapy's standard settings: each has its usual effect, or is refused with the reason."""

import json
import os
from base64 import b64encode

import pytest
from pytest_twisted import ensureDeferred

from newsfinder import InputError
from newsfinder.spiders import RssSpider


@pytest.mark.parametrize(
    ("setting", "said"),
    [
        ({"CONCURRENT_REQUESTS_PER_DOMAIN": 0}, "1 or more"),
        ({"CONCURRENT_ITEMS": "0"}, "1 or more"),
        ({"DOWNLOADER_CLIENTCONTEXTFACTORY": "mine.Factory"}, "sets up TLS itself"),
        ({"ITEM_PIPELINES": {"newsfinder.pipelines.storage.Storage": None}}, "read back from the store"),
        ({"DOWNLOADER_MIDDLEWARES": {"newsfinder.middlewares.pacing.Pacer": None}}, "Crawl-delay"),
        ({"ITEM_PIPELINES": {"nowhere.Pipe": 300}}, "No module named 'nowhere'"),
        ({"EXTENSIONS": {"json.Nothing": 0}}, "json.Nothing cannot be loaded"),
    ],
)
@ensureDeferred
async def test_refused_before_any_request(website, crawl, setting, said):
    site = website()
    with pytest.raises(InputError, match=said):
        await crawl(site, settings=setting)
    assert not site.hits


@pytest.mark.parametrize(
    ("command", "setting"),
    [
        ("crawl rss --url", "RETRY_ENABLED=no"),
        ("crawl rss --url", "ITEM_PIPELINES=mine.Pipe"),
        ("crawl rss --url", "DOWNLOAD_SLOTS=3"),
        ("crawl rss --url", "LOG_LEVEL=loud"),
        ("explain", "JOBDIR=job"),
        ("daemon --url", "JOBDIR=job"),
    ],
)
def test_a_command_names_the_setting_in_its_last_line(cli, website, command, setting):
    result = cli(*command.split(), website().url, "-s", setting)
    assert (result.returncode, "Traceback" in result.stderr) == (2, False), result.stderr
    assert setting.partition("=")[0] in result.stderr.splitlines()[-1]


def test_a_component_that_cannot_start_shows_its_traceback(cli, website):
    (cli.folder / "mine.py").write_text("class Pipe:\n    def __init__(self):\n        raise OSError('no database')\n")
    path = os.pathsep.join([str(cli.folder), os.environ.get("PYTHONPATH", "")])
    words = ("crawl", "rss", "--url", website().url, "-s", 'ITEM_PIPELINES={"mine.Pipe": 300}')
    result = cli(*words, env={"PYTHONPATH": path})
    assert (result.returncode, result.stderr.splitlines()[-1]) == (1, "OSError: no database")


@ensureDeferred
async def test_settings_that_shape_a_request(website, crawl):
    site = website().with_feed()
    site.fill()
    login = {"HTTPAUTH_USER": "ann", "HTTPAUTH_PASS": "key", "HTTPAUTH_DOMAIN": site.origin.removeprefix("http://")}
    shape = {"USER_AGENT": "mine", "DEFAULT_REQUEST_HEADERS": {"From": "ann@example.com"}, "COMPRESSION_ENABLED": False}
    await crawl(site, spider="rss", settings=login | shape)
    sent = {"User-Agent": "mine", "From": "ann@example.com", "Authorization": f"Basic {b64encode(b'ann:key').decode()}"}
    assert all(sent.items() <= hit.headers.items() for hit in site.hits)
    assert not {"Accept-Encoding", "Content-Length"} & {name for hit in site.hits for name in hit.headers}


@pytest.mark.parametrize(
    "settings",
    [
        {"DOWNLOAD_SLOTS": {"127.0.0.1": {"delay": 0.2}}},
        {"AUTOTHROTTLE_ENABLED": True, "AUTOTHROTTLE_START_DELAY": 0.2, "AUTOTHROTTLE_TARGET_CONCURRENCY": 1e-9},
    ],
)
@ensureDeferred
async def test_settings_that_slow_a_crawl(website, crawl, settings):
    site = website().with_feed()
    site.fill()
    await crawl(site, spider="rss", settings=settings | {"AUTOTHROTTLE_MAX_DELAY": 0.2})
    assert site.hits[-1].at - site.hits[1].at > 0.2 * (len(site.hits) - 3)


@ensureDeferred
async def test_the_http_cache_answers_a_second_crawl(website, crawl, tmp_path, monkeypatch):
    site = website().with_feed()
    fresh, settings = site.fill(), {"HTTPCACHE_ENABLED": True, "HTTPCACHE_DIR": str(tmp_path / "cache")}
    await crawl(site, settings=settings)
    site.hits.clear()
    monkeypatch.setenv("NEWSFINDER_HOME", str(tmp_path / "another"))
    assert ((await crawl(site, settings=settings)).urls, site.hits) == (site.urls(fresh), [])


@ensureDeferred
async def test_allowed_domains(website, crawl):
    class OneHost(RssSpider):
        allowed_domains = ("localhost",)

    site, other = website("localhost").with_feed(), website().with_feed()
    fresh, _ = site.fill(), other.fill()
    assert ((await crawl(site, other, spider=OneHost)).urls, other.hits) == (site.urls(fresh), [])


@ensureDeferred
async def test_another_download_handler_works_with_a_warning(website, crawl, caplog):
    site = website().with_feed()
    fresh, handlers = site.fill(), {"http": "scrapy.core.downloader.handlers.http11.HTTP11DownloadHandler"}
    assert (await crawl(site, settings={"DOWNLOAD_HANDLERS": handlers})).urls == site.urls(fresh)
    assert caplog.text.count("may reach a private address") == 1


@ensureDeferred
async def test_settings_of_feed_exports(website, crawl, tmp_path):
    site = website().with_feed()
    site.fill()
    feeds = {"FEEDS": {"part%(batch_id)d.jsonl": {"format": "jsonl"}}, "FEED_EXPORT_BATCH_ITEM_COUNT": 2}
    await crawl(site, settings=feeds | {"FEED_EXPORT_FIELDS": "title,url"})
    parts = [(tmp_path / f"part{n}.jsonl").read_text().splitlines() for n in (1, 2)]
    assert [[list(json.loads(line)) for line in part] for part in parts] == [[["title", "url"]] * n for n in (2, 1)]
