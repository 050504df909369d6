"""A story's language. Sites declare one for all their pages, so the text has the last word where it is clear."""

import re

from newsfinder.extract.text import language_code

_COMMON_WORDS = {
    "en": "the and of to that is was for with said are from have has this will it be by at",
    "es": "el los las del y que en por con para una se su es al más como pero fue dijo",
    "fr": "le les des du et est une dans pour qui pas sur au avec il ce sont aux été que",
    "de": "der die das und ist nicht mit von den zu ein eine auf für sich dem im auch wird",
    "pt": "os do da dos das não uma com em ao foi mais são pelo pela que para é também",
    "it": "il di che è della per non gli sono nel alla dei delle anche più ha con una",
    "nl": "het een van dat niet zijn op voor met ook aan bij naar wordt werd maar",
    "pl": "nie się że jest w z na przez oraz jak ale od po czy dla",
    "id": "yang dan dengan untuk dari ini itu tidak dalam akan pada juga ke",
    "tl": "ang ng mga sa ay na ito para siya kanyang hindi noong",
    "vi": "của và là các có được trong người cho không những với một đã",
    "so": "iyo ayaa oo ee waxaa ku ka ah uu ay soo ugu",
    "haw": "ka ke nā ma ua kēia ʻo ʻana mau ʻia",
    "ru": "и в не на что с по это как из был для его",
    "uk": "і в не на що з та це як від був для його",
}
_WORDS = {language: set(words.split()) for language, words in _COMMON_WORDS.items()}
# A script, and the languages that are written in it: the first, unless the page declares another.
_SCRIPTS = [
    (re.compile(f"[{letters}]"), languages.split())
    for letters, languages in {
        "぀-ヿ": "ja",
        "가-힯": "ko",
        "一-鿿": "zh ja",
        "؀-ۿ": "ar fa ur ps",
        "֐-׿": "he yi",
        "ऀ-ॿ": "hi mr ne",
        "฀-๿": "th",
        "Ͱ-Ͽ": "el",
    }.items()
]
_WORD = re.compile(r"\w+")
_SAMPLE = 800


def language_of(text: str, declared: str | None) -> str | None:
    """An ISO 639 code such as "en"; None where nothing is declared and the text is too short to tell."""
    code = language_code(declared or "")
    sample = text[:_SAMPLE].lower()
    if len(sample.encode(errors="replace")) > 1.3 * len(sample):
        for letters, languages in _SCRIPTS:
            if len(letters.findall(sample)) > len(sample) / 6:
                return code if code in languages else languages[0]
    found = set(_WORD.findall(sample))
    scores = {language: len(found & words) for language, words in _WORDS.items()}
    best, second = sorted(scores, key=scores.__getitem__, reverse=True)[:2]
    if not code:
        return best if scores[best] > scores[second] else None
    # Only a language of the table can be shown to be wrong.
    return best if code in scores and scores[best] >= 2 * scores[code] + 4 else code
