"""Bluesky, X and TLS, against mocks on loopback."""

import json
import ssl
import subprocess
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit

import pytest
import requests

from newsfinder.items import Article
from newsfinder.publish.services import PostError, Service

BLUESKY, X = "bluesky://herald.bsky.social@app-pass-word", "x://KEY/SECRET/TOKEN/TOKENSECRET?mode=tweet"
STORY = Article("https://herald.example/café?a=1", title="Café’s 🎉 opening at https://evil.example", station="Herald")
HOST = {"type": "AtprotoPersonalDataServer", "serviceEndpoint": "https://pds.example"}


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.answer(200, {"did": "did:plc:herald", "service": [HOST]})

    def do_POST(self):
        server, body = self.server, self.rfile.read(int(self.headers["Content-Length"]))
        if self.path.endswith("createSession"):
            server.logins += 1
            server.token = f"token{server.logins}"
            self.answer(200, {"accessJwt": server.token}, server.logins_left)
        elif self.path.endswith("createRecord") and self.headers["Authorization"] != f"Bearer {server.token}":
            self.answer(400, {"error": "ExpiredToken"})
        else:
            server.posts.append(json.loads(body))
            self.answer(server.status, {"data": {"id": "1"}}, server.posts_left)

    def answer(self, status, reply, left=99):
        self.send_response(status)
        for prefix in ("ratelimit", "x-rate-limit"):
            self.send_header(f"{prefix}-remaining", left)
            self.send_header(f"{prefix}-reset", int(time.time()) + 86_400)
        self.end_headers()
        self.wfile.write(json.dumps(reply).encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def start():
    started = []

    def serve(tls=None):
        started.append(server := ThreadingHTTPServer(("127.0.0.1", 0), Handler))
        vars(server).update(logins=0, token=None, posts=[], status=200, logins_left=99, posts_left=99)
        if tls:
            server.socket = tls.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        return server

    yield serve
    for server in started:
        server.shutdown()
        server.server_close()


@pytest.fixture
def mock(start, monkeypatch):
    """Every request that Apprise makes goes to the server, whatever its host."""
    server, request = start(), requests.Session.request

    def local(session, method, url, **options):
        return request(session, method, f"http://127.0.0.1:{server.server_port}{urlsplit(url).path}", **options)

    monkeypatch.setattr(requests.Session, "request", local)
    return server


@pytest.mark.parametrize(("path", "shown"), [("", "https://herald.example/caf"), ("b" * 400, "herald.example")])
def test_only_the_storys_link_is_clickable_on_bluesky(mock, path, shown):
    Service(BLUESKY).post(Article(STORY.url + path, title=STORY.title))
    [record] = [post["record"] for post in mock.posts]
    [facet] = record["facets"]
    linked = record["text"].encode()[facet["index"]["byteStart"] : facet["index"]["byteEnd"]].decode()
    assert linked == record["text"].splitlines()[-1]
    assert linked.startswith(shown)
    assert facet["features"] == [
        {"$type": "app.bsky.richtext.facet#link", "uri": f"https://herald.example/caf%C3%A9?a=1{path}"}
    ]


def test_one_login_serves_many_rounds_until_it_is_revoked(mock, home):
    for _ in range(3):
        Service(BLUESKY).post(STORY)
    assert (mock.logins, len(mock.posts)) == (1, 3)
    mock.token = None
    for _ in range(2):
        Service(BLUESKY).post(STORY)
    assert (mock.logins, len(mock.posts)) == (2, 5)
    assert (home / "sessions").stat().st_mode & 0o077 == 0


def test_the_days_last_login_still_posts(mock):
    mock.logins_left = 0
    Service(BLUESKY).post(STORY)
    assert len(mock.posts) == 1


@pytest.mark.parametrize("target", [BLUESKY, X])
def test_a_rate_limit_that_is_used_up_is_not_slept_through(mock, target):
    mock.posts_left, service = 0, Service(target)
    service.post(STORY)
    with pytest.raises(PostError, match="rate limit is used up"):
        service.post(STORY)
    assert len(mock.posts) == 1


def test_x_without_credit(mock):
    mock.status = 402
    with pytest.raises(PostError, match=r"X answered with status 402: .*charges for each post"):
        Service(X).post(STORY)


def test_a_webhook_is_trusted_by_the_same_authorities_as_a_site(start, tmp_path, monkeypatch):
    make = "openssl req -x509 -nodes -newkey rsa:2048 -subj /CN=hook -addext subjectAltName=IP:127.0.0.1"
    subprocess.run([*make.split(), "-keyout", "key.pem", "-out", "own.pem"], cwd=tmp_path, check=True)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(tmp_path / "own.pem", tmp_path / "key.pem")
    server = start(context)
    monkeypatch.delenv("REQUESTS_CA_BUNDLE", raising=False)
    hook = f"https://127.0.0.1:{server.server_port}/hook"
    with pytest.raises(PostError):
        Service(hook).post(STORY)
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "own.pem"))
    Service(hook).post(STORY)
    assert len(server.posts) == 1
