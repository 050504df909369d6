"""The main job on real publishing software, served on loopback by tests/rig.

    python benchmarks/real_sites.py                    every set-up, for 2 and for 30 days
    python benchmarks/real_sites.py stock --days 2 -v  one, with each miss, wrong field and request
    python benchmarks/real_sites.py stock --month      a past month, with since and until
    python benchmarks/real_sites.py stock --edits      what the next run finds of two corrections and two deletions
    python benchmarks/real_sites.py --serve stock      only serve it, until Ctrl-C

It measures the checkout that it lies in, and prints a Markdown table. Several copies can run at once.
"""

import argparse
import signal
import sys
import tempfile
from itertools import product
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from tests.rig.measures import crawl_after_edits, crawl_and_score, crawl_past_month
from tests.rig.reader import Reader
from tests.rig.score import FLOORS
from tests.rig.setups import SETUPS
from tests.rig.sites import Sites

COLUMNS = ["Days", "Stories", "Recall", "No story", *map(str.capitalize, FLOORS), "Faults", "Requests"]
EDIT_COLUMNS = ["Days", "Edits found", "Faults", "Requests"]


def serve(site):
    with tempfile.TemporaryDirectory(prefix="rig-reader-") as folder:
        print(site.url)
        print(f"Requests are logged in {site.log}. To crawl it:")
        print(Reader(site, Path(folder)).shell_command(days=2))
        signal.pause()


def measure(reader, days):
    """A row of the table, and the lines that explain it. Without days, the window is a past month."""
    run, score = crawl_and_score(reader, days) if days else crawl_past_month(reader)
    shares = ["-" if (share := score.share(fact)) is None else f"{share:.3f}" for fact in FLOORS]
    counts = [len(score.faults), len(run.requests)]
    row = [days or "month", score.wanted, f"{score.recall:.3f}", len(score.strays), *shares, *counts]
    return row, [*score.details(), *details_of(run)]


def measure_edits(reader, days):
    run, found, faults = crawl_after_edits(reader, days)
    row = [days, f"{sum(found.values())} of {len(found)}", len(faults), len(run.requests)]
    missed = [f"missed: {edit}" for edit, is_found in found.items() if not is_found]
    return row, [*missed, *(f"fault: {each}" for each in faults), *details_of(run)]


def details_of(run):
    return [*(f"request: {each}" for each in run.requests), *run.messages.splitlines()]


def print_table(sites, names, windows, trial, columns, verbose):
    def print_row(name, cells):
        padded = [str(cell).rjust(max(len(column), 5)) for cell, column in zip(cells, columns, strict=True)]
        print(f"| {name:15} | {' | '.join(padded)} |")

    print_row("Set-up", columns)
    print_row("---", ["--:"] * len(columns))
    for name, days in product(names, windows):
        with tempfile.TemporaryDirectory(prefix="rig-reader-") as folder:
            row, details = trial(Reader(sites.get(SETUPS[name]), Path(folder)), days)
        print_row(name, row)
        if verbose:
            print(*(f"    {line}" for line in details), sep="\n")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("setups", nargs="*", metavar="SETUP", help=", ".join(SETUPS))
    parser.add_argument("--days", type=int, action="append", metavar="N", help="the window; by default 2, and 30")
    parser.add_argument("-v", "--verbose", action="store_true", help="list misses, wrong fields and requests")
    trial = parser.add_mutually_exclusive_group()
    trial.add_argument("--month", action="store_true", help="collect a past month")
    trial.add_argument("--edits", action="store_true", help="correct and delete stories between two runs (WordPress)")
    trial.add_argument("--serve", choices=SETUPS, metavar="SETUP", help="only serve it, and print its address")
    options = parser.parse_args()
    if unknown := [name for name in options.setups if name not in SETUPS]:
        parser.error(f"no set-up {unknown[0]}; choose from {', '.join(SETUPS)}")
    if options.edits and any(SETUPS[name].system != "wordpress" for name in options.setups):
        parser.error("--edits needs a WordPress set-up")

    sys.stdout.reconfigure(line_buffering=True)
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, lambda number, _: sys.exit(128 + number))  # so that the servers are ended
    with Sites() as sites:
        if options.serve:
            serve(sites.get(SETUPS[options.serve]))
        windows = [None] if options.month else options.days or [2, 30]
        if options.edits:
            names = options.setups or [name for name, setup in SETUPS.items() if setup.api_is_enough]
            print_table(sites, names, windows, measure_edits, EDIT_COLUMNS, options.verbose)
        else:
            print_table(sites, options.setups or SETUPS, windows, measure, COLUMNS, options.verbose)


if __name__ == "__main__":
    main()
