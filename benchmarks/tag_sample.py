"""Lists the tags that the autotagger gives the saved articles in ../shared/corpus, for a reader to judge.

python benchmarks/tag_sample.py
"""

import gzip
import json
import tempfile
from itertools import count
from pathlib import Path

from newsfinder import Newsroom, extract
from newsfinder.newsroom.rules.tagging import Taxonomy

PAGES = Path(__file__).resolve().parents[2] / "shared" / "corpus" / "pages"

with tempfile.TemporaryDirectory() as folder, Newsroom(Path(folder) / "new.db") as room:
    taxonomy = Taxonomy(room.tags.all())
rows = [row for row in map(json.loads, (PAGES / "truth.jsonl").read_text("utf-8").splitlines()) if row["is_article"]]
numbers, tagged = count(1), 0
for row in rows:
    article = extract(gzip.decompress((PAGES / row["file"]).read_bytes()), row["url"])
    if found := taxonomy.autotag(article):
        tagged += 1
        print(f"{article.title} | {(article.summary or article.text or '')[:160]}".replace("\n", " "))
        for slug, reason in found.items():
            print(f"    {next(numbers)} {slug}: {reason}")
print(f"{tagged} of {len(rows)} articles have a tag")
