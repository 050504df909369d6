"""A parsed page takes about a megabyte that Python's garbage collector does not count."""

import gc

import pytest
from pytest_twisted import ensureDeferred

from newsfinder.extract.page import Page


def pages():
    return sum(type(each) is Page for each in gc.get_objects())


@pytest.mark.parametrize(
    ("spider", "arguments", "lines"), [("local", {}, 20), ("recursive", {}, 20), ("local", {"q": "zebra"}, 0)]
)
@ensureDeferred
async def test_pages_are_freed_without_a_garbage_collection(website, crawl, spider, arguments, lines):
    site = website().with_feed(items=30)
    site.fill(fresh=20)
    site.on_homepage = 30
    gc.collect()
    gc.disable()
    try:
        before = pages()
        assert len((await crawl(site, spider=spider, **arguments)).urls) == lines
        assert pages() - before <= 3
    finally:
        gc.enable()
