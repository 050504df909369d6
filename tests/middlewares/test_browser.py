import asyncio
import json
import socket

import pytest
from pytest_twisted import ensureDeferred

from newsfinder import limits
from newsfinder.extract.listing import is_empty_shell
from newsfinder.extract.page import Page
from newsfinder.store import sites
from newsfinder.urls import site_key
from tests.web.browsing import CHROMIUM
from tests.website import cards, document

needs_chromium = pytest.mark.skipif(not CHROMIUM, reason="there is no chromium on PATH")

APP = """
fetch("/api" + location.pathname, {method: "GET"}).then(reply => reply.json()).then(page => {
    document.documentElement.innerHTML = page.html;
});
"""
SCRIPT = {"Content-Type": "text/javascript"}


def shell(extra=""):
    return document("Loading", f'<div id="root"></div>{extra}<script src="/app.js"></script>')


def running(script):
    return document("Loading", f'<div id="root"></div><script>{script}</script>')


def as_app(site, stories, extra=""):
    """Each page is an empty shell, whose script fetches its content."""
    site.routes["/app.js"] = (200, SCRIPT, APP)
    pages = {story.path: story.html(site.origin) for story in stories}
    for path, html in (pages | {"/": document("Harbor Times", cards(stories))}).items():
        site.routes[path] = shell(extra)
        site.routes[f"/api{path}"] = (200, {"Content-Type": "application/json"}, json.dumps({"html": html}))
    return site


@needs_chromium
@ensureDeferred
async def test_only_empty_pages_are_rendered_and_politely(website, crawl, store):
    site, plain = website(), website()
    extra = (
        '<link rel="icon" href="/icon.png"><link rel="stylesheet" href="/site.css"><img src="/photo.jpg">'
        '<video src="/clip.mp4" autoplay></video><script src="/private/ads.js"></script>'
        "<script>new FontFace('f', 'url(/font.woff2)').load()</script>"
    )
    fresh, others = site.fill(old=0), plain.fill(old=0)
    as_app(site, fresh, extra).robots.append("Disallow: /private/")
    result = await crawl(site, plain, spider="homepage", render=True, settings={"DOWNLOAD_DELAY": 0.1})
    assert result.urls == site.urls(fresh) | plain.urls(others)
    assert all(article.text for article in result.articles)
    assert result.stats["rendered"] == 4
    pages = ["/", *(story.path for story in fresh)]
    assert sorted(site.asked) == sorted(["/robots.txt", "/app.js", *pages, *(f"/api{page}" for page in pages)])
    assert all(hit.headers["User-Agent"].startswith("newsfinder/") for hit in site.hits)
    assert site.hits[-1].at - site.hits[0].at > 0.1 * (len(site.hits) - 2)
    assert sites.load(store, site_key(site.url)).needs_browser
    assert not sites.load(store, site_key(plain.url)).needs_browser


@ensureDeferred
async def test_without_render_the_table_says_so(website, crawl):
    site = website()
    result = await crawl(as_app(site, site.fill()))
    assert "needs a browser: add render=true" in result.notes[0]
    assert "/app.js" not in site.asked


@pytest.mark.parametrize("program", ["no-such-browser", "false"])
@ensureDeferred
async def test_without_chromium_it_says_once_how_to_get_one(website, crawl, store, caplog, program):
    apps, plain = [website(), website()], website()
    for site in apps:
        as_app(site, site.fill())
    fresh = plain.fill()
    result = await crawl(*apps, plain, render=True, settings={"CHROMIUM_PATH": program})
    assert result.urls == plain.urls(fresh)
    assert caplog.text.count("apt install chromium") == 1
    assert sum("Chromium" in note for note in result.notes) == 2
    assert {sites.load(store, site_key(site.url)).status for site in apps} == {"ok"}


@needs_chromium
@ensureDeferred
async def test_a_page_reaches_no_file_and_no_private_address(website, crawl, tmp_path):
    site, secret = website(), tmp_path / "secret.js"
    secret.write_text("fetch('/file-was-read')")
    with socket.create_server(("127.0.0.2", 0)) as tcp, socket.socket(type=socket.SOCK_DGRAM) as udp:
        udp.bind(("127.0.0.2", 0))
        at = f"127.0.0.2:{tcp.getsockname()[1]}"
        site.routes["/away"] = (302, {"Location": f"http://{at}/"}, "")
        site.routes["/worker.js"] = (200, SCRIPT, f"fetch('http://{at}/'); new WebSocket('ws://{at}/')")
        attempts = [
            *(f"fetch('{url}')" for url in (f"http://{at}/", f"https://{at}/", "/away", secret.as_uri())),
            f"new WebSocket('ws://{at}/')",
            f"new EventSource('http://{at}/')",
            f"navigator.sendBeacon('http://{at}/')",
            f"window.open('http://{at}/')",
            "new Worker('/worker.js')",
            "new SharedWorker('/worker.js')",
            "navigator.serviceWorker.register('/worker.js')",
            f"const peer = new RTCPeerConnection({{iceServers: [{{urls: 'stun:127.0.0.2:{udp.getsockname()[1]}'}}]}});"
            "peer.createDataChannel('x'); peer.setLocalDescription()",
            "fetch('/all-were-tried')",
        ]
        extra = (
            f'<link rel="preconnect" href="http://{at}"><link rel="prefetch" href="http://{at}/next">'
            f'<iframe src="http://{at}/"></iframe><script src="{secret.as_uri()}"></script>'
            + "".join(f"<script>{attempt}</script>" for attempt in attempts)
        )
        story = site.publish()
        as_app(site, [story], extra)
        result = await crawl(spider="download", url=site.origin + story.path, render=True)
        assert result.urls == site.urls([story])
        # On a page of its own, as leaving would race with the story's loading.
        site.routes["/leaving"] = running(f"fetch('/about-to-leave').then(() => location = 'http://{at}/')")
        assert not (await crawl(spider="download", url=f"{site.origin}/leaving", render=True)).urls
        assert {"/away", "/all-were-tried", "/about-to-leave"} <= set(site.asked)
        assert "/file-was-read" not in site.asked
        for listener, receive in ((tcp, tcp.accept), (udp, lambda: udp.recv(1))):
            listener.setblocking(False)
            with pytest.raises(BlockingIOError):
                receive()


@needs_chromium
@ensureDeferred
async def test_late_content_and_a_script_that_moves_on(website, crawl, tmp_path):
    site = website()
    late, moved = site.publish(), site.publish()
    content = json.dumps(late.html(site.origin)).replace("</", "<\\/")
    site.routes[late.path] = running(f"setTimeout(() => document.documentElement.innerHTML = {content}, 1000)")
    site.routes["/short"] = running(f"location.replace('{moved.path}')")
    (tmp_path / "urls.txt").write_text(f"{site.origin}{late.path}\n{site.origin}/short")
    assert (await crawl(spider="download", urls=tmp_path / "urls.txt", render=True)).urls == site.urls([late, moved])


@needs_chromium
@ensureDeferred
async def test_modules_and_data_from_other_hosts_are_read_only_where_those_allow_it(website, crawl):
    site, cdn, closed = website(), website(), website()
    story = site.publish()
    cdn.headers = {"Access-Control-Allow-Origin": "*"}
    cdn.routes["/main.js"] = (200, SCRIPT, 'import {show} from "./show.js"; show()')
    cdn.routes["/show.js"] = (
        200,
        SCRIPT,
        f"""export async function show() {{
            await fetch("{closed.url}").then(() => fetch("/was-read"), () => null);
            const asked = {{method: "POST", headers: {{"Content-Type": "application/json"}}, body: "[7]"}};
            document.documentElement.innerHTML = await (await fetch("{cdn.url}graphql", asked)).text();
        }}""",
    )
    cdn.routes["/graphql [7]"] = story.html(site.origin)
    site.routes[story.path] = document(
        "", f'<div id="root"></div><script type="module" src="{cdn.url}main.js"></script>'
    )
    assert (await crawl(spider="download", url=site.origin + story.path, render=True)).urls == site.urls([story])
    assert "/was-read" not in site.asked


@needs_chromium
@ensureDeferred
async def test_a_script_that_never_ends_costs_only_its_page(website, crawl, monkeypatch):
    monkeypatch.setattr(limits, "RENDER_SECONDS", 1)
    site = website().with_feed()
    plain, stuck = site.publish(hours_ago=2), site.publish()
    site.routes[stuck.path] = running("while (true) {}")
    result = await crawl(site, render=True)
    assert {article.title: article.partial for article in result.articles} == {plain.title: False, stuck.title: True}


@needs_chromium
def test_explain_renders_on_request(website, cli):
    site = website()
    story = site.publish()
    as_app(site, [story])
    assert story.title in cli("explain", "--render", site.origin + story.path).stdout


@pytest.mark.parametrize(
    ("body", "is_shell"),
    [
        ('<div id="app"><p>Loading…</p></div>', True),
        ("<main> </main>", True),
        ("<main></main><h2>Latest</h2>", False),
        ('<div id="app"></div><article>Brief.</article>', False),
    ],
)
def test_a_shell_may_have_a_menu(body, is_shell):
    menu = "".join(f'<a href="/{n}">A section of the site</a>' for n in range(20))
    page = Page(document("Times", f"<nav>{menu}</nav>{body}<script></script>"), "https://times.example/")
    assert is_empty_shell(page) == is_shell


@needs_chromium
@ensureDeferred
async def test_a_page_and_its_scripts_go_through_the_proxy(website, crawl, monkeypatch):
    proxy = website()
    monkeypatch.setenv("http_proxy", proxy.origin)
    story, reply = proxy.publish(), proxy.reply
    proxy.origin = "http://harbor.example"
    as_app(proxy, [story]).reply = lambda url: reply(url.removeprefix(proxy.origin))
    result = await crawl(spider="download", url=proxy.origin + story.path, render=True)
    assert result.urls == proxy.urls([story])
    assert "http://harbor.example/app.js" in proxy.asked


@needs_chromium
@ensureDeferred
async def test_chromium_starts_although_the_crawls_loop_cannot_start_programs(website, crawl, monkeypatch):
    """So it is on Windows."""
    monkeypatch.setattr(asyncio.get_event_loop(), "subprocess_exec", None)
    site = website()
    fresh = site.fill(fresh=1, old=0)
    result = await crawl(as_app(site, fresh), spider="homepage", render=True)
    assert (result.urls, result.stats["rendered"]) == (site.urls(fresh), 2)
