"""With a real redis-server and real workers."""

import signal
import sys

import pytest

from newsfinder.cluster import redis_transport
from newsfinder.errors import NewsfinderError
from newsfinder.newsroom import Newsroom
from tests.cluster.conftest import free_port, held_page, stored, until

QUICK = "-s", "DOWNLOAD_DELAY=0"


def test_two_workers_of_which_one_is_killed_store_what_one_process_stores(
    cli, start, worker, redis_server, region, tmp_path, home
):
    sites, stations = region(6)
    for site in sites[::5]:
        site.publish("Ferry strike ends after a long night", seed="agency copy")
    alone = tmp_path / "alone"
    for each in (home, alone):
        with Newsroom(each / "newsfinder.db") as room:
            room.tags.add("Our own", hints=["ferry strike"])
    assert cli("crawl", "local", "-a", f"stations={stations}", *QUICK, env={"NEWSFINDER_HOME": alone}).returncode == 0

    asked, release = held_page(sites[0])
    doomed = worker()
    dispatch = start("dispatch", "--stations", stations, "--redis", redis_server.url, "--batch", 2, *QUICK)
    assert asked.wait(60)
    doomed.kill()
    survivor = worker()
    assert dispatch.wait(60) == 0, dispatch.said()
    release.set()

    assert "goes out again: its worker is gone" in dispatch.said()
    assert dispatch.said().count("Batch: stations=2") == 3
    assert "20 stories from 6 of 6 stations" in dispatch.said()
    assert stored(home) == stored(alone)
    assert sum("our-own" in line["tags"] and len(line["story"]) == 2 for line in stored(home).values()) == 2
    assert not (tmp_path / "elsewhere").exists()
    survivor.terminate()
    assert survivor.wait(20) == 0
    until(lambda: not list(tmp_path.glob("newsfinder-*")))  # not even the killed one leaves its folder


def test_the_daemon_dispatches_and_outlasts_a_restart_of_redis(start, worker, redis_server, region, home):
    sites, stations = region(2)
    worker()
    often = "--floor", "1s", "--ceiling", "1s"
    daemon = start("daemon", "--dispatch", "--redis", redis_server.url, "--stations", stations, *often, *QUICK)
    until(lambda: "new=6" in daemon.said())
    redis_server.down()
    story = sites[0].publish(hours_ago=0)
    redis_server.up()

    until(lambda: any(line["title"] == story.title for line in stored(home).values()))
    daemon.send_signal(signal.SIGTERM)
    assert daemon.wait(20) == 0
    assert "Traceback" not in daemon.said()
    assert sites[0].asked.count("/robots.txt") == 1


def test_a_second_dispatcher_is_refused_until_the_first_has_ended(redis_server):
    first = redis_transport.RedisTransport(redis_server.url, print)
    with pytest.raises(NewsfinderError, match="another dispatcher"):
        redis_transport.RedisTransport(redis_server.url, print)
    first.close()
    redis_transport.RedisTransport(redis_server.url, print).close()


def test_redis_going_down_is_an_error(redis_server, monkeypatch):
    monkeypatch.setattr(redis_transport, "REDIS_PATIENCE", 0.5)
    transport = redis_transport.RedisTransport(redis_server.url, print)
    redis_server.down()
    with pytest.raises(NewsfinderError, match=f"Redis at {redis_server.url} is down"):
        transport.run({"seconds": 1})
    transport.close()


def test_a_missing_worker_is_reported(redis_server, monkeypatch):
    monkeypatch.setattr(redis_transport, "NO_WORKER_AFTER", 0)
    said = []
    transport = redis_transport.RedisTransport(redis_server.url, said.append, worker_patience=1)
    with pytest.raises(NewsfinderError, match="no worker takes batches"):
        transport.run({"seconds": 1})
    assert said == [f"Waiting for a worker. Start one with: newsfinder worker --redis {redis_server.url}"]
    assert transport.queue.count == 0
    transport.close()


@pytest.mark.parametrize("words", [["worker"], ["dispatch", "--stations", "stations.csv"]])
def test_no_redis_gives_one_line_without_the_password(cli, region, words):
    sites, _ = region(1)
    result = cli(*words, "--redis", f"redis://:hunter2@127.0.0.1:{free_port()}")
    assert (result.returncode, result.stderr.count("\n"), sites[0].hits) == (1, 1, [])
    assert "cannot be used" in result.stderr
    assert "hunter2" not in result.stderr


@pytest.mark.parametrize(("module", "extra"), [("rq", "cluster"), ("boto3", "lambda")])
def test_a_missing_extra_is_named(start, module, extra):
    program = f"import sys; sys.modules['{module}'] = None; from newsfinder.commands.shared.main import main; main()"
    where = ("--lambda", "f") if extra == "lambda" else ("--redis", f"127.0.0.1:{free_port()}")
    process = start("dispatch", *where, program=[sys.executable, "-c", program])
    assert process.wait(30) == 1
    assert process.said() == f"newsfinder: this needs {module}. Install with: pip install 'newsfinder[{extra}]'\n"
