"""One line of plain text, from the HTML or escaped text that feeds and metadata carry."""

import re
from html import unescape

_INLINE = "a|abbr|b|big|cite|code|del|em|font|i|ins|mark|nobr|q|s|small|span|strike|strong|sub|sup|time|tt|u|wbr"
_BLOCK = (
    "article|aside|audio|blockquote|body|br|button|caption|center|dd|div|dl|dt|embed|figcaption|figure|footer|form"
    "|h[1-6]|head|header|hr|html|iframe|img|input|label|li|link|meta|nav|noscript|object|ol|p|param|path|picture"
    "|pre|section|source|svg|table|tbody|td|th|thead|tr|ul|video"
)
# Only what is surely markup goes, so "a < b" and "<Untitled>" stay. No pattern reads past the next "<" and then
# fails, which keeps the time linear.
_UNSEEN = re.compile(r"<!--.*?(?:-->|\Z)|<(script|style)\b[^<>]*+>.*?(?:</\1\s*+>|\Z)|<!\[CDATA\[|\]\]>", re.I | re.S)
_INLINE_TAG = re.compile(rf"</?(?:{_INLINE})(?:\s[^<>]*+|/)?>", re.I)
_OTHER_TAG = re.compile(
    rf"</?(?:{_BLOCK})(?:\s[^<>]*+|/)?>|</[a-z][\w:-]*+>|<[a-z][\w:-]*+\s++[\w:-]++=[^<>]*+(?:>|\Z)|<o:p>", re.I
)
# Without its semicolon it is no entity: "R&D&copy" and "?a=1&region=2" are text.
_ENTITY = re.compile(r"&(?:#\d{1,7}|#[xX][0-9a-fA-F]{1,6}|[a-zA-Z][a-zA-Z0-9]{1,31});")
_SUMMARY_CHARS = 400
_LANGUAGE = re.compile(r"\s{0,99}([a-zA-Z]{2,3})(?![a-zA-Z])")
_INVISIBLE = re.compile(r"[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\xad\u200b\u2060\ufeff\ufffe\uffff\ud800-\udfff]")


def plain(markup: str) -> str:
    """The words of `markup`, without tags, entities or runs of white space."""
    text = markup
    for _ in range(2):  # publishers often escape what was escaped already
        if "<" in text:
            text = _OTHER_TAG.sub(" ", _INLINE_TAG.sub("", _UNSEEN.sub("", text)))
        if "&" not in text:
            break
        text = decode_entities(text)
    return one_line(text)


def decode_entities(text: str) -> str:
    """`text` with HTML's named and numbered characters spelt out."""
    return _ENTITY.sub(lambda found: unescape(found[0]), text)


def one_line(text: str) -> str:
    """`text` without control characters or runs of white space."""
    line = " ".join(text.split())
    return line if line.isprintable() else " ".join(_INVISIBLE.sub("", line).split())


def lead_of(text: str) -> str | None:
    """The first real paragraph, cut to a summary's length."""
    paragraphs = text[: 5 * _SUMMARY_CHARS].split("\n\n")
    lead = next((paragraph for paragraph in paragraphs if len(paragraph) > 60), paragraphs[0])
    return (lead if len(lead) <= _SUMMARY_CHARS else lead[:_SUMMARY_CHARS].rsplit(" ", 1)[0] + "…") or None


def language_code(tag: str) -> str | None:
    """The two or three letters that name the language in a tag such as "en-US"."""
    found = _LANGUAGE.match(tag)
    return found[1].lower() if found else None
