"""The daemon outlasts a site's bad minutes, and notices corrections and removals."""

from datetime import timedelta

from pytest_twisted import ensureDeferred

from newsfinder.store import stories
from newsfinder.store.query import Query
from tests.troubles import TROUBLES, heal, unhealed, with_trouble


@ensureDeferred
async def test_each_trouble_is_made_up_for(world, website):
    sites = {name: world.fill(website().with_feed(items=20), minutes=10, count=2) for name in TROUBLES}
    for name, site in sites.items():
        world.at(lambda site=site, name=name: with_trouble(site, name), minutes=1)
        for _ in range(3):
            world.at(lambda site=site: site.publish(at=world.now), minutes=2)
    world.at(lambda: heal(*sites.values()), minutes=15)
    await world.run(*sites.values(), hours=0.7)
    assert unhealed(world.stories, sites) == []


@ensureDeferred
async def test_a_story_beyond_the_feed_is_corrected_removed_and_brought_back(world, website, store):
    site = world.fill(website().with_feed(items=2), minutes=200, count=4)
    corrected, deleted = site.stories[:2]

    def edit():
        corrected.title += ", says the mayor"
        site.routes[deleted.path] = 410, {}, b""

    def line(story):
        return next(
            each for each in stories.select(store, Query(include_removed=True)) if each.url.endswith(story.path)
        )

    world.at(edit, minutes=10)
    await world.run(site, hours=16)
    assert (line(corrected).title, line(corrected).modified > world.start) == (corrected.title, True)
    assert line(deleted).removed - world.start < timedelta(hours=16)
    assert len(world.stories) == 3
    assert [hit.status for hit in site.hits if hit.path == site.stories[-1].path][:2] == [200, 304]

    del site.routes[deleted.path]
    await world.run(site, hours=8)
    world.assert_has(site)
