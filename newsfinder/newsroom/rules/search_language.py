"""The query language of `q`, `exclude`, `search` and the search box, read into a tree.

query       = alternative {("OR" | ",") alternative}
alternative = part {["AND"] part}
part        = {"NOT" | "-" | "title:" | "author:"} (word | "a phrase" | "(" query ")")
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from newsfinder import limits
from newsfinder.errors import InputError
from newsfinder.newsroom.rules.words import COMMON_WORDS

FIELDS = ("title", "author")
DEEPEST_BRACKETS = 8

_PLAIN = str.maketrans(dict.fromkeys("“”„«»", '"') | {"，": ",", "（": "(", "）": ")", "\0": " "})
_TOKEN = re.compile(
    rf"""(?P<phrase>"[^"]*"?)
      | (?P<comma>,(?:\s*(?:,|OR(?![^\s,()"])))*)  # "Portland, OR" and "this, OR that" have one separator
      | (?P<minus>(?<![")])[-−–](?=[\w"(]))
      | (?P<sign>[()] | (?:AND|OR|NOT)(?![^\s,()"]))
      | (?P<field>(?i:{"|".join(FIELDS)}): | [a-z]+:(?=[^\W\d]|["(]))
      | (?P<word>(?:\d,(?=\d{{3}}) | (?<=\w)\(\w+\) | [^\s,()"])+)  # 1,000 and 401(k) are words""",
    re.VERBOSE,
)


@dataclass(frozen=True, slots=True)
class Term:
    text: str  # a word or a phrase
    field: str | None = None  # None: the headline, the summary or the text


@dataclass(frozen=True, slots=True)
class Not:
    part: "Node"


@dataclass(frozen=True, slots=True)
class And:
    parts: tuple["Node", ...]


@dataclass(frozen=True, slots=True)
class Or:
    parts: tuple["Node", ...]


Node = Term | Not | And | Or
NOTHING = Term("")


def joined(kind: type[And] | type[Or], parts: Iterable[Node]) -> Node:
    distinct = tuple(dict.fromkeys(one for part in parts for one in (part.parts if isinstance(part, kind) else [part])))
    return kind(distinct) if len(distinct) > 1 else next(iter(distinct), NOTHING)


def all_words(text: str) -> Node:
    """As `q` reads it. Raises InputError, with the cause, for what cannot be read."""
    return joined(Or, (joined(And, parts) for parts in _Parser(text).read()))


def any_word(text: str) -> Node:
    """As `exclude` reads it. Commas, where there are any, say how the words belong together: "high school, lottery"."""
    parser = _Parser(text)
    alternatives = parser.read()
    return _any_of(alternatives[0]) if parser.is_plain and len(alternatives) == 1 else all_words(text)


def searched(text: str) -> Node:
    """As `search` reads it: any of the plain words will do, but one that nearly every story has is not enough."""
    parser = _Parser(text)
    alternatives = parser.read()
    if not parser.is_plain:
        return all_words(text)
    telling = [[part for part in parts if not is_common(part)] for parts in alternatives]
    return joined(
        Or,
        (
            _any_of(kept) if any(isinstance(part, Term) for part in kept) else joined(And, parts)
            for parts, kept in zip(alternatives, telling, strict=True)
        ),
    )


def filters(q: str | None, exclude: str | None) -> list[Node]:
    """What a story must match to pass both. A blank one asks nothing."""
    wanted = [all_words(q)] if q and q.strip() else []
    return [*wanted, Not(any_word(exclude))] if exclude and exclude.strip() else wanted


def is_common(node: Node) -> bool:
    return isinstance(node, Term) and node.text in COMMON_WORDS


def wanted_terms(node: Node, *, negated: bool = False) -> Iterator[Term]:
    """Those that count for a story, not against it."""
    if isinstance(node, Not):
        yield from wanted_terms(node.part, negated=not negated)
    elif isinstance(node, And | Or):
        for part in node.parts:
            yield from wanted_terms(part, negated=negated)
    elif not negated:
        yield node


def _any_of(parts: list[Node]) -> Node:
    wanted = [part for part in parts if not isinstance(part, Not)]
    unwanted = [part for part in parts if isinstance(part, Not)]
    return joined(And, [joined(Or, wanted), *unwanted] if wanted else unwanted)


class _Parser:
    def __init__(self, text: str) -> None:
        if len(text) > limits.QUERY_CHARS:
            raise InputError(f"the keywords are longer than {limits.QUERY_CHARS:,} characters")
        self.text = text.encode(errors="replace").decode()
        self.tokens = list(self._tokens())[::-1]  # the next is the last
        self.is_plain = not any(kind in ("AND", "(", "field") for kind, _ in self.tokens)

    def _unreadable(self, cause: str) -> InputError:
        return InputError(f"the search {self.text[:60]!r} cannot be read: {cause}")

    def _tokens(self) -> Iterator[tuple[str, str]]:
        for match in _TOKEN.finditer(self.text.translate(_PLAIN)):
            kind, token = match.lastgroup or "", match[0]
            if kind == "phrase" and token.count('"') == 1:
                raise self._unreadable("a quotation mark is not closed")
            if kind == "field" and token[:-1].lower() not in FIELDS:
                raise self._unreadable(f"{token} is not a field. Use title: or author:, or put the words in quotes")
            if kind not in ("phrase", "word"):
                yield {"sign": token, "minus": "NOT"}.get(kind, kind), token
            elif any(map(str.isalnum, token)):
                yield "term", token.strip('"').strip().lower()

    def _next(self) -> str:
        return self.tokens[-1][0] if self.tokens else "end"

    def read(self) -> list[list[Node]]:
        """The parts of each alternative."""
        alternatives = self._alternatives(None, 0)
        if self.tokens:
            raise self._unreadable("a bracket is closed that was not opened")
        return alternatives

    def _alternatives(self, field: str | None, depth: int) -> list[list[Node]]:
        found: list[list[Node]] = [[]]
        while (kind := self._next()) not in (")", "end"):
            operator = self.tokens.pop()[1] if kind in ("AND", "OR", "comma") else ""
            if kind in ("AND", "OR") and not found[-1]:
                raise self._unreadable(f"{operator} needs a word before it. To find the word itself, put it in quotes")
            if kind in ("OR", "comma"):
                found.append([])
            if kind != "comma":
                found[-1].append(self._part(field, depth, after=operator))
        return [parts for parts in found if parts]

    def _part(self, field: str | None, depth: int, after: str) -> Node:
        negated = False
        while (kind := self._next()) in ("NOT", "field"):
            after = self.tokens.pop()[1]
            negated ^= kind == "NOT"
            field = after[:-1].lower() if kind == "field" else field
        if kind not in ("term", "("):
            raise self._unreadable(f"{after} needs a word after it. To find the word itself, put it in quotes")
        token = self.tokens.pop()[1]
        part = Term(token, field) if kind == "term" else self._bracket(field, depth + 1)
        return Not(part) if negated else part

    def _bracket(self, field: str | None, depth: int) -> Node:
        if depth > DEEPEST_BRACKETS:
            raise self._unreadable(f"it has more than {DEEPEST_BRACKETS} brackets inside one another")
        alternatives = self._alternatives(field, depth)
        if self._next() != ")":
            raise self._unreadable("a bracket is not closed")
        if not alternatives:
            raise self._unreadable("a pair of brackets has no word in it")
        self.tokens.pop()
        return joined(Or, (joined(And, parts) for parts in alternatives))
