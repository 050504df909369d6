import pytest

from newsfinder.extract.roles import Role, role_of


@pytest.mark.parametrize(
    ("names", "role"),
    [
        ("ArticlePage-byline", Role.DETAIL),
        ("most-read", Role.BOILERPLATE),
        ("mostRead__list", Role.BOILERPLATE),
        ("article-body__text", Role.BODY),
        ("entry-content share-enabled", Role.BODY),
        ("entry-content comments", Role.COMMENTS),
        ("article-body-share", Role.BOILERPLATE),
        ("has-sidebar tag-comments category-ads", Role.PLAIN),
        ("social-embed", Role.PLAIN),
        ("elementor-widget-container", Role.PLAIN),
        ("commentary lead road", Role.PLAIN),
    ],
)
def test_a_role_comes_from_whole_words_that_say_what_the_element_is(names, role):
    assert role_of(names) is role
