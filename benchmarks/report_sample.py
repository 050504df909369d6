"""Lists 150 stories of a state's report for labelling, or scores the report's classes against such labels.

    python benchmarks/report_sample.py Missouri           # the sample, without what the report makes of it
    python benchmarks/report_sample.py Missouri LABELS

LABELS has a word for each story, in order: o if it is original, l if local and n if on a need, or - for none of them.
The sample is chosen by the stories' ids, so it is the same in any store that has the same stories.
"""

import json
import subprocess
import sys
from pathlib import Path

SIZE = 150
CLASSES = {"original": "o", "local": "l", "need": "n", "original,local,need": "oln"}


def export(place, *options):
    command = [sys.executable, "-m", "newsfinder", "export", "--report", place, *options]
    return list(map(json.loads, subprocess.run(command, capture_output=True, check=True).stdout.splitlines()))


def score(place, sample, labels):
    print("| Class | Labelled | Counted | Precision | Recall |\n|---|--:|--:|--:|--:|")
    for name, letters in CLASSES.items():
        truth = {line["id"] for line, label in zip(sample, labels, strict=True) if set(letters) <= set(label)}
        found = {line["id"] for line in export(place, "--counted-as", name)} & {line["id"] for line in sample}
        right = len(truth & found)
        print(f"| {name} | {len(truth)} | {len(found)} | {right / len(found):.2f} | {right / len(truth):.2f} |")


if __name__ == "__main__":
    place, *labelled = sys.argv[1:]
    sample = sorted(export(place), key=lambda line: line["id"])[:SIZE]
    if labelled:
        score(place, sample, Path(labelled[0]).read_text("utf-8").split())
    else:
        for number, line in enumerate(sample, 1):
            print(number, line["city"], line["title"], line["url"].partition("//")[2], sep=" | ")
