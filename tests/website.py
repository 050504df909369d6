"""A small news site on loopback, which a test fills and then crawls. Use the `website` fixture."""

import gzip
import json
import socket
import ssl
import threading
import time
import zlib
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime
from html import escape
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from random import Random

WORDS = (
    "council harbor bridge budget library ferry orchard museum tunnel clinic market levy mural depot reservoir "
    "neighbors volunteers engineers farmers students inspectors commuters approved delayed repaired measured opened "
    "questioned funded praised the a of and to with near after before during new old northern crowded quiet"
).split()


@dataclass
class Story:
    title: str
    path: str
    published: datetime
    modified: datetime | None = None
    author: str = "Dana Whitfield"
    seed: str = ""  # stories with one seed have one text

    @property
    def paragraphs(self):
        rng = Random(self.seed)
        return [" ".join(rng.choices(WORDS, k=45)).capitalize() + "." for _ in range(5)]

    def html(self, origin):
        data = {
            "@context": "https://schema.org",
            "@type": "NewsArticle",
            "headline": self.title,
            "datePublished": self.published.isoformat(),
            "author": {"@type": "Person", "name": self.author},
        }
        head = (
            f'<link rel="canonical" href="{escape(origin + self.path)}"><meta property="og:type" content="article">'
            f'<script type="application/ld+json">{json.dumps(data)}</script>'
        )
        body = "".join(f"<p>{paragraph}</p>" for paragraph in self.paragraphs)
        return document(self.title, f"<article><h1>{escape(self.title)}</h1><div>{body}</div></article>", head)


@dataclass
class Hit:
    path: str
    headers: dict
    at: float = field(default_factory=time.monotonic)
    status: int = 0
    is_https: bool = False


def document(title, main, head=""):
    return (
        f'<!doctype html><html lang="en"><head><meta charset="utf-8"><title>{escape(title)}</title>{head}</head>'
        f"<body>{main}</body></html>"
    )


def cards(stories):
    items = "".join(f'<li><h2><a href="{escape(s.path)}">{escape(s.title)}</a></h2></li>' for s in stories)
    return f"<main><ul>{items}</ul></main>"


class Website:
    """Serves its stories, a homepage, and what `with_feed` and `with_sitemap` add.

    `routes` maps a path to text, to bytes, to (status, headers, body), or to a function that gives one of those.
    `hits` lists the requests. Every 200 carries an ETag, and If-None-Match is honoured.
    """

    def __init__(self, host="127.0.0.1", seed=None):
        """Sites with one `seed` have the same words in their stories."""
        self.stories, self.hits, self.robots = [], [], ["User-agent: *"]
        self.head, self.menu, self.on_homepage = "", "", 5
        self.headers = {}  # on every reply
        self.routes = {
            "/": lambda: document("Harbor Times", self.menu + cards(self.newest(self.on_homepage)), self.head),
            "/robots.txt": lambda: "\n".join(self.robots),
        }
        self.server = (_Server6 if ":" in host else _Server)((host, 0), _Handler)
        self.server.site = self
        self.server.handle_error = lambda *_: None  # a crawler that hangs up is no error
        self.origin = f"http://{f'[{host}]' if ':' in host else host}:{self.server.server_port}"
        self.url, self.seed = f"{self.origin}/", seed or self.origin
        threading.Thread(target=self.server.serve_forever, args=(0.01,), daemon=True).start()

    def close(self):
        self.server.shutdown()
        self.server.server_close()

    def with_tls(self, context):
        """Its port answers https too, which becomes its address."""
        self.server.tls = context
        self.origin = self.origin.replace("http:", "https:")
        self.url = f"{self.origin}/"
        return self

    def publish(self, title=None, *, hours_ago=1, at=None, path=None, **more):
        seed = f"{self.seed} {len(self.stories)}"
        title = title or " ".join(Random(seed).sample(WORDS[:30], 6)).capitalize()
        path = path or f"/news/{'-'.join(title.lower().split())}/"
        published = at or datetime.now(UTC) - timedelta(hours=hours_ago)
        self.stories.append(Story(title, path, published.replace(microsecond=0), **{"seed": seed} | more))
        return self.stories[-1]

    def fill(self, fresh=3, old=4):
        """Returns the fresh stories; the old ones are five days old and more."""
        for n in range(old, 0, -1):
            self.publish(hours_ago=100 + 20 * n)
        return [self.publish(hours_ago=n) for n in range(fresh, 0, -1)]

    def newest(self, count=None):
        return sorted(self.stories, key=lambda story: story.published, reverse=True)[:count]

    def with_feed(self, path="/feed/", *, items=10, full_text=False, advertised=True):
        self.routes[path] = lambda: self.rss(self.newest(items), full_text=full_text)
        if advertised:
            self.head += f'<link rel="alternate" type="application/rss+xml" href="{path}">'
        return self

    def with_sitemap(self, path="/sitemap.xml", *, news=False, in_robots=True):
        self.routes[path] = lambda: self.urlset(self.newest()[::-1], news=news)
        if in_robots:
            self.robots.append(f"Sitemap: {self.origin}{path}")
        return self

    def rss(self, stories, *, full_text=False):
        def item(story):
            body = "".join(f"<p>{paragraph}</p>" for paragraph in story.paragraphs)
            return (
                f"<item><title>{escape(story.title)}</title><link>{escape(self.origin + story.path)}</link>"
                f'<guid isPermaLink="false">{story.seed}</guid><pubDate>{format_datetime(story.published)}</pubDate>'
                f"<description>{story.paragraphs[0][:90]}…</description>"
                + (f"<content:encoded>{escape(body)}</content:encoded>" if full_text else "")
                + "</item>"
            )

        return (
            '<?xml version="1.0"?><rss version="2.0" xmlns:content="http://purl.org/rss/1.0/modules/content/">'
            f"<channel><title>Harbor Times</title>{''.join(map(item, stories))}</channel></rss>"
        )

    def urlset(self, stories, *, news=False, dated=True):
        def entry(story):
            detail = f"<lastmod>{(story.modified or story.published).isoformat()}</lastmod>" if dated else ""
            if news:
                detail = (
                    f"<n:news><n:publication_date>{story.published.isoformat()}</n:publication_date>"
                    f"<n:title>{escape(story.title)}</n:title></n:news>"
                )
            return f"<url><loc>{escape(self.origin + story.path)}</loc>{detail}</url>"

        return (
            '<?xml version="1.0"?><urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9" '
            f'xmlns:n="http://www.google.com/schemas/sitemap-news/0.9">{"".join(map(entry, stories))}</urlset>'
        )

    def index(self, children):
        """`children` maps a path to its lastmod, or to None."""
        rows = "".join(
            f"<sitemap><loc>{escape(self.origin + path)}</loc>{f'<lastmod>{at.isoformat()}</lastmod>' if at else ''}"
            "</sitemap>"
            for path, at in children.items()
        )
        return f'<?xml version="1.0"?><sitemapindex xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">{rows}</sitemapindex>'

    def urls(self, stories):
        return {self.origin + story.path for story in stories}

    @property
    def asked(self):
        return [hit.path for hit in self.hits]

    def reply(self, path):
        reply = self.routes.get(path)
        if reply is None:
            story = next((story for story in self.stories if story.path == path), None)
            reply = story.html(self.origin) if story else (404, {}, "Not found")
        reply = reply() if callable(reply) else reply
        status, headers, body = reply if isinstance(reply, tuple) else (200, {}, reply)
        body = body.encode() if isinstance(body, str) else body
        kind = "text/html; charset=utf-8" if body[:9].lower() == b"<!doctype" else "application/xml"
        return status, {"Content-Type": kind} | self.headers | headers, body


class _Server(ThreadingHTTPServer):
    tls = None

    def finish_request(self, request, address):
        if self.tls and request.recv(1, socket.MSG_PEEK) == b"\x16":  # a TLS handshake
            with self.tls.wrap_socket(request, server_side=True) as encrypted:
                super().finish_request(encrypted, address)
        else:
            super().finish_request(request, address)


class _Server6(_Server):
    address_family = socket.AF_INET6


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    wbufsize = -1  # one packet for a reply, or each waits for an acknowledgement

    def do_GET(self):
        site, hit = self.server.site, Hit(self.path, dict(self.headers))
        hit.is_https = isinstance(self.connection, ssl.SSLSocket)
        site.hits.append(hit)
        status, headers, body = site.reply(self.path)
        if status == 200:
            headers.setdefault("ETag", f'"{zlib.crc32(body)}"')
            if self.headers.get("If-None-Match") == headers["ETag"]:
                status, body = 304, b""
        hit.status = status
        self.send_response(status)
        for name, value in (headers | {"Content-Length": len(body)}).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def do_POST(self):
        self.path += f" {self.rfile.read(int(self.headers['Content-Length'])).decode()}"  # routed by path and body
        self.do_GET()

    def log_message(self, *_):
        pass


def gzipped(text):
    return gzip.compress(text.encode())


def stations_file(path, *sites, latitude=47.61, longitude=-122.33):
    """A stations CSV with these sites, or addresses, all at one point."""
    rows = (
        f"{getattr(site, 'url', site)},,Station {n},Seattle,WA,{latitude},{longitude}"
        for n, site in enumerate(sites, 1)
    )
    path.write_text("\n".join(["url,parent,name,city,state,latitude,longitude", *rows]) + "\n")
    return path
