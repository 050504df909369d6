"""Fits words.json and weights.json in newsfinder/extract to the saved pages and links, and scores the sites left out.

    python -m scripts.fit_weights [--write] [--ablate] [--all-words] [core] [join] [page] [link]

Each weight is drawn towards its value in starting_weights.json, or towards 0. That keeps the weight of a sign that
the saved pages seldom show, such as a password prompt.
"""

import argparse
import json
import zlib
from collections.abc import Iterator
from pathlib import Path
from statistics import mean

import numpy as np

from benchmarks.saved_pages import body_f1, changed_pages, saved_links, saved_pages, site_of
from newsfinder import extract, rank_url
from newsfinder.extract.weights import TABLE, WEIGHTS, WORD_TABLE, WORDS
from scripts import fit_words
from scripts.weight_examples import EXAMPLES, Example

FOLDS = 5
STARTING = json.loads(Path(__file__).with_name("starting_weights.json").read_text("utf-8"))
PULL = {"core": 1.0, "join": 3.0, "page": 3.0, "link": 4.0}  # towards the starting weights


def fold_of(site: str) -> int:
    """Made-up examples have no site, and are never left out."""
    return zlib.crc32(site.encode()) % FOLDS if site else -1


class Problem:
    """A multinomial logistic regression. A question of yes or no has two options, of which "no" has no signs."""

    def __init__(self, question: str) -> None:
        examples: list[Example] = list(EXAMPLES[question]())
        options = [signs for example in examples for signs in example.options]
        self.question = question
        self.names = sorted({name for signs in options for name in signs} | set(STARTING[question]))
        self._x = np.array([[signs.get(name, 0) for name in self.names] for signs in options], float)
        self._right = np.array([right for example in examples for right in example.right], float)
        self._example = np.repeat(np.arange(len(examples)), [len(example.options) for example in examples])
        self._first = np.flatnonzero(np.diff(self._example, prepend=-1))
        self._weight = np.array([example.weight for example in examples])
        self._fold = np.array([fold_of(example.site) for example in examples])

    def _chances(self, weights: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Of each option, and of each example's right options together."""
        scores = self._x @ weights
        odds = np.exp(scores - np.maximum.reduceat(scores, self._first)[self._example]) + 1e-30
        chances = odds / np.add.reduceat(odds, self._first)[self._example]
        return chances, np.add.reduceat(chances * self._right, self._first)

    def fit(self, left_out: int | None = None, without: str = "") -> np.ndarray:
        """By Newton's method, in steps of limited length."""
        start = np.array([STARTING[self.question].get(name, 0) * (name != without) for name in self.names], float)
        pull = np.array([1e9 if name == without else PULL[self.question] for name in self.names])
        counted = self._weight * (self._fold != left_out)
        weights, each = start.copy(), counted[self._example]
        for _ in range(100):
            chances, right = self._chances(weights)
            means = np.add.reduceat(self._x * chances[:, None], self._first)
            slope = (each * chances * (1 - self._right / right[self._example])) @ self._x + pull * (weights - start)
            curve = (self._x.T * each * chances) @ self._x - (means.T * counted) @ means + np.diag(pull)
            step = np.linalg.solve(curve, slope)
            weights -= step / max(1, abs(step).max())
            if abs(step).max() < 0.002:
                break
        return weights

    def table(self, left_out: int | None = None) -> dict[str, float]:
        return {name: round(float(weight), 2) for name, weight in zip(self.names, self.fit(left_out), strict=True)}

    def loss(self, without: str = "") -> float:
        """The log loss on sites that are left out."""
        losses = (
            -np.log(self._chances(self.fit(fold, without))[1]) @ (self._weight * (self._fold == fold))
            for fold in range(FOLDS)
        )
        return float(sum(losses))


def scores(problems: list[Problem], extra_words: dict[str, frozenset[str]]) -> Iterator[str]:
    """Each page and link is read with words and weights that were fitted without its site."""
    pages = {change: [] for change in changed_pages()} if any(one.question != "link" for one in problems) else {}
    sites = {page.site for page in saved_pages()} | {site_of(link.url) for link in saved_links()}
    links = []
    for fold in range(FOLDS):
        WEIGHTS.update({problem.question: problem.table(fold) for problem in problems})
        fit_words.use(fit_words.choose(frozenset(site for site in sites if fold_of(site) == fold)) | extra_words)
        for change, results in pages.items():
            results += [(extract(p.html, p.url), p) for p in changed_pages()[change] if fold_of(p.site) == fold]
        links += [(rank_url(x.url, x.text) >= 0.5, x) for x in saved_links() if fold_of(site_of(x.url)) == fold]
    for change, results in pages.items():
        body = body_f1((found.text, page.text) for found, page in results if page.text)
        kept = mean(found.is_article for found, page in results if page.kind == "article")
        refused = [not found.is_article for found, page in results if page.kind != "article"]
        line = f"{change}: {len(results)} pages, body F1 {body:.3f}, articles kept {kept:.3f}"
        media = [not found.is_article for found, page in results if page.kind in ("video", "gallery")]
        line += f", other pages refused {mean(refused):.3f}" if refused else ""
        yield line + (f", videos and galleries refused {sum(media)} of {len(media)}" if media else "")
    for source in sorted({link.source for _, link in links}):
        pairs = [(said, link.is_article) for said, link in links if link.source == source]
        yield f"{source}: F1 {2 * sum(map(all, pairs)) / sum(map(sum, pairs)):.3f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("questions", nargs="*", default=list(EXAMPLES))
    parser.add_argument("--write", action="store_true", help="save the words and weights that are fitted to all sites")
    parser.add_argument("--ablate", action="store_true", help="show how much the loss grows without each sign")
    parser.add_argument("--all-words", action="store_true", help="keep every candidate word, for comparison")
    arguments = parser.parse_args()
    extra_words = fit_words.CANDIDATES if arguments.all_words else {}
    fit_words.use(fit_words.choose() | extra_words)
    print("words:", ", ".join(f"{len(words)} {name}" for name, words in WORDS.items()))
    problems = []
    for question in arguments.questions:  # the signs of a page depend on which text is found
        problems.append(problem := Problem(question))
        WEIGHTS[question] = problem.table()
        rank_url.cache_clear()
        print(f"{question}: loss {(loss := problem.loss()):.1f}")
        for name in problem.names if arguments.ablate else ():
            print(f"  {problem.loss(name) - loss:+7.1f}  {name} ({WEIGHTS[question][name]})")
    if arguments.write:
        TABLE.write_text(json.dumps(WEIGHTS, indent=1) + "\n", "utf-8")
        lists = (f" {json.dumps(name)}: {json.dumps(sorted(words))}" for name, words in WORDS.items())
        WORD_TABLE.write_text("{\n" + ",\n".join(lists) + "\n}\n", "utf-8")
    print(*scores(problems, extra_words), sep="\n")


if __name__ == "__main__":
    main()
