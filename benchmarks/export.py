"""Times `newsfinder export` on a store that big_store.py has built.

python benchmarks/export.py FOLDER
"""

import os
import subprocess
import sys

EXPORT = [sys.executable, "-m", "newsfinder", "export"]
RUNS = {
    "importing Scrapy, for comparison": ([sys.executable, "-c", "import scrapy.cmdline"], 5),
    "one story": ([*EXPORT, "--limit", "1"], 5),
    "one story near a town": ([*EXPORT, "--place", "Seattle, WA", "--limit", "1"], 5),
    **{f"every story as {name}": ([*EXPORT, "--format", name], 1) for name in ("jsonl", "csv", "rss")},
}


def measure(command):
    """CPU seconds and peak megabytes."""
    environment = os.environ | {"NEWSFINDER_HOME": sys.argv[1]}
    process = subprocess.Popen(command, env=environment, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"failed: {' '.join(command)}")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


if __name__ == "__main__":
    for name, (command, times) in RUNS.items():
        seconds, megabytes = min(measure(command) for _ in range(times))
        print(f"{name:36}{seconds:6.2f} s CPU {megabytes:5.0f} MB")
