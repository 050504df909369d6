"""The direction of imports, and what is loaded when."""

import ast
import subprocess
import sys
from pathlib import Path

import pytest

PACKAGE = Path(__file__).parents[1] / "newsfinder"

# Top first. A part may import its own row and those below; docs/architecture.md shows the same.
LAYERS = [
    "__init__ __main__",
    "commands",
    "cli",
    "web daemon cluster finder",
    "spiders",
    "pipelines",
    "crawl",
    "middlewares",
    "publish options",
    "newsroom",
    "directory extraction settings",
    "store",
    "config",
    "discovery editorial",
    "heuristics",
    "parse geo",
    "userfiles",
    "items",
    "urls",
    "errors limits paths clock",
]
LEVEL = {part: level for level, row in enumerate(LAYERS) for part in row.split()}
MAY_USE_SCRAPY = {"commands", "cli", "daemon", "cluster", "spiders", "pipelines", "crawl", "middlewares"}


def imports():
    for path in sorted(PACKAGE.rglob("*.py")):
        name = path.relative_to(PACKAGE).as_posix()
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.Import):
                yield from ((name, alias.name) for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                assert not node.level, f"{name} has a relative import"
                yield from ((name, f"{node.module}.{alias.name}") for alias in node.names)


def part_of(name):
    return name.partition("/")[0].removesuffix(".py")


def test_imports_run_one_way():
    upward = [
        (name, module)
        for name, module in imports()
        if module.startswith("newsfinder.")
        and (target := module.split(".")[1]) != "__version__"
        and LEVEL[target] < LEVEL[part_of(name)]
        and (name, target) != ("cli/main.py", "commands")  # the program's entry lists them
    ]
    assert upward == []


def test_only_the_crawl_side_imports_scrapy():
    users = {name for name, module in imports() if module.split(".")[0] in ("scrapy", "twisted")}
    assert {name for name in users if part_of(name) not in MAY_USE_SCRAPY} == {"publish/exporters.py"}


def test_only_the_store_talks_to_sqlite():
    sqlite = ((name, module) for name, module in imports() if module.split(".")[0] in ("sqlite3", "sqlite_utils"))
    users = {part_of(name) for name, module in sqlite if module != "sqlite3.Row"}
    assert users == {"store"}


@pytest.mark.parametrize(
    "code",
    [
        "import newsfinder",
        "sys.argv = ['newsfinder', '--help']; main()",
        "sys.argv = ['newsfinder', 'export']; main()",
    ],
)
def test_nothing_heavy_is_loaded_before_it_is_needed(code):
    script = (
        "import atexit, sys\n"
        "atexit.register(lambda: print('loaded:', *sys.modules))\n"
        f"from newsfinder.cli.main import main\n{code}"
    )
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout.split("loaded:")[1]
    heavy = {"scrapy", "twisted", "flask", "geopy", "extruct", "playwright", "apprise", "rq", "boto3", "zipcodes"}
    assert heavy & set(loaded.split()) == set()
