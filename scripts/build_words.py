"""Makes data/words.tsv.gz: how rare each English word is, whether it is a name, and which subjects it points to.

    pip install sentence-transformers scikit-learn
    python scripts/build_words.py

The words are those of GPT-2's vocabulary, whose order follows their frequency. A classifier over the embeddings of
all-mpnet-base-v2 learns the subjects from topic_seeds.txt, and gives them to the words that are not listed there.
"""

import gzip
import re
from collections import defaultdict
from pathlib import Path

import numpy as np
from sentence_transformers import SentenceTransformer
from sklearn.linear_model import LogisticRegression
from transformers import AutoTokenizer

HERE = Path(__file__).resolve().parent
TABLE = HERE.parent / "data" / "words.tsv.gz"
NONE = "none"
WEAK = 0.4  # the weight of a seed with "?"
SURE = 0.5  # the least probability at which a word that is no seed gets a subject
GUESSED = 0.7  # and what its weight is multiplied by


def read_seeds() -> dict[str, dict[str, float]]:
    """Each word's weight for each tag."""
    seeds: dict[str, dict[str, float]] = defaultdict(dict)
    text = re.sub(r"(?m)^#.*", "", (HERE / "topic_seeds.txt").read_text("utf-8"))
    for tag, listed in re.findall(r"(?m)^([\w-]+):(.*(?:\n .*)*)", text):
        for word in listed.split():
            seeds[word.rstrip("?").replace("_", " ")][tag] = WEAK if word.endswith("?") else 1.0
    return seeds


def read_vocabulary() -> tuple[dict[str, int], set[str]]:
    """Each word's rank, and the words that are mostly written with a capital."""
    ranks: dict[str, int] = {}
    names = set()
    tokens = AutoTokenizer.from_pretrained("openai-community/gpt2").get_vocab()
    for token in sorted(tokens, key=tokens.__getitem__):
        if re.fullmatch("Ġ[A-Za-z]{2,}", token) and (word := token[1:].lower()) not in ranks:
            ranks[word] = len(ranks) + 1
            if token[1].isupper() and f"Ġ{word}" not in tokens:
                names.add(word)
    return ranks, names


def subjects(
    words: list[str], vectors: np.ndarray, seeds: dict[str, dict[str, float]], names: set[str]
) -> dict[str, dict[str, float]]:
    at = {word: number for number, word in enumerate(words)}
    examples = [(at[word], tag, weight) for word, tags in seeds.items() for tag, weight in tags.items()]
    rows, labels, weights = zip(*examples, strict=True)
    model = LogisticRegression(C=20, max_iter=500).fit(vectors[list(rows)], labels, sample_weight=weights)
    found = {}
    for word, chances in zip(words, model.predict_proba(vectors), strict=True):
        singular = next((form for form in (word, word.removesuffix("s")) if form in seeds), None)
        if singular:
            found[word] = seeds[singular]
        elif chances.max() >= SURE and word not in names and len(word) > 3:
            found[word] = {model.classes_[chances.argmax()]: GUESSED * chances.max()}
    return found


def main() -> None:
    seeds, (ranks, names) = read_seeds(), read_vocabulary()
    words = sorted(ranks.keys() | seeds.keys())
    vectors = SentenceTransformer("sentence-transformers/all-mpnet-base-v2").encode(words, batch_size=256)
    found = subjects(words, vectors, seeds, names)
    lines = []
    for word in words:
        tags = " ".join(f"{tag}:{weight:.1f}" for tag, weight in found.get(word, {}).items() if tag != NONE)
        lines.append(f"{word}\t{ranks.get(word, '')}\t{'name' * (word in names)}\t{tags}\n")
    TABLE.write_bytes(gzip.compress("".join(lines).encode(), mtime=0))
    print(f"{len(words):,} words, {sum(':' in line for line in lines):,} with a subject")


if __name__ == "__main__":
    main()
