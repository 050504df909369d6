"""What a refresh costs: in one process, and through `dispatch` and one worker. Run it on a store that has been filled.

    python benchmarks/refresh.py STATIONS.csv OUT.jsonl

Each way starts from a copy of the store. The sites must be your own, as the spacing is lifted. Needs redis-server.
"""

import json
import os
import resource
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from newsfinder import paths
from newsfinder.store import Store, stories

QUICK = ("-s", "DOWNLOAD_DELAY=0", "-s", "STATION_PATIENCE=0", "-s", "DOWNLOAD_TIMEOUT=200")  # for a busy machine


def start(home, *words):
    environment = os.environ | {"NEWSFINDER_HOME": str(home)}
    return subprocess.Popen([sys.executable, "-m", "newsfinder", *words], env=environment, stderr=subprocess.DEVNULL)


def cpu_of(process):
    """Waits for it, and counts its children too."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    assert process.wait() == 0, process.args
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return round(after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime, 2)


def size(home):
    with Store(home / "newsfinder.db") as store:
        count = stories.last_seq(store)
    return count, (home / "newsfinder.db").stat().st_size


def alone(home, stations, out):
    first = home / "first.csv"
    first.write_text("".join(Path(stations).read_text().splitlines(keepends=True)[:2]))
    crawl = "crawl", "local", "--processes", "1", "-a", "only_new=true", *QUICK
    return {
        "cpu_s": cpu_of(start(home, *crawl, "-a", f"stations={stations}", "-O", out)),
        "of_which_start_s": cpu_of(start(home, *crawl, "-a", f"stations={first}")),
    }


def fleet(home, stations):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = str(probe.getsockname()[1])
    server = subprocess.Popen(
        ["redis-server", "--bind", "127.0.0.1", "--port", port, "--save", ""], stdout=subprocess.DEVNULL
    )
    time.sleep(1)
    redis = "--redis", f"127.0.0.1:{port}"
    worker = start(home, "worker", *redis)
    try:
        dispatcher = cpu_of(start(home, "dispatch", "--stations", stations, *redis, *QUICK))
        worker.terminate()
        return {"dispatcher_cpu_s": dispatcher, "worker_cpu_s": cpu_of(worker)}
    finally:
        worker.kill()
        server.terminate()


def main(stations, out):
    count, size_before = size(paths.home())
    print(json.dumps({"stories": count, "bytes_a_story": size_before // count}))
    for name, way in {"alone": lambda home: alone(home, stations, out), "fleet": lambda h: fleet(h, stations)}.items():
        with tempfile.TemporaryDirectory() as scratch:
            home = Path(shutil.copytree(paths.home(), Path(scratch) / "home"))
            print(json.dumps({name: way(home), "new_stories": size(home)[0] - count}), flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
