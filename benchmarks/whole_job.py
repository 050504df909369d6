"""The whole job on the simulated web, which must lie beside the checkout as ../shared/newsweb.

    python benchmarks/whole_job.py peers     newsfinder and its peers, one after the other
    python benchmarks/whole_job.py seeds     cold, headlines only and an hour later, on three seeds
    python benchmarks/whole_job.py scale     40 and 400 stations (add 4000 after `scale` for more)
    python benchmarks/whole_job.py start     how soon the first line comes: the median of five seeds

Run it with the project's Python, on a machine that does nothing else. Each part prints a Markdown table.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path
from statistics import median

from platformdirs import user_cache_path

from newsfinder import settings
from newsfinder.crawl.decisions.platforms import PLATFORMS

ROOT = Path(__file__).resolve().parents[1]
WEB = ROOT.parent / "shared" / "newsweb"
NEWSFINDER = [sys.executable, "-m", "newsfinder"]
CRAWL = [
    *NEWSFINDER,
    "crawl",
    "local",
    "-a",
    "lat=47.61",
    "-a",
    "lon=-122.33",
    "-a",
    "stations={stations}",
    "-O",
    "{out}",
]
PEERS = ("trafilatura", "newspaper4k", "news-please")


def simulate(options, command):
    """The simulator's score, with the floor that politeness sets for the requests that were made."""
    with tempfile.TemporaryDirectory() as folder:
        words = [sys.executable, WEB, "--keep", folder, "--timeout", "3600", *options.split(), "--", *command]
        run = subprocess.run(words, capture_output=True, text=True, check=True, cwd=folder)
        shared = {platform.name for platform in PLATFORMS if platform.shared_limit}
        rows = [line.split("\t") for line in (Path(folder) / "requests.tsv").read_text().splitlines()]
        budgets = Counter(platform if platform in shared else url.split("/")[0] for _, _, platform, _, url in rows)
    floor = max(budgets.values(), default=0) * settings.DOWNLOAD_DELAY
    return json.loads(run.stdout) | {"floor_s": round(floor, 1), "said": run.stderr}


def table(columns, rows):
    print(f"| {' | '.join(['Run', *columns])} |\n{'|---' * (len(columns) + 1)}|", flush=True)
    for name, score in rows:
        cells = (f"{value:.4g}" if isinstance(value := score[column], float) else str(value) for column in columns)
        print(f"| {' | '.join([name, *cells])} |", flush=True)


def python_with(environment, *packages):
    """The Python of an environment of their own. pip leaves a peer that is there as it is, and renews a checkout."""
    python = environment / "bin" / "python"
    if not python.exists():
        subprocess.run([sys.executable, "-m", "venv", environment], check=True)
    subprocess.run([python, "-m", "pip", "install", "--quiet", *packages], check=True)
    return python


def peers(args):
    def runs():
        # As a user installs it. Beside the developers' NumPy, making a new store would load that too.
        yield "newsfinder", simulate("", [python_with(args.environments / "newsfinder", ROOT), *CRAWL[1:]])
        for peer in args.only or PEERS:
            python = python_with(args.environments / peer, peer, "lxml_html_clean")
            yield peer, simulate("", [python, WEB / "peers" / "run.py", peer, "{stations}", "{out}"])

    columns = ["recall", "precision", "wall_s", "floor_s", "cpu_ms_per_article", "requests_per_article", "rude"]
    table(columns, runs())


def seeds(_):
    def runs():
        for seed in (1, 2, 3):
            yield f"cold, seed {seed}", simulate(f"--seed {seed}", CRAWL)
            yield f"headlines, seed {seed}", simulate(f"--seed {seed}", [*CRAWL, "-a", "text=false"])
            again = simulate(f"--seed {seed} --again 1", [*CRAWL, "-a", "only_new=true"])
            beyond = (again["requests"] - again["articles"]) / again["sites"]
            yield f"an hour later, seed {seed} ({beyond:.2f} other requests a station)", again

    table(
        ["articles", "recall", "precision", "title", "date", "clean_url", "text_f1", "rude", "requests_per_article"],
        runs(),
    )


def scale(args):
    command = [*CRAWL, "-s", "DOWNLOAD_DELAY=0", "-a", "processes=1"]
    runs = (
        (f"{n} stations", simulate(f"--stations {n} --healthy --slowness 0", command)) for n in args.only or (40, 400)
    )
    table(["articles", "recall", "wall_s", "cpu_ms_per_article", "peak_mb"], runs)


def start(_):
    def seconds(options, *words):
        command = [sys.executable, __file__, "first-line", "--", *words]
        runs = [simulate(f"{options} --seed {seed}", command)["said"].split() for seed in range(1, 6)]
        cold, again = (median(map(float, column)) for column in zip(*runs, strict=True))
        return {"new home, s": cold, "again, s": again}

    table(
        ["new home, s", "again, s"],
        [
            ("`--help`", seconds("", "--help")),
            ("`near`, 44 stations of a file", seconds("", "near", "Seattle, WA", "--stations", "{stations}")),
            ("`near`, the directory", seconds("--stations 0", "near", "Seattle, WA")),
        ],
    )


def first_line(args):
    """Inside the simulator: the seconds until a command's first line, twice over."""
    for _ in range(2):
        began = time.monotonic()
        with subprocess.Popen([*NEWSFINDER, *args.only], stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as command:
            assert command.stdout.readline()
            print(round(time.monotonic() - began, 2))
            command.stdout.read()


if __name__ == "__main__":
    parts = {"peers": peers, "seeds": seeds, "scale": scale, "start": start, "first-line": first_line}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("part", choices=parts)
    parser.add_argument("only", nargs="*", help="some of the peers, or other numbers of stations")
    parser.add_argument("--environments", type=Path, default=user_cache_path("newsfinder") / "peers")
    arguments = parser.parse_args()
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # an installed program starts from compiled files
    parts[arguments.part](arguments)
