"""boto3 and AWS's own runtime client, on either side of a stand-in for Lambda on loopback."""

import json
import queue
import sys
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import pytest

from newsfinder import __version__
from newsfinder.cluster import lambda_transport
from newsfinder.cluster.batch import run_batch
from newsfinder.cluster.fleet import BatchLost
from newsfinder.errors import NewsfinderError
from tests.cluster.conftest import stored

EVENT = {"seconds": 0}


class Service(BaseHTTPRequestHandler):
    """Invoke, and the runtime API from which one function instance takes its events."""

    protocol_version = "HTTP/1.1"

    def do_GET(self):
        event = self.server.events.get()
        headers = {
            "Lambda-Runtime-Aws-Request-Id": "1",
            "Lambda-Runtime-Deadline-Ms": int((time.time() + self.server.function_timeout) * 1000),
            "Lambda-Runtime-Invoked-Function-Arn": "arn:aws:lambda:us-east-1:000000000000:function:news",
            "Content-Type": "application/json",
        }
        self.reply(200, headers, event)

    def do_POST(self):
        server, body = self.server, self.rfile.read(int(self.headers["Content-Length"]))
        if self.path.startswith("/2018-06-01/runtime/"):
            server.results.put((200, {"X-Amz-Function-Error": "Unhandled"} if "error" in self.path else {}, body))
            self.reply(202, {}, b"{}")
            return
        server.invoked.append(self.path)
        if not server.scripted:
            server.events.put(body)
        if reply := server.scripted.pop(0) if server.scripted else server.results.get(timeout=60):
            self.reply(*reply)
        else:
            self.close_connection = True

    def reply(self, status, headers, body):
        self.send_response(status)
        for name, value in (headers | {"Content-Length": len(body)}).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


@pytest.fixture
def service(monkeypatch, tmp_path):
    server = ThreadingHTTPServer(("127.0.0.1", 0), Service)
    server.events, server.results, server.scripted, server.invoked = queue.Queue(), queue.Queue(), [], []
    server.function_timeout, server.address = 900, f"127.0.0.1:{server.server_port}"
    server.handle_error = lambda *_: None
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    monkeypatch.setattr("boto3.DEFAULT_SESSION", None)
    monkeypatch.delenv("AWS_PROFILE", raising=False)
    for name, value in {
        "AWS_ENDPOINT_URL_LAMBDA": f"http://{server.address}",
        "AWS_ACCESS_KEY_ID": "dummy",
        "AWS_SECRET_ACCESS_KEY": "dummy",
        "AWS_DEFAULT_REGION": "us-east-1",
        "AWS_EC2_METADATA_DISABLED": "true",
        "AWS_CONFIG_FILE": str(tmp_path / "none"),
        "AWS_SHARED_CREDENTIALS_FILE": str(tmp_path / "none"),
    }.items():
        monkeypatch.setenv(name, value)
    yield server
    server.shutdown()
    server.server_close()


def test_dispatch_runs_its_batches_under_the_runtime_client(service, start, cli, region, home, tmp_path):
    pytest.importorskip("awslambdaric")
    sites, stations = region(3)
    environment = {"AWS_LAMBDA_RUNTIME_API": service.address, "NEWSFINDER_HOME": str(tmp_path / "read-only")}
    start("newsfinder.cluster.batch.run_batch", program=[sys.executable, "-m", "awslambdaric"], env=environment)
    options = "--lambda", "news", "--invocations", 1, "--batch", 2, "-s", "DOWNLOAD_DELAY=0"
    result = cli("dispatch", "--stations", stations, *options)

    assert result.returncode == 0, result.stderr
    assert service.invoked == ["/2015-03-31/functions/news/invocations"] * 2
    assert {line["url"] for line in stored(home).values()} == {u for s in sites for u in s.urls(s.newest(3))}
    assert not (tmp_path / "read-only").exists()

    service.function_timeout = 3  # Lambda's default
    result = cli("dispatch", "--stations", stations, *options)
    assert result.returncode == 1
    assert "is too short: set it to 900" in result.stderr


def test_the_crawl_ends_before_the_function_does(monkeypatch):
    monkeypatch.setattr("newsfinder.cluster.serialization.unpack", str)
    monkeypatch.setattr("newsfinder.cluster.batch._crawl", lambda _, deadline, *__: deadline - time.monotonic())
    event = {"newsfinder": __version__, "seconds": 600, "most_bytes": 1, "batch": ""}
    assert 0 < run_batch(event, SimpleNamespace(get_remaining_time_in_millis=lambda: 60_000)) <= 45


def test_another_event_is_refused():
    assert run_batch({"key1": "value1"})["error"] == "this is no batch from `newsfinder dispatch`"


def refusal(status, kind):
    return status, {"X-Amzn-ErrorType": kind}, b'{"message": "no"}'


def failure(**error):
    return 200, {"X-Amz-Function-Error": "Unhandled"}, json.dumps(error).encode()


def test_throttling_is_waited_out(service, monkeypatch):
    monkeypatch.setattr(lambda_transport, "THROTTLED_WAITS", (0, 0, 0))
    service.scripted = [refusal(429, "TooManyRequestsException")] * 2 + [(200, {}, b'{"result": "r"}')]
    assert lambda_transport.LambdaTransport("news", 1).run(EVENT) == {"result": "r"}


@pytest.mark.parametrize(
    ("reply", "raised", "words"),
    [
        (refusal(404, "ResourceNotFoundException"), NewsfinderError, "news cannot be used.*ResourceNotFound"),
        (refusal(403, "AccessDeniedException"), NewsfinderError, "AccessDenied"),
        (failure(errorType="Runtime.ImportModuleError", errorMessage="no newsfinder"), NewsfinderError, "no newsf"),
        ((200, {}, b'"Hello"'), NewsfinderError, "its handler is not"),
        (refusal(500, "ServiceException"), BatchLost, "ServiceException"),
        (failure(errorMessage="Task timed out"), BatchLost, "Task timed out"),
        (None, BatchLost, "connection to Lambda broke"),
    ],
)
def test_what_is_redone_and_what_ends_the_run(service, monkeypatch, reply, raised, words):
    monkeypatch.setattr(lambda_transport, "WRAP_UP_SECONDS", 0)
    service.scripted = [reply]
    with pytest.raises(raised, match=words):
        lambda_transport.LambdaTransport("news", 1).run(EVENT)
    assert len(service.invoked) == 1
