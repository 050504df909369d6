from pathlib import Path

import pytest

from newsfinder.extract.page import Page
from newsfinder.heuristics.page import BUILT_IN, Context
from newsfinder.heuristics.verdict import judge

FORMS = Path(__file__).parent / "forms"
NEWS_PLEASE = [(FORMS / name).read_text() for name in ("2016/newscrawler.cfg", "current/config.cfg")]
STORY_URL = "https://www.bugle.test/news/2026/03/04/council-approves-new-bridge"
DATE = '<time datetime="2026-03-04">March 4, 2026</time>'
PROSE = "".join(
    f"<p>The council voted on {day} to build the bridge, after a long debate about who should pay for it.</p>"
    for day in ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday")
)


def page(og="article", own=0, other=0, plain=1, url=STORY_URL):
    """Headings that link within the site, link elsewhere, and don't link."""
    headings = '<h2><a href="/a">More</a></h2>' * own + '<h2><a href="https://else.test/">More</a></h2>' * other
    headings += "<h1>Council approves a new bridge over the river</h1>" * plain
    return Page(f'<meta property="og:type" content="{og}"><article>{headings}{DATE}{PROSE}</article>', url)


def verdict(rules, judged):
    return judge(judged, Context(rules.urls[0], crawler=rules.crawler), rules.heuristics)


@pytest.mark.parametrize("config", NEWS_PLEASE, ids=["2016", "current"])
@pytest.mark.parametrize(
    ("keys", "shape", "expected"),
    [
        ({}, {}, True),
        ({}, {"og": "website"}, False),
        ({}, {"og": "Article"}, False),
        ({}, {"own": 9}, False),
        ({}, {"other": 9}, True),
        ({}, {"own": 13, "plain": 7}, True),
        ({}, {"own": 4, "plain": 0}, True),
        ({}, {"own": 5, "plain": 0}, False),
        ({"min_headlines_for_linked_test": 6}, {"own": 5, "plain": 0}, True),
        ({"min_headlines_for_linked_test": 0}, {"plain": 0}, True),
        ({"overwrite_heuristics": {"og_type": False}}, {"og": "website"}, True),
        ({"overwrite_heuristics": {"og_type": False}}, {"own": 9}, False),
        ({"overwrite_heuristics": {"linked_headlines": False}}, {"own": 9}, True),
        ({"overwrite_heuristics": {"linked_headlines": "<=0.9"}}, {"own": 9}, True),
        ({"overwrite_heuristics": {"linked_headlines": "<0.9"}}, {"own": 9}, False),
        ({"overwrite_heuristics": {"linked_headlines": 0.9}}, {"own": 9}, True),
        ({"overwrite_heuristics": {"linked_headlines": "'0.9'"}}, {"own": 9}, False),
        ({"overwrite_heuristics": {"linked_headlines": True}}, {"own": 9, "plain": 0}, False),
        ({"overwrite_heuristics": {"url_rank": ">1"}}, {}, True),
        ({"pass_heuristics_condition": "not og_type"}, {"og": "website"}, True),
        ({"pass_heuristics_condition": "meta_contains_article_keyword"}, {"og": "website"}, True),
        ({"pass_heuristics_condition": "not is_not_from_subdomain"}, {"url": "https://a.bugle.test/b"}, False),
    ],
)
def test_news_please_files_get_its_verdicts(site, config, keys, shape, expected):
    assert verdict(site(config, **keys), page(**shape)).is_article is expected


@pytest.mark.parametrize(("crawler", "expected"), [("RssCrawler", True), ("RecursiveCrawler", False)])
def test_a_heuristic_that_asks_for_the_crawler(site, crawler, expected):
    name = "crawler_contains_only_article_alikes"
    rules = site(NEWS_PLEASE[1], crawler=crawler, overwrite_heuristics={name: True}, pass_heuristics_condition=name)
    assert verdict(rules, page()).is_article is expected


@pytest.mark.parametrize(
    ("keys", "shape", "expected"),
    [
        ({}, {"og": "website"}, True),
        ({"pass_heuristics_condition": "og_type"}, {"og": "website"}, False),
        ({"pass_heuristics_condition": "is_not_from_subdomain"}, {"url": "https://a.bugle.test/b"}, False),
        ({"overwrite_heuristics": {"linked_headlines": "<=0.9"}}, {"own": 9}, True),
        ({"overwrite_heuristics": {"linked_headlines": "<=0.8"}}, {"own": 9}, False),
        ({"overwrite_heuristics": {"url_rank": ">1"}}, {}, False),
        ({"overwrite_heuristics": {"looks_like_article": False}}, {"own": 30, "url": "https://bugle.test/"}, True),
    ],
)
def test_overrides_take_effect_under_the_shipped_file(site, keys, shape, expected):
    assert verdict(site(**keys), page(**shape)).is_article is expected


def test_every_built_in_heuristic_can_be_named(site):
    assert set(site().heuristics.enabled) == set(BUILT_IN)


def test_the_verdict_gives_its_reasons(site):
    found = verdict(site(NEWS_PLEASE[0]), page(own=9))
    assert found.values == {"og_type": True, "linked_headlines": 0.9, "self_linked_headlines": 0.9}
    assert found.failed == ["linked_headlines", "self_linked_headlines"]


def test_own_heuristics_beside_the_file(site, caplog):
    Path("bugle_rules.py").write_text(
        "def paragraphs(page, context): return len(page.tree.css('p'))\n"
        "def has_byline(page, context): return page.tree.css_first('.byline')\n"
        "def broken(page, context): return 1 / 0\n"
    )
    assert verdict(site(overwrite_heuristics={"bugle_rules.paragraphs": ">=6"}), page()).is_article
    assert not verdict(site(overwrite_heuristics={"bugle_rules.paragraphs": ">6"}), page()).is_article
    assert verdict(site(pass_heuristics_condition="not bugle_rules.has_byline"), page()).is_article
    assert verdict(site(pass_heuristics_condition="bugle_rules.broken"), page()).failed == ["bugle_rules.broken"]
    assert "ZeroDivisionError" in caplog.text
