import json

import pytest

from tests.publish.report import week


@pytest.fixture
def load(command, tmp_path):
    def run(lines):
        week.write(tmp_path, lines)
        assert f"Imported {len(lines)} new" in command("import", "week.jsonl").err

    return run


@pytest.fixture
def stored(load):
    load(week.STORIES)


@pytest.fixture
def report(command):
    def run(*args, stations="stations.csv"):
        result = command("report", *args, "--json", *(["--stations", stations] if stations else []))
        assert result.status == 0, result.err
        return json.loads(result.out)

    return run


@pytest.fixture
def export(command):
    def run(*args):
        result = command("export", *args)
        assert result.status == 0, result.err
        return [json.loads(line) for line in result.out.splitlines()]

    return run
