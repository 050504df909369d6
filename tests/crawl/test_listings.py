"""Crawling by the homepage and its sections."""

from pytest_twisted import ensureDeferred

from tests.website import cards, document


@ensureDeferred
async def test_the_local_section_and_its_older_pages_fill_in_for_a_short_homepage(website, crawl):
    site = website()
    fresh = site.fill(fresh=9, old=30)
    site.on_homepage, site.menu = 2, '<nav><a href="/sports/">Sports</a><a href="/c/7">Local News</a></nav>'
    site.routes["/c/7"] = document("Local", cards(site.newest(6)) + '<a href="/c/7?page=2">Older posts</a>')
    site.routes["/c/7?page=2"] = document("Local", cards(site.newest(26)[6:]) + '<a href="/c/7?page=3">Older posts</a>')
    result = await crawl(site)
    assert result.urls == site.urls(fresh)
    assert {article.found_by for article in result.articles} == {"homepage", "section"}
    assert not {"/sports/", "/c/7?page=3"} & set(site.asked)
    assert len([path for path in site.asked if path.startswith("/news/")]) == len(fresh) + 3
    site.hits.clear()
    await crawl(site)
    assert site.asked == ["/", "/c/7"]


@ensureDeferred
async def test_other_sections_are_read_when_the_local_one_is_not_the_whole(website, crawl):
    site = website()
    fresh = site.fill(fresh=6)
    site.on_homepage, site.menu = 2, '<nav><a href="/local/">Local</a><a href="/sports/">Sports</a></nav>'
    site.routes["/local/"] = document("Local", cards([*fresh[::2], site.stories[0]]))
    site.routes["/sports/"] = document("Sports", cards([*fresh[1::2], site.stories[1]]))
    assert (await crawl(site)).urls == site.urls(fresh)


@ensureDeferred
async def test_old_stories_in_one_list_do_not_hide_fresh_ones_in_the_next(website, crawl):
    site = website()
    fresh = site.fill(fresh=3, old=8)
    site.routes["/"] = document("Home", f"<div>{cards(site.stories[:8])}</div><div>{cards(fresh)}</div>")
    assert (await crawl(site)).urls == site.urls(fresh)


@ensureDeferred
async def test_the_homepage_makes_up_for_a_sitemap_that_lags(website, crawl):
    site = website().with_sitemap()
    fresh = site.fill(fresh=4)
    site.routes["/sitemap.xml"] = site.urlset(site.stories[:-2])
    assert (await crawl(site)).urls == site.urls(fresh)
    new = site.publish(hours_ago=0)
    assert (await crawl(site, only_new="true")).urls == site.urls([new])


@ensureDeferred
async def test_links_to_other_sites_are_not_followed(website, crawl):
    site, other = website(), website()
    fresh, foreign = site.fill(), other.publish()
    site.menu = f'<a href="{other.origin}{foreign.path}">{foreign.title}</a>'
    assert (await crawl(site)).urls == site.urls(fresh)
    assert not other.hits


@ensureDeferred
async def test_download_fetches_exactly_what_it_is_given(website, crawl, tmp_path):
    site = website().with_feed()
    site.fill()
    site.routes["/about/"] = document("About us", "<h1>About us</h1><p>We have covered the harbor for years.</p>")
    wanted = [site.origin + site.stories[0].path, f"{site.origin}/about/"]
    (tmp_path / "urls.txt").write_text("\n".join([*wanted, f"{site.origin}/missing"]))
    result = await crawl(spider="download", urls="urls.txt")
    assert result.urls == set(wanted)
    assert set(site.asked) == {"/robots.txt", site.stories[0].path, "/about/", "/missing"}
    assert "HTTP 404" in result.notes[0]


@ensureDeferred
async def test_a_sites_overrides_apply_when_local_crawls_it(website, crawl, tmp_path):
    site = website().with_feed(full_text=True)
    site.fill()
    listed = f'{{base_urls: [{{url: "{site.url}", pass_heuristics_condition: "not og_type"}}]}}'
    (tmp_path / "input_data.hjson").write_text(listed)
    assert not (await crawl(site)).articles
    (tmp_path / "input_data.hjson").unlink()
    assert len((await crawl(site)).articles) == 3


@ensureDeferred
async def test_the_homepages_older_pages_go_on_where_a_section_ends(website, crawl):
    site = website()
    fresh = site.fill(fresh=9, old=6)
    menu = '<nav><a href="/local/">Local</a></nav>'
    site.routes["/"] = lambda: document("Home", menu + cards(site.newest(3)) + '<a rel="next" href="/page/2/">2</a>')
    site.routes["/local/"] = lambda: document("Local", cards(site.newest(5)))
    site.routes["/page/2/"] = lambda: document("Older", cards(site.newest(13)[3:]))
    assert (await crawl(site)).urls == site.urls(fresh)
    site.hits.clear()
    new = site.publish(hours_ago=0)
    await crawl(site)
    assert site.asked == ["/", new.path, "/local/"]
