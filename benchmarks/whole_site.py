"""Crawls a made-up site from end to end, is killed on the way, goes on, and reports memory as it goes. Linux only.

python benchmarks/whole_site.py [--pages 100000] [--spider recursive]
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from collections import Counter
from datetime import UTC, datetime, timedelta
from pathlib import Path
from random import Random

sys.path.insert(0, str(Path(__file__).parents[1]))

from tests.website import WORDS, Story, Website, cards, document

PER_LIST, PER_SITEMAP, SECTIONS = 20, 1000, 10


class LargeSite(Website):
    """Makes each page when it is asked for. Every story is in one section's lists, and links to three others."""

    def __init__(self, pages):
        super().__init__()
        self.count, self.asked_for = pages * PER_LIST // (PER_LIST + 1), Counter()
        self.robots.append(f"Sitemap: {self.origin}/sitemap.xml")
        self.menu = "<nav>" + "".join(f'<a href="/desk-{c}/page/1/">Desk</a>' for c in "abcdefghij") + "</nav>"

    def story(self, n):
        words = Random(n).sample(WORDS[:30], 6)
        published = datetime(2024, 1, 1, tzinfo=UTC) - timedelta(hours=n)
        return Story(" ".join(words).capitalize(), f"/news/{'-'.join(words)}/{1_000_000 + n}/", published, seed=str(n))

    def page(self, path):
        first, *rest = path.strip("/").split("/")
        if first == "news":
            n = int(rest[-1]) - 1_000_000
            others = cards(map(self.story, Random(n).sample(range(self.count), 3))).replace("main>", "aside>")
            return self.story(n).html(self.origin).replace("</body>", f"{others}{self.menu}</body>")
        if first.startswith("desk-"):
            number, section = int(rest[-1]), range(ord(first[-1]) - ord("a"), self.count, SECTIONS)
            older = f'<a href="../{number + 1}/">Older</a>' * (number * PER_LIST < len(section))
            listed = section[(number - 1) * PER_LIST : number * PER_LIST]
            return document("Desk", self.menu + cards(map(self.story, listed)) + older)
        if first == "sitemap.xml":
            return self.index({f"/posts/{n}": None for n in range(0, self.count, PER_SITEMAP)})
        if first == "posts":
            return self.urlset(map(self.story, range(self.count)[int(rest[0]) :][:PER_SITEMAP]))
        return None

    def reply(self, path):
        self.hits.clear()
        self.asked_for[path] += 1
        if not (page := self.page(path)):
            return super().reply(path)
        return 200, {"Content-Type": "text/html" if page.startswith("<!") else "application/xml"}, page.encode()


def resident_mb(pid):
    return int(Path(f"/proc/{pid}/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE") / 2**20


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pages", type=int, default=100_000)
    parser.add_argument("--spider", default="recursive")
    parser.add_argument("--kill-at", type=float, default=0.15, help="the share of the pages")
    options = parser.parse_args()
    site, tenth = LargeSite(options.pages), 1
    with tempfile.TemporaryDirectory() as folder:
        out = Path(folder, "out.jsonl")
        command = [sys.executable, "-m", "newsfinder", "crawl", options.spider, "-a", f"url={site.url}", "-O", out]
        env = os.environ | {"NEWSFINDER_HOME": folder, "no_proxy": "127.0.0.1"}
        for end in (options.kill_at * options.pages, float("inf")):
            with subprocess.Popen([*command, "-s", "DOWNLOAD_DELAY=0"], cwd=folder, env=env) as crawl:
                while crawl.poll() is None and len(site.asked_for) < end:
                    if len(site.asked_for) >= tenth * options.pages / 10:
                        print(f"{len(site.asked_for):>9,} pages {resident_mb(crawl.pid):6.0f} MB", flush=True)
                        tenth += 1
                    time.sleep(0.2)
                if crawl.poll() is None:
                    crawl.kill()
                    print("killed", flush=True)
        with out.open() as lines:
            print(f"{sum(1 for _ in lines):,} of {site.count:,} stories")
    times = os.times()
    print(f"{site.asked_for.total() - len(site.asked_for)} pages fetched twice")
    print(f"{(times.children_user + times.children_system) * 1000 / len(site.asked_for):.1f} ms of CPU a page")


if __name__ == "__main__":
    main()
