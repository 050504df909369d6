"""What a story is about, by the publisher's sections and by all the words of its opening."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import lru_cache
from itertools import pairwise
from urllib.parse import urlsplit

from newsfinder.items import Article
from newsfinder.newsroom.rules import vocabulary
from newsfinder.newsroom.rules.words import opening, words

OPINION, SPORTS = "opinion", "sports"

# The eight critical information needs of a community, and the shipped tags that meet each.
NEEDS = {
    "emergencies": ("public-safety", "weather", "disasters"),
    "health": ("health",),
    "education": ("education",),
    "transport": ("transport",),
    "environment": ("environment", "utilities"),
    "economy": ("business", "housing"),
    "civic life": ("community", "arts"),
    "politics": ("government",),
}

OPENING_CHARS = 700
HEADLINE = 2.0  # what a word counts for there, against 1 in the opening
SECTION = 6.0  # and what the publisher's own section counts for
REPEATED = 0.5  # each further use of a word, against the one before
LEAST = 1.5  # for any tag
RUNNER_UP = 0.35  # of the best subject's score
LEAST_RUNNER_UP = 2.0
RUNNER_UP_TO_SPORTS = 0.8  # a school's game is no news of education
MOST_SUBJECTS = 3
NARROW = 0.3  # of a broad tag's score, for one of the tags under it

_SECTIONS = {
    "government": "government, govt",
    "local-government": "city hall, city government, county government, local government",
    "politics": "politics, legislature, statehouse",
    "elections": "election, elections, voter guide",
    "public-safety": "public safety, police fire, police fire ems, cops courts, crime courts, crime public safety",
    "crime": "crime, blotter",
    "courts": "court, courts, criminal justice",
    "transport": "transportation, traffic",
    "housing": "housing, real estate, realestate",
    "education": "education",
    "schools": "school, schools, k12",
    "colleges": "higher education",
    "health": "health, health care, healthcare, wellness, coronavirus",
    "business": "business, economy, money, biz",
    "agriculture": "agriculture, ag, farm",
    "environment": "environment, climate",
    "outdoors": "outdoors",
    "weather": "weather, forecast",
    "religion": "religion, faith, church",
    "arts": "art, arts, arts culture, arts entertainment, entertainment, music, movies, books, theater, television",
    "food": "food, dining, food drink, restaurants, recipes",
    "sports": "sport, sports, preps, highschoolsports, athletics, football, basketball, baseball, mlb, nfl, nba, nhl",
    OPINION: "opinion, opinions, editorial, editorials, op ed, oped, op eds, commentary, column, columns, columnists,"
    " letters, letters editor, letter editor, perspectives, viewpoints, guest columns",
}
_TAG_OF_SECTION = {name: slug for slug, names in _SECTIONS.items() for name in names.split(", ")}
_FILLERS = frozenset("and to the news local latest".split())
_AFTER_A_NAME = frozenset("county township street avenue boulevard".split())
_SCORE = re.compile(r"(?<![\w-])(?:\d\d?-\d\d?(?= (?:win|loss|victory|defeat)\b)|(?<=, )\d\d?-\d\d?$)")
_OPINION_LABEL = (
    r"(?:guest |reader |staff )?(?:opinion|editorial|commentary|op-?ed|column|viewpoint|perspective|letters?)"
    r"|letters? to the editor|(?:our|your|my|another|other|guest) (?:views?|opinions?|turn)"
)
_LABELLED = re.compile(
    rf"(?i)^\W*({_OPINION_LABEL})\s*(?:[:|/\]–—]|- |$)|(?:[|\[(–—]|\s-)\s*({_OPINION_LABEL})\W*$"
    r"|^(letters to the editor)"
)

Evidence = dict[str, float]  # what speaks for a tag, in words for a reader, and how much


def _sections(article: Article) -> Iterator[tuple[str, str]]:
    """The tags that the publisher's own filing names, and where it does."""
    *folders, _ = urlsplit(article.url).path.rstrip("/").split("/")
    for folder in folders[:4]:
        if slug := _section(folder):
            yield slug, f'its address is under "{folder}"'
            if slug == "sports":  # what follows is the kind of sport: /sports/schools/
                break
    for category in article.categories:
        for part in re.split("[/>]", category):
            if slug := _section(part):
                yield slug, f'the publisher filed it under "{category}"'


@lru_cache(maxsize=1024)
def _section(name: str) -> str | None:
    parts = [word for word in words(name) if word not in _FILLERS]
    return _TAG_OF_SECTION.get(" ".join(parts)) or ("sports" if parts[-1:] == ["sports"] and len(parts) < 4 else None)


def _terms(text: str) -> Iterator[str]:
    """Those that may speak for a subject.

    A phrase takes the place of its words, and "Christian County" says nothing of religion.
    """
    phrases, telling, taken = vocabulary.phrases(), vocabulary.subject_words(), False
    for pair in pairwise([*words(text), ""]):
        if taken:
            taken = False
        elif taken := pair in phrases:
            yield " ".join(pair)
        elif pair[0] in telling and pair[1] not in _AFTER_A_NAME:
            yield pair[0]


def _evidence(article: Article) -> dict[str, Evidence]:
    found: dict[str, Evidence] = defaultdict(dict)
    if article.kind == "obituary" or not (article.language or "en").lower().startswith("en"):
        return found  # a life touches many subjects, and the table is of English words
    worth: dict[str, float] = {}
    for text, weight in ((article.title or "", HEADLINE), (opening(article, OPENING_CHARS), 1.0)):
        for term in _terms(text):
            if subjects := vocabulary.look_up(term).subjects:
                use = worth[term] = worth.get(term, weight / REPEATED) * REPEATED
                for slug, strength in subjects.items():
                    found[slug][term] = found[slug].get(term, 0) + use * strength
    if score := _SCORE.search(article.title or ""):
        found[SPORTS][score[0]] = HEADLINE
    return found


def subjects(article: Article, broad: Callable[[str], str | None]) -> dict[str, str]:
    """The shipped tags for what the story is about, each with the reason.

    `broad` gives the top of a tag's branch, and None for a tag that the store does not have.
    """
    found: dict[str, str] = {}
    for slug, reason in _sections(article):
        if broad(slug):
            found.setdefault(slug, reason)
    if broad(OPINION) and (label := _LABELLED.search((article.title or "")[:300])):
        found.setdefault(OPINION, f'the headline is labelled "{label[label.lastindex or 0]}"')

    evidence = _evidence(article)
    branches: dict[str, dict[str, float]] = defaultdict(dict)
    for slug, terms in evidence.items():
        if top := broad(slug):
            branches[top][slug] = sum(terms.values())
    filed = {broad(slug) for slug in found.keys() - {OPINION}}
    scores = {top: sum(branch.values()) + SECTION * (top in filed) for top, branch in branches.items()}
    best = max([*scores.values(), SECTION * bool(filed)])
    runner_up = max(LEAST_RUNNER_UP, best * (RUNNER_UP_TO_SPORTS if scores.get(SPORTS) == best else RUNNER_UP))
    for top in sorted(scores, key=lambda top: (-scores[top], top))[:MOST_SUBJECTS]:
        if scores[top] < (LEAST if scores[top] == best else runner_up):
            break
        branch = branches[top]
        if _rests_on_one_weak_word({slug: evidence[slug] for slug in branch}):
            continue
        least = max(LEAST, NARROW * sum(branch.values()))
        narrow = [slug for slug, score in branch.items() if slug != top and score >= least]
        for slug in narrow:
            found.setdefault(slug, _reason(evidence[slug]))
        if not narrow:
            found.setdefault(top, _reason({term: value for slug in branch for term, value in evidence[slug].items()}))
    return found


def _rests_on_one_weak_word(evidence: dict[str, Evidence]) -> bool:
    """However often a story says "Hawk", it may be somebody's name."""
    found = [(term, slug) for slug, terms in evidence.items() for term in terms]
    alone = len({term.removesuffix("s") for term, _ in found}) == 1
    return alone and all(vocabulary.look_up(term).subjects.get(slug, 1) < 1 for term, slug in found)


def _reason(terms: Evidence) -> str:
    return "its subject, by " + ", ".join(f'"{term}"' for term in sorted(terms, key=lambda term: -terms[term])[:4])
