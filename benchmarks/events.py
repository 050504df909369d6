"""Events and topics on the labelled stories in ../shared/corpus/stories.

    python benchmarks/events.py scores        # through `import` and `export`; fails below a floor
    python benchmarks/events.py groups        # lists missouri-week's events, for a reader to judge
    python benchmarks/events.py cpu FOLDER    # in a store that big_store.py built; the first run adds to it

The constants for events were chosen on the whole `events` set, so it flatters them. For topics, do not look at the
misses among the stories of HELD_OUT.
"""

import argparse
import json
import runpy
import sys
import tempfile
import time
from collections import Counter, defaultdict
from contextlib import suppress
from dataclasses import replace
from datetime import date, datetime, timedelta
from itertools import accumulate
from pathlib import Path
from random import Random
from statistics import mean
from unittest.mock import patch
from urllib.parse import urlsplit

from newsfinder import Article, Newsroom, Station, clock
from newsfinder.geo.names import state_code
from newsfinder.geo.places import town_in
from newsfinder.newsroom import events
from newsfinder.newsroom.intake import Intake
from newsfinder.newsroom.rules.event_profiles import Habits, profile
from newsfinder.newsroom.rules.tagging import Taxonomy
from newsfinder.store import event_index

SCORER = Path(__file__).resolve().parents[2] / "shared" / "corpus" / "stories" / "score.py"
FLOORS = {"events": {"precision": 0.92, "f1": 0.85}, "topics": {"recall": 0.85}}
MOST_TAGS = 1.6
ORDERS = 5

# The main subject of each story of `datelines`, model-labelled from its headline before its tags were seen.
HELD_OUT = (
    "PBPMBHPNHBHHEHBHAPPPPEPPEBHGFG ANEHPHGTFTHHHECTHPPHGAPGPGPGBP "
    "HGPHPPPBBAHACBHSPMBNPPHCPHHHPE PPTPAGPHWPATEPPSGAAPGPHPEGHPTF"
).replace(" ", "")
SUBJECTS = dict(
    zip(
        "PBHEMGTNAFCSW",
        "public-safety business housing education health government transport environment arts food community sports "
        "weather".split(),
        strict=True,
    )
)


def scores(scorer):
    load, score, failures = scorer["load"], scorer["score"], []
    found = {name: score(name, load(name)) for name in FLOORS}
    for name, floors in FLOORS.items():
        print(json.dumps(found[name]))
        failures += [f"{name}: {key} is below {floor}" for key, floor in floors.items() if found[name][key] < floor]
    if found["topics"]["broad_tags_a_story"] > MOST_TAGS:
        failures.append(f"topics: more than {MOST_TAGS} broad tags a story")

    stories = load("events")
    runs = [score("events", Random(seed).sample(stories, len(stories))) for seed in range(ORDERS)]
    means = {key: round(mean(run[key] for run in runs), 3) for key in ("precision", "recall", "f1")}
    print(json.dumps({"set": f"events, mean of {ORDERS} other orders"} | means))
    held = [story | {"truth": [SUBJECTS[key]]} for story, key in zip(load("datelines"), HELD_OUT, strict=True)]
    for name, stories in (("topics", load("topics")), ("held out", held)):
        if stories is held:
            print(json.dumps(score("topics", stories) | {"set": name}))
        bare = [story | {"text": None} for story in stories]
        print(json.dumps(score("topics", bare) | {"set": f"{name}, headlines alone"}))
    print("\n".join(failures) or "Every figure is at or above its floor.")
    return 1 if failures else 0


def arrivals(scorer, name):
    """Each story with its station, moved to the last few days."""
    stories, now = scorer["load"](name), clock.now()
    for number, story in enumerate(Random(1).sample(stories, len(stories))):
        home = story if "url" in story else story["home"] or {"city": "New York", "state": "NY"}
        site = f"https://{urlsplit(story['url']).netloc}/" if "url" in story else f"https://{name}{number % 40}.test/"
        town = town_in(home["city"], state_code(home["state"]))
        point = (town.latitude, town.longitude) if town else (None, None)
        day = datetime.fromisoformat(story["published"]).toordinal() if "published" in story else None
        published = now - timedelta(days=date(2025, 9, 24).toordinal() - day if day else 0)
        article = Article(story.get("url", f"{site}{number}"), title=story["title"], text=story.get("text"))
        station = Station(site, story.get("station"), None, home["city"], state_code(home["state"]), *point)
        yield replace(article, published=published), station


def receive(room, stories):
    intake = Intake(room.store)
    with room.store.write():
        for article, station in stories:
            intake.receive(article, station, now=clock.now(), since=article.published)


def groups(scorer):
    found = defaultdict(list)
    with tempfile.TemporaryDirectory() as folder, Newsroom(Path(folder, "new.db")) as room:
        receive(room, sorted(arrivals(scorer, "missouri-week"), key=lambda each: each[0].published))
        for article in room.stories.select():
            found[article.event].append(article)
    for number, articles in enumerate((each for each in found.values() if len(each) > 1), 1):
        print(number, *(f"{article.station} | {article.title}" for article in articles), sep="\n    ")


def fill_index(store, stories):
    """Gives each made-up story the profile of a real one, with other real words, as common as they are there."""
    rng, real = Random(1), [profile(article, None, clock.now(), Habits()) for article, _ in stories]
    counts = Counter(term for each in real for term in each.terms)
    words, weights = list(counts), list(accumulate(counts.values()))
    sql = "SELECT min(seq), story, listed FROM stories WHERE story NOT IN (SELECT story FROM event_profiles) GROUP BY 2"
    with store.write():
        for seq, group, listed in sorted(map(tuple, store.rows(sql))):
            own = rng.choice(real)
            new = dict(zip(own.terms, rng.choices(words, cum_weights=weights, k=len(own.terms)), strict=True))
            made = replace(
                own,
                terms={new[term]: weight for term, weight in own.terms.items()},
                names=[new[term] for term in own.names],
                headline=[new[term] for term in own.headline if term in new],
                time=listed,
            )
            event_index.save(store, seq, group, made, rng.choice(("MO", "PA", "NY")))


class UndoError(Exception):
    pass


def cpu(scorer, folder):
    sets = {name: list(arrivals(scorer, name)) for name in ("missouri-week", "topics", "focus", "events")}
    seconds = Counter()

    def timed(owner, name):
        call = getattr(owner, name)

        def measured(*args, **keywords):
            started = time.process_time()
            try:
                return call(*args, **keywords)
            finally:
                seconds[name] += time.process_time() - started

        return patch.object(owner, name, measured)

    with Newsroom(folder / "newsfinder.db") as room:
        fill_index(room.store, [story for stories in sets.values() for story in stories])
        print("| CPU a story, ms | Events | Topics |\n|---|--:|--:|")
        with timed(events, "assign"), timed(Taxonomy, "autotag"), suppress(UndoError), room.store.write():
            for name, stories in sets.items():
                seconds.clear()
                receive(room, stories)
                print(f"| {name} |", *(f"{seconds[key] * 1000 / len(stories):.2f} |" for key in ("assign", "autotag")))
            raise UndoError


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("job", choices=("scores", "groups", "cpu"))
    parser.add_argument("folder", type=Path, nargs="?")
    options = parser.parse_args()
    if options.job == "cpu" and not options.folder:
        parser.error("cpu needs the folder of a store")
    if not SCORER.exists():
        print(f"Skipped: there is no corpus at {SCORER.parent}")
        return 0
    scorer = runpy.run_path(str(SCORER))
    if options.job == "cpu":
        return cpu(scorer, options.folder)
    return scores(scorer) if options.job == "scores" else groups(scorer)


if __name__ == "__main__":
    sys.exit(main())
