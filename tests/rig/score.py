"""Holds a crawl's lines against the truth."""

import re
from dataclasses import dataclass, field
from datetime import datetime

from tests.rig.story import between

FLOORS = {"time": 1.0, "title": 0.99, "author": 0.99, "text": 0.97, "image": 0.97, "categories": 0.97}
TYPOGRAPHY = str.maketrans("‘’“”\xa0", "''\"\" ")  # publishing systems curl quotes as they render


@dataclass
class Score:
    wanted: int = 0
    missed: list[str] = field(default_factory=list)
    strays: list[str] = field(default_factory=list)  # lines that are no story of the window, or a second of one
    judged: dict[str, int] = field(default_factory=dict)
    wrong: dict[str, list[str]] = field(default_factory=dict)
    faults: list[str] = field(default_factory=list)  # what must not happen even once

    @property
    def recall(self):
        return 1 - len(self.missed) / self.wanted

    def share(self, fact):
        """How often the fact was right in the stories that were found, or None if there was nothing to judge."""
        return 1 - len(self.wrong.get(fact, [])) / self.judged[fact] if fact in self.judged else None

    def shortfalls(self):
        """Where the score is below what the main job must show, in words."""
        found = [f"recall {self.recall:.3f}"] if self.missed else []
        found += [f"lines that are no story: {len(self.strays)}"] if self.strays else []
        found += [
            f"{fact} {share:.3f}, below {floor}"
            for fact, floor in FLOORS.items()
            if (share := self.share(fact)) is not None and share < floor
        ]
        return found + ([f"faults: {len(self.faults)}"] if self.faults else [])

    def details(self):
        return [
            *(f"missed: {each}" for each in self.missed),
            *(f"no story: {each}" for each in self.strays),
            *(f"fault: {each}" for each in self.faults),
            *(f"wrong {fact}: {each}" for fact, errors in self.wrong.items() for each in errors),
        ]


def score(lines, stories, start, end, unshown=()):
    wanted = {story.url: story for story in between(stories, start, end)}
    known = {story.url: story for story in stories}
    result, seen = Score(wanted=len(wanted)), set()
    for line in lines:
        story = known.get(line["url"])
        if story is None:
            result.strays.append(f"{line['url']} {line['title']!r}")
        elif story.url in seen:
            result.strays.append(f"{_name(story)} a second time")
        elif not start <= story.published < end:
            result.strays.append(f"{_name(story)} of {story.published}, outside the window")
        else:
            seen.add(story.url)
            result.faults += [f"{_name(story)} {fault}" for fault in _faults(line, story, unshown)]
            if story.url in wanted:
                _judge(result, line, story, unshown)
    result.missed = [_name(story) for url, story in wanted.items() if url not in seen]
    return result


def _judge(result, line, story, unshown):
    published = line["published"] and datetime.fromisoformat(line["published"])
    facts = {
        "time": (published, story.published),
        "title": (_plain(line["title"]), _plain(story.title)),
        "author": ([_plain(name) for name in line["authors"]], [_plain(story.author)]),
        "text": (_text_error(line, story), None),
        "categories": (sorted(line.get("categories") or []), sorted(story.categories)),
    }
    if story.image or line["image"]:
        facts["image"] = (line["image"] and re.sub(r"-\d+x\d+(?=\.\w+$)", "", line["image"]), story.image)  # any size
    for fact, (given, true) in facts.items():
        if fact not in unshown:
            result.judged[fact] = result.judged.get(fact, 0) + 1
            if given != true:
                error = given if fact == "text" else f"{given}, not {true}"
                result.wrong.setdefault(fact, []).append(f"{_name(story)} {error}")


def _text_error(line, story):
    """Right is every paragraph and nothing else. Of several pages the first will do, if it is marked partial."""
    text = _plain(line["text"])
    if story.first_page and line["partial"] and _same_words(text, story.first_page):
        return None
    if _same_words(text, story.paragraphs):
        return "is whole, but marked partial" if line["partial"] and not story.withheld else None
    absent = [each for each in story.paragraphs if _plain(each) not in text]
    if absent:
        return f"lacks {len(absent)} of {len(story.paragraphs)} paragraphs"
    for each in story.paragraphs:
        text = text.replace(_plain(each), "", 1)
    return f"also has {text.strip()[:100]!r}"


def _faults(line, story, unshown):
    given = _plain(f"{line['text'] or ''} {line['summary'] or ''}")
    if any(_plain(each) in given for each in story.withheld):
        yield "gives text that its page withholds"
    if story.case == "protected":
        if line["text"] or not line["partial"] or "password" in given.lower() or "protected post" in given.lower():
            yield "is not a bare headline marked partial"
        return
    if story.withheld and not (line["partial"] and line["paywalled"]):
        yield "is not marked partial and paywalled"
    if story.first_page and not line["partial"] and _plain(story.paragraphs[-1]) not in given:
        yield "gives a part as if it were the whole"
    if "categories" not in unshown and line["kind"] != story.kind:
        yield f"is of kind {line['kind']}, not {story.kind}"


def _same_words(text, paragraphs):
    return re.findall(r"\w+", text) == re.findall(r"\w+", " ".join(paragraphs))


def _plain(text):
    return " ".join((text or "").translate(TYPOGRAPHY).split())


def _name(story):
    return f"{story.url} ({story.case})" if story.case else story.url
