"""Places and scope on the labelled stories in ../shared/corpus/stories: accuracy, CPU and memory. Fails below a floor.

The rules were tuned on two thirds of each set. Every third story, from the first, is held out: do not look at its
misses. Accuracy is measured through `newsfinder import` and `newsfinder export`.
"""

import json
import resource
import runpy
import sys
import time
from pathlib import Path

from newsfinder.geo.names import state_code
from newsfinder.geo.places import Place, town_in
from newsfinder.items import Article
from newsfinder.newsroom.rules.geotagging import locate

SCORER = Path(__file__).resolve().parents[2] / "shared" / "corpus" / "stories" / "score.py"

FLOORS = {
    "focus": {"scope_f1": 0.76, "county_f1": 0.80},
    "mentions": {"f1": 0.80},
    "datelines": {"right": 0.96},
    "no-datelines": {"right": 0.80},
}


def megabytes():
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024


def home_of(station):
    town = station if "latitude" in station else town_in(station["city"], state_code(station["state"]))._asdict()
    return Place(f"{station['city']}, {state_code(station['state'])}", town["latitude"], town["longitude"])


def measure_cost(sets):
    """Each story is read once, so the caches start empty and hold only what earlier stories put there."""
    before, started = megabytes(), time.process_time()
    locate(Article("", title="Kent police seek a driver"), None)
    print(f"loading: {(time.process_time() - started) * 1000:.0f} ms")
    total = 0
    for name, stories in sets.items():
        pairs = [(Article("", title=story["title"], text=story["text"]), home_of(story["home"])) for story in stories]
        started = time.process_time()
        for article, home in pairs:
            locate(article, home)
        total += (took := time.process_time() - started)
        length = sum(len(story["text"]) for story in stories) / len(stories)
        print(f"{name}: {took / len(stories) * 1000:.2f} ms a story of {length:.0f} characters")
    print(f"all: {total / sum(map(len, sets.values())) * 1000:.2f} ms a story, {megabytes() - before:.0f} MB")


def main():
    if not SCORER.exists():
        print(f"Skipped: there is no corpus at {SCORER.parent}")
        return 0
    scorer = runpy.run_path(str(SCORER))
    sets = {name: scorer["load"](name) for name in reversed(FLOORS)}
    measure_cost(sets)
    failures = []
    for name, floors in FLOORS.items():
        whole = scorer["score"](name, sets[name])
        print(json.dumps(whole))
        print(json.dumps(scorer["score"](name, sets[name][::3]) | {"set": f"{name}, held out"}))
        failures += [f"{name}: {figure} is below {floor}" for figure, floor in floors.items() if whole[figure] < floor]
    print("\n".join(failures) or "Every figure is at or above its floor.")
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
