"""The main job on real publishing software, served on loopback by tests/rig.

    python benchmarks/real_sites.py                    every set-up, for 2 and for 30 days
    python benchmarks/real_sites.py stock --days 2 -v  one, with each miss, wrong field and request
    python benchmarks/real_sites.py --serve stock      only serve it, until Ctrl-C

It measures the checkout that it lies in, and prints a Markdown table. Several copies can run at once.
"""

import argparse
import signal
import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from tests.rig.measures import crawl_and_score
from tests.rig.reader import Reader
from tests.rig.score import FLOORS
from tests.rig.setups import SETUPS
from tests.rig.sites import Sites

COLUMNS = ["Days", "Stories", "Recall", "No story", *map(str.capitalize, FLOORS), "Faults", "Requests"]


def serve(site):
    with tempfile.TemporaryDirectory(prefix="rig-reader-") as folder:
        print(site.url)
        print(f"Requests are logged in {site.log}. To crawl it:")
        print(Reader(site, Path(folder)).shell_command(days=2))
        signal.pause()


def measure(site, days, verbose):
    with tempfile.TemporaryDirectory(prefix="rig-reader-") as folder:
        run, score = crawl_and_score(Reader(site, Path(folder)), days)
    shares = ["-" if (share := score.share(fact)) is None else f"{share:.3f}" for fact in FLOORS]
    counts = [len(score.faults), len(run.requests)]
    print_row(site.setup.name, days, score.wanted, f"{score.recall:.3f}", len(score.strays), *shares, *counts)
    if verbose:
        for line in [*score.details(), *(f"request: {each}" for each in run.requests), *run.messages.splitlines()]:
            print(f"    {line}")


def print_row(name, *cells):
    padded = [str(cell).rjust(max(len(column), 5)) for cell, column in zip(cells, COLUMNS, strict=True)]
    print(f"| {name:15} | {' | '.join(padded)} |")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("setups", nargs="*", metavar="SETUP", help=", ".join(SETUPS))
    parser.add_argument("--days", type=int, action="append", metavar="N", help="the window; by default 2, and 30")
    parser.add_argument("-v", "--verbose", action="store_true", help="list misses, wrong fields and requests")
    parser.add_argument("--serve", choices=SETUPS, metavar="SETUP", help="only serve it, and print its address")
    options = parser.parse_args()
    if unknown := [name for name in options.setups if name not in SETUPS]:
        parser.error(f"no set-up {unknown[0]}; choose from {', '.join(SETUPS)}")

    sys.stdout.reconfigure(line_buffering=True)
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, lambda number, _: sys.exit(128 + number))  # so that the servers are ended
    with Sites() as sites:
        if options.serve:
            serve(sites.get(SETUPS[options.serve]))
        print_row("Set-up", *COLUMNS)
        print_row("---", *["--:"] * len(COLUMNS))
        for name in options.setups or SETUPS:
            for days in options.days or (2, 30):
                measure(sites.get(SETUPS[name]), days, options.verbose)


if __name__ == "__main__":
    main()
