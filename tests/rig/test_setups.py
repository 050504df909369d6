"""Each site is what its set-up says, so that a failing crawl is the crawler's fault."""

import json
import re
import ssl
from html import unescape
from urllib.error import HTTPError, URLError
from urllib.request import HTTPSHandler, ProxyHandler, build_opener

import pytest

from tests.rig.measures import CORRECTION, ordinary_stories
from tests.rig.score import TYPOGRAPHY
from tests.rig.setups import SETUPS


def get(site, url):
    """The status, the text without entities or curled quotes, and the address after redirects."""
    context = ssl.create_default_context(cadata=site.authority.read_text()) if site.authority else None
    try:
        reply = build_opener(ProxyHandler({}), HTTPSHandler(context=context)).open(url, timeout=60)
    except HTTPError as error:
        reply = error
    with reply:
        return reply.status, plain(unescape(reply.read().decode())), reply.url


def plain(text):
    return text.translate(TYPOGRAPHY)


@pytest.mark.parametrize("setup", SETUPS)
def test_a_site_shows_what_is_scored_and_has_the_sources_of_its_setup(site):
    for story in ordinary_stories(site)[:4]:
        assert_page_shows(site, story)
    if site.setup.system == "wordpress":
        assert_wordpress_sources(site)
    else:
        has_feed = bool(re.search(r"application/(rss|atom)\+xml", get(site, site.url)[1]))
        assert has_feed == (site.setup.feeds == "on")
        assert get(site, f"{site.url}sitemap.xml")[0] == (200 if site.setup.sitemaps == "on" else 404)


def assert_page_shows(site, story):
    status, page, url = get(site, story.url)
    assert (status, url) == (200, story.url)
    facts = [story.title, story.author, story.published.isoformat(), *story.categories, *story.paragraphs]
    facts += [story.image.removesuffix(".jpg")] if story.image else []
    assert [fact for fact in facts if plain(fact) not in page] == []
    assert [each for each in story.withheld if plain(each) in page] == []


def assert_wordpress_sources(site):
    setup, home = site.setup, get(site, site.url)[1]
    feed, sitemap, api = ["feed/", "wp-sitemap.xml", "wp-json/wp/v2/posts"]
    if not setup.permalinks:
        feed, sitemap, api = ["?feed=rss2", "?sitemap=index", "?rest_route=/wp/v2/posts"]
    for state, path, refusal in [(setup.feeds, feed, 404), (setup.sitemaps, sitemap, 404), (setup.api, api, 401)]:
        assert get(site, site.url + path)[0] == (200 if state in ("on", "unlisted") else refusal), path
    assert ("application/rss+xml" in home) == (setup.feeds in ("on", "closed"))
    assert ("https://api.w.org/" in home) == (setup.api in ("on", "closed"))
    if setup.permalinks and not setup.path:  # otherwise WordPress does not get to answer for robots.txt
        robots = get(site, f"{site.url}robots.txt")[1]
        assert ("Sitemap:" in robots) == (setup.sitemaps in ("on", "closed"))
        assert ("Disallow: /wp-json" in robots) == setup.robots_forbid_api


@pytest.mark.parametrize("setup", ["paywall"])
def test_the_api_gives_what_the_paywall_withholds(site):
    story = ordinary_stories(site)[0]
    status, reply, _ = get(site, f"{site.url}wp-json/wp/v2/posts/{story.key}?_fields=content")
    assert status == 200
    assert json.dumps(story.withheld[-1])[1:-1] in reply


@pytest.mark.parametrize("setup", ["stock"])
def test_edits_show_on_the_site_until_the_next_test(site):
    before = site.stories()
    corrected, deleted, moved = ordinary_stories(site)[:3]
    site.correct(corrected.key, CORRECTION)
    assert CORRECTION in get(site, corrected.url)[1]
    site.delete(deleted.key)
    assert get(site, deleted.url)[0] == 404
    site.undelete(deleted.key)
    assert_page_shows(site, deleted)
    site.reslug(moved.key, "a-better-address")
    assert get(site, moved.url)[2].endswith("/a-better-address/")
    site.use(site.setup)
    assert site.stories() == before


@pytest.mark.parametrize("setup", ["hugo"])
def test_the_certificate_is_not_trusted_without_its_authority(site):
    with pytest.raises(URLError, match="CERTIFICATE_VERIFY_FAILED"):
        build_opener(ProxyHandler({})).open(site.url, timeout=60)
