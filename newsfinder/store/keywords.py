"""A parsed query as FTS5 expressions and SQL conditions. Nothing that was typed is syntax in either."""

from collections.abc import Callable

from newsfinder.newsroom.rules.search_language import And, Node, Not, Term

WORDS, HEADLINES = "story_words", "story_headlines"  # the two full-text indexes
_COLUMNS: dict[str, dict[str | None, str]] = {  # the fields that each index has, and how it is asked for them
    HEADLINES: {"title": "title: ", "author": "authors: "},
    WORDS: {"title": "title: ", "summary": "{title summary}: ", None: ""},
}


def phrase(text: str) -> str:
    return '"' + text.encode(errors="replace").decode().replace('"', " ").replace("\0", " ").strip() + '"'


def _expression(node: Node, index: str) -> str | None:
    if isinstance(node, Term):
        column = _COLUMNS[index].get(node.field)
        return None if column is None else column + phrase(node.text)
    if isinstance(node, Not):
        return None  # FTS5 has only "this NOT that"
    unwanted = [part for part in node.parts if isinstance(part, Not) and isinstance(node, And)]
    these = [_expression(part, index) for part in node.parts if part not in unwanted]
    those = [_expression(part.part, index) for part in unwanted]
    if not these or None in these + those:
        return None
    wanted = f"({(' AND ' if isinstance(node, And) else ' OR ').join(map(str, these))})"
    return f"({wanted} NOT ({' OR '.join(map(str, those))}))" if those else wanted


def match(node: Node) -> tuple[str, str] | None:
    """The smaller index that can answer the query alone, and the expression to ask it."""
    return next(((index, found) for index in _COLUMNS if (found := _expression(node, index))), None)


def condition(node: Node, bind: Callable[[object], str], *, one_by_one: bool = False, after: int = 0) -> str:
    """A test of `stories s`. It lists all matches stored `after` that number, or looks up each story `one_by_one`."""
    if found := match(node):
        rows = f"SELECT rowid FROM {found[0]} WHERE {found[0]} MATCH {bind(found[1])}"
        return f"EXISTS ({rows} AND rowid = s.seq)" if one_by_one else f"+s.seq IN ({rows} AND rowid > {after:d})"
    assert not isinstance(node, Term)
    if isinstance(node, Not):
        return f"NOT {condition(node.part, bind, one_by_one=one_by_one, after=after)}"
    parts = (condition(part, bind, one_by_one=one_by_one, after=after) for part in node.parts)
    return f"({(' AND ' if isinstance(node, And) else ' OR ').join(parts)})"
