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
    continue reading (?:with|by|for)\b.{0,40}(?:subscri|\$|account|trial)
    this (?:\w+ )?(?:article|story|content|post|item|page) is\b.{0,50}\b(?:subscribers|members)
    (?:article|story|content|post|item|page) requires? (?:an? )?(?:\w+ ){0,2}(?:subscription|membership)
    (?:subscription|membership) is (?:required|needed) to
    you(?: must| need to| have to) (?:be (?:a |logged|signed)|log ?in|subscribe).{0,50} to (?:read|view|access|see)
    you(?:.ve| have) (?:reached|used|read) (?:all )?(?:of )?(?:your|the)\b.{0,40}(?:limit|free (?:articles|stories))
    ^unlock (?:this|the full) (?:article|story)
    (?:solo|sólo|exclusivo) para suscriptores
    para (?:seguir|continuar) leyendo
""")
_ANYWHERE = _pattern(r"""
    all rights reserved
    may not be (?:published|reproduced|republished)
    (?:we|this (?:web)?site) uses? cookies
    (?:enable|requires|turn on|disabled?) javascript
    javascript (?:is|must be) (?:disabled|required|enabled)
    your browser (?:does not|doesn.t)
    (?:to|in|into) your (?:email )?inbox
    consider (?:subscribing|donating|becoming an? (?:\w+ )?(?:member|subscriber)|supporting (?:us|our|local))
    [.!?] (?:please )?(?:subscribe|become a subscriber) (?:now|today|here)\b
    [.!?] (?:sign up|subscribe)\b.{0,50}newsletter
    (?:by|from|on|of|to) (?:readers|listeners|viewers|members|donors) like you
    your (?:privacy|cookie|consent) (?:preferences|settings|choices)
    (?:need|asks? for|requires?) your (?:consent|permission) (?:to|before)
    ^download (?:our|the) free .{0,30}\bapp\b
    (?:sign(?:ing)? up|subscribe) (?:here |now |today )?(?:for|to) (?:our|my)\b
    follow (?:us|him|her|them|me|@\w+) (?:on|at) (?:twitter|facebook|instagram|x\b|@|bluesky)
    (?:like|find|join) us on (?:facebook|twitter)
    can be (?:reached|contacted) (?:at|by|via|on) .{0,40}(?:@|\d{3})
    (?:we|may) (?:may )?(?:earn|receive) (?:a |an )?(?:small |affiliate )?commission
    protected by recaptcha
    appeared first on
    our (?:terms of (?:use|service)|privacy (?:policy|notice))
    download (?:our|the) .{0,30}\bapp\b.{0,60}(?:news|alerts|updates)
""")
# Every alternative above holds one of these; looking for them first spares most lines the slow search.
_PAYWALL_WORDS = "subscri,member,reading,log in,login,sign in,regist,limit,free ,unlock,suscri,leyendo".split(",")
_ANYWHERE_WORDS = (
    "reserved,may not be,cookies,javascript,browser,inbox,sign up,signing up,subscri,follow ,us on,can be,commission"
    ",captcha,consider ,first on,terms of,privacy,download,like you,your co,your permi"
).split(",")
_OPENING = _pattern(r"""
    (?:related|read|see|watch|also|more|recommended|previous(?:ly)?|earlier|trending|must.read|don.t miss|icymi|listen)
        (?: (?:more|also|next|read|see|this|stor(?:y|ies)|articles?|coverage|content|links?|news|video
        |headlines|reading|roundups?|on this))? ?(?:[:|>»–—]|- )
    (?:le[ea] también|te puede interesar|leia (?:também|mais)|à? ?lire aussi|lesen sie auch|leggi anche) ?:
    (?:success|error|whoops)! (?:you.re on the list|there was an error)
    \{\{.*\}\}$
    (?:click|tap) here\b
    (?:please )?(?:subscribe|sign up|donate)(?:[!.]|$| (?:now|today|here)\b)
    (?:please )?(?:subscribe|sign up) (?:for|to|and)\b.{0,80}
        (?:news|alerts|e-?mail|updates|channel|access|podcast|stories|\bmore\b|\$|free|app\b)
    (?:add|make|set) .{0,40}(?:preferred|trusted) (?:news )?source
    (?:stay|keep) (?:informed|up.to.date|connected)\b.{0,80}(?:newsletter|sign up|subscri|\bapp\b)
    (?:want|like) (?:to (?:see|read|get) )?more\b.{0,80}\? .{0,60}(?:sign up|subscri|follow|newsletter)
    (?:already|not|become) an? (?:\w+ )?(?:subscriber|member)\b
    (?:support|help support|please support) (?:local|our|independent|quality|nonprofit)\b
    (?:thank you|thanks) for (?:reading|subscribing|signing up|supporting)
    (?:get|receive) (?:the |our |all the )?(?:latest|top|breaking|daily|unlimited)\b
    follow .{0,50} on (?:twitter|facebook|instagram|x\b|bluesky)
    (?:contact|email|e-mail|reach|write to) .{0,60}\w@\w
    (?:have|got) a (?:news |story )?(?:tip|story)\b
    (?:copyright|©|\(c\)) ?(?:©|\(c\))? ?(?:\d{4}|by\b)
    ©
    (?:photo|image|picture|video|photograph|illustration)s?(?: credit| source| courtesy)?(?::| by\b| courtesy\b)
    (?:tags|tagged|topics|filed under|posted in|categories|keywords|share(?: this)?)(?: \w+)?:
    (?:first |last |originally )?(?:published|posted|updated|modified)(?: on| at)?:? (?!in |by ).{0,20}\d.{0,40}$
    \[/?(?:caption|embed|gallery|vc_|et_pb_)
""")
_LABEL = _pattern(r"""
    advertis(?:e?ment|ing)|ad|ads by \w+|sponsored(?: content| links)?|publicidad|anzeige|werbung|publicité
    (?:advertisement\W+)?(?:story|article|content|text) continue[sd]?\b.{0,40}
    (?:advertisement\W+)?(?:scroll to )?continue reading.{0,30}
    skip .{0,20}|view this post on instagram
    share(?: this| on| via)?(?: \w+)?
    (?:(?:share|tweet|e-?mail|print|facebook|twitter|whatsapp|pinterest|linkedin|reddit|sms|copy link)[ |]*)+
    (?:\d+ |no |view |show |post a |leave a |add a )?(?:comments?|reply)|like this|loading|close|save|\d+ shares?
    (?:read|see|show|load|learn) (?:more|less|also|next)|\d+ min(?:ute)?s? read|listen to this \w+|buy (?:now|photo)
    (?:image |photo |slide )?\d+ (?:of|/) \d+|getty images|back to top|pages?:?(?: \d+)+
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
    \w@\w+\.\w
    (?:on|at) (?:twitter|x|instagram|bluesky)\b.{0,12}@\w
    ^(?:twitter: ?)?@\w+$
    ^(?:follow|subscribe|check out|disclaimer|disclosure)\b
    \b(?:sign up|subscribe)\b.{0,60}(?:newsletter|here|today|now)
    comment(?:ing|s)? (?:policy|guidelines|section|below)
    \bcontributed (?:to this (?:\w+ )?(?:report|story|article)|reporting\b)
    ^\(?(?:additional )?reporting by\b
    ^(?:\S+ ){2,3}is an? (?:\S+ ){0,4}(?:reporter|writer|editor|columnist|correspondent|journalist) (?:for|at|with|who)
    ^(?:\S+ ){2,3}(?:covers|writes about|reports on) .{3,80} for\b
    (?:see|read|find) more of (?:his|her|their) (?:work|stories)
""")
# The credit that ends a picture's caption.
_CREDIT = re.compile(
    r"[(\[](?:(?:\w+ )?photos?(?: by| courtesy|[:/])|(?:image )?(?:credit|courtesy)\b|ap photo|[^()]{0,80}getty images)"
    r"[^()]{0,100}[)\]]$|\. \([a-z.]+ [a-z .]{2,25}/ ?[a-z][a-z .]{1,35}\)$"
    r"|\. (?:file )?photo(?: by|:| courtesy)[^.]{3,60}\.?$"
)
# The heading over what comes after a story.
_AFTERWARDS = _pattern(r"""
    (?:\d+|one|no|reader) (?:comments?|responses?|replies|thoughts?)(?: (?:to|on) .*)?|comments(?: \(\d+)?
    (?:leave|post|add) a (?:comment|reply)|join the (?:conversation|discussion)|about the (?:author|writer)s?
""")
_PUNCTUATION = " .:!-–—…*[]()>»•"


def is_paywall_notice(text: str) -> bool:
    return (
        len(text) <= _LONGEST and _mentions(text := text.lower(), _PAYWALL_WORDS) and bool(_PAYWALL_NOTICE.search(text))
    )


def announces_more(text: str) -> bool:
    """Is it the label over a list of other stories?"""
    return len(text) < 70 and bool(_MORE_STORIES.fullmatch(text.lower().strip(_PUNCTUATION)))


def follows_story(heading: str) -> bool:
    return bool(_AFTERWARDS.fullmatch(heading[:200].lower().strip(_PUNCTUATION)))


def is_sign_off(text: str) -> bool:
    text = text.lower()
    for_readers = re.search("information|details|register|tickets|questions|rsvp|volunteer|anyone|more info", text)
    return len(text) < 300 and not for_readers and bool(_SIGN_OFF.search(text))


def is_boilerplate(text: str) -> bool:
    if len(text) > _LONGEST or text[0] in '“"‘':  # someone is quoted
        return False
    text = text.lower()
    bare = text.strip(_PUNCTUATION)
    if len(text) < 70 and (not bare.strip("_") or _LABEL.fullmatch(bare) or announces_more(text)):
        return True
    if (text[-1] in ")]" or "photo" in text) and _CREDIT.search(text):
        return True
    if _OPENING.match(text.lstrip(" *(>»•—–-")) or is_paywall_notice(text):
        return True
    return _mentions(text, _ANYWHERE_WORDS) and bool(_ANYWHERE.search(text))


def _mentions(text: str, words: list[str]) -> bool:
    return any(map(text.__contains__, words))
