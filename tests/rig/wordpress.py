"""Debian's WordPress, installed and filled in a temporary folder, and served on loopback."""

import json
import os
import signal
from contextlib import contextmanager
from dataclasses import asdict, replace
from datetime import UTC, datetime
from pathlib import Path

from tests.rig import posts
from tests.rig.cache import copy_of_filled
from tests.rig.mariadb import mariadb
from tests.rig.processes import free_port, output_of, server
from tests.rig.story import Story, paragraphs_of

CORE = Path("/usr/share/wordpress")
PHP = Path(__file__).parent / "php"
FREE_PARAGRAPHS = 2
FILLED_AT = "http://courier.invalid"


@contextmanager
def wordpress(folder):
    copy_of_filled("wordpress", _fill, folder)
    public = folder / "public"
    (public / "wp-content" / "mu-plugins").mkdir()
    (public / "wp-includes").symlink_to(CORE / "wp-includes")
    for plugin in ("sources.php", "own_type.php", "paywall.php"):
        (public / "wp-content" / "mu-plugins" / plugin).symlink_to(PHP / plugin)

    with mariadb(folder) as socket:
        port = free_port()
        site = WordPress(folder, socket, f"http://127.0.0.1:{port}")
        command = ["php", "-d", "opcache.enable_cli=1", "-S", f"127.0.0.1:{port}", "-t", public, PHP / "router.php"]
        with server(command, ("127.0.0.1", port), folder / "php.log", site.env):
            yield site


def _fill(folder):
    (folder / "public" / "wp-content").mkdir(parents=True)
    (folder / "public" / "wp-content" / "themes").symlink_to(CORE / "wp-content" / "themes")
    with mariadb(folder, stop=signal.SIGTERM) as socket:
        WordPress(folder, socket, FILLED_AT).install()


class WordPress:
    authority = None

    def __init__(self, folder, socket, origin):
        self.folder = folder
        self.log = folder / "requests.log"
        self.log.touch()
        self._origin = origin
        self._compiled = folder / "compiled"  # or each script would compile all of WordPress again
        self._compiled.mkdir(exist_ok=True)
        self.env = os.environ | {
            "RIG_CORE": str(CORE),
            "RIG_FOLDER": str(folder),
            "RIG_SOCKET": socket,
            "RIG_ORIGIN": origin,
            "RIG_FREE_PARAGRAPHS": str(FREE_PARAGRAPHS),
            "PHP_CLI_SERVER_WORKERS": "3",
        }

    def install(self):
        (self.folder / "setup.json").write_text("{}")
        self._php("install.php", name=posts.SITE_NAME, zone=posts.ZONE.key)
        self._php(
            "fill.php",
            authors=posts.AUTHORS,
            pages={title: _blocks(paragraphs) for title, paragraphs in posts.PAGES.items()},
            posts=[self._row(post) for post in sorted(posts.year_of_posts(datetime.now(UTC)), key=_time_of)],
        )

    def use(self, setup):
        """Switches to a set-up, and undoes every edit."""
        self.setup = setup
        self.url = f"{self._origin}{setup.path}/"
        if not (files := self.folder / f"public{setup.path}").exists():
            files.symlink_to(self.folder / "public")
        (self.folder / "setup.json").write_text(json.dumps(asdict(setup)))
        self._php("switch.php", filled_at=FILLED_AT)
        self._php("edit.php", action="flush")  # in a new process, which has the new theme and permalinks from its start

    def change(self, **values):
        """Changes what the plugins do, and leaves the posts as they are."""
        self.setup = replace(self.setup, **values)
        (self.folder / "setup.json").write_text(json.dumps(asdict(self.setup)))

    def stories(self):
        """What is published now, newest first, from the database."""
        return [self._story(row) for row in json.loads(self._php("stories.php"))]

    def correct(self, key, paragraph):
        """Adds a last paragraph."""
        self._php("edit.php", action="append", id=key, html=_blocks([paragraph]))

    def delete(self, key):
        self._php("edit.php", action="trash", id=key)

    def undelete(self, key):
        self._php("edit.php", action="untrash", id=key)

    def reslug(self, key, slug):
        self._php("edit.php", action="reslug", id=key, slug=slug)

    def _php(self, script, **arguments):
        cache = [
            "-d",
            "opcache.enable_cli=1",
            "-d",
            "opcache.file_cache_only=1",
            "-d",
            f"opcache.file_cache={self._compiled}",
        ]
        return output_of("php", *cache, PHP / script, input=json.dumps(arguments), env=self.env)

    def _row(self, post):
        times = {"published": post.published, "modified": post.modified or post.published}
        in_utc = {name: f"{time.astimezone(UTC):%Y-%m-%d %H:%M:%S}" for name, time in times.items()}
        return asdict(post) | in_utc | {"slug": post.slug, "content": self._content(post)}

    def _content(self, post):
        if post.case == "blotter":
            items = "".join(f"<li>{line}</li>" for line in post.paragraphs)
            return f"<!-- wp:list -->\n<ul>{items}</ul>\n<!-- /wp:list -->"
        if post.case == "multi-page":
            page_break = "<!-- wp:nextpage -->\n<!--nextpage-->\n<!-- /wp:nextpage -->"
            return "\n\n".join([_blocks(post.paragraphs[:3]), page_break, _blocks(post.paragraphs[3:])])
        if post.case == "caption":
            figure = (
                f'<figure class="wp-block-image"><img src="{FILLED_AT}/wp-content/uploads/depot.jpg" alt=""/>'
                f'<figcaption class="wp-element-caption">{posts.CAPTION}</figcaption></figure>'
            )
            return f"<!-- wp:image -->\n{figure}\n<!-- /wp:image -->\n\n{_blocks(post.paragraphs)}"
        return _blocks(post.paragraphs)

    def _story(self, row):
        content = row.pop("content")
        paragraphs = paragraphs_of(content)
        free = FREE_PARAGRAPHS if row.pop("for_subscribers") else len(paragraphs)
        if row.pop("protected"):
            free = 0
        first_page, page_break, _ = content.partition("<!--nextpage-->")
        return Story(
            published=datetime.fromisoformat(row.pop("published")).astimezone(posts.ZONE),
            paragraphs=paragraphs[:free],
            withheld=paragraphs[free:],
            first_page=paragraphs_of(first_page) if page_break else None,
            **row,
        )


def _time_of(post):
    return post.published


def _blocks(paragraphs):
    return "\n\n".join(f"<!-- wp:paragraph -->\n<p>{each}</p>\n<!-- /wp:paragraph -->" for each in paragraphs)
