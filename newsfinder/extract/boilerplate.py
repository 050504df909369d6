"""Lines that stand among a story's paragraphs and are no part of it, known by their wording."""

import re

_LONGEST = 450  # a longer paragraph is the story's, whatever it mentions


def _pattern(text: str) -> re.Pattern[str]:
    """Alternatives, one a line, to be tried on text in lower case. A line that is indented further runs on."""
    return re.compile("|".join(line.strip() for line in text.replace("\n        ", "").strip().splitlines()))


_PAYWALL_NOTICE = _pattern(r"""
    (?:subscribe|log ?in|sign in|sign up|register)\b.{0,60} to (?:continue|keep) reading
    (?:subscribe|log ?in|sign in|register)\b.{0,60} to (?:read|view|access|unlock|see) (?:this|the (?:full|rest|entire))
    to (?:continue|keep) reading\b.{0,80}(?:subscri|log ?in|sign in|register|account)
    to (?:read|view|access|unlock|see) (?:this|the (?:full|rest|entire))\b.{0,80}(?:subscri|log ?in|sign in|register)
    continue reading (?:with|by|for)\b.{0,40}(?:subscri|\$|account|trial)|^unlock (?:this|the full) (?:article|story)
    this (?:\w+ )?(?:article|story|content|post|item|page) (?:is|requires)\b.{0,50}\b(?:subscri|members)
    (?:subscription|membership) is (?:required|needed) to|para (?:suscriptores|(?:seguir|continuar) leyendo)
    you(?: must| need to| have to) (?:be (?:a |logged|signed)|log ?in|subscribe).{0,50} to (?:read|view|access|see)
    you(?:.ve| have) (?:reached|used|read) (?:all )?(?:of )?(?:your|the)\b.{0,40}(?:limit|free (?:articles|stories))
""")
# The publisher speaks to the reader. A report may use the same words, so each alternative needs that voice too.
_APPEAL = _pattern(r"""
    (?:we|this (?:web)?site) uses? cookies|your (?:privacy|cookie) (?:preferences|settings|choices)|need your consent
    (?:news|stories|headlines|updates|newsletter|delivered|straight|sent)\b.{0,40} (?:to|in|into) your (?:email )?inbox
    (?:^|[.!?] )(?:please )?(?:subscribe|become a subscriber)(?:[!.]|$| (?:now|today|here)\b)
    (?:^|[.!?] )(?:please )?(?:sign up|subscribe)\b.{0,80}(?:newsletter|unlimited|headlines|breaking news|podcast)
    (?:sign(?:ing)? up|subscribe) (?:here |now |today )?(?:for|to) our\b|download our .{0,30}\bapp\b
    (?:follow|like|find) us on (?:twitter|facebook|instagram|x\b|bluesky)|(?:read|listen|view)ers like you\b
    we (?:may )?(?:earn|receive) (?:\w+ ){0,2}commission|our (?:terms of (?:use|service)|privacy (?:policy|notice))
    all rights reserved(?:\W*$|\. )|^the post .* appeared first on
""")
# Every alternative above holds one of these; looking for them first spares most lines the slow search.
_PAYWALL_WORDS = "subscri,member,reading,log in,login,sign in,regist,limit,free ,unlock,suscri,leyendo".split(",")
_APPEAL_WORDS = "reserved,cookie, our ,your ,sign up,subscri,us on,commissi,first on,like you".split(",")
# The label before a headline, a credit or a list of tags.
_LABELLED = _pattern(r"""
    (?:related|read|see|watch|also|more|recommended|previous(?:ly)?|earlier|trending|must.read|don.t miss|icymi|listen)
        (?: (?:more|also|next|read|see|this|stor(?:y|ies)|articles?|coverage|content|links?|news|video
        |headlines|reading|on this))? ?(?:[:|>»–—]|- )
    (?:(?:photo|image|picture|video|photograph|illustration)s?|tags|tagged|topics|filed under|posted in|categories
        |keywords|share|le[ea] también|te puede interesar)(?: \w+){0,2}:
""")
_OPENING = _pattern(r"""
    (?:click|tap) here\b|(?:sign up|donate)(?:[!.]|$| (?:now|today|here)\W*$)|\[/?(?:caption|embed|gallery|vc_|et_pb_)
    (?:already|not) an? (?:\w+ )?(?:subscriber|member)\?|(?:have|got) a (?:news |story )?(?:tip|story)\b[^.]*\?
    (?:help |please )?support (?!for )(?:\w+ ){1,3}(?:journalism|news|reporting)\b|thank(?:s| you) for reading[.!]?$
    (?:get|receive) (?:the |our |all the )?(?:latest|top|breaking|daily|unlimited)\b.{0,40}(?:news|stories|access)
""")
# Someone is quoted or cited.
_REPORTED = re.compile(r"^[“\"‘]|\b(?:said|says|told|wrote|according to|dijo)\b")
# A whole line. The last is a date by itself, as a sentence may open with the same word.
_LABEL = _pattern(r"""
    advertis(?:e?ment|ing)|ad|ads by \w+|sponsored(?: content| links)?|publicidad|skip .{0,20}|view this post on .*
    (?:advertisement\W+)?(?:(?:story|article|content|text) continue[sd]?|(?:scroll to )?continue reading)\b.{0,40}
    (?:(?:share|tweet|e-?mail|print|facebook|twitter|whatsapp|pinterest|linkedin|reddit|sms|copy link)[ |]*)+
    share(?: this| on| via)?(?: \w+)?|no comments|(?:\d+ |view |show |post a |leave a |add a )?(?:comments?|reply)
    (?:read|see|show|load|learn) (?:more|less|also|next)|\d+ min(?:ute)?s? read|listen to this \w+|buy (?:now|photo)
    (?:image |photo |slide )?\d+ (?:of|/) \d+|getty images|back to top|pages?:?(?: \d+)+|like this|loading|close|save
    (?:first |last |originally )?(?:published|posted|updated|modified)(?: on| at)?:? (?:\w+day,? )?(?:[a-z]{3,9}\.? )?\d
        (?:[\W\d]|[ap]\.?m\b|\b[a-z]{1,4}\b|\w+day|\w+(?= \d)|(?<=\d)(?:st|nd|rd|th)|(?:hour|minute)s?){1,50}+
""")
# What follows such a label is other stories.
_MORE_STORIES = _pattern(r"""
    (?:related|recommended|trending|popular|similar|latest|top|other|more)(?: \w+){0,2}
        \s(?:stories|articles?|posts?|news|coverage|content|links|headlines|videos?|reading)\b.{0,30}
    related|recommended(?: for you)?|trending(?: now)?|most (?:read|popular|viewed)|more (?:from|on|in) .{1,40}
    you (?:may|might) (?:also )?(?:like|enjoy|be interested).{0,10}|(?:read|see) (?:more|also|next)|also read|don.t miss
""")
# How to reach the writer, and other notes that are boilerplate only at the end of a story.
_SIGN_OFF = _pattern(r"""
    \w@\w+\.\w|(?:on|at) (?:twitter|x|instagram|bluesky)\b.{0,12}@\w|^(?:twitter: ?)?@\w+$
    ^(?:subscribe|disclaimer|disclosure)\b|^follow .{0,50} on (?:twitter|facebook|instagram|x\b|bluesky)
    (?<!can )(?<!to )(?<!may )\b(?:sign up|subscribe)\b.{0,60}(?:newsletter|here)
    \bcontributed (?:to this (?:\w+ )?(?:report|story|article)|reporting\b)|^\(?(?:additional )?reporting by\b
    ^(?:\S+ ){2,3}is an? (?:\S+ ){0,4}(?:reporter|writer|editor|columnist|correspondent|journalist) (?:for|at|with|who)
    ^(?:\S+ ){2,3}(?:covers|writes about) .{3,80} for\b|\b(?:reporter|writer|editor) .{0,40}can be reached at\b
""")
# An address or a number that the story gives its readers to use.
_FOR_READERS = re.compile(
    r"information|details|regist|tickets|questions|rsvp|volunteer|anyone|more info|donat|appl(?:y|ica)|resident|police"
    r"|sheriff|(?:^|[.,] )(?:the|to|for|those|comments) (?!(?:writer|author|reporter|reach|contact)\b)"
)
# A credit, alone or at the end of a picture's caption. Capitals tell its names from a sentence's words.
_CREDIT = re.compile(
    r"(?i:[(\[](?:(?:\w+ )?photos?(?: by| courtesy|[:/])|(?:image )?(?:credit|courtesy)\b|ap photo"
    r"|[^()]{0,80}getty images)[^()]{0,100}[)\]]$)|\. \([A-Z][\w.]+ [A-Z][\w .]{2,25}/ ?\w[\w .]{1,35}\)$"
    r"|(?:^\(?|\. )(?i:(?:file )?(?:photo|image|video|illustration)(?:graph)?s?(?: by| credit:|:| courtesy(?: of)?))"
    r" (?:the )?[A-Z](?:[^.]|\b\w\.){2,60}\.?$"
)
_COPYRIGHT = re.compile(r"(?:©|(?i:copyright|\(c\))(?: ?(?:©|\([cC]\)))? ?\d{4}(?! (?!by|the)[a-z]+ ))")
# The heading over what comes after a story.
_AFTERWARDS = _pattern(r"""
    (?!no comment$)(?:\d+|one|no|reader) (?:comments?|responses?|replies|thoughts?)(?: (?:to|on) .*)?
    comments(?: \(\d+)?
    (?:leave|post|add) a (?:comment|reply)|join the (?:conversation|discussion)|about the (?:author|writer)s?
""")
_PUNCTUATION = " .:!-–—…*[]()>»•"


def is_paywall_notice(text: str) -> bool:
    text = text.lower() if len(text) <= _LONGEST else ""
    return _mentions(text, _PAYWALL_WORDS) and bool(_PAYWALL_NOTICE.search(text))


def announces_more(text: str) -> bool:
    """Is it the label over a list of other stories?"""
    return len(text) < 70 and not _is_sentence(text) and bool(_MORE_STORIES.fullmatch(text.lower().strip(_PUNCTUATION)))


def follows_story(heading: str) -> bool:
    return bool(_AFTERWARDS.fullmatch(heading[:200].lower().strip(_PUNCTUATION)))


def is_sign_off(text: str) -> bool:
    if len(text) >= 300 or _REPORTED.search(text := text.lower()) or not (found := _SIGN_OFF.search(text)):
        return False
    return "@" not in found[0] or not _FOR_READERS.search(text)


def is_boilerplate(text: str, *, has_link: bool = False) -> bool:
    """In doubt it is not: losing a sentence of news is worse than keeping a line of boilerplate."""
    if len(text) > _LONGEST:
        return False
    cased, text = text, text.lower()
    bare, opening = text.strip(_PUNCTUATION), text.lstrip(" *(>»•—–-")
    if len(text) < 70 and (not bare.strip("_") or _LABEL.fullmatch(bare) or announces_more(text)):
        return True
    if (text[-1] in ")]" or _mentions(text, ["photo", "courtesy"]) or len(text) < 70) and _CREDIT.search(cased):
        return True
    is_labelled = (has_link or not _is_sentence(text)) and _LABELLED.match(opening)
    if is_labelled or _OPENING.match(opening) or _COPYRIGHT.match(cased.lstrip("(")):
        return True
    is_appeal = is_paywall_notice(text) or (_mentions(text, _APPEAL_WORDS) and _APPEAL.search(text))
    return bool(is_appeal) and not _REPORTED.search(text)


def _is_sentence(text: str) -> bool:
    return text.endswith(".") and not text.endswith("..")


def _mentions(text: str, words: list[str]) -> bool:
    return any(map(text.__contains__, words))
