from contextlib import ExitStack
from functools import cache

import pytest
from selectolax.lexbor import LexborHTMLParser
from werkzeug.security import generate_password_hash

from newsfinder import clock
from newsfinder.newsroom import Newsroom
from newsfinder.store import editors
from newsfinder.web.app import create_app
from newsfinder.web.site import Site
from tests.web import browsing, town

PASSWORD = "a long password"


@cache
def _hashed():
    return generate_password_hash(PASSWORD, "pbkdf2:sha256:1")  # a cheap one, for the tests' many log-ins


class Visitor:
    """Someone with a cookie jar, who reads the site's pages and sends its forms."""

    def __init__(self, app, **environ):
        self.app, self.client = app, app.test_client()
        self.client.environ_base.update(environ)
        self.get = self.client.get

    def page(self, path, status=200, **options):
        response = self.get(path, **options)
        assert response.status_code == status, response.text
        return LexborHTMLParser(response.text)

    def text(self, path, status=200, **options):
        return " ".join(self.page(path, status, **options).css_first("main").text().split())

    def headlines(self, path):
        return [node.text() for node in self.page(path).css(".card h2")]

    def token(self):
        return self.page("/-/login").css_first("[name=csrf]").attributes["value"]

    def post(self, path, status=303, **fields):
        response = self.client.post(path, data={"csrf": self.token()} | fields)
        assert response.status_code == status, response.text
        return response

    def log_in(self, name="maria", password=PASSWORD, status=303, **fields):
        return self.post("/-/login", status, name=name, password=password, **fields)


@pytest.fixture
def room(store):
    return Newsroom(store)


@pytest.fixture
def news(store):
    town.fill(store)


@pytest.fixture
def maria(store):
    editors.add(store, "maria", _hashed(), clock.now())
    return "maria", PASSWORD


@pytest.fixture(scope="session")
def compiled(tmp_path_factory):
    from jinja2 import FileSystemBytecodeCache

    return FileSystemBytecodeCache(tmp_path_factory.mktemp("templates"))


@pytest.fixture
def visit(tmp_path, compiled):
    """`visit(**settings)` starts a site and comes to it; `visit(app, **environ)` comes to a running one."""

    def start(app=None, **options):
        if app:
            return Visitor(app, **options)
        app = create_app(Site(**{"stations": town.stations_file(tmp_path / "town.csv")} | options))
        app.jinja_env.bytecode_cache = compiled
        app.testing = True
        return Visitor(app)

    return start


@pytest.fixture
def reader(visit, news):
    return visit(region=town.MISSOULA)


@pytest.fixture
def editor(visit, reader, maria):
    visitor = visit(reader.app)
    visitor.log_in()
    return visitor


@pytest.fixture(scope="module")
def browser():
    stack = ExitStack()
    yield browsing.THREAD.submit(stack.enter_context, browsing.chromium()).result()
    browsing.THREAD.submit(stack.close).result()


@pytest.fixture
def origin(news, tmp_path):
    stations = town.stations_file(tmp_path / "town.csv")
    site = Site(region=town.MISSOULA, stations=stations, tiles="https://t.example/{z}/{x}/{y}")
    with browsing.served(site) as address:
        yield address
