"""Builds a large store, and times the newsroom on it.

    python benchmarks/big_store.py build FOLDER [--stories 500000] [--state MO]
    python benchmarks/big_store.py time FOLDER      # lists, search and radius queries
    python benchmarks/big_store.py receive FOLDER   # Intake.receive, beside an empty store; adds 2,000 stories

The stories span two years and come from the shipped directory's stations, a few of which publish most of them. Words
follow Zipf's law, with the tags' hints among them. One story in seven is a copy of an agency story. Of the
others, two in three are about a town near their station, and one in four joins a recent story's event.
"""

import argparse
import csv
import json
import statistics
import tempfile
import time
from dataclasses import replace
from datetime import timedelta
from functools import partial
from itertools import accumulate
from pathlib import Path
from random import Random

from newsfinder import Article, Station, clock, paths
from newsfinder.geo.about import about_keys
from newsfinder.geo.places import area_of, towns_near
from newsfinder.newsroom import Newsroom, lists
from newsfinder.newsroom.intake import Intake, publisher_of
from newsfinder.newsroom.rules.tagging import Taxonomy
from newsfinder.store import Store, counters, feeds, locations, story_places, tags
from newsfinder.store.query import Query
from newsfinder.urls import host_key

SPAN = timedelta(days=730)
BATCH = 20_000
COMMONEST = "the of to and a in that for on said is was with city county year people state new officials residents"
SYLLABLES = [a + b + c for a in "bcdfghklmnprstvw" for b in "aeiou" for c in ("", "n", "r", "l")]


def zipf(count, flat=1):
    return list(accumulate(1 / (rank + flat) for rank in range(count)))


class Prose:
    def __init__(self, rng, taxonomy):
        self.rng = rng
        made_up = ["".join(rng.choices(SYLLABLES, k=rng.randint(2, 3))) for _ in range(60_000)]
        hints = [hint for tag in taxonomy.tags.values() for hint in tag.hints]
        middle = made_up[:3000] + hints
        rng.shuffle(middle)
        self.words = [*COMMONEST.split(), *middle, *made_up[3000:]]
        self.weights = zipf(len(self.words), 2)

    def line(self, length):
        return " ".join(self.rng.choices(self.words, cum_weights=self.weights, k=length)).capitalize()

    def sentence(self):
        return self.line(self.rng.randint(12, 28)) + "."


def stations():
    with paths.shipped("data/stations.csv").open(encoding="utf-8") as file:
        rows = [row for row in csv.DictReader(file) if row["latitude"]]
    found = (
        Station(r["url"], r["name"], None, r["city"], r["state"], float(r["latitude"]), float(r["longitude"]))
        for r in rows
    )
    return list({station.key: station for station in found}.values())


def locate(store, rng):
    """Gives each story its places, scope and event. The first about each town is saved, and the others copy its row."""
    first, latest, many = {}, {}, store.connection.executemany
    places, index, events = [], [], []
    sql = "SELECT seq, story, spot, listed, syndicated, state FROM stories JOIN publishers p ON p.id = publisher"
    with store.write():
        for seq, group, spot, listed, copied, state in list(store.rows(f"{sql} ORDER BY seq")):
            spot = None if copied or rng.random() < 1 / 3 else spot
            if spot not in first:
                area = spot and area_of(locations.place(store, spot))
                focus = [area.described(focus=True)] if area else []
                story_places.save(store, seq, focus, "local" if area else "national", ["Its words say so." * 8])
                first[spot] = seq, about_keys(focus)
            else:
                places.append((seq, first[spot][0]))
                index += [(key, listed, seq) for key in first[spot][1]]
            if not copied and state in latest and rng.random() < 1 / 4:
                events += [(group, latest[state]), (latest[state], latest[state])]
            elif not copied:
                latest[state] = group
        many("INSERT INTO story_places SELECT ?, scope, places, reasons, NULL FROM story_places WHERE seq = ?", places)
        many("INSERT INTO index_areas VALUES (?, ?, ?)", index)
        many("INSERT OR IGNORE INTO event_groups (story, event) VALUES (?, ?)", events)


def build(room, count, state=None):
    store, rng, now = room.store, Random(1), clock.now()
    store.connection.executescript("PRAGMA synchronous = off; PRAGMA cache_size = -300000")
    taxonomy = Taxonomy(tags.every(store))
    prose = Prose(rng, taxonomy)
    pool = [prose.sentence() for _ in range(60_000)]
    sources = []
    with store.write():
        for station in (each for each in stations() if state in (None, each.state)):
            publisher = publisher_of(store, station, now)
            towns = [publisher.place] * 12 + towns_near(station.latitude, station.longitude, 30)[:12]
            feed = feeds.ensure(store, f"{station.url.rstrip('/')}/feed/", publisher, now)
            sources.append((publisher, feed.id, [locations.number(store, town) for town in towns]))
    rng.shuffle(sources)
    slugs = sorted(taxonomy.tags, key=lambda slug: slug not in ("crime", "sports", "schools", "weather"))
    source_weights, tag_weights, agency = zipf(len(sources), 8), zipf(len(slugs), 3), None
    for start in range(1, count + 1, BATCH):
        rows, texts, taggings, index = [], [], [], []
        for seq in range(start, min(start + BATCH, count + 1)):
            publisher, feed, places = rng.choices(sources, cum_weights=source_weights)[0]
            stored = (now - SPAN * (1 - seq / count)).timestamp()
            listed, id = round(stored - rng.expovariate(1 / 3600)), f"{rng.getrandbits(64):016x}"
            own = set(rng.choices(slugs, cum_weights=tag_weights, k=rng.randint(0, 3)))
            title = " ".join([prose.line(8), *(hint for slug in own for hint in taxonomy.tags[slug].hints[:1])])
            story = (id, title, own, rng.choices(pool, k=rng.randint(5, 22)))
            if copied := seq % 7 == 0:
                story = agency = agency if agency and rng.random() < 0.85 else story
            group, title, own, sentences = story
            accepted = rng.random() < 0.97
            url = f"{publisher.url.rstrip('/')}/news/{id}/"
            rows.append(
                {"seq": seq, "id": id, "publisher": publisher.id, "feed": feed, "story": group, "title": title}
                | {
                    "status": "accepted" if accepted else rng.choice(("suggested", "refused")),
                    "spot": rng.choice(places),
                }
                | {"listed": listed, "published": listed, "published_end": listed, "published_offset": -8 * 3600}
                | {"stored_at": stored, "accepted_at": stored if accepted else None, "accepted_by": "feed reader"}
                | {"accepted_seq": seq if accepted else None, "kind": "article", "syndicated": copied, "url": url}
                | {"host": host_key(publisher.url), "summary": sentences[0], "image": url + "photo.jpg", "rank": 0.9}
                | {"authors": json.dumps([prose.line(2).title()]), "language": "en", "date_source": "feed"}
                | {"date_precision": "time", "paywalled": 0, "partial": 0, "found_by": "rss"}
            )
            texts.append((seq, "\n\n".join(sentences)))
            taggings += [(seq, slug) for slug in own]
            index += {(above, listed, seq) for slug in own for above in (slug, *taxonomy.ancestors(slug))}
        with store.write():
            many = store.connection.executemany
            many(f"INSERT INTO stories ({', '.join(rows[0])}) VALUES (:{', :'.join(rows[0])})", rows)
            many("INSERT INTO story_texts VALUES (?, ?)", texts)
            many("INSERT INTO taggings VALUES ('story', ?, ?, 'autotagger', 'a hint is in the headline')", taggings)
            many("INSERT INTO index_tags VALUES (?, ?, ?)", index)
            many("REPLACE INTO sentences VALUES (?, ?)", ((rng.getrandbits(56), seq) for seq, _ in texts * 6))
            store.execute(
                "INSERT INTO story_words (rowid, title, summary, text) SELECT * FROM story_contents WHERE seq >= ?",
                [start],
            )
            store.execute("REPLACE INTO counters VALUES ('accepted', ?)", [count])
            counters.changed(store)
    locate(store, rng)


def report(name, seconds):
    ms = sorted(1000 * each for each in seconds)
    print(f"| {name} | {statistics.median(ms):.1f} | {statistics.mean(ms):.1f} | {ms[len(ms) * 95 // 100]:.1f} |")


def cpu(call):
    start = time.process_time()
    call()
    return time.process_time() - start


def time_lists(room, runs):
    store, rng, now = room.store, Random(1), clock.now()
    words = Prose(rng, Taxonomy(tags.every(store))).words
    publishers, slugs = room.publishers.all(), [tag.slug for tag in room.tags.all()]
    site = Query(status="accepted", grouped=True)

    def page(number=1, base=site, **filters):
        return lists.page(store, replace(base, **filters), number)

    def centre(radius=30):
        near = rng.choice(publishers)
        return {"latitude": near.latitude, "longitude": near.longitude, "radius": radius}

    def search(among, count, **filters):
        return page(search=" ".join(rng.sample(words[among], count)), **filters)

    def key():
        return [rng.choice(publishers).key]

    common, usual = slice(9, 21), slice(21, 4000)
    cases = {
        "main feed": lambda: lists.main_feed(store, site, now),
        "main feed, page 50": lambda: page(50),
        "main feed, 30 miles": lambda: lists.main_feed(store, replace(site, **centre()), now),
        "300 miles": lambda: page(**centre(300)),
        "30 miles by place": lambda: page(by_place=True, **centre()),
        "tag": lambda: page(tags=rng.sample(slugs, 1)),
        "tag+tag": lambda: page(tags=rng.sample(slugs, 2)),
        "tag, 30 miles": lambda: page(tags=rng.sample(slugs, 1), **centre()),
        "publisher": lambda: page(station_keys=key()),
        "publisher+tag": lambda: page(station_keys=key(), tags=rng.sample(slugs, 1)),
        "month of a tag": lambda: page(
            base=lists.in_month(site, now.year - 1, rng.randint(1, 12)), tags=[rng.choice(slugs)]
        ),
        "months of the archive": lambda: lists.months(store, site),
        "accepted on a day": lambda: page(
            accepted_since=(day := now - rng.random() * SPAN), accepted_until=day + timedelta(days=1), order="accepted"
        ),
        "inbox": lambda: page(status="suggested", grouped=False),
        "search, 2 words": lambda: search(usual, 2),
        "search, a very common word": lambda: search(common, 1),
        "search, 3 very common words": lambda: search(common, 3),
        "search, 3 words, one very common": lambda: page(
            search=" ".join(map(rng.choice, [words[common], *[words[usual]] * 2]))
        ),
        "search in 100 miles": lambda: search(usual, 1, **centre(100)),
        "search in a tag": lambda: search(usual, 2, tags=rng.sample(slugs, 1)),
        "search in a publisher": lambda: search(usual, 2, station_keys=key()),
        "search in a tag, a very common word": lambda: search(common, 1, tags=rng.sample(slugs, 1)),
        "search in a publisher, a very common word": lambda: search(common, 1, station_keys=key()),
        "search in 30 miles, a very common word": lambda: search(common, 1, **centre()),
        "search in a region with every story": lambda: search(usual, 2, **centre(9000)),
    }
    for name, case in cases.items():
        report(name, [cpu(case) for _ in range(runs)])


def time_receive(room, count=2000):
    with tempfile.TemporaryDirectory() as folder, Store(Path(folder, "empty.db")) as empty:
        rng, now, known = Random(), clock.now(), stations()[:44]
        prose = Prose(rng, Taxonomy(tags.every(room.store)))
        intakes = {"an empty store": Intake(empty), "this store": Intake(room.store)}
        seconds = {name: [] for name in intakes}
        for number in range(count):
            sentences = [prose.sentence() for _ in range(rng.randint(8, 32))]
            story = Article("", title=prose.line(9), summary=sentences[0], text="\n\n".join(sentences), published=now)
            if number % 49 == 0:
                agency = story
            station = rng.choice(known)
            url = f"{station.url}{rng.getrandbits(64):x}-story"
            for name, intake in intakes.items():
                article = replace(story if number % 7 else agency, url=url, image=f"{url}.jpg")
                seconds[name].append(cpu(partial(intake.receive, article, station, now=now)))
    for name, taken in seconds.items():
        report(f"receive, {name}", taken)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("job", choices=("build", "time", "receive"))
    parser.add_argument("folder", type=Path, help="a folder for the store, to use as NEWSFINDER_HOME")
    parser.add_argument("--stories", type=int, default=500_000)
    parser.add_argument("--state", help="only the stations of this state")
    parser.add_argument("--runs", type=int, default=40)
    options = parser.parse_args()
    with Newsroom(options.folder / "newsfinder.db") as room:
        if options.job == "build":
            return build(room, options.stories, options.state)
        print("| CPU, ms | median | mean | 95th percentile |\n|---|--:|--:|--:|")
        return time_lists(room, options.runs) if options.job == "time" else time_receive(room)


if __name__ == "__main__":
    main()
