"""Writing stories. Callers hold the transaction."""

import json
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime, timedelta
from functools import lru_cache
from hashlib import blake2b
from typing import Any

from newsfinder.items import Article
from newsfinder.newsroom.rules.acceptance import Decision, published_end
from newsfinder.newsroom.rules.revisions import listed
from newsfinder.store import counters, events
from newsfinder.store.database import Store, to_epoch
from newsfinder.urls import host_key

PLAIN_FIELDS = (
    *("url", "title", "summary", "image", "language", "date_source", "date_precision", "kind", "found_by", "rank"),
    *("page_title", "feed_title", "html_path"),
)
FLAGS = ("paywalled", "partial", "syndicated", "text_from_api")
_PRUNED_AT_ONCE = 500  # so that no other writer waits long


@lru_cache(maxsize=1)  # for the search for a twin, and then for the row
def text_digest(text: str | None) -> int | None:
    if not text:
        return None
    return int.from_bytes(blake2b(" ".join(text.split()).encode(), digest_size=6).digest())


def columns(article: Article) -> dict[str, Any]:
    """What a story says of itself, but for its text."""
    published = article.published
    return {name: getattr(article, name) for name in (*PLAIN_FIELDS, *FLAGS)} | {
        "host": host_key(article.url),
        "authors": json.dumps(article.authors) if article.authors else None,
        "categories": json.dumps(article.categories) if article.categories else None,
        "published": to_epoch(published),
        "published_end": to_epoch(published_end(article)),
        "published_offset": published and (published.utcoffset() or timedelta()) // timedelta(seconds=1),
        "modified": article.modified and article.modified.isoformat(),
        "fetched": article.fetched and article.fetched.isoformat(),
    }


def standing(store: Store, decision: Decision, user: str, now: datetime) -> dict[str, Any]:
    """The columns that record a decision."""
    values: dict[str, Any] = {
        "status": decision.status,
        "listed": to_epoch(listed(decision.listed, now)),
        "reasons": "\n".join(decision.reasons) or None,
    }
    if decision.status == "accepted":
        values |= {
            "accepted_seq": counters.advance(store, "accepted"),
            "accepted_at": to_epoch(now),
            "accepted_by": user,
        }
    return values


def row(store: Store, seq: int) -> sqlite3.Row:
    found: sqlite3.Row = store.execute("SELECT * FROM stories WHERE seq = ?", [seq]).fetchone()
    return found


def insert(store: Store, article: Article, now: datetime, **more: Any) -> int:
    values = (
        columns(article) | more | {"id": article.id, "stored_at": to_epoch(now), "digest": text_digest(article.text)}
    )
    sql = f"INSERT INTO stories ({', '.join(values)}) VALUES ({', '.join('?' * len(values))})"
    seq = store.execute(sql, list(values.values())).lastrowid or 0
    if article.text:
        store.execute("INSERT INTO story_texts VALUES (?, ?)", [seq, article.text])
    store.execute(
        "INSERT INTO story_words (rowid, title, summary, text) VALUES (?, ?, ?, ?)",
        [seq, article.title, article.summary, article.text],
    )
    return seq


def update(store: Store, seq: int, **values: Any) -> None:
    """For columns that are not searched."""
    store.execute(
        f"UPDATE stories SET {', '.join(f'{name} = ?' for name in values)} WHERE seq = ?", [*values.values(), seq]
    )
    if "listed" in values:
        store.execute("UPDATE index_tags SET listed = ? WHERE seq = ?", [values["listed"], seq])


def set_url(store: Store, seq: int, url: str) -> None:
    update(store, seq, url=url, host=host_key(url))
    counters.changed(store)


@contextmanager
def _reindexed(store: Store, seq: int) -> Iterator[None]:
    """The search index keeps no copy of the words, so it must be shown the old ones to forget them."""
    contents = "seq, title, summary, text FROM story_contents WHERE seq = ?"
    store.execute(
        f"INSERT INTO story_words (story_words, rowid, title, summary, text) SELECT 'delete', {contents}", [seq]
    )
    yield
    store.execute(f"INSERT INTO story_words (rowid, title, summary, text) SELECT {contents}", [seq])


def rewrite(store: Store, seq: int, article: Article, *, words: bool) -> None:
    """`words`: the title, the summary or the text may have changed."""
    if not words:
        update(store, seq, **columns(article))
        return
    with _reindexed(store, seq):
        update(store, seq, **columns(article))
        if article.text:
            update(store, seq, digest=text_digest(article.text))
            store.execute("REPLACE INTO story_texts VALUES (?, ?)", [seq, article.text])
        else:
            store.execute("DELETE FROM story_texts WHERE seq = ?", [seq])


def delete(store: Store, seq: int) -> None:
    with _reindexed(store, seq):
        store.execute("DELETE FROM addresses WHERE id = (SELECT id FROM stories WHERE seq = ?)", [seq])
        for table in ("stories", "story_texts", "index_tags", "removals"):
            store.execute(f"DELETE FROM {table} WHERE seq = ?", [seq])
        store.execute("DELETE FROM taggings WHERE noun = 'story' AND ref = ?", [seq])
    events.forget(store, seq)


def prune_text(store: Store, before: datetime) -> int:
    """Drops the text of the stories first stored before then, and says of how many. The rest of each stays."""
    sql = "SELECT t.seq FROM stories s CROSS JOIN story_texts t USING (seq) WHERE s.stored_at < ?"
    numbers = [found[0] for found in store.rows(sql, [to_epoch(before)])]
    for start in range(0, len(numbers), _PRUNED_AT_ONCE):
        with store.write():
            for seq in numbers[start : start + _PRUNED_AT_ONCE]:
                with _reindexed(store, seq):
                    store.execute("DELETE FROM story_texts WHERE seq = ?", [seq])
                    update(store, seq, partial=True)
            counters.changed(store)
    return len(numbers)
