"""The directory: what a new home waits for, how many stations two cities have, and the time of a radius query.

Run it with an empty NEWSFINDER_HOME, where the public lists can be downloaded. Times are CPU seconds.
"""

import resource
import time
from statistics import median

from newsfinder import stations_near
from newsfinder.geo import towns
from newsfinder.geo.places import look_up, towns_near
from newsfinder.geo.timezones import zone_at
from newsfinder.stations import layers
from newsfinder.store import Store, stations


def milliseconds(work, *arguments):
    started = time.process_time()
    work(*arguments)
    return (time.process_time() - started) * 1000


def megabytes():
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024


def locate_fifty():
    for step in range(50):
        zone_at(47.4 + step / 100, -122.3)
        towns_near(47.4 + step / 100, -122.3, 30)


def main():
    before = megabytes()
    print(f"gazetteer for 50 stations: {milliseconds(locate_fifty):.0f} ms, {megabytes() - before:.0f} MB")
    with Store() as store:
        print(f"shipped file: {milliseconds(layers.load_shipped, store):.0f} ms")
        print(f"public lists: {milliseconds(layers.load_public, store, print):.0f} ms")
        everything = stations.every_point(store)
    news = {point.key for point in everything if point.kind not in ("music", "college")}
    print(f"news outlets: {len(news)} on {len({key.partition('/')[0] for key in news})} hosts")
    for name, radius in (("Seattle", 10), ("Honolulu", 10), ("Missoula", 30), ("New York", 30), ("New York", 100)):
        place = look_up(name)
        query = place.latitude, place.longitude, radius
        took = median(milliseconds(stations_near, *query) for _ in range(9))
        print(f"{place.name}, {radius} miles: {len(stations_near(*query))} stations, {took:.1f} ms")
    served = [bool(stations_near(*town[2:4], 30)) for town in list(towns.post_towns())[::100]]
    print(f"of {len(served)} post towns, with a station within 30 miles: {sum(served) / len(served):.1%}")


if __name__ == "__main__":
    main()
