import argparse
import email.policy
import io
import json
import threading
from datetime import UTC, datetime
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from importlib import import_module
from itertools import count
from socketserver import StreamRequestHandler, TCPServer

import pytest

from newsfinder.items import Article, Station
from newsfinder.newsroom.intake import Intake
from newsfinder.urls import story_id

TOKEN = "s3cr3tT0ken"
SEATTLE = Station("https://www.soundherald.example/", "The Sound Herald", None, "Seattle", "WA", 47.61, -122.33)
SPOKANE = Station("https://inlandpost.example/", "Inland Post", None, "Spokane", "WA", 47.66, -117.43)


@pytest.fixture
def command(capfd, tmp_path, monkeypatch):
    """Runs a command in this process, which is much quicker than `cli`. The result has status, out and err."""
    monkeypatch.chdir(tmp_path)

    def run(name, *args, input=""):
        monkeypatch.setattr("sys.stdin", io.StringIO(input))
        instance, parser = import_module(f"newsfinder.commands.{name}").Command(), argparse.ArgumentParser()
        instance.add_options(parser)
        instance.run([], parser.parse_args(args))
        out, err = capfd.readouterr()
        return argparse.Namespace(status=instance.exitcode, out=out, err=err)

    return run


@pytest.fixture
def receive(store):
    """Stores a story as a crawl does."""
    intake, numbers = Intake(store), count(1)

    def run(title, *, far=False, now=None, **fields):
        station, now = SPOKANE if far else SEATTLE, now or datetime.now(UTC)
        url = fields.pop("url", None) or f"{station.url}news/story-{next(numbers)}"
        article = Article(url, story_id(url), title, **{"published": now, "fetched": now} | fields)
        intake.receive(article, station, feed_url=None, since=datetime.min.replace(tzinfo=UTC), now=now)
        return article

    return run


@pytest.fixture
def mock():
    """A service that takes any post, unless `.refuses` gives it a status. A refusal repeats the request's secrets."""

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            post = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            status = server.refuses(post) or 200
            if status == 200:
                server.posts.append(post)
                server.paths.append(self.path)
            reply = f"{self.path} {self.headers}" if status != 200 else "ok" if "attachments" in post else "{}"
            self.send_response(status)
            self.end_headers()
            self.wfile.write(reply.encode())

        def log_message(self, *_):
            pass

    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    server.posts, server.paths, server.refuses = [], [], lambda post: None
    server.host = f"127.0.0.1:{server.server_port}"
    server.hook = f"http://{server.host}/hook/{TOKEN}?key={TOKEN}"
    server.titles = lambda: [post["title"] for post in server.posts]
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    yield server
    server.shutdown()
    server.server_close()


@pytest.fixture
def mailbox():
    """Just enough of an SMTP server to take messages."""

    class Handler(StreamRequestHandler):
        def handle(self):
            self.wfile.write(b"220 ready\r\n")
            for line in self.rfile:
                if line.upper().startswith(b"DATA"):
                    self.wfile.write(b"354 go on\r\n")
                    data = b"".join(iter(self.rfile.readline, b".\r\n"))
                    server.messages.append(email.message_from_bytes(data, policy=email.policy.default))
                self.wfile.write(b"250 ok\r\n")

    with TCPServer(("127.0.0.1", 0), Handler) as server:
        server.messages, server.port = [], server.server_address[1]
        threading.Thread(target=server.handle_request, daemon=True).start()
        yield server
