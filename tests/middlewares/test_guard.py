"""The guard against private addresses."""

import os
import sys

import pytest
from scrapy import Request, Spider
from scrapy.crawler import Crawler

from newsfinder.middlewares.failures import Disallowed
from newsfinder.middlewares.guard import AddressGuard, is_private


@pytest.mark.parametrize(
    "host",
    ["127.0.0.1", "127.1", "2130706433", "0x7f.1", "::1", "::ffff:10.0.0.1", "192.168.1.1", "224.0.0.1", "a.localhost"],
)
def test_private_in_any_spelling(host):
    assert is_private(host)


def guard():
    return AddressGuard(Crawler(Spider))


def test_a_name_is_judged_by_the_addresses_that_it_resolves_to():
    guarded = guard()
    guarded.allow("http://intranet.example/")
    guarded.check_lookup("intranet.example", ["10.0.0.1"])
    guarded.check_lookup("news.example", ["93.184.216.34"])
    with pytest.raises(Disallowed):
        guarded.check_lookup("sly.example", ["93.184.216.34", "10.0.0.1"])


def test_the_proxy_may_be_connected_to_but_not_linked_to():
    guard().check_lookup("127.0.0.1", ["127.0.0.1"])
    with pytest.raises(Disallowed):
        guard().process_request(Request("http://127.0.0.1:9/", meta={"patience": None}))


def test_a_redirect_to_a_name_with_a_private_address_is_not_followed(website, cli, tmp_path):
    site, private = website().with_feed(), website("127.0.0.2")
    site.routes[site.publish().path] = (302, {"Location": f"http://sly.example:{private.server.server_port}/"}, "")
    sound = site.publish()
    # In the crawl's process alone, that name is at the second server's address.
    (tmp_path / "sitecustomize.py").write_text(
        "import socket\n"
        "look_up = socket.getaddrinfo\n"
        "socket.getaddrinfo = lambda name, *more: look_up({'sly.example': '127.0.0.2'}.get(name, name), *more)\n"
    )
    path = os.pathsep.join([str(tmp_path), *sys.path])
    words = (
        "crawl",
        "rss",
        "-a",
        f"url={site.url}",
        "-o",
        "-:jsonl",
        "-s",
        "DOWNLOAD_DELAY=0",
        "-s",
        "HTTPPROXY_ENABLED=0",
    )
    result = cli(*words, env={"PYTHONPATH": path})
    assert sound.title in result.stdout
    assert not private.hits
    cli(
        *words,
        "-s",
        "ALLOW_PRIVATE_ADDRESSES=1",
        env={"PYTHONPATH": path, "NEWSFINDER_HOME": str(tmp_path / "2")},
    )
    assert private.hits
