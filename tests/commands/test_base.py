import argparse
import signal
import subprocess
import sys
import threading
import time
from pathlib import Path

import pytest

from newsfinder.commands import export
from tests.website import stations_file

SLOW_EXPORT = """
import sys, time
from newsfinder.commands.shared.main import main
from newsfinder.publish.export import Export

def entries(*_):
    print("writing", flush=True)
    yield time.sleep(100)

Export.entries = entries
sys.argv = ["newsfinder", "export", "-o", "out/news.jsonl"]
main()
"""


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGHUP])
def test_a_stopped_export_leaves_no_draft(tmp_path, store, number):
    (out := tmp_path / "out").mkdir()
    (out / "news.jsonl").write_text("yesterday's")
    script = f"import signal; signal.signal({number}, signal.SIG_DFL){SLOW_EXPORT}"  # the tests may run under nohup
    with subprocess.Popen([sys.executable, "-c", script], cwd=tmp_path, stdout=subprocess.PIPE) as process:
        assert process.stdout.readline() == b"writing\n"
        assert len(list(out.iterdir())) == 2
        process.send_signal(number)
    assert process.returncode == 128 + number
    assert [file.read_text() for file in out.iterdir()] == ["yesterday's"]


@pytest.mark.parametrize(
    ("word", "advice"),
    [
        ("--raduis", "did you mean --radius?"),
        ("--local_only", "did you mean --local-only?"),
        ("--FORMAT=csv", "did you mean --format?"),
        ("--out", "did you mean --output?"),
        ("--abuot", "did you mean --about?"),
        ("--since-l", "did you mean --since-last?"),
        ("--writer", "see newsfinder export --help"),
        ("--latest", "see newsfinder export --help"),
    ],
)
def test_a_wrong_option_is_answered_only_with_one_like_it(capsys, word, advice):
    command, parser = export.Command(), argparse.ArgumentParser()
    command.add_options(parser)
    command.run([word], parser.parse_args([]))
    assert capsys.readouterr().err == f"newsfinder: unknown option {word}; {advice}\n"


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
@pytest.mark.parametrize(
    "command",
    ["--help", "--version", "near --help", "tags list", "near Seattle --stations s.csv -s DOWNLOAD_DELAY=0.1"],
)
def test_output_to_a_full_disk_ends_in_one_line(tmp_path, store, website, command):
    site = website().with_feed()
    site.fill()
    stations_file(tmp_path / "s.csv", site)
    with Path("/dev/full").open("w") as full:
        words = [sys.executable, "-m", "newsfinder", *command.split()]
        result = subprocess.run(words, cwd=tmp_path, stdout=full, stderr=subprocess.PIPE, text=True)
    assert result.returncode == 1 and "Traceback" not in result.stderr
    assert result.stderr.endswith("newsfinder: cannot write the output: No space left on device\n")


def test_a_crawl_stops_on_sigterm_under_another_programs_write_lock(website, store):
    site, locked = website().with_feed(), threading.Event()
    site.fill()
    site.routes["/feed/"] = lambda: locked.wait(100) and site.rss(site.newest())
    words = ["crawl", "rss", "-a", f"url={site.url}", "-s", "DOWNLOAD_DELAY=0"]
    script = "from newsfinder.store import database; database.BUSY_SECONDS = 1e6; import newsfinder.__main__"
    with subprocess.Popen([sys.executable, "-c", script, *words], stderr=subprocess.PIPE, text=True) as crawl:
        try:
            while "/feed/" not in site.asked:
                assert crawl.poll() is None
                time.sleep(0.05)
            with store.write():
                locked.set()
                time.sleep(1)  # so that it is most likely waiting already
                crawl.terminate()
                said = crawl.communicate(timeout=100)[1]
        finally:
            crawl.kill()
    assert crawl.returncode != 0 and "Traceback" not in said, said
