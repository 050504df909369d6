"""A publisher's API, on a small stand-in for WordPress. tests/rig has the real one."""

import json
from datetime import timedelta
from urllib.parse import parse_qsl, urlsplit

import pytest
from pytest_twisted import ensureDeferred

from newsfinder.extract import wordpress_api
from tests.troubles import heal, is_page, texts, true_texts, with_trouble
from tests.website import document


def post(site, story):
    utc = story.published.replace(tzinfo=None)
    return {
        "id": int(story.seed.split()[-1]),
        "link": site.origin + story.path,
        "date": (utc - timedelta(hours=7)).isoformat(),
        "date_gmt": utc.isoformat(),
        "modified_gmt": (story.modified or utc).replace(tzinfo=None).isoformat(),
        "title": {"rendered": story.title},
        "excerpt": {"rendered": "", "protected": False},
        "content": {"rendered": "".join(f"<p>{paragraph}</p>" for paragraph in story.paragraphs)},
        "_embedded": {"author": [{"name": story.author}], "wp:term": [[{"name": "Arts &amp; Culture"}]]},
    }


class ApiRoutes(dict):
    """Answers for any query. A route of the bare path stands in for the list."""

    def __init__(self, site):
        super().__init__(site.routes)
        self.site = site

    def get(self, path):
        query = dict(parse_qsl(urlsplit(path).query))
        if not path.startswith("/wp-json/wp/v2/posts?") or "/wp-json/wp/v2/posts" in self:
            return super().get(path.partition("?")[0])
        posts = [post(self.site, story) for story in self.site.newest()]
        posts = [each for each in posts if "include" not in query or str(each["id"]) in query["include"].split(",")]
        fields = {name.partition(".")[0] for name in query["_fields"].split(",")}
        body = json.dumps([{name: each[name] for name in fields & each.keys()} for each in posts])
        return 200, {"Content-Type": "application/json", "X-WP-TotalPages": 1}, body


@pytest.fixture
def site(website):
    site = website().with_feed()
    site.routes, site.headers = ApiRoutes(site), {"Link": f'<{site.origin}/wp-json/>; rel="https://api.w.org/"'}
    site.fresh = site.fill(fresh=20)
    return site


@ensureDeferred
async def test_whole_stories_come_from_the_api_and_so_do_corrections_and_deletions(site, crawl):
    first = await crawl(site)
    assert texts(first.articles) == true_texts(site, site.fresh)
    assert {(a.found_by, a.date_source, *a.categories) for a in first.articles} == {("api", "api", "Arts & Culture")}
    assert first.articles[0].published.utcoffset() == timedelta(hours=-7)
    assert len(site.hits) <= 8

    corrected, deleted = site.fresh[:2]
    corrected.title, corrected.modified = f"{corrected.title}, says the mayor", corrected.published + timedelta(hours=1)
    site.stories.remove(deleted)
    site.hits.clear()
    titles = {article.title for article in (await crawl(site)).articles}
    assert titles == {story.title for story in site.fresh if story is not deleted}
    assert len(site.hits) <= 3


@pytest.mark.parametrize("reply", [(401, {}, b"{}"), (500, {}, b""), "<b>Warning</b>", '{"code": 1}', "[1]", "[]"])
@ensureDeferred
async def test_an_api_that_is_closed_or_broken_costs_no_story_and_removes_none(site, crawl, reply):
    site.with_sitemap()
    await crawl(site)
    site.routes["/wp-json/wp/v2/posts"] = reply
    site.fresh.append(site.publish(hours_ago=0))
    assert texts((await crawl(site, settings={"RETRY_TIMES": 0})).articles) == true_texts(site, site.fresh)


@pytest.mark.parametrize("reason", ["not advertised", "robots.txt"])
@ensureDeferred
async def test_an_api_is_not_asked_unless_it_is_offered(site, crawl, reason):
    site.headers.clear() if reason == "not advertised" else site.robots.append("Disallow: /wp-json/")
    assert (await crawl(site.with_sitemap())).urls == site.urls(site.fresh)
    assert not [path for path in site.asked if "wp-json" in path]


@ensureDeferred
async def test_what_the_pages_withhold_is_not_taken_from_the_api(site, crawl):
    for story in site.stories:
        shown = "".join(f"<p>{paragraph}</p>" for paragraph in story.paragraphs[:2])
        site.routes[story.path] = document(story.title, f"<article><h1>{story.title}</h1>{shown}</article>")
    result = await crawl(site)
    assert {a.url: a.text for a in result.articles} == {
        site.origin + story.path: "\n\n".join(story.paragraphs[:2]) for story in site.fresh
    }


@pytest.mark.parametrize("trouble", ["pages say back soon", "pages answer 403"])
@ensureDeferred
async def test_while_no_page_can_bear_it_out_the_api_gives_only_headlines(site, crawl, trouble):
    result = await crawl(with_trouble(site, trouble))
    assert {(a.url, a.text, a.partial) for a in result.articles} == {(url, None, True) for url in site.urls(site.fresh)}
    heal(site)
    site.hits.clear()
    assert texts((await crawl(site)).articles) == true_texts(site, site.fresh)
    assert sum(map(is_page, site.asked)) <= 3


def test_odd_values_in_a_post_are_left_out():
    odd = {
        "id": 1,
        "link": "/a/",
        "date_gmt": "0000-00-00T00:00:00",
        "title": None,
        "_embedded": {"author": [[]], "wp:term": 3},
    }
    locked = {"id": 2, "link": "/b/", "content": {"protected": True}}
    posts = wordpress_api.read_posts(json.dumps([odd, locked]).encode(), "https://a.example/wp-json/")
    [link] = posts.links
    assert (link.url, link.title, link.published, link.authors) == ("https://a.example/a/", None, None, [])
    assert [each.guid for each in posts.protected] == ["post 2"]
