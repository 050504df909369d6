import argparse
import time
from pathlib import Path

from newsfinder import clock
from newsfinder.commands.shared.base import BaseCommand, say
from newsfinder.errors import InputError
from newsfinder.wording import counted, first_few, for_terminal

_PROGRESS_SECONDS = 10
_OUTCOMES = {
    "updated": "updated",
    "unchanged": "already stored",
    "suppressed": "left out as suppressed",
    "unreadable": "left out as unreadable",
}


class Command(BaseCommand):
    """Store stories from JSON Lines or CSV files: newsfinder's own, or news-please's.

    Only `url` and `title` are needed. The stories are tagged, placed and grouped as a crawl's are,
    and a second import changes nothing. A bad line is named by its number, and the rest is kept.

      newsfinder import march.jsonl april.csv.gz
      newsfinder import news-please-repo/data/
    """

    def configure(self, parser: argparse.ArgumentParser) -> None:
        parser.add_argument(
            "files", nargs="+", type=Path, metavar="FILE", help="a file, which may be gzipped; a folder of them; or -"
        )
        parser.add_argument(
            "--dates",
            choices=["month-first", "day-first"],
            help="how to read 2/3/2026 (default: as the file's other dates show)",
        )

    def execute(self, opts: argparse.Namespace) -> int:
        from newsfinder.newsroom import upgrade
        from newsfinder.newsroom.importing import Importer
        from newsfinder.store import Store

        paths = [path for given in opts.files for path in _files(given.expanduser())]
        with Store() as store:
            day_first = opts.dates and opts.dates == "day-first"
            importer = Importer(store, lambda problem: say(for_terminal(problem)), clock.now(), day_first=day_first)
            last_said = time.monotonic()
            for done, total in importer.run(paths):
                if time.monotonic() - last_said > _PROGRESS_SECONDS:
                    say(f"{done:,} of {total:,} stories")
                    last_said = time.monotonic()
            upgrade.catch_up(store, say, seconds=upgrade.BRIEF_SECONDS)
        counts = importer.counts
        if unplaced := sorted(importer.unplaced):
            say(
                f"No town is known for {first_few(unplaced, 3)}. "
                "Give the lines a city and a state, or use `newsfinder stations add` and import again."
            )
        others = "".join(f", {counts[name]:,} {words}" for name, words in _OUTCOMES.items() if counts[name])
        if not counts.total():
            others = ": the input holds none"
        say(f"Imported {counted(counts['new'], 'new story', 'new stories')}{others}.")
        unreadable = counts["unreadable"] + counts["unreadable files"]
        return InputError.exit_status if counts["unreadable files"] or 0 < unreadable == counts.total() else 0


def _files(path: Path) -> list[Path]:
    if str(path) != "-" and not path.exists():
        raise InputError(f"cannot read {path}: there is no such file")
    if not path.is_dir():
        return [path]
    suffixes = (".json", ".jsonl", ".jsonlines", ".jl", ".ndjson", ".newsplease", ".csv", ".tsv")
    found = (file for file in path.rglob("*") if file.name.lower().removesuffix(".gz").endswith(suffixes))
    if files := sorted(file for file in found if file.is_file()):
        return files
    raise InputError(f"the folder {path} has no JSON or CSV files")
