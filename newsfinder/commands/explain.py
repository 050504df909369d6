import argparse
import json
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from newsfinder.commands.shared.base import BaseCommand, say
from newsfinder.errors import InputError

if TYPE_CHECKING:
    from newsfinder.extract.page import Page

_FILE_ENDINGS = (".html", ".htm", ".xhtml", ".shtml")
_NO_ADDRESS = "https://unknown.invalid/"


class Command(BaseCommand):
    """Show why a page counts as an article or not, and what is read from it.

    Prints the address's rank and its parts, each heuristic's value, the verdict and the fields,
    by the same rules that a crawl would use for that site. No story is stored.

      newsfinder explain https://www.example.com/news/2026/03/04/council-vote
      newsfinder explain saved.html --url https://www.example.com/news/council-vote --sites input_data.hjson
    """

    crawls = True

    def configure(self, parser: argparse.ArgumentParser) -> None:
        parser.add_argument("page", metavar="URL|FILE", help="an address to fetch, or a saved HTML file")
        parser.add_argument("--url", help="the address of a saved file (default: the one that the page gives itself)")
        parser.add_argument("--config", type=Path, metavar="FILE", help="the defaults (default: newscrawler.cfg)")
        parser.add_argument("--sites", type=Path, metavar="FILE", help="per-site rules (default: input_data.hjson)")
        parser.add_argument("--render", action="store_true", help="use Chromium if it is empty without JavaScript")
        parser.add_argument("--json", action="store_true", help="print one JSON object, with the whole text")

    def execute(self, opts: argparse.Namespace) -> None:
        from newsfinder.commands.shared.explanation import explain, render
        from newsfinder.config import index_sites, load_config
        from newsfinder.extract.listing import is_empty_shell
        from newsfinder.stations.select import station_for
        from newsfinder.store import Store

        config = load_config(opts.config)
        sites = index_sites(config, opts.sites)
        for warning in config.warnings:
            say(f"newsfinder: {warning}")
        self.settings.setdict(config.scrapy, priority="spider")  # above the project's settings, below -s
        page = self._page(opts.page, opts.url, lambda url: opts.render or sites.rules_for(url).render)
        if is_empty_shell(page) and not opts.render:
            say("newsfinder: the page is empty without JavaScript; give its address with --render")
        with Store(reading=True, missing_ok=True, warn=False) as store:
            station = station_for(store, page.url)
        report = explain(page, station, sites, config.path)
        print(json.dumps(report, ensure_ascii=False, indent=2) if opts.json else render(report))

    def _page(self, given: str, url: str | None, renders: Callable[[str], bool]) -> "Page":
        from newsfinder.extract.page import Page
        from newsfinder.urls import typed_url
        from newsfinder.userfiles import read_bytes

        if _names_a_file(given):
            body, address = read_bytes(Path(given)), url and typed_url(url)
        elif url:
            raise InputError(f"--url is the address of a saved file, but there is no file {given}")
        else:
            from newsfinder.commands.shared.crawling import fetch_one

            body, address = fetch_one(self, typed_url(given), render=renders(typed_url(given)))
        try:
            return Page(body, address or _own_address(Page(body, _NO_ADDRESS)))
        except ValueError as error:
            raise InputError(f"{given}: {error}") from None


def _names_a_file(given: str) -> bool:
    """Both may lack a scheme: example.com/story.html is an address, but story.html and pages/story.html are not."""
    if "://" in given:
        return False
    first = given.partition("/")[0]
    is_host = ("." in first.strip(".") or first.startswith("localhost")) and not first.lower().endswith(_FILE_ENDINGS)
    return not is_host or Path(given).is_file()


def _own_address(page: "Page") -> str:
    from newsfinder.urls import clean_url

    for selector, attribute in (('link[rel~="canonical"]', "href"), ('meta[property="og:url"]', "content")):
        node = page.tree.css_first(selector)
        if node and (url := clean_url(node.attributes.get(attribute) or "")):
            return url
    say("newsfinder: the page does not give its own address, so the rank means little; name it with --url")
    return _NO_ADDRESS
