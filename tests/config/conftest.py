import json
import sys
from pathlib import Path

import pytest

from newsfinder.config import load_config, load_sites


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))
    return tmp_path


@pytest.fixture
def configured():
    """The configuration of a file with this text; None is the shipped file."""

    def load(text=None):
        if text is None:
            return load_config()
        Path("my.cfg").write_text(text)
        return load_config(Path("my.cfg"))

    return load


@pytest.fixture
def site(configured):
    """The rules of one site with these keys."""

    def load(config=None, **keys):
        Path("my.hjson").write_text(json.dumps({"base_urls": [{"url": "https://www.bugle.test/", **keys}]}))
        return load_sites(Path("my.hjson"), configured(config))[0]

    return load
