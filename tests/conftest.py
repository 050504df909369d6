import os
import subprocess
import sys

import pytest
from hypothesis import settings

from newsfinder.store import Store

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=100, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """Each test has a store of its own, and no way out: every other host goes to a closed port on loopback."""
    monkeypatch.setenv("NEWSFINDER_HOME", str(tmp_path / "home"))
    for name in ("http_proxy", "https_proxy", "HTTP_PROXY", "HTTPS_PROXY"):
        monkeypatch.setenv(name, "http://127.0.0.1:9")
    for name in ("no_proxy", "NO_PROXY"):
        monkeypatch.setenv(name, "127.0.0.1,localhost")
    return tmp_path / "home"


@pytest.fixture
def store(home):
    with Store() as opened:
        yield opened


@pytest.fixture
def cli(tmp_path):
    """Runs `newsfinder ARGS` in the test's folder."""

    def run(*args, input=None, env=None, timeout=120):
        return subprocess.run(
            [sys.executable, "-m", "newsfinder", *map(str, args)],
            cwd=tmp_path,
            env=os.environ | (env or {}),
            input=input or "",
            capture_output=True,
            text=True,
            timeout=timeout,
        )

    return run
