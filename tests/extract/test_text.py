import pytest
from hypothesis import given
from hypothesis import strategies as st

from newsfinder.extract.text import language_code, plain


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        ("<p>One</p><p>t<b>w</b>o<br/>three</p>", "One two three"),
        ("&lt;p&gt;Parks &amp;amp; rec&amp;#8217;s&lt;/p&gt;", "Parks & rec’s"),
        ("a<script>b()</script><style>p{}</style><!-- c --> d", "a d"),
        ("3 < 4 and <Untitled> R&D&copy", "3 < 4 and <Untitled> R&D&copy"),
        (" a\u200b\x00&nbsp;\n b ", "a b"),
        ('Cut short <img src="https://exa', "Cut short"),
    ],
)
def test_plain(markup, text):
    assert plain(markup) == text


@given(st.lists(st.text() | st.sampled_from(["<p>", "<", "&#0;", "&#xD800;", "&#10;", "\ud800"])).map("".join))
def test_any_markup_gives_one_line_that_can_be_stored(markup):
    text = plain(markup)
    assert text == " ".join(text.split())
    assert b"\0" not in text.encode()


def test_language_code():
    assert list(map(language_code, ["en-US", " ES_mx", "haw", "English", ""])) == ["en", "es", "haw", None, None]
