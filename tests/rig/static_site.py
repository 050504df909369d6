"""What the site generators share: the posts are their content files, and a file server serves what they build."""

import shutil
import ssl
import threading
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

from tests.rig import posts
from tests.rig.processes import output_of
from tests.rig.story import Story


class StaticSite:
    """A subclass has `build()`, which makes `public` from `posts` and `setup`, and `path_of(post)`."""

    has_images = False

    def __init__(self, folder, url, authority):
        self.source, self.public, self.log = folder / "source", folder / "public", folder / "requests.log"
        self.log.touch()
        self.url = url
        self.authority = authority
        self._as_built = None

    @classmethod
    @contextmanager
    def served(cls, folder, tls=False):
        class Files(SimpleHTTPRequestHandler):
            def __init__(self, *arguments):
                super().__init__(*arguments, directory=site.public)

            def handle(self):
                with suppress(ssl.SSLError, ConnectionError):  # a client that refuses the certificate, or hangs up
                    super().handle()

            def log_request(self, code, size=None):
                with site.log.open("a") as log:
                    print(int(code), self.path, file=log)

            def log_message(self, *arguments):
                pass

        with ThreadingHTTPServer(("127.0.0.1", 0), Files) as server:
            authority = _encrypt(server, folder) if tls else None
            site = cls(folder, f"{'https' if tls else 'http'}://127.0.0.1:{server.server_port}/", authority)
            threading.Thread(target=server.serve_forever, daemon=True).start()
            try:
                yield site
            finally:
                server.shutdown()

    def use(self, setup):
        """Switches to a set-up, and undoes every edit."""
        if setup != self._as_built:
            self.setup = setup
            self.posts = [post for post in posts.year_of_posts(datetime.now(UTC)) if post.case != "protected"]
            self._rebuild()
            self._as_built = setup

    def stories(self):
        """What is published now, newest first."""
        published = [post for post in self.posts if (self.public / self.path_of(post)).exists()]
        return [self._story(post) for post in sorted(published, key=lambda post: post.published, reverse=True)]

    def correct(self, key, paragraph):
        """Adds a last paragraph."""
        post = next(post for post in self.posts if post.slug == key)
        post.paragraphs = [*post.paragraphs, paragraph]
        post.modified = datetime.now(posts.ZONE).replace(microsecond=0)
        self._rebuild()
        self._as_built = None

    def image_of(self, post):
        return f"images/{post.slug}.jpg" if self.has_images and post.image else None

    def write(self, name, text):
        (self.source / name).parent.mkdir(parents=True, exist_ok=True)
        (self.source / name).write_text(text, encoding="utf-8")

    def _rebuild(self):
        for folder in (self.source, self.public):
            shutil.rmtree(folder, ignore_errors=True)
        self.build()

    def _story(self, post):
        image = self.image_of(post)
        return Story(
            key=post.slug,
            url=self.url + self.path_of(post),
            title=post.title,
            published=post.published,
            author=post.author,
            paragraphs=post.paragraphs,
            image=image and self.url + image,
            categories=[post.section, *post.tags],
            case=post.case,
        )


def body_of(post):
    """Its HTML."""
    if post.case == "blotter":
        return f"<ul>{''.join(f'<li>{line}</li>' for line in post.paragraphs)}</ul>"
    return html_of(post.paragraphs)


def html_of(paragraphs):
    return "\n".join(f"<p>{each}</p>" for each in paragraphs)


def _encrypt(server, folder):
    """Gives the server a certificate from a new authority, and returns the authority's file."""
    new = ["openssl", "req", "-x509", "-noenc", "-days", "7", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256"]
    authority = ["-subj", "/CN=Rig authority", "-addext", "keyUsage=critical,keyCertSign"]
    output_of(*new, *authority, "-keyout", "authority.key", "-out", "authority.pem", cwd=folder)
    site = ["-subj", "/CN=127.0.0.1", "-addext", "subjectAltName=IP:127.0.0.1", "-addext", "basicConstraints=CA:FALSE"]
    signed = ["-CA", "authority.pem", "-CAkey", "authority.key"]
    output_of(*new, *site, *signed, "-keyout", "site.key", "-out", "site.pem", cwd=folder)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(folder / "site.pem", folder / "site.key")
    server.socket = context.wrap_socket(server.socket, server_side=True, do_handshake_on_connect=False)
    return folder / "authority.pem"
