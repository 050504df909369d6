"""A worker has no stories of its own, and must still make up for a site's bad minutes."""

from newsfinder.store import stories
from newsfinder.store.query import Query
from tests.troubles import TROUBLES, heal, unhealed, with_trouble
from tests.website import stations_file


def test_each_trouble_is_named_and_made_up_for_and_a_deletion_arrives(cli, worker, redis_server, website, store):
    sites = {name: with_trouble(website().with_feed(), name) for name in TROUBLES}
    sites["deletes"] = deletes = website().with_feed()
    for site in sites.values():
        for hours in range(1, 7):
            site.publish(hours_ago=hours)
    stations = stations_file(cli.folder / "stations.csv", *sites.values())
    dispatch = "dispatch", "--stations", stations, "--redis", redis_server.url, "-s", "DOWNLOAD_DELAY=0"
    worker()

    troubled = cli(*dispatch, "-s", "RETRY_TIMES=0").stderr
    for number, trouble in enumerate(TROUBLES.values(), 1):
        [row] = [line for line in troubled.splitlines() if line.startswith(f"Station {number} ")]
        assert trouble.named in row
        assert "nothing fresh" not in row

    heal(*sites.values())
    deleted = deletes.stories.pop(1)
    assert cli(*dispatch).returncode == 0
    assert unhealed(list(stories.select(store, Query())), sites) == []
    assert [each.title for each in stories.select(store, Query(include_removed=True)) if each.removed] == [
        deleted.title
    ]
