import pytest
from hypothesis import given
from hypothesis import strategies as st

from newsfinder.geo.places import look_up
from newsfinder.geo.toponyms import read_places


def labels(text, home="Seattle, WA", **options):
    """Of the places that a text names below a headline that names none."""
    return [place.area.label for place in read_places(f"News\n{text}", home and look_up(home), **options).places]


@pytest.mark.parametrize(
    ("text", "places"),
    [
        ("Kent police made an arrest.", ["Kent, WA"]),
        ("Kent City Council met.", ["Kent, WA"]),
        ("It went to the Parkland School District.", ["Parkland, WA"]),
        ("It is Tacoma's oldest shop.", ["Tacoma, WA"]),
        ("The mayor of Pacific resigned.", ["Pacific, WA"]),
        ("Ann Lee, 40, of Kent, was hurt.", ["Kent, WA"]),
        ("Buses serve Renton, Kent and Auburn.", ["Renton, WA", "Kent, WA", "Auburn, WA"]),
        ("A fire broke out in South Tacoma.", ["Tacoma, WA"]),
        ("It snowed in King and Pierce counties.", ["King County, WA", "Pierce County, WA"]),
        ("Two counties, Skagit and Whatcom, voted.", ["Skagit County, WA", "Whatcom County, WA"]),
        ("The Pierce Co. jail is full.", ["Pierce County, WA"]),
        ("Sen. Ann Lee, D-Kent, objected.", ["Kent, WA"]),
        ("She moved to Kent, Ohio, and likes Kent.", ["Kent, OH", "Ohio"]),
        ("She lives in Kent WA now.", ["Kent, WA", "Washington State"]),
        ("It is sold in Oregon, Idaho and Montana.", ["Oregon", "Idaho", "Montana"]),
        ("Most Oregonians agree.", ["Oregon"]),
        ("He flew to Chicago and then to Tokyo.", ["Chicago, IL", "Tokyo, Japan"]),
        ("A bar in Ballard closed.", ["Ballard, WA"]),
        ("Un incendio en Yakima dejó dos heridos.", ["Yakima, WA"]),
        ("Kent Johnson won. Kent said he was glad.", []),
        ("Ann Renton won, and Renton was glad.", []),
        ("Virginia Smith and Michael Jordan spoke.", []),
        ("The Tacoma Tribune was sold.", []),
        ("They swam in Lake Washington by Renton Avenue.", []),
        ("The musical “Chicago” opens in May.", []),
        ("Pupils of Lincoln Elementary sang.", []),
        ("The Pierce County Herald was sold.", []),
        ("Police in Parsippany made an arrest.", []),
        ("Try a Chicago-style pizza.", []),
        ("Progress was slow. Hope remains. Union leaders met.", []),
    ],
)
def test_names_in_context(text, places):
    assert labels(text) == places


@pytest.mark.parametrize(
    ("home", "text", "place"),
    [
        ("Paris, TX", "A shop opened in Paris.", "Paris, TX"),
        ("Paris, TN", "A shop opened in Paris.", "Paris, TN"),
        ("Mexico, MO", "A shop opened in Paris.", "Paris, MO"),
        ("Mexico, MO", "A French shop opened in Paris.", "Paris, France"),
        ("Seattle, WA", "A shop opened in Paris.", "Paris, France"),
        (None, "A shop opened in Paris.", "Paris, France"),
        ("Paris, TX", "PARIS (AP) — A shop opened.", "Paris, France"),
        ("Paris, TX", "In Paris, the president of France spoke to French troops.", "Paris, France"),
        ("London, KY", "London police made an arrest.", "London, KY"),
        ("Lexington, KY", "London police made an arrest.", "London, KY"),
        ("London, KY", "A shop opened in London, England.", "London, United Kingdom"),
        ("Pullman, WA", "Moscow police made an arrest.", "Moscow, ID"),
        ("Pullman, WA", "Drones fell in Moscow, and Russia blamed Ukraine.", "Moscow, Russia"),
        ("Columbia, MO", "A Mexico man was hurt.", "Mexico, MO"),
        ("Seattle, WA", "Rain fell in Mexico.", "Mexico"),
        ("Joplin, MO", "Nevada police made an arrest.", "Nevada, MO"),
        ("Seattle, WA", "Rain fell in Nevada.", "Nevada"),
        ("Atlanta, GA", "Rain fell in Georgia.", "Georgia"),
        ("Atlanta, GA", "Protests in Georgia filled Tbilisi.", "Georgia (country)"),
        ("Seattle, WA", "Rain fell across Washington.", "Washington State"),
        ("Denver, CO", "Talks go on in Washington.", "Washington, DC"),
        ("Washington, MO", "A shop opened in Washington.", "Washington, MO"),
        ("Washington, MO", "WASHINGTON (AP) — Talks go on.", "Washington, DC"),
        ("Pittsburgh, PA", "WASHINGTON — Congress met.", "Washington, DC"),
        ("Denver, CO", "Washington Middle School is in Aurora.", "Aurora, CO"),
        ("Houston, MO", "Grants go to Houston clubs.", "Houston, MO"),
        ("Houston, MO", "Storms hit Houston and the rest of Texas.", "Houston, TX"),
        ("Kansas City, MO", "St. Joseph's Hospital is in Olathe.", "Olathe, KS"),
        ("Atlanta, GA", "Gwinnett voters agreed.", "Gwinnett County, GA"),
        ("Miami, FL", "Miami-Dade schools closed.", "Miami-Dade County, FL"),
        ("Seattle, WA", "A shop opened in Snohomish.", "Snohomish, WA"),
        ("Los Angeles, CA", "L.A. County raised fees.", "Los Angeles County, CA"),
        ("Rapid City, SD", "The Hot Springs VA hospital grew.", "Hot Springs, SD"),
        ("Rapid City, SD", "Hot Springs approved a budget.", "Hot Springs, SD"),
        ("Albany, NY", "Rain fell across New York.", "New York State"),
        ("Denver, CO", "A play opened in New York.", "New York, NY"),
        ("Columbia, MO", "Boone County raised fees.", "Boone County, MO"),
        ("Des Moines, IA", "Boone County raised fees.", "Boone County, IA"),
        ("New Orleans, LA", "Jefferson Parish raised fees.", "Jefferson Parish, LA"),
        ("Allentown, PA", "A shop opened in Lower Macungie.", "Lower Macungie Township, PA"),
        ("Middletown, CT", "A shop opened in East Hampton.", "East Hampton, CT"),
        ("Springfield, MO", "It rained in Central Missouri.", "Missouri"),
        ("Ontario, CA", "A shop opened in Ontario.", "Ontario, CA"),
        ("Seattle, WA", "A mine opened in Ontario.", "Canada"),
        ("Coeur d'Alene, ID", "A shop opened in Coeur d’Alene.", "Coeur d'Alene, ID"),
        ("St. Louis, MO", "An O'Fallon man was hurt.", "O'Fallon, MO"),
        ("Greensboro, NC", "A shop opened in Winston-Salem.", "Winston-Salem, NC"),
        ("Philadelphia, PA", "A shop opened in King of Prussia.", "King of Prussia, PA"),
        ("Las Cruces, NM", "A shop opened in Truth or Consequences.", "Truth or Consequences, NM"),
        ("Honolulu, HI", "A shop opened in Kāneʻohe.", "Kaneohe, HI"),
        ("Mobile, AL", "Mobile police made an arrest.", "Mobile, AL"),
        ("Reading, PA", "A shop opened in Reading.", "Reading, PA"),
        ("State College, PA", "A shop opened in State College.", "State College, PA"),
        ("Nashville, TN", "WHITE HOUSE, Tenn. — A shop opened.", "White House, TN"),
    ],
)
def test_namesakes(home, text, place):
    found = read_places(f"News\n{text}", home and look_up(home)).places[0].area
    assert ("Georgia (country)" if found.country == "GE" else found.label) == place


def test_a_foreign_namesake_in_passing_leaves_the_town_its_name():
    assert labels("Unlike Paris, France, Paris has no zoo.", "Paris, TN") == ["Paris, France", "France", "Paris, TN"]


@pytest.mark.parametrize(
    ("opening", "place"),
    [
        ("COLUMBIA, Mo. (KXYZ)\nA vote", "Columbia, MO"),
        ("(KXYZ) — KENT — A vote", "Kent, WA"),
        ("(SPOKANE) — A vote", "Spokane, WA"),
        ("KENT • A vote", "Kent, WA"),
        ("KENT >> A vote", "Kent, WA"),
        ("KENT, Wash.-A vote", "Kent, WA"),
        ("KENT, Wash., March 4 (Reuters) - A vote", "Kent, WA"),
        ("PIERCE COUNTY, Wash. — A vote", "Pierce County, WA"),
        ("PALMER TWP., Pa. - A vote", "Palmer Township, PA"),
        ("WASHINGTON, D.C. — A vote", "Washington, DC"),
        ("NEW YORK (AP) — A vote", "New York, NY"),
        ("SEATTLE/TACOMA — A vote", "Seattle, WA"),
        ("Share\nBy A. Writer\nUpdated 3 p.m.\nListen\nKENT — A vote", "Kent, WA"),
        ("Share\nBy A. Writer\nUpdated 3 p.m.\nListen\nKent — a vote", None),
        ("Progress — at last", None),
        ("Kent-based firms grew", None),
    ],
)
def test_datelines(opening, place):
    area = read_places(f"News\n{opening}", look_up("Seattle, WA")).dateline_area
    assert (area and area.label) == place


def test_a_headline_in_capitals():
    assert read_places("KENT POLICE SEEK DRIVER IN CRASH\n", look_up("Seattle, WA")).places[0].area.label == "Kent, WA"


_PIECES = ["Kent", "County", "counties", "St.", "U.S.", "Wash.", "New", "York", "Washington", "D.C.", "of", "and", "'s"]
_PIECES += ["Georgia", "N.", "Twp.", "City", "ʻ", "É", "İ", "KENT", *" , -—\n.()“”", ", ", " ", " ", " "]


@given(st.lists(st.sampled_from(_PIECES), max_size=25).map("".join) | st.text())
def test_any_text_is_read(text):
    for place in read_places(text, look_up("Seattle, WA")).places:
        assert all(0 <= mention.start < mention.end <= len(text) for mention in place.mentions)
