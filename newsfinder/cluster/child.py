"""A crawling child process, seen from both ends. Each message between them is one line of JSON: a (kind, value).

The child stops when its input closes, so it never outlives its parent, however that ends.
"""

import contextlib
import logging
import os
import subprocess
import sys
from collections.abc import Generator, Mapping
from typing import TYPE_CHECKING, Any

from newsfinder.cluster import serialization

if TYPE_CHECKING:
    from scrapy.settings import Settings

STOP_SECONDS = 3


class ChildProcess:
    """The parent's end."""

    def __init__(self, main: str, environment: Mapping[str, str] | None = None) -> None:
        """`main`: the function that the child runs, as "module:name"."""
        self.process = subprocess.Popen(
            [sys.executable, "-P", "-c", f"import pkgutil; pkgutil.resolve_name({main!r})()"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            # The user's heuristics and pipelines are found where the parent finds them.
            env={**os.environ, "PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path)), **(environment or {})},
            start_new_session=True,  # Ctrl-C reaches the parent alone
        )

    def send(self, kind: str, value: object) -> None:
        assert self.process.stdin
        line = f"{serialization.dumps((kind, value))}\n".encode()
        with contextlib.suppress(OSError, ValueError):  # it has ended, which its events will show
            self.process.stdin.write(line)
            self.process.stdin.flush()

    def events(self) -> Generator[tuple[str, Any], None, None]:
        """Up to its "end", whose value is its statistics."""
        assert self.process.stdout
        with self.process.stdout as lines:
            for line in lines:
                if line.endswith(b"\n"):
                    kind, value = serialization.loads(line)
                    yield kind, value
                    if kind == "end":
                        return
        yield "error", f"a crawling process ended unexpectedly, with status {self.process.wait()}"
        yield "end", {}

    def ask_to_stop(self) -> None:
        assert self.process.stdin
        with contextlib.suppress(OSError):
            self.process.stdin.close()

    def close(self) -> None:
        self.ask_to_stop()
        try:
            self.process.wait(STOP_SECONDS)
        except subprocess.TimeoutExpired:  # it only waits for replies that nobody wants
            self.process.kill()
            self.process.wait()


class ParentPipe(logging.Handler):
    """The child's end, which also carries its log."""

    def __init__(self) -> None:
        super().__init__()
        self._input = os.fdopen(os.dup(0), "rb")  # not sys.stdin, whose lock the listening thread would hold at exit
        self._output = os.fdopen(os.dup(1), "wb", buffering=0)
        os.dup2(2, 1)  # a user's print must not get into the pipe

    def receive(self) -> tuple[str, Any] | None:
        line = self._input.readline()
        return serialization.loads(line) if line.endswith(b"\n") else None

    def send(self, kind: str, value: object) -> None:
        assert self.lock
        rest = memoryview(f"{serialization.dumps((kind, value))}\n".encode())
        with self.lock, contextlib.suppress(BrokenPipeError):
            while rest:
                rest = rest[self._output.write(rest) :]

    def emit(self, record: logging.LogRecord) -> None:
        self.send("log", (record.name, record.levelno, self.format(record)))

    def configure(self, given: Mapping[str, Any]) -> "Settings":
        """Gives the project's settings with the parent's on top, and sends the log to the parent from now on."""
        from scrapy.settings import Settings

        settings = Settings()
        settings.setmodule("newsfinder.settings")
        settings.setdict({**given, "LOG_INSTALL_ROOT_HANDLER": "LOG_FILE" in given}, priority="cmdline")
        self.setLevel(settings["LOG_LEVEL"] if settings.getbool("LOG_ENABLED") else logging.CRITICAL)
        self.addFilter(lambda record: record.levelno != logging.INFO or not record.name.startswith("scrapy"))
        logging.root.addHandler(self)
        logging.root.setLevel(self.level)
        return settings


def relay_log(name: str, level: int, text: str) -> None:
    logging.getLogger(name).log(level, "%s", text)
