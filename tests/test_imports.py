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
    "web daemon cluster finder",
    "spiders",
    "pipelines",
    "crawl",
    "middlewares",
    "publish options",
    "newsroom",
    "stations extract/article settings",
    "store",
    "config",
    "crawl/decisions newsroom/rules",
    "heuristics",
    "extract geo",
    "userfiles",
    "items",
    "urls",
    "errors limits paths clock trust wording",
]
LEVEL = {part: level for level, row in enumerate(LAYERS) for part in row.split()}
MAY_USE_SCRAPY = {"commands", "daemon", "cluster", "spiders", "pipelines", "crawl", "middlewares"}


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
    """Of a file or a module: the folder or file that LAYERS names."""
    path = name.removesuffix(".py").replace(".", "/").split("/")
    return next(part for part in ("/".join(path[:2]), path[0]) if part in LEVEL)


def test_imports_run_one_way():
    upward = [
        (name, module)
        for name, module in imports()
        if module.startswith("newsfinder.")
        and (target := module.partition(".")[2]) != "__version__"
        and LEVEL[part_of(target)] < LEVEL[part_of(name)]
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
        f"from newsfinder.commands.shared.main import main\n{code}"
    )
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout.split("loaded:")[1]
    heavy = {"scrapy", "twisted", "flask", "geopy", "extruct", "playwright", "apprise", "rq", "boto3", "zipcodes"}
    assert heavy & set(loaded.split()) == set()


def test_near_answers_from_the_store_without_the_rules_for_pages_and_places():
    modules = "commands.shared.headlines", "crawl.decisions.coverage", "newsroom.upgrade"
    script = "; ".join(f"import newsfinder.{name}" for name in modules) + "; import sys; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout.split()
    assert {"scrapy", "newsfinder.extract.body", "newsfinder.geo.toponyms"} & set(loaded) == set()


def test_extract_stays_the_function_beside_the_package_of_that_name():
    script = "import newsfinder.extract.page; from newsfinder import extract; assert extract is newsfinder.extract"
    subprocess.run([sys.executable, "-c", f"{script}; assert extract('<h1>Hi</h1>', 'http://a.test/').url"], check=True)
