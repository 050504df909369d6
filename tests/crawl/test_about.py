"""With `about`, a far station is asked only for the stories that name the place."""

from pytest_twisted import ensureDeferred

from tests.troubles import is_page


@ensureDeferred
async def test_a_far_station_gives_only_its_stories_about_the_place(website, crawl):
    site = website().with_feed()
    others = site.fill()
    wanted = site.publish("Hot Springs council approves a new water tower")
    (crawl.folder / "far.csv").write_text(f"url,name,city,state,kind\n{site.url},Black Hills TV,Rapid City,SD,tv\n")

    for_the_town = {"place": "Hot Springs, SD", "about": "Hot Springs, SD", "stations": "far.csv"}
    result = await crawl(**for_the_town)
    assert (result.urls, result.notes) == (site.urls([wanted]), [""])
    assert list(filter(is_page, site.asked)) == [wanted.path]

    assert (await crawl(place="Rapid City, SD", stations="far.csv")).urls == site.urls([wanted, *others])
    assert (await crawl(**for_the_town)).urls == site.urls([wanted])
