# make news [PLACE="Missoula, MT"] [RADIUS=30] [OUT=news.jsonl]
PLACE ?= Seattle, WA
RADIUS ?= 30
OUT ?= news.jsonl
PYTHON ?= python3
BIN := .venv/bin

.PHONY: news test test-real check setup
.DEFAULT_GOAL := news

news: .venv/installed
	$(BIN)/scrapy crawl local -a place="$(PLACE)" -a radius="$(RADIUS)" -O "$(OUT)"

test: .venv/installed-dev
	$(BIN)/pytest -q -n auto -rfEs

# WordPress, Hugo and Pelican on loopback: see docs/real-sites.md.
test-real: .venv/installed-dev
	REAL_SITES=1 $(BIN)/pytest -q -n auto tests/rig

check: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

setup: .venv/installed-dev

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable .
	touch $@

.venv/installed-dev: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable ".[dev]"
	touch $@ .venv/installed
