"""What an element is for, as far as its tag and the words of its class, id and role tell."""

import re
from enum import IntEnum
from functools import lru_cache
from itertools import pairwise

from newsfinder.extract.platforms import pattern_for
from newsfinder.extract.weights import WORDS


class Role(IntEnum):
    PLAIN = 0
    BODY = 1  # named as the story's text
    DETAIL = 2  # about the story but not its text: byline, date, caption, tags
    BOILERPLATE = 3  # the site's own: menus, promotions, other stories
    COMMENTS = 4  # prose that is never the story, however long: comments, consent notices


_TAG_ROLES = {
    **dict.fromkeys(("nav", "aside", "footer", "menu", "form", "label"), Role.BOILERPLATE),
    **dict.fromkeys(("header", "figcaption", "address"), Role.DETAIL),
    "dialog": Role.COMMENTS,
}
_LISTS = {role.name.lower(): role for role in reversed(Role) if role}
# Classes that tell of an element's state, topics or surroundings, and not of what it is.
_NO_ROLE = re.compile(
    r"(?:tag|category|topic|format|type|status|section|series)-(?!list|cloud|link)"
    r"|author-(?!bio|box|info|name|list|desc|card|link|prof|foot|wrap|block|det|cont|meta|area|sec)"
    rf"|(?:.*[-_])?(?:has|with|without|no|is)[-_](?!content)|.*[:\[]|{pattern_for('wrapper').pattern}"
    r"|(?=.*social).*(?:tweet|twitter|instagram|embed)"
)
_WORD = re.compile(r"[A-Z]?[a-z0-9]+|[A-Z]+(?![a-z])")


def words_in(name: str) -> list[str]:
    """The class "ArticlePage-byline" has "article", "page", "byline", "articlepage" and "pagebyline"."""
    words = " ".join(_WORD.findall(name)).lower().split()
    return [*words, *map("".join, pairwise(words))]


@lru_cache(maxsize=8192)
def role_of(names: str, tag: str = "") -> Role:
    """A name that says only "entry-content" or the like outweighs the element's other names."""
    roles = [role for name in names.split() if (role := name_role(name))]
    if Role.BODY in roles and Role.COMMENTS not in roles:
        is_body = any(name_role(name) is Role.BODY and len(words_in(name)) <= 3 for name in names.split())
        roles = [Role.BODY] if is_body else roles
    return max([_TAG_ROLES.get(tag, Role.PLAIN), *roles])


@lru_cache(maxsize=16384)
def name_role(name: str) -> Role:
    words = words_in(name)
    role = next((role for kind, role in _LISTS.items() if not WORDS[kind].isdisjoint(words)), Role.PLAIN)
    return Role.PLAIN if role and _NO_ROLE.match(name) else role
