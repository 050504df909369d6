import pytest

from newsfinder.extract.kinds import kind_of_url
from newsfinder.extract.syndication import agency_in, dateline_agency

UUID = "0b1c2d3e-1111-2222-3333-444455556666"


@pytest.mark.parametrize(
    ("path", "kind"),
    [
        ("/obituaries/jane-doe/", "obituary"),
        (f"/obituaries/jane-doe/image_{UUID}.html", "obituary"),
        ("/sponsored-content/five-roof-tips/", "sponsored"),
        ("/classifieds/ad/truck-4417/", "classified"),
        ("/public-notices/sale-of-lot-9/", "notice"),
        ("/eedition/page-a1/", "eedition"),
        ("/stories/march-3-2026-edition,4417", "eedition"),
        ("/video/2026/03/03/barge/", "video"),
        (f"/news/barge/video_{UUID}.html", "video"),
        ("/picture-gallery/news/barge/123/", "gallery"),
        (f"/photos/barge/article_{UUID}.html", "article"),
        ("/news/obituary-writer-wins-legal-fight-over-video/", "article"),
        ("/news/legal/judge-rules/", "article"),
        ("/politics/attack-ads/", "article"),
    ],
)
def test_kind_by_path_segment(path, kind):
    assert kind_of_url("https://www.bugle.test" + path) == kind


@pytest.mark.parametrize(
    ("parts", "kind"),
    [
        ({"ld": {"articleSection": "Obituaries"}}, "obituary"),
        ({"ld": {"articleSection": "Video"}}, "article"),
        ({"ld": {"@type": "AdvertiserContentArticle"}}, "sponsored"),
        ({"top": "<p>Sponsored by Acme Roofing</p>"}, "sponsored"),
        ({"top": '<div class="ad-slot">Sponsored</div>'}, "article"),
        ({"ld": {"@type": "VideoObject"}, "body": "<p>See the barge arrive in the north channel.</p>"}, "video"),
        ({"ld": {"@type": "VideoObject"}}, "article"),
        ({"ld": {"@type": "ImageGallery"}, "body": ""}, "gallery"),
    ],
)
def test_kind_by_markup(story, parts, kind):
    assert story.read(**parts).kind == kind


BLURB = "<p>See the barge arrive in the north channel, with the dredger and two tugs close behind it.</p>"
SIGNED = "<p>By Dana Reyes, March 3, 2026</p>"
FIGURES = "<figure><img src=a.jpg><figcaption>The barge arrives.</figcaption></figure>" * 12


@pytest.mark.parametrize(
    ("title", "markup", "parts", "kind"),
    [
        ("{}", "<video src=a.mp4></video>", {}, "video"),
        ("{}", "<iframe src='https://player.test/1'></iframe>", {"ld": {}}, "video"),
        ("{}", "", {"head": '<meta property="og:type" content="video.other">', "ld": {}}, "video"),
        ("{}", "", {"page": 'class="single single-post single-format-video"'}, "video"),
        ("WATCH: {}", "", {}, "video"),
        ("{} (video)", "", {"ld": {}}, "video"),
        ("{}", FIGURES, {"ld": {}}, "gallery"),
        ("{}", "<div>1 of 24</div><img src=a.jpg>", {}, "gallery"),
        ("{}", "", {"page": 'class="node-type-photo-gallery"', "ld": {}}, "gallery"),
        ("PHOTOS: {}", "", {}, "gallery"),
        ("{}, in pictures", "", {"ld": {}}, "gallery"),
    ],
)
def test_a_player_or_pictures_make_the_kind_only_where_there_is_no_story(story, title, markup, parts, kind):
    def read(text):
        title_tag = f"<title>{title.format(story.title)}</title>"
        main = f"<article><h1>{title.format(story.title)}</h1>{SIGNED}{markup}<div>{text}</div></article>"
        return story.read(main=main, **parts | {"head": title_tag + parts.get("head", "")})

    assert (read(BLURB).kind, read(BLURB).is_article) == (kind, False)
    assert (read(story.p()).kind, read(story.p()).is_article) == ("article", True)


LOCKED = {"isAccessibleForFree": "False"}
SCRAMBLED = "<p>kAm%96 92C3@C 3@2C5 G@E65 @? %F6D52J E@ 5C6586 E96 492??6=]k^Am</p>"


@pytest.mark.parametrize(
    ("ending", "ld"),
    [
        ("<p>Subscribe now to continue reading.</p><p>Digital only, for $9 a month, billed yearly.</p>", None),
        ('<div class="subscribe-box"><p>This item is available in full to subscribers.</p></div>', None),
        ("<p>This post is for paying subscribers only</p>", None),
        (SCRAMBLED * 9, None),
        ("", LOCKED),
        ("", {"hasPart": {"isAccessibleForFree": False}, "articleBody": "Withheld text. " * 99}),
    ],
)
def test_a_teaser_is_kept_and_marked(story, ending, ld):
    article = story.read(story.p(0, 2) + ending, ld=ld, top="<p>By Dana Reyes, March 3, 2026</p>")
    assert article.text == "\n\n".join(story.paragraphs[:2])
    assert (article.paywalled, article.partial, article.is_article) == (True, True, True)


def test_paragraphs_that_a_paywall_hides_are_not_read(story):
    hidden = f'<div class="subscriber-only" style="display:none">{story.p(2)}</div>'
    article = story.read(story.p(0, 2) + hidden)
    assert (article.text, article.partial) == ("\n\n".join(story.paragraphs[:2]), True)


def test_paywalled_and_partial_are_separate(story):
    marks = [(a.paywalled, a.partial) for a in (story.read(ld=LOCKED), story.read(story.p(0, 2)), story.read(""))]
    assert marks == [(True, False), (False, False), (False, True)]


@pytest.mark.parametrize(
    ("path", "byline", "dateline", "syndicated"),
    [
        ("/news/a-b-c/", "Dana Reyes", "PORT TOWN", False),
        ("/news/a-b-c/", "Dana Reyes, Associated Press", "PORT TOWN", True),
        ("/news/a-b-c/", "Stacker", "PORT TOWN", True),
        ("/news/a-b-c/", "Dana Reyes", "WASHINGTON (AP)", True),
        ("/news/a-b-c/", "Dana Reyes", "(NEXSTAR)", True),
        ("/news/a-b-c/", "Dana Reyes", "TULSA, Okla. (KABC)", True),
        ("/news/a-b-c/", "Dana Reyes", "PORT TOWN, Wash. (KXYZ/Gray News)", False),
        ("/news/nation-world/a-b-c/", "Dana Reyes", "PORT TOWN (KXYZ)", False),
        ("/news/nation-world/a-b-c/", "Dana Reyes", "PARIS", True),
        ("/ap/a-b-c/", "Dana Reyes", "PARIS", True),
        ("/news/ap-exams-return/", "Dana Reyes", "PORT TOWN", False),
        ("/news/a-b-c/", "Dana Reyes", "Advanced Placement (AP) classes are back", False),
    ],
)
def test_syndicated(story, path, byline, dateline, syndicated):
    body = story.p().replace("<p>", f"<p>{dateline} — ", 1)
    assert story.read(body, url="https://www.kxyz.test" + path, top=f"<p>By {byline}</p>").syndicated is syndicated


def test_a_canonical_address_elsewhere_marks_a_copy_but_a_moved_site_does_not(story):
    def syndicated(canonical):
        return story.read(head=f'<link rel="canonical" href="{canonical}">').syndicated

    assert syndicated("https://network.test/2026/03/03/ports-across-the-country-dredge/")
    assert not syndicated(story.url.replace("bugle", "newbugle"))


@pytest.mark.parametrize(
    ("byline", "agency"),
    [
        ("JANE ROE, ASSOCIATED PRESS", "Associated Press"),
        ("Jane Roe, AP Sports Writer", "Associated Press"),
        ("CNN Newsource staff", "CNN"),
        ("Kaiser Health News", "KFF Health News"),
        ("Jane Roe", None),
    ],
)
def test_an_agency_has_one_name_however_a_byline_spells_it(byline, agency):
    assert agency_in(byline) == agency


def test_a_dateline_names_an_agency_or_a_sister_station():
    openings = ["WASHINGTON (AP) — The Senate met.", "ROLLA, Mo. (KOLR) — It rained.", "The AP said so on Monday."]
    assert list(map(dateline_agency, openings)) == ["Associated Press", "KOLR", None]
