import csv
import io
import unicodedata

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from newsfinder.errors import InputError, NewsfinderError
from newsfinder.userfiles import (
    URL_NAMES,
    read_hjson,
    read_table,
    read_text,
    read_urls,
    spreadsheet_safe,
    write_atomically,
)

COLUMNS = {"url": URL_NAMES, "name": (), "latitude": ("lat",), "longitude": ("lng",)}
CLEAN = 'url,name,latitude,longitude\nhttps://a.test/,"Cañon Times, The",38.4,-105.2\nhttps://b.test/,Ed’s Log,,\n'
EXPECTED = [("https://a.test/", "Cañon Times, The", 38.4, -105.2), ("https://b.test/", "Ed’s Log", None, None)]
reused_folder = settings(suppress_health_check=[HealthCheck.function_scoped_fixture])


@pytest.fixture
def saved(tmp_path):
    def save(text, encoding="utf-8"):
        path = tmp_path / "mine.txt"
        path.write_bytes(text if isinstance(text, bytes) else text.encode(encoding))
        return path

    return save


def number(cell):
    return float(cell.replace(",", ".").replace("−", "-")) if cell else None


def stations(path):
    rows = read_table(path, COLUMNS, ["url"])
    return [(row.url(), row["name"], number(row["latitude"]), number(row["longitude"])) for row in rows]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_encodings_and_line_ends(saved, encoding, newline):
    assert stations(saved(CLEAN.replace("\n", newline), encoding)) == EXPECTED


@pytest.mark.parametrize("name", ["Valley Times™", "€5 News", "Ø", "Times ® ™ ©", "½ Moon Bay", "Wait…", "日本語"])
def test_valid_utf8_is_read_as_utf8(saved, name):
    assert stations(saved(f"url,name\na.test,{name}\n"))[0][1] == name


@reused_folder
@given(st.text(st.characters(categories=["L", "N", "P", "S"]), min_size=1))
def test_any_text_in_utf8_comes_back(saved, text):
    assert read_text(saved(text)) == unicodedata.normalize("NFC", text)


@pytest.mark.parametrize(
    "text",
    [
        "Website;Name;Lat;Lng\na.test;Cañon Times, The;38,4;-105,2\nb.test;Ed’s Log;;\n",
        "sep=;\nurl;name;lat;lng\na.test;Cañon Times, The;38,4;−105,2\nb.test;Ed’s Log",
        "LNG\tLatitude (deg)\tNotes\tNAME\tURL\n-105.2\t38.4\tx\tCañon Times, The\ta.test\n\t\t\tEd’s Log\tb.test\n",
        "Our outlets, by name,,,\n,,,\n" + CLEAN + ",,,\n\n# the end\n",
        ' url , name , lat , lng ,\n a.test , "Cañon  Times, The" , 38.4 , -105.2 ,\n\nb.test\xa0, Ed’s Log ,,,\n',
        CLEAN.replace("https://b", "url,name,latitude,longitude\nhttps://b"),
    ],
)
def test_tables_as_people_save_them(saved, text):
    assert stations(saved(text)) == EXPECTED


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("url,name,lat,lng\n\na.test,A,38,4,-105,2\n", "line 3: 6 cells under a header of 4"),
        ('url,name\na.test,"A\nb.test,B\n', "line 2: a quotation mark"),
        ('url,name,lat\na.test,"Two\nlines",1\n,B,2\n', "line 4: url is empty"),
        ("url,name\nnot a site,A\n", "line 2: 'not a site' is not a web address"),
        ("url,name\n,A\n", "line 2: url is empty"),
        ("url,name,URL\na.test,A,b.test\n", "line 1: two columns are named url"),
        ("title\nname,lat\nA,1\n", "line 2: the header has no column named url"),
        ("", "no header line"),
        (b"PK\x03\x04\x14\x00\x06\x00\x08\x00", "not a text file"),
    ],
)
def test_mistakes_name_file_line_and_cause(saved, text, message):
    with pytest.raises(InputError, match=f"mine.txt.*{message}"):
        stations(saved(text))


def test_a_bad_row_can_be_reported_while_the_rest_is_read(saved):
    errors = []
    rows = read_table(saved("url,name\na.test,A,B\nb.test,B\n"), COLUMNS, ["url"], on_error=errors.append)
    assert [row.line for row in rows] == [3]
    assert "line 2" in str(errors[0])


def test_a_missing_file(tmp_path):
    with pytest.raises(InputError, match=r"cannot read .*gone.csv: No such file"):
        read_text(tmp_path / "gone.csv")


@pytest.mark.parametrize(
    "text",
    [
        "https://a.test/x,12\nhttps://b.test/\n",
        '# mine\n\n  a.test/x,12  # the first\n"b.test",\na.test/x,12\n',
        "URL\na.test/x,12\nb.test\n",
        "Sites to read\n\nname;website\nA;a.test/x,12\nB;b.test\n",
    ],
)
def test_lists_of_addresses(saved, text):
    assert read_urls(saved(text, "utf-16")) == ["https://a.test/x,12", "https://b.test/"]


@pytest.mark.parametrize(
    ("text", "message"),
    [("a.test\nhttps://b.test/ https://c.test/\n", "line 2"), ("file:///notes\n", "line 1"), ("# none\n", "no addr")],
)
def test_bad_lists_of_addresses(saved, text, message):
    with pytest.raises(InputError, match=message):
        read_urls(saved(text))


def test_hjson(saved):
    assert read_hjson(saved("{\r\n  # note\r\n  name: Española\r\n}", "cp1252")) == {"name": "Española"}


@pytest.mark.parametrize(
    ("text", "message"), [("{\n a: [1\n}", "line 3"), ("{a: 1, a: 2}", "'a' is given twice"), ("[" * 5000, "deeply")]
)
def test_bad_hjson(saved, text, message):
    with pytest.raises(InputError, match=message):
        read_hjson(saved(text))


@reused_folder
@given(st.binary(max_size=60) | st.text("url,;\t\"'\n {}[]:/*#a.1", max_size=60))
def test_any_file_is_read_or_refused(saved, content):
    for read in (stations, read_urls, read_hjson):
        try:
            read(saved(content))
        except InputError as error:
            assert "mine.txt" in str(error)


@reused_folder
@given(st.lists(st.text('ab=+-@,;"é’1', min_size=1), min_size=1), st.sampled_from(",;\t"))
def test_what_is_written_for_a_spreadsheet_reads_back(saved, names, delimiter):
    out = io.StringIO()
    csv.writer(out, delimiter=delimiter).writerows([("url", "name"), *(("a.test", spreadsheet_safe(n)) for n in names)])
    assert [row["name"] for row in read_table(saved(out.getvalue()), COLUMNS, ["url"])] == names


def test_formulas_are_disarmed_and_numbers_are_not():
    assert [spreadsheet_safe(text) for text in ("=1+1", "@home", "-122.3", "a=b")] == [
        "'=1+1",
        "'@home",
        "-122.3",
        "a=b",
    ]


def test_a_failed_write_changes_nothing(tmp_path):
    path = tmp_path / "out.csv"
    with write_atomically(path) as file:
        file.write(b"whole")
    with pytest.raises(KeyError), write_atomically(path) as file:
        file.write(b"half")
        raise KeyError
    assert [(found.name, found.read_text()) for found in tmp_path.iterdir()] == [("out.csv", "whole")]
    with pytest.raises(NewsfinderError, match="cannot write"), write_atomically(tmp_path / "no" / "out.csv"):
        pass
