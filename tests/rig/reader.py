"""Runs newsfinder on a site, as a user would, and notes what the server was asked."""

import json
import os
import shlex
import socket
import subprocess
import sys
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from tests.rig.posts import SITE_NAME, ZONE

ROOT = Path(__file__).resolve().parents[2]
LATITUDE, LONGITUDE = 46.87, -113.99


@dataclass
class Run:
    started: datetime
    lines: list[dict]
    requests: list[str]  # "STATUS PATH"
    messages: str

    def line_of(self, story):
        return next((line for line in self.lines if line["url"] == story.url), None)


class Reader:
    """One user of one site, with a store in this folder that lasts from run to run."""

    def __init__(self, site, folder):
        self.site = site
        self._home, self._stations, self._output = folder / "home", folder / "stations.csv", folder / "lines.jsonl"
        self._stations.write_text(
            "url,name,city,state,latitude,longitude,timezone\n"
            f"{site.url},{SITE_NAME},Missoula,MT,{LATITUDE},{LONGITUDE},{ZONE.key}\n"
        )

    def crawl(self, **arguments):
        return self._run(self._crawl_words(arguments))

    def export(self):
        return self._run(["newsfinder", "export", "-o", str(self._output)])

    def shell_command(self, **arguments):
        """The crawl, as one would type it in the checkout."""
        variables = [f"{name}={shlex.quote(value)}" for name, value in self._variables().items()]
        return " ".join([*variables, shlex.join(self._crawl_words(arguments))])

    def _crawl_words(self, arguments):
        arguments = {"stations": self._stations, "lat": LATITUDE, "lon": LONGITUDE, "kinds": "all"} | arguments
        options = [word for name, value in arguments.items() for word in ("-a", f"{name}={value}")]
        return ["scrapy", "crawl", "local", *options, "-s", "DOWNLOAD_DELAY=0", "-O", str(self._output)]

    def _run(self, words):
        started, asked_before = datetime.now(UTC), len(self._requests())
        with socket.socket() as dead_end:  # bound, but not listening: the proxy for every other host
            dead_end.bind(("127.0.0.1", 0))
            proxy = f"http://127.0.0.1:{dead_end.getsockname()[1]}"
            proxies = {"http_proxy": proxy, "https_proxy": proxy, "no_proxy": "127.0.0.1,localhost"}
            done = subprocess.run(
                [sys.executable, "-m", *words],
                cwd=ROOT,
                env=os.environ | proxies | {name.upper(): value for name, value in proxies.items()} | self._variables(),
                stdin=subprocess.DEVNULL,
                capture_output=True,
                text=True,
                timeout=600,
            )
        if done.returncode:
            raise RunFailed(f"{shlex.join(words)} ended with status {done.returncode}:\n{done.stderr}")
        with self._output.open(encoding="utf-8") as output:
            lines = [json.loads(line) for line in output]
        return Run(started, lines, self._requests()[asked_before:], done.stderr)

    def _requests(self):
        return self.site.log.read_text().splitlines()

    def _variables(self):
        trust = {"SSL_CERT_FILE": str(self.site.authority)} if self.site.authority else {}
        return {"NEWSFINDER_HOME": str(self._home)} | trust


class RunFailed(Exception):
    pass
