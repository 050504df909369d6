"""The resolver's half of the guard, which a process of its own installs."""

import pytest

from newsfinder.middlewares.guard import Guard, is_private


@pytest.mark.parametrize(
    "host",
    ["127.0.0.1", "127.1", "2130706433", "0x7f.1", "::1", "::ffff:10.0.0.1", "192.168.1.1", "224.0.0.1", "a.localhost"],
)
def test_private_in_any_spelling(host):
    assert is_private(host)


def test_a_name_is_judged_by_the_address_that_it_resolves_to():
    guard = Guard().reset(allow_all=False)
    guard.allow("http://intranet.example/")
    assert guard.admits("intranet.example", "10.0.0.1")
    assert guard.admits("news.example", "93.184.216.34")
    assert not guard.refuses("http://sly.example/")
    assert not guard.admits("sly.example", "10.0.0.1")
    assert guard.refuses("http://sly.example/")


def test_the_proxy_may_be_connected_to_but_not_linked_to():
    guard = Guard().reset(allow_all=False)
    assert guard.admits("127.0.0.1", "127.0.0.1")
    assert guard.refuses("http://127.0.0.1:9/")


def test_a_redirect_to_a_name_with_a_private_address_is_not_followed(website, cli, tmp_path):
    site, private = website().with_feed(), website("127.0.0.2")
    site.routes[site.publish().path] = (302, {"Location": f"http://sly.example:{private.server.server_port}/"}, "")
    sound = site.publish()
    # In the crawl's process alone, that name is at the second server's address.
    (tmp_path / "sitecustomize.py").write_text(
        "import socket\n"
        "socket.gethostbyname = lambda name: {'sly.example': '127.0.0.2', '127.0.0.1': '127.0.0.1'}[name]\n"
    )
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
    result = cli(*words, env={"PYTHONPATH": str(tmp_path)})
    assert sound.title in result.stdout
    assert not private.hits
    cli(
        *words,
        "-s",
        "ALLOW_PRIVATE_ADDRESSES=1",
        env={"PYTHONPATH": str(tmp_path), "NEWSFINDER_HOME": str(tmp_path / "2")},
    )
    assert private.hits
