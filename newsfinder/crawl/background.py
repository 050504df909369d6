"""A crawl in a child process, for callers that cannot give Twisted their main thread, or need it twice.

The child is `python -m newsfinder.commands.shared.child`. It reads its job from standard input as JSON, and writes
one JSON event a line.
"""

import json
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Mapping
from typing import Any

from newsfinder.errors import InputError, NewsfinderError
from newsfinder.items import Article

STOP_SECONDS = 10


class BackgroundCrawl:
    """Iterate over it for the stories. `done` and `total` count stations meanwhile."""

    def __init__(
        self, arguments: Mapping[str, str], spider: str = "local", settings: Mapping[str, Any] | None = None
    ) -> None:
        self.done = self.total = 0
        self.messages: list[str] = []
        self._stopped = False
        self._log = tempfile.TemporaryFile("w+", encoding="utf-8", errors="replace")  # noqa: SIM115
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", "newsfinder.commands.shared.child"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self._log,
            text=True,
        )
        assert self._process.stdin
        job = {"spider": spider, "arguments": dict(arguments), "settings": dict(settings or {})}
        print(json.dumps(job), file=self._process.stdin, flush=True)

    def __iter__(self) -> Iterator[Article]:
        assert self._process.stdin
        assert self._process.stdout
        try:
            for line in self._process.stdout:
                match json.loads(line) if line.endswith("\n") else None:
                    case {"story": story}:
                        yield Article.from_line(story)
                    case {"done": done, "total": total}:
                        self.done, self.total = done, total
                    case {"message": message}:
                        self.messages.append(message)
                    case {"error": message, "status": status}:
                        raise (InputError if status == InputError.exit_status else NewsfinderError)(message)
            if self._process.wait() and not self._stopped:
                self._log.seek(0)
                raise NewsfinderError(f"the crawl ended unexpectedly: {self._log.read()[-500:].strip()}")
        finally:
            self._process.stdout.close()  # or the child might wait for ever to write its next line
            self.stop()
            self._process.stdin.close()
            self._log.close()

    def stop(self) -> None:
        self._stopped = True
        self._process.terminate()
        try:
            self._process.wait(STOP_SECONDS)
        except subprocess.TimeoutExpired:
            self._process.kill()
            self._process.wait()
