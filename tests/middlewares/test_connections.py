"""Servers that a browser can read, though they are unusual or bend the rules of HTTP."""

import socket
from socketserver import StreamRequestHandler, ThreadingTCPServer
from threading import Thread

import pytest
from pytest_twisted import ensureDeferred

from tests.website import Website

HTML = b"Content-Type: text/html\r\n"
ODD_HEADS = {
    "a long header": b"HTTP/1.1 200 OK\r\nContent-Security-Policy: " + b"a.example " * 20_000 + b"\r\n" + HTML,
    "many headers": b"HTTP/1.1 200 OK\r\n" + b"Link: </a.js>; rel=preload\r\n" * 300 + HTML,
    "Latin-1 in a header": b"HTTP/1.1 200 OK\r\nX-Section: Espa\xf1ol\r\n" + HTML,
    "a folded header": b"HTTP/1.1 200 OK\r\nX-Policy: one;\r\n two\r\n" + HTML,
    "a header twice": b"HTTP/1.1 200 OK\r\nServer: a\r\nServer: b\r\n" + HTML * 2,
    "bare line feeds": b"HTTP/1.1 200 OK\nContent-Type: text/html\n",
    "HTTP/1.0 with no reason": b"HTTP/1.0 200\r\n" + HTML,
    "early hints": b"HTTP/1.1 103 Early Hints\r\nLink: </a.js>\r\n\r\nHTTP/1.1 200 OK\r\n" + HTML,
    "no such encoding": b"HTTP/1.1 200 OK\r\nContent-Encoding: UTF-8\r\n" + HTML,
}


@pytest.fixture
def raw_server():
    """Answers each request with its `reply`, byte for byte, and hangs up."""

    class Handler(StreamRequestHandler):
        def handle(self):
            is_robots = b"robots.txt" in self.rfile.readline()
            while self.rfile.readline().strip():
                pass
            server.requests += not is_robots
            self.wfile.write(b"HTTP/1.0 404 Not Found\r\n\r\n" if is_robots else server.reply)

    with ThreadingTCPServer(("127.0.0.1", 0), Handler) as server:
        server.requests = 0
        Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


@pytest.mark.parametrize("oddity", ODD_HEADS)
@ensureDeferred
async def test_an_odd_reply_is_read(raw_server, website, crawl, oddity):
    story, origin = website().publish(), f"http://127.0.0.1:{raw_server.server_address[1]}"
    raw_server.reply = ODD_HEADS[oddity] + b"\r\n" + story.html(origin).encode()
    result = await crawl(spider="download", url=origin + story.path)
    assert [article.text for article in result.articles] == ["\n\n".join(story.paragraphs)], result.notes


@pytest.mark.parametrize("retries", [0, 1])
@ensureDeferred
async def test_a_server_that_hangs_up_is_asked_only_as_often_as_the_settings_say(raw_server, crawl, retries):
    raw_server.reply = b""
    url = f"http://127.0.0.1:{raw_server.server_address[1]}/news/a-story-of-the-day/"
    await crawl(spider="download", url=url, settings={"RETRY_TIMES": retries})
    assert raw_server.requests == 1 + retries


@ensureDeferred
async def test_a_reply_that_is_not_http_is_not_blamed_on_the_network(raw_server, crawl):
    raw_server.reply = b"SSH-2.0-OpenSSH\r\n\r\n"
    [report] = (await crawl(f"http://127.0.0.1:{raw_server.server_address[1]}/")).reports
    assert ("not valid HTTP" in report.note, report.failed, report.unreachable) == (True, True, False)


@pytest.fixture
def ipv6_site():
    try:
        site = Website("::1")
    except OSError:
        pytest.skip("this machine has no IPv6 loopback")
    yield site
    site.close()


@pytest.mark.parametrize("host", ["[::1]", "six.example"])
@ensureDeferred
async def test_a_host_with_only_an_ipv6_address(ipv6_site, crawl, monkeypatch, host):
    look_up = socket.getaddrinfo
    monkeypatch.setattr(socket, "getaddrinfo", lambda _, *more, **named: look_up("::1", *more, **named))
    site = ipv6_site.with_feed()
    site.origin, fresh = site.origin.replace("[::1]", host), site.fill()
    result = await crawl(site.origin, settings={"HTTPPROXY_ENABLED": False})
    assert {article.url for article in result.articles if article.text} == site.urls(fresh)
