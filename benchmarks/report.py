"""Times `newsfinder report` on a store that big_store.py has built, as a user would run it.

python benchmarks/report.py FOLDER [STATE COUNTY TOWN]
"""

import os
import re
import sys
import tempfile
import time
from pathlib import Path


def run(folder, *words):
    with tempfile.TemporaryDirectory() as scratch:
        page, start = Path(scratch, "report.html"), time.monotonic()
        command = [sys.executable, "-m", "newsfinder", "report", *words, "-o", str(page)]
        quiet = [(os.POSIX_SPAWN_OPEN, 2, os.devnull, os.O_WRONLY, 0)]
        child = os.posix_spawn(sys.executable, command, os.environ | {"NEWSFINDER_HOME": folder}, file_actions=quiet)
        _, status, used = os.wait4(child, 0)
        if status:
            sys.exit(f"report {' '.join(words)} failed")
        seconds, stories = time.monotonic() - start, re.search(r"<b>([\d,]+)</b>", page.read_text("utf-8"))
    cells = (
        stories[1] if stories else 0,
        f"{seconds:.1f}",
        f"{used.ru_utime + used.ru_stime:.1f}",
        used.ru_maxrss // 1024,
    )
    print("|", " | ".join(map(str, (" ".join(words), *cells))), "|")


if __name__ == "__main__":
    folder, *places = sys.argv[1:]
    state, county, town = places or ("Missouri", "Jackson County, MO", "Columbia, MO")
    print("| Report | Stories | Seconds | CPU, s | Peak memory, MB |\n|---|--:|--:|--:|--:|")
    for asked in ([state], [state, "--days", "30"], [county], [town], [town, "--radius", "250"]):
        run(folder, *asked)
