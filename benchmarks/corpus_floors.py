"""Scores the library on the saved pages, links, feeds and sitemaps in ../shared/corpus, and fails below a floor.

Raise a floor when a figure improves; lower one only on purpose.
"""

import json
import subprocess
import sys
from pathlib import Path

SCORER = Path(__file__).resolve().parents[2] / "shared" / "corpus" / "score.py"

FLOORS = {
    "pages": {
        "text_f1": 0.975,
        "title": 0.96,
        "day": 0.96,
        "authors": 0.90,
        "articles_kept": 0.99,
        "others_refused": 0.97,
    },
    "urls": {"homepages-2022": 0.97, "storysniffer-labeled": 0.95, "mizzou-2025": 0.99},
    "feeds": {"right": 0.98},
    "sitemaps": {"right": 1.0},
}
# CPU as a share of trafilatura's for one page in the same run. Two or three times what is measured, for a busy machine.
CPU_CEILINGS = {"pages": ("cpu_ms", 1, 0.25), "urls": ("cpu_us", 1000, 0.0015)}


def failures(scores: dict[str, dict[str, float]]) -> list[str]:
    found = []
    for name, floors in FLOORS.items():
        for figure, floor in floors.items():
            value = scores.get(name, {}).get(figure)
            if value is None or value < floor:
                found.append(f"{name}: {figure} is {value}, below its floor of {floor}")
    for name, (figure, per_ms, ceiling) in CPU_CEILINGS.items():
        share = scores[name][figure] / per_ms / scores["trafilatura"]["cpu_ms"]
        print(f"{name}: CPU is {share:.4f} of trafilatura's for a page")
        if share > ceiling:
            found.append(f"{name}: CPU is above its ceiling of {ceiling}")
    return found


def main() -> int:
    if not SCORER.exists():
        print(f"Skipped: there is no corpus at {SCORER.parent}")
        return 0
    run = subprocess.run([sys.executable, str(SCORER)], capture_output=True, text=True, check=False)
    print(run.stdout, end="")
    if run.returncode:
        print(run.stderr, end="", file=sys.stderr)
        return 1
    found = failures({line["set"]: line for line in map(json.loads, run.stdout.splitlines())})
    print("\n".join(found) or "Every figure is at or above its floor.")
    return 1 if found else 0


if __name__ == "__main__":
    sys.exit(main())
