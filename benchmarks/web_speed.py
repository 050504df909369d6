"""Times the web app's routes over HTTP, on a store that big_store.py has built.

    python benchmarks/web_speed.py FOLDER [--requests 60] [--only search] [OPTIONS OF SERVE]

One client asks a real `newsfinder serve`. Each request draws a new tag, publisher, town, word or month, and none is
conditional. The server's CPU time (Linux only) is less disturbed by a busy machine than the time on the clock.
"""

import argparse
import json
import os
import re
import subprocess
import sys
import time
from http.client import HTTPConnection
from pathlib import Path
from random import Random
from statistics import median, quantiles
from urllib.parse import quote

COMMON_WORDS = ("the", "city", "county", "said", "officials")
SCOPES = ("local", "national")  # those that big_store.py gives


def cpu_seconds(pid):
    return sum(int(task.read_text().split()[0]) for task in Path(f"/proc/{pid}/task").glob("*/schedstat")) / 1e9


def routes(get, rng):
    """For each row of the table, a function that draws an address."""
    tags = [tag["slug"] for tag in json.loads(get("/tags/json"))]
    publishers = [each for each in json.loads(get("/publishers/json")) if each["latitude"]]
    months = re.findall(r"/archive/(\d{4}-\w+)", get("/archive").decode())
    latest = [line for page in range(1, 11) for line in json.loads(get(f"/json?page={page}"))]
    words = [quote(word) for line in latest for word in line["title"].split()]
    places = sorted(set(re.findall(r'"(/-/place/[^"?]+)', "".join(get(f"/{tag}").decode() for tag in tags[:10]))))
    pick = rng.choice

    def or_above(place):
        """A town's page, its county's or its state's."""
        return "/".join(place.split("/")[: pick((5, 6, 7))])

    def around(*radii):
        there = pick(publishers)
        return f"latitude={there['latitude']}&longitude={there['longitude']}&radius={pick(radii)}"

    return {
        "front page": lambda: f"/?page={pick((1, 1, 2, 3))}",
        "front page, a radius": lambda: f"/?{around(10, 30, 100, 300)}",
        "front page, a state": lambda: f"/?place={pick(publishers)['state']}",
        "front page, a scope": lambda: f"/?scope={pick(SCOPES)}",
        "place": lambda: or_above(pick(places)),
        "place, a scope": lambda: f"{or_above(pick(places))}?scope={pick(SCOPES)}",
        "event": lambda: f"/-/event/{pick(latest)['event']}",
        "tag": lambda: f"/{pick(tags)}",
        "tag, a radius": lambda: f"/{pick(tags)}?{around(10, 30, 100)}",
        "tag, page 10": lambda: f"/{pick(tags)}?page=10",
        "tag+tag": lambda: f"/{pick(tags)}+{pick(tags)}",
        "publisher": lambda: f"/{pick(publishers)['slug']}",
        "publisher+tag": lambda: f"/{pick(publishers)['slug']}+{pick(tags)}",
        "geotagged, a radius": lambda: f"/geotagged?{around(1, 10, 30)}",
        "search, 1 word": lambda: f"/search?q={pick(words)}",
        "search, 3 words": lambda: f"/search?q={pick(COMMON_WORDS)}+{pick(words)}+{pick(words)}",
        "search, a radius": lambda: f"/search?q={pick(words)}&{around(30, 100)}",
        "search in a place": lambda: f"{or_above(pick(places))}?q={pick(words)}",
        "search in a tag": lambda: f"/{pick(tags)}?q={pick(words)}",
        "search in a publisher": lambda: f"/{pick(publishers)['slug']}?q={pick(words)}",
        "archive": lambda: f"/archive?of={pick(['', *tags])}",
        "month": lambda: f"/{pick(['archive', *tags])}/{pick(months)}",
        "accepted on a day": lambda: f"/accepted?date={pick(latest)['published'][:10]}",
        "RSS of a tag": lambda: f"/{pick(tags)}/rss",
        "JSON, a radius": lambda: f"/json?{around(10, 30, 100)}",
        "map": lambda: f"/-/map?{around(10, 30, 100)}",
        "story": lambda: f"/newsitem/{pick(latest)['id']}",
        "publishers, feeds": lambda: pick(("/publishers", "/feeds", "/justin")),
        "stylesheet (the floor)": lambda: "/-/static/site.css",
    }


def measure(server, connection, count, only):
    def get(path):
        connection.request("GET", path)
        response = connection.getresponse()
        body = response.read()
        assert response.status == 200, (path, response.status, body[:500])
        return body

    print("| Route | Median, ms | 95th percentile, ms | 95th percentile of the server's CPU, ms |\n|---|--:|--:|--:|")
    for name, draw in routes(get, Random(1)).items():
        if only not in name:
            continue
        get(draw())  # compiles its templates
        waits, costs = [], []
        for _ in range(count):
            path, used, started = draw(), cpu_seconds(server.pid), time.perf_counter()
            get(path)
            waits.append(1000 * (time.perf_counter() - started))
            costs.append(1000 * (cpu_seconds(server.pid) - used))
        wait, cost = (quantiles(times, n=20, method="inclusive")[-1] for times in (waits, costs))
        print(f"| {name} | {median(waits):.0f} | {wait:.0f} | {cost:.0f} |", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder")
    parser.add_argument("--requests", type=int, default=60, help="for each route")
    parser.add_argument("--only", default="", help="the routes with this in their name")
    options, of_serve = parser.parse_known_args()
    command = [sys.executable, "-m", "newsfinder", "serve", "--port", "0", *of_serve]
    environment = os.environ | {"NEWSFINDER_HOME": options.folder}
    with subprocess.Popen(command, env=environment, stderr=subprocess.PIPE, text=True) as server:
        try:
            line = server.stderr.readline()
            address = re.search(r"http://([^/]+)/", line) or sys.exit(line)
            measure(server, HTTPConnection(address[1]), options.requests, options.only)
        finally:
            server.terminate()


if __name__ == "__main__":
    main()
