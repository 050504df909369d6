"""The pipelines' verdict on a page."""

from pytest_twisted import ensureDeferred

from tests.website import cards, document


@ensureDeferred
async def test_a_story_without_open_graph_is_kept_and_a_listing_that_claims_to_be_one_is_not(website, crawl):
    site = website()
    bare, listing = site.publish(), site.publish("Everything about the harbor bridge project")
    text = "".join(f"<p>{paragraph}</p>" for paragraph in bare.paragraphs)
    site.routes[bare.path] = document(
        bare.title, f"<h1>{bare.title}</h1><div>Posted {bare.published:%B %d, %Y}</div>{text}"
    )
    site.fill(fresh=0, old=12)
    claim = '<meta property="og:type" content="article">'
    site.routes[listing.path] = document(listing.title, f"<h1>{listing.title}</h1>{cards(site.stories[2:])}", claim)
    result = await crawl(site)
    assert result.urls == site.urls([bare])
    assert result.articles[0].date_precision == "day"
    assert sum(count for name, count in result.stats.items() if name.startswith("dropped/heuristics")) == 1
    assert result.stats["dropped/old"] == 2
    site.hits.clear()
    await crawl(site)
    assert site.asked == ["/"]
