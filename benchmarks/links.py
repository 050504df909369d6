"""CPU that feeds, sitemaps and addresses cost, beside peers, and how it grows with size: python benchmarks/links.py"""

import time
from collections.abc import Callable
from functools import partial

import feedparser
from scrapy.utils.sitemap import Sitemap

from newsfinder import parse_feed, parse_sitemap

SITE = "https://www.example.com"
NEWS = (
    "<news:news><news:publication><news:name>The News</news:name><news:language>en</news:language></news:publication>"
    "<news:publication_date>2026-03-04T12:00:00-05:00</news:publication_date>"
    "<news:title>Council delays its vote on the bridge</news:title></news:news>"
)


def address(number: int) -> str:
    return f"{SITE}/2026/03/04/council-delays-its-vote-on-bridge-{number}/"


def sitemap(entries: int, extension: str = "") -> bytes:
    body = "\n".join(
        f"<url><loc>{address(n)}</loc><lastmod>2026-03-04T12:{n % 60:02}:00+00:00</lastmod>{extension}</url>"
        for n in range(entries)
    )
    return f'<urlset xmlns:news="http://www.google.com/schemas/sitemap-news/0.9">{body}</urlset>'.encode()


def feed(items: int) -> bytes:
    text = "<p>The council put off its vote on the bridge for a third time, and gave no new date.</p>"
    body = "\n".join(
        f"<item><title>Council delays vote {n}</title><link>{address(n)}</link><author>Jane Doe</author>"
        f"<pubDate>Wed, 04 Mar 2026 12:{n % 60:02}:00 +0000</pubDate><category>Town</category>"
        f"<description><![CDATA[{text * 5}]]></description></item>"
        for n in range(items)
    )
    return f'<rss version="2.0"><channel>{body}</channel></rss>'.encode()


def cpu_ms(read: Callable[[bytes], object], data: bytes) -> float:
    times = []
    for _ in range(3):
        began = time.process_time()
        read(data)
        times.append(time.process_time() - began)
    return min(times) * 1000


def scrapy_entries(data: bytes) -> object:
    return list(Sitemap(data))


def main() -> None:
    read_sitemap, read_feed = partial(parse_sitemap, url=SITE), partial(parse_feed, url=SITE)
    for name, make, size, ours, peer in (
        ("sitemap", sitemap, 50_000, read_sitemap, scrapy_entries),
        ("news sitemap", partial(sitemap, extension=NEWS), 50_000, read_sitemap, scrapy_entries),
        ("feed", feed, 1_000, read_feed, feedparser.parse),
    ):
        data = make(size)
        whole, tenth = cpu_ms(ours, data), cpu_ms(ours, make(size // 10))
        print(
            f"{name} of {size:,}: {whole:.0f} ms, {whole / cpu_ms(peer, data):.2f} of the peer's, "
            f"{whole / tenth:.1f} times that of {size // 10:,}"
        )


if __name__ == "__main__":
    main()
