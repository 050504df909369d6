"""What an element is for, as far as its tag and the words of its class, id and role tell."""

import re
from enum import IntEnum
from functools import lru_cache

from newsfinder.extract.platforms import pattern_for


class Role(IntEnum):
    PLAIN = 0
    BODY = 1  # named as the story's text
    DETAIL = 2  # about the story but not its text: byline, date, caption, tags
    BOILERPLATE = 3  # the site's own: menus, promotions, other stories
    COMMENTS = 4  # prose that is never the story, however long: comments, consent notices


TAG_ROLES = {
    **dict.fromkeys(("nav", "aside", "footer", "menu", "form", "label"), Role.BOILERPLATE),
    **dict.fromkeys(("header", "figcaption", "address"), Role.DETAIL),
    "dialog": Role.COMMENTS,
}


def _any_word(words: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{'|'.join(words.split())})\b".replace("_", " ?"))


_COMMENTS = _any_word(
    r"comments? comment_(?:list|s?area|form|body|s?wrap\w*) disqus\w* respond replies livefyre coral"
    r" cookies? consent gdpr ccpa onetrust"
)
_BOILERPLATE = _any_word(
    r"nav navbar navigation menu submenu breadcrumbs? pagination pager sidebar side_bar rail footer masthead toolbar"
    r" related\w* recommend\w* recirc\w* trending popular most_(?:read|viewed) more_(?:stories|news|from|on|links?)"
    r" read_(?:next|also) also_read see_also up_next next_(?:post|story|article) prev previous teasers? tease"
    r" outbrain taboola zergnet revcontent mgid ads? advert\w* adsense adslot dfp sponsor promos? promotion\w* banner"
    r" share shares sharing sharebar sharedaddy share_(?:this|tools) addthis addtoany social follow print newsletters?"
    r" sign_up subscribe subscription optin mailchimp mc4wp cta call_to_action donate donation membership"
    r" modal popup overlay tooltip dropdown login search widget poll rating feedback complementary contentinfo"
    r" sr_only screen_reader\w* visually_hidden skip no_content noprint"
)
_DETAIL = _any_word(
    r"bylines? authors? bio contributors? meta metadata date timestamp time pubdate published updated posted"
    r" \w*captions? credits? cutline copyright disclaimer disclosure tags tag_(?:list|cloud) topics keywords categories"
    r" kicker eyebrow gallery slideshow carousel slider lightbox player video pull_quote infobox factbox"
    r" standfirst dek deck sub_(?:headline|title) excerpt highlights toc"
)
_BODY = _any_word(
    r"(?:article|story|entry|post|news|blog|asset|content|main|rich)_(?:body|content|text|copy) body_(?:text|copy"
    r"|content)"
)
# Classes that tell of an element's state, topics or surroundings, and not of what it is.
_NO_ROLE = re.compile(
    r"(?:tag|category|topic|format|type|status|section|series)-(?!list|cloud|link)"
    r"|author-(?!bio|box|info|name|list|desc|card|link|prof|foot|wrap|block|det|cont|meta|area|sec)"
    r"|(?:.*[-_])?(?:has|with|without|no|is)[-_](?!content)|.*[:\[]"
)
_WRAPPER = pattern_for("wrapper")
_EMBED = re.compile(r"tweet|twitter|instagram|embed")
_WORD = re.compile(r"[A-Z]?[a-z0-9]+|[A-Z]+(?![a-z])")


def words_of(names: str) -> str:
    """The names "ArticlePage-byline has-ads" give "article page byline"."""
    return " , ".join(map(_words, names.split()))


@lru_cache(maxsize=4096)
def role_of(names: str) -> Role:
    roles = set(map(_role, names.split()))
    if None in roles and Role.COMMENTS not in roles:
        return Role.BODY
    return max(filter(None, roles), default=Role.PLAIN)


@lru_cache(maxsize=16384)
def _words(name: str) -> str:
    return "" if _NO_ROLE.match(name) else " ".join(_WORD.findall(name)).lower()


@lru_cache(maxsize=16384)
def _role(name: str) -> Role | None:
    """None for a name such as "entry-content", which outweighs the element's other names."""
    words = _words(_WRAPPER.sub("", name))
    if _COMMENTS.search(words):
        return Role.COMMENTS
    if _BOILERPLATE.search(words.replace("social", "") if _EMBED.search(words) else words):
        return Role.BOILERPLATE
    if _DETAIL.search(words):
        return Role.DETAIL
    if body := _BODY.search(words):
        return None if body[0] == words else Role.BODY
    return Role.PLAIN
