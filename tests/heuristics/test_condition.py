import pytest
from hypothesis import given
from hypothesis import strategies as st

from newsfinder.heuristics.condition import parse_condition

NAMES = ("a", "b", "order", "note")
conditions = st.recursive(
    st.sampled_from(NAMES),
    lambda inner: (
        st.builds("not {}".format, inner)
        | st.builds("({})".format, inner)
        | st.builds("{} {} {}".format, inner, st.sampled_from(["and", "or"]), inner)
    ),
)
truths = st.fixed_dictionaries(dict.fromkeys(NAMES, st.booleans()))
token_soup = st.lists(st.sampled_from([*NAMES, "and", "or", "not", "(", ")"]), max_size=8).map(" ".join)


@given(conditions, truths)
def test_it_means_what_python_means(text, truth):
    assert parse_condition(text).holds(truth.get) == eval(text, {}, truth)


@given(conditions)
def test_its_tidied_text_is_the_same_condition(text):
    condition = parse_condition(text)
    assert parse_condition(condition.text) == condition


@given(token_soup | st.text(max_size=30))
def test_anything_is_parsed_or_refused_in_words(text):
    try:
        assert parse_condition(text).names
    except ValueError as error:
        assert str(error).startswith("expected")


def test_it_asks_only_for_what_it_needs():
    asked = []
    assert parse_condition("NOT a OR b").holds(lambda name: asked.append(name))
    assert asked == ["a"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "the end"),
        ("a and", "name of a heuristic, but found the end"),
        ("(a or b", r"`\)`, but found the end"),
        ("a && b", "`and` or `or`, but found '&&'"),
        ("print('a')", r"found '\('"),
        ("(" * 2000 + "a", "nested"),
        ("not " * 2000 + "a", "nested"),
    ],
)
def test_mistakes(text, message):
    with pytest.raises(ValueError, match=message):
        parse_condition(text)


def test_a_long_flat_condition_is_no_deep_one():
    assert parse_condition(" and ".join(["a"] * 5000)).holds(lambda name: True)
