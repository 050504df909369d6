"""What `explain` reports about a page, and its layout for a person."""

from dataclasses import replace
from pathlib import Path
from textwrap import shorten
from typing import Any
from urllib.parse import urlsplit
from zoneinfo import ZoneInfo

from newsfinder import clock
from newsfinder.config import SiteIndex, SiteRules
from newsfinder.extract.article import read_article
from newsfinder.extract.page import Page
from newsfinder.geo.places import Place
from newsfinder.heuristics.page import BUILT_IN, Context, weigh
from newsfinder.heuristics.url_rank import rank_parts, rank_url
from newsfinder.heuristics.verdict import HeuristicRules, judge, measure
from newsfinder.items import Article, Station
from newsfinder.newsroom.rules.geotagging import locate
from newsfinder.wording import for_terminal

# The fields that come from the page; the others come from the crawl and the store.
_FIELDS = (
    *("url", "title", "summary", "authors", "image", "language", "published", "modified", "date_source"),
    *("date_precision", "kind", "paywalled", "partial", "syndicated", "text"),
)
_SHOWN_CHARS = 300


def explain(page: Page, station: Station, sites: SiteIndex, config: Path) -> dict[str, Any]:
    rules = _rules(page.url, sites)
    site_url = rules.urls[0] if rules.urls else "{0.scheme}://{0.netloc}/".format(urlsplit(page.url))
    context = Context(site_url, crawler=rules.crawler)
    verdict = judge(page, context, rules.heuristics)
    name = station.name if station.name != station.key else None
    article = read_article(page, zone=ZoneInfo(station.timezone or "UTC"), site_name=name, now=clock.now())
    line, rank = article.line(), rank_url(page.url)
    names = dict.fromkeys([*rules.heuristics.condition.names, *BUILT_IN, *rules.heuristics.enabled])
    return {
        "url": page.url,
        "config": str(config),
        "site": rules.urls[0] if rules.urls else None,
        "rank": rank,
        "rank_parts": rank_parts(page.url),
        "heuristics": {name: _heuristic(name, page, context, rules.heuristics) for name in names},
        "evidence": weigh(page, context),
        "condition": rules.heuristics.condition.text,
        "is_article": verdict.is_article,
        "failed": verdict.failed,
        "followed": rules.follows(page.url),
        "passes_date_filter": rules.dates.keeps(article.published, day_only=article.date_precision == "day"),
        "fields": {name: line[name] for name in _FIELDS},
        "about": _about(article, station),
    }


def _about(article: Article, station: Station) -> dict[str, Any]:
    home = None
    if station.latitude is not None and station.longitude is not None:
        home = Place(", ".join(filter(None, (station.city, station.state))), station.latitude, station.longitude)
    found = locate(article, home)
    return {"places": found.places, "scope": found.scope, "reasons": found.reasons, "station_at": home and home.name}


def _rules(url: str, sites: SiteIndex) -> SiteRules:
    """A listed site's crawl covers its whole host and its subdomains, whatever address it starts from."""
    labels = urlsplit(url).netloc.split(".")
    hosts = (f"https://{'.'.join(labels[skip:])}/" for skip in range(len(labels) - 1))
    return next((rules for rules in map(sites.rules_for, (url, *hosts)) if rules.urls), sites.defaults)


def _heuristic(name: str, page: Page, context: Context, rules: HeuristicRules) -> dict[str, Any]:
    check = rules.enabled.get(name)
    value, passes = measure(name, page, context, rules)
    if value is True and name in BUILT_IN:  # a headline ratio that passes for want of headings still has a number
        value = BUILT_IN[name](page, replace(context, min_headlines=0))
    needs = f"{check.comparison}{check.bound!r}" if check and not isinstance(value, bool | None) else None
    if check and passes and not check.passes(value):
        needs = f"{needs}, or fewer than {rules.min_headlines} headings"
    return {
        "value": value,
        "enabled": check is not None,
        "needs": needs,
        "passes": passes,
        "in_condition": name in rules.condition.names,
    }


def render(report: dict[str, Any]) -> str:
    verdict = "an article" if report["is_article"] else "not an article"
    failed = f" (failed: {', '.join(report['failed'])})" if report["failed"] and not report["is_article"] else ""
    site = f", and the site list's entry for {report['site']}" if report["site"] else ""
    width = max(map(len, report["heuristics"]))
    lines = [
        report["url"],
        f"Rules: {report['config']}{site}",
        "",
        f"Rank: {report['rank']:.2f} (0.5 and up: probably an article)",
        *_points(report["rank_parts"]),
        "",
        "Evidence (looks_like_article needs a sum above 0):",
        *_points(report["evidence"]),
        "",
        "Heuristics (* in the condition):",
        *(
            f"  {'*' if found['in_condition'] else ' '} {name:<{width}}  {_shown(found['value']):<6} {_outcome(found)}"
            for name, found in report["heuristics"].items()
        ),
        "",
        f"Condition: {report['condition']}",
        f"Verdict: {verdict}{failed}",
    ]
    if not report["followed"]:
        lines.append("A link to it is not followed: it matches ignore_regex or ignore_file_extensions.")
    if not report["passes_date_filter"]:
        lines.append("The date filter drops it.")
    lines += ["", *_places(report["about"])]
    lines += ["", "Fields:", *(f"  {name:<15}{_shown(value)}" for name, value in report["fields"].items())]
    return "\n".join(lines)


def _places(about: dict[str, Any]) -> list[str]:
    seen_from = f"its station is in {about['station_at']}" if about["station_at"] else "its station's town is not known"
    others = [
        f"{place['name']}, {place['state'] or place['country']}"
        if place["kind"] in ("town", "county")
        else place["name"]
        for place in about["places"]
        if not place["focus"]
    ]
    sentences = [*about["reasons"], *([f"It also names {'; '.join(others)}."] if others else [])]
    return [f"Places ({_shown(seen_from)}):", *(f"  {_shown(sentence)}" for sentence in sentences)]


def _points(parts: dict[str, float]) -> list[str]:
    return [f"  {points:+.2f}  {part}" for part, points in parts.items() if points]


def _outcome(found: dict[str, Any]) -> str:
    if not found["enabled"]:
        return "off, so it counts as true" if found["in_condition"] else "off"
    return ("passes" if found["passes"] else "fails") + (f" (needs {found['needs']})" if found["needs"] else "")


def _shown(value: object) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, float):
        return f"{value:.2f}"
    text = ", ".join(value) if isinstance(value, list) else "" if value is None else str(value)
    text = for_terminal(text)
    if len(text) > _SHOWN_CHARS:
        return f"{shorten(text, _SHOWN_CHARS, placeholder='')} ... ({len(text.split())} words)"
    return text or "-"
