"""A publisher's API, on a small stand-in for WordPress. tests/rig has the real one."""

import json
from datetime import UTC, datetime, timedelta
from math import ceil
from urllib.parse import parse_qsl, urlsplit

import pytest
from pytest_twisted import ensureDeferred

from newsfinder.extract import wordpress_api
from tests.troubles import heal, is_page, texts, true_texts, with_trouble
from tests.website import Story, document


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


class LongStory(Story):
    @property
    def paragraphs(self):
        return [*super().paragraphs, " ".join(reversed(self.title.split() * 30))]


class ApiRoutes(dict):
    """Answers for any query. A route of the bare path stands in for the list."""

    def __init__(self, site):
        super().__init__(site.routes)
        self.site, self.page_size = site, 100
        self.hidden = []  # stories that it counts, and does not give

    def get(self, path):
        query = dict(parse_qsl(urlsplit(path).query))
        if not path.startswith("/wp-json/wp/v2/posts?") or "/wp-json/wp/v2/posts" in self:
            return super().get(path.partition("?")[0])
        ids = query.get("include", "").split(",")
        stories = [story for story in self.site.newest() if ids == [""] or story.seed.split()[-1] in ids]
        page = stories[(int(query.get("page", 1)) - 1) * self.page_size :][: self.page_size]
        posts = [post(self.site, story) for story in page if story not in self.hidden]
        fields = {name.partition(".")[0] for name in query["_fields"].split(",")}
        body = json.dumps([{name: each[name] for name in fields & each.keys()} for each in posts])
        counts = {"X-WP-Total": len(stories), "X-WP-TotalPages": ceil(len(stories) / self.page_size)}
        return 200, {"Content-Type": "application/json"} | counts, body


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


@ensureDeferred
async def test_a_story_whose_page_turns_the_public_away_never_gets_its_text_from_the_api(site, crawl):
    closed = site.fresh[:10]
    site.routes |= {story.path: (403, {}, b"") for story in closed[::2]}
    site.routes |= {story.path: (302, {"Location": "/"}, b"") for story in closed[1::2]}
    await crawl(site)
    for _ in range(2):
        site.stories[-1] = LongStory(**vars(site.publish(hours_ago=0)))  # the longest is the likeliest sample
        result = await crawl(site)
        assert not texts(result.articles).keys() & site.urls(closed)
    assert site.urls(site.fresh) <= result.urls


@pytest.mark.parametrize("ending", ["", "…"])
@ensureDeferred
async def test_a_paywall_that_the_first_samples_missed_shows_in_a_later_run(site, crawl, ending):
    await crawl(site)
    walled = [story for story in site.fresh if story.path not in site.asked]
    for story in walled:
        shown = f"<p>{story.paragraphs[0]}</p><p>{story.paragraphs[1]}{ending}</p>"
        site.routes[story.path] = document(story.title, f"<article><h1>{story.title}</h1>{shown}</article>")
    for _ in range(4):
        result = await crawl(site)
    assert result.urls == site.urls(site.fresh)
    assert not any(story.paragraphs[2] in (article.text or "") for story in walled for article in result.articles)


@ensureDeferred
async def test_a_limit_lets_the_newest_stories_through_whatever_is_stored(site, crawl):
    await crawl(site, limit=3)
    site.publish(hours_ago=0)
    assert (await crawl(site, limit=3)).urls == site.urls(site.newest(3))


@ensureDeferred
async def test_a_story_whose_date_and_address_change_stays_one_story(site, crawl):
    await crawl(site)
    moved, aged = site.fresh[:2]
    for story, hours in ((moved, 5), (aged, 500)):
        story.modified, story.published = datetime.now(UTC), story.published - timedelta(hours=hours)
        story.path = f"{story.path}redated/"
    assert (await crawl(site)).urls == site.urls(site.fresh) - site.urls([aged])


@ensureDeferred
async def test_an_api_that_gives_few_stories_at_a_time_gives_all_the_new_ones(site, crawl):
    site.routes.page_size = 8
    await crawl(site)
    site.fresh += [site.publish(hours_ago=0) for _ in range(12)]
    result = await crawl(site)
    assert {(a.url, a.found_by) for a in result.articles} == {(url, "api") for url in site.urls(site.fresh)}


@ensureDeferred
async def test_an_api_that_counts_more_stories_than_it_gives_does_not_cover_the_window(site, crawl):
    site.routes.hidden = site.fresh[:2]
    assert (await crawl(site.with_sitemap())).urls == site.urls(site.fresh)


@pytest.mark.parametrize(("page_size", "runs"), [(100, 1), (15, 2)], ids=["a short list", "a long one"])
@ensureDeferred
async def test_a_story_that_leaves_the_api_is_removed_only_if_its_page_is_gone(site, crawl, page_size, runs):
    site.routes.page_size = page_size
    await crawl(site)
    deleted, *kept = site.fresh
    site.routes |= {kept[0].path: kept[0].html(site.origin), deleted.path: (301, {"Location": "/"}, b"")}
    site.stories = [story for story in site.stories if story not in (deleted, kept[0])]
    for _ in range(runs):
        result = await crawl(site)
    assert result.urls == site.urls(kept)
    site.hits.clear()
    assert (await crawl(site)).urls == site.urls(kept)
    assert not {deleted.path, kept[0].path} & set(site.asked)


def test_text_with_a_page_builders_codes_is_left_to_the_page():
    built = {"id": 1, "link": "/a/", "content": {"rendered": "<p>[vc_row]The ferry runs again.[/vc_row]</p>"}}
    assert not wordpress_api.read_posts(json.dumps([built]).encode(), "https://a.example/wp-json/").links[0].content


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
