"""CSV and TSV files, as people save them."""

import io
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pandas.testing import assert_frame_equal

from gdcore import Adaline, datasets, read_table, train
from gdcore.tables.questions import Question

pytestmark = pytest.mark.filterwarnings("error")
nan = np.nan
DAY = pd.Timestamp("2024-01-31")

CLEAN = "town,año,price,sold\nCádiz,2020,1234.5,yes\nKöln,2021,,no\nKöln,2022,-0.25,no\n"
EUROPEAN = CLEAN.replace(",", ";").replace(".", ",")
TABLE = pd.DataFrame(
    {
        "town": ["Cádiz", "Köln", "Köln"],
        "año": [2020, 2021, 2022],
        "price": [1234.5, nan, -0.25],
        "sold": pd.array([True, False, False], "boolean"),
    }
)


def read(text, /, **options):
    return read_table(text.encode(), **options)


def column(*cells, sep=";", **options):
    rows = "".join(f"{i}{sep}{cell}\n" for i, cell in enumerate(cells))
    return read(f"id{sep}x\n{rows}", **options)["x"]


def values(series):
    return [None if pd.isna(value) else value for value in series]


def each_line(pattern, text=CLEAN):
    return "".join(pattern.format(line) for line in text.splitlines())


FORMS = {
    "clean": CLEAN,
    "semicolons and decimal commas": EUROPEAN,
    "semicolons and decimal points": CLEAN.replace(",", ";"),
    "tabs": CLEAN.replace(",", "\t"),
    "tabs and decimal commas": EUROPEAN.replace(";", "\t"),
    "bars": CLEAN.replace(",", "|"),
    "windows line ends": CLEAN.replace("\n", "\r\n"),
    "doubled line ends": CLEAN.replace("\n", "\r\r\n"),
    "mac line ends": CLEAN.replace("\n", "\r"),
    "mixed line ends": " " * 3000 + CLEAN.replace("no\n", "no\r", 1),
    "no last line end": CLEAN.strip(),
    "title": "House prices\n\n" + CLEAN,
    "title with a comma": "Prices, 2024\n" + EUROPEAN,
    "title with a semicolon": "Prices; draft\n" + CLEAN,
    "padded title": "House prices;;;\n;;;\n" + EUROPEAN,
    "export details": "Exported,2024-01-31\nBy,Ana\n\n" + CLEAN,
    "group names": "Place,,Sale,\n" + CLEAN,
    "sep line": "sep=;\r\n" + EUROPEAN,
    "sep line after a mark": "\ufeffsep=:\n" + CLEAN.replace(",", ":"),
    "empty rows": each_line("\n{}\n,,,\n  \n"),
    "empty columns": each_line(",,{},,\n"),
    "separator after the data only": CLEAN.replace("yes\n", "yes,\n").replace("no\n", "no,\n"),
    "spaces": each_line(" {}\u00a0\n").replace(",", " , "),
    "quotes": each_line('"{}"\n').replace(",", '","'),
    "quotes after spaces": each_line('"{}"\n').replace(",", '", "'),
    "thousands commas": CLEAN.replace("1234.5", '"1,234.5"'),
    "thousands points": EUROPEAN.replace("1234", "1.234"),
    "thousands spaces": EUROPEAN.replace("1234", "1 234"),
    "thousands narrow spaces": EUROPEAN.replace("1234", "1\u202f234"),
    "thousands apostrophes": CLEAN.replace("1234", "1'234"),
    "thousands curly apostrophes": CLEAN.replace("1234", "1’234"),
    "minus sign": CLEAN.replace("-", "−"),
    "separate accent": CLEAN.replace("ö", "o\u0308", 1),
    "runs of spaces": CLEAN.replace(",,", ",NA,").replace(",", "   "),
    "single spaces": CLEAN.replace(",,", ",NA,").replace(",", " "),
    "markdown": each_line("| {} |\n")
    .replace(",", " | ")
    .replace("\n", "\n|:---|---|---|---|\n", 1),
    "a rule": CLEAN.replace(",,", ",NA,").replace(",", "   ").replace("\n", "\n----  ---\n", 1),
    "a row of dashes": CLEAN.replace("sold\n", "sold\n,-,-,\n"),
    "header again": CLEAN.replace("yes\n", "yes\ntown,año,price,sold\n"),
    "note": CLEAN + "\nFrom a survey\n",
    "currency": CLEAN.replace("1234.5", '"$1,234.50"').replace("-0.25", "($0.25)"),
    "euros": EUROPEAN.replace("1234,5", "1.234,50 €").replace("-0,25", "-0,25 €"),
    "padding": CLEAN.replace("Cádiz", "Cádiz\0\0"),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_clean_table(form):
    assert_frame_equal(read(FORMS[form]), TABLE)


@pytest.mark.parametrize("form", ["clean", "semicolons and decimal commas", "windows line ends"])
def test_a_long_file_gives_the_same_types(form):
    header, body = FORMS[form].split("\n", 1)
    assert_frame_equal(read(f"{header}\n{body * 500}"), pd.concat([TABLE] * 500, ignore_index=True))


@pytest.mark.parametrize("encoding", ["cp1252", "utf-8-sig", "utf-16"])
def test_encodings(encoding):
    assert_frame_equal(read_table(CLEAN.encode(encoding)), TABLE)


def test_other_encodings_can_be_named():
    assert_frame_equal(read_table(("\ufeff" + CLEAN).encode("utf-16-be")), TABLE)
    assert list(read_table("цена,б\n1,2\n".encode("cp1251"), encoding="cp1251")) == ["цена", "б"]
    with pytest.raises(ValueError, match="not a workbook"):
        read_table(CLEAN.encode("utf-16-le"))


def test_sources(tmp_path, monkeypatch):
    data, path = CLEAN.encode(), tmp_path / "my data.gz"
    path.write_bytes(data)
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("USERPROFILE", str(tmp_path))
    for source in path, str(path), "~/my data.gz", memoryview(data), io.BytesIO(data):
        assert_frame_equal(read_table(source), TABLE)
    with pytest.raises(FileNotFoundError, match="download"):
        read_table(path.as_uri())
    with pytest.raises(TypeError, match="'rb'"):
        read_table(io.StringIO(CLEAN))


def test_agrees_with_pandas_on_the_course_data():
    assert_frame_equal(read_table(datasets.COURSE / "data/admissions.csv"), datasets.admissions())


@pytest.mark.parametrize(
    "text, expected",
    [
        ("<b>cost</b>,$ per $100\n1,2\n", {"<b>cost</b>": [1], "$ per $100": [2]}),
        ("a,b\n1.234,2.500\n3.456,7.000\n", {"a": [1.234, 3.456], "b": [2.5, 7]}),
        ("a\tb\n1.234\tx\n", {"a": [1.234], "b": ["x"]}),
        ("a;b\n1.234;0,5\n", {"a": [1234], "b": [0.5]}),
        ('a,b\n"1,234",0.5\n', {"a": [1234], "b": [0.5]}),
        ('a,b\n"1,234,567","12,34,567"\n', {"a": [1234567], "b": [1234567]}),
        ("w, kg;h, cm\n1,5;2,5\n3,5;4,5\n", {"w, kg": [1.5, 3.5], "h, cm": [2.5, 4.5]}),
        ("Sales, 2024\na;b\nx;1,5\ny;2,5\n", {"a": ["x", "y"], "b": [1.5, 2.5]}),
        ("By,Ana\nDate,today\n\na,b\n1,2\n", {"a": [1], "b": [2]}),
        ("a,b\nx,1\n\ny,z\nw,2\nv,v\n", {"a": list("xywv"), "b": list("1z2v")}),
        ("a,tags\nx,p;q;r\ny,s;t;u\n", {"a": ["x", "y"], "tags": ["p;q;r", "s;t;u"]}),
        ('a,b\n"x\ny ""z""",5" disk\n', {"a": ['x\ny "z"'], "b": ['5" disk']}),
        ("full name\nJo Ann\nAl\n", {"full name": ["Jo Ann", "Al"]}),
        (",a,b\n0,1,2\n1,3,4\n", {"column 1": [0, 1], "a": [1, 3], "b": [2, 4]}),
        ("place,2019,2020\nx,1,2\n", {"place": ["x"], "2019": [1], "2020": [2]}),
        ("a,b,c\n1,,x\n2\n", {"a": [1, 2], "b": [None, None], "c": ["x", None]}),
        ("id,d\n9007199254740993,2024-01-31\n", {"id": ["9007199254740993"], "d": [DAY]}),
        ("x y\n1 200\n2 300\n", {"x": [1, 2], "y": [200, 300]}),
        ('"x" "y"\n"1" 5 "a b"\n"2" 6 c\n', {"column 1": [1, 2], "x": [5, 6], "y": ["a b", "c"]}),
        ("a,b\n31/01/2024,1/2/2024\n", {"a": [DAY], "b": [pd.Timestamp("2024-02-01")]}),
        ("when,,hours\n2024-01-31,f,2\n", {"when": [DAY], "column 2": ["f"], "hours": [2]}),
        ("x,x\n1,2\n", {"x (1)": [1], "x (2)": [2]}),
        ("place,2015\nx,102\ny,7\n", {"place": ["x", "y"], "2015": [102, 7]}),
        ("p,2019\nx,1\np,2019\ny,7\n", {"p": ["x", "y"], "2019": [1, 7]}),
        ("0,1,2\n5,9,4\n0,1,2\n", {"0": [5, 0], "1": [9, 1], "2": [4, 2]}),
        (
            "Our flats\n\ntown      m sq\nNew York  12\nOslo      7\n",
            {"town": ["New York", "Oslo"], "m sq": [12, 7]},
        ),
        (
            'a,b\n"265,000",1\n"263,358",2\n"162,000",7\n',
            {"a": [265e3, 263_358, 162e3], "b": [1, 2, 7]},
        ),
        ("a,b\n1,inf\n3,inf\n7,inf\n2,9\n", {"a": [1, 3, 7, 2], "b": [np.inf, np.inf, np.inf, 9]}),
        ("a,b\n1e300,inf\n", {"a": [1e300], "b": [np.inf]}),
    ],
)
def test_ordinary_files_are_not_refused(text, expected):
    assert {name: values(cells) for name, cells in read(text).items()} == expected


@pytest.mark.parametrize("gap", ["", "NA", "n/A", "NAN", "Null", "none", "-", "?", "#DIV/0!"])
def test_missing_numbers_and_answers(gap):
    assert values(column("1,5", gap, "2")) == [1.5, None, 2]
    assert values(column("yes", gap, "no")) == [True, None, False]


@pytest.mark.parametrize("pair", ["yes no", "YES No", "True fALSE", "Y n", "t F", "WAHR FALSCH"])
def test_yes_and_no(pair):
    answers = column(*pair.split())
    assert answers.dtype == "boolean"
    assert list(answers) == [True, False]


@pytest.mark.parametrize(
    "cells",
    ["None Attached", "NA EU", "Na Cl", "F F", "M F", "+ -", "yes no maybe", "1 2 2 3+ 3+ 3+ 1"],
)
def test_categories_are_kept(cells):
    assert list(column(*cells.split())) == cells.split()


def test_missing_text():
    assert values(column("male", "NA", "", "n/a", "NULL")) == ["male", None, None, None, None]
    assert values(column("007", "NA", "", text=["x"])) == ["007", "NA", None]
    assert values(column(1, -999, sep=",", missing=[-999])) == [1, None]
    assert values(column(*[1] * 300, "absent", missing=["absent"]))[-2:] == [1, None]


@pytest.mark.parametrize(
    "text, message, options, expected",
    [
        ("x;y\n1.234;a\n", "'1.234'.*decimal=", {"decimal": ","}, [1234]),
        ("x;y\n1,234;a\n", "'1,234'.*decimal=", {"decimal": ","}, [1.234]),
        ('x,y\n"1,234",a\n', "'1,234'.*decimal=", {"decimal": "."}, [1234]),
        ("x;y\n1.5;a\n2,5;b\n", "'2,5' in row 3.*text=", {"text": ["x"]}, ["1.5", "2,5"]),
        ("x\n1\n\nten\n3\n", "'ten' in row 4.*missing=", {"missing": ["ten"]}, [1, 3]),
        ("1,a\n2,b\n", "Row 1.*header_row=0", {"header_row": 0, "names": ["x", "y"]}, [1, 2]),
        ("x,5\na,1\n", "Row 1.*header_row=1", {"header_row": 1}, ["a"]),
        ("a,1950\nb,1962\n", "Row 1", {"header_row": 0, "names": ["y", "x"]}, [1950, 1962]),
        ("x\ty\n250.000\ta\n980\tb\n", "'250.000'", {"decimal": ","}, [250_000, 980]),
        ("x\n1/2/2024\n", "day_first=", {"day_first": True}, [pd.Timestamp("2024-02-01")]),
        ("x,y\nkg,m\n1,2\n3,4\n", "Row 2.*first_row=3", {"first_row": 3}, [1, 3]),
        ("a,u\nb,v\na,v\nb,u\n", "Row 1", {"header_row": 0, "names": ["x", "y"]}, list("abab")),
        ("x\n1,5\n2,5\n", "sep=';'", {"sep": ";"}, [1.5, 2.5]),
        ("k,x\na,1\nb,2\nTotal,7\n", "Row 4.*skip_rows=", {"skip_rows": [4]}, [1, 2]),
        ("k,x\na,1\nb,2\nFrom a survey\n", "Row 4.*last_row=4", {"last_row": 3}, [1, 2]),
    ],
)
def test_the_message_names_the_argument_that_settles_it(text, message, options, expected):
    with pytest.raises(Question, match=f"(?s){message}") as asked:
        read(text)
    assert "=" not in asked.value.question
    assert all(str(asked.value).count(label) for label in asked.value.answers)
    assert values(read(text, **options)["x"]) == expected


@pytest.mark.parametrize("left_out", [{"first_row": 4}, {"skip_rows": [3]}])
@pytest.mark.parametrize("units", ["degC", "all in degC"])
def test_a_row_that_is_left_out_may_have_any_width(units, left_out):
    text = f"Readings at the station\nyear  heat\n{units}\n1853   8.4\n1854   3.2\n"
    assert read(text, header_row=2, sep=" ", **left_out).heat.tolist() == [8.4, 3.2]


def test_a_late_row_may_not_spill_under_a_wide_title():
    with pytest.raises(ValueError, match="Row 503 has more cells"):
        read("Prices,,,\nitem,price\n" + "tea,2\n" * 500 + "cake, iced,3\n")


def test_what_comes_late_in_a_long_file_still_counts():
    start = "x\ty\n" + "1.234\t1\n" * 300_000
    with pytest.raises(ValueError, match="'oops' in row 300002"):
        read(start + "oops\t1\n")
    with pytest.raises(ValueError, match="Row 300002 has more cells"):
        read(start + "1\t1\t1\n")
    with pytest.raises(ValueError, match="Row 300002 has a cell that never ends"):
        read(start + '1\t"1\n')
    with pytest.raises(Question, match="What does the '.' mark"):
        read(start + "1.234\t0,5\n")


@pytest.mark.parametrize("sep", ",;\t")
@pytest.mark.parametrize(("odd", "rent"), [("6,5", "1,200"), ("6.5", "1.200")])
def test_one_persons_decimal_mark_does_not_divide_another_column_by_a_thousand(sep, odd, rent):
    table = pd.DataFrame({"sleep": [7, odd, 8, 6], "rent": [950, rent, 800, rent]})
    with pytest.raises(Question, match="'rent'"):
        read(table.to_csv(index=False, sep=sep))


@pytest.mark.parametrize(
    "data, options, message",
    [
        (b"", {}, "empty"),
        (b"\xef\xbb\xbf,,\n\n", {}, "empty"),
        (b"a,b\n", {}, "no rows"),
        (b"a,b\n1,2\n3,4,5\n6,7\n", {}, "Row 3 has more cells"),
        (b'a,b\n1,2\n3,"x\n4,y\n', {}, "Row 3.*never ends"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", {}, "not a workbook"),
        (b"<html><table><tr><td>1,2</td></tr>\n</table></html>", {}, "web page"),
        (b"x  y  z\n1  2  3\n4     6\n", {}, "Row 3 has fewer"),
        (b"a\n1\n", {"decimal": ";"}, "decimal"),
        (b"a\n1\n", {"sep": ", "}, "sep"),
        (b"a\n1\n", {"encoding": "windows"}, "encoding"),
        (b"a\n1\n", {"header_row": 9}, "header_row"),
        (b"a\n1\n", {"names": ["a", "b"]}, "names"),
        (b"a\n1\n", {"text": ["b"]}, "text"),
        (b"a\n1\n", {"missing": "x"}, "must be a list"),
    ],
)
def test_faults_are_named(data, options, message):
    with pytest.raises((ValueError, TypeError, LookupError), match=message):
        read_table(data, **options)


def test_limits(monkeypatch):
    assert read("a,b\n" + "1,x\n" * 1_000_000).shape == (1_000_000, 2)
    with pytest.raises(ValueError, match="10,000 columns"):
        read("a," * 10_001)
    with pytest.raises(ValueError, match="stray cells"):
        read("a," * 999 + "a\n" + "1\n" * 100_001)
    monkeypatch.setattr("gdcore.tables.reading.MAX_BYTES", 10)
    with pytest.raises(ValueError, match="10 bytes"):
        read_table(io.BytesIO(CLEAN.encode()))


def test_the_table_can_be_edited_and_trained_on():
    table = read(CLEAN)
    table.loc[1, ["price", "town", "sold"]] = 1.0, "Oslo", True
    assert len(train(Adaline(), table[["sold"]], table["price"], learning_rate=0.1, epochs=1).path)


def test_importing_gdcore_loads_no_reader():
    code = "import gdcore, sys; assert not {'pandas', 'bs4', 'python_calamine'} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)


@settings(max_examples=100, derandomize=True, deadline=None, database=None)
@given(
    rows=st.lists(
        st.tuples(
            st.integers(-(10**12), 10**12),
            st.integers(-(10**8), 10**8).map(lambda n: (10 * n + 1) / 100),
            st.text('abñ€ ,;\t|"\n', max_size=8).map("<{}>".format),
            st.booleans(),
        ),
        min_size=1,
        max_size=12,
    ),
    marks=st.sampled_from([",.", ",,", ";,", ";.", "\t.", "\t,"]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "cp1252", "utf-16"]),
    title=st.sampled_from(["", "My table\n\n"]),
)
def test_round_trip(rows, marks, encoding, title):
    table = pd.DataFrame(rows, columns=["n", "x", "note", "ok"]).astype({"ok": "boolean"})
    text = title + table.to_csv(index=False, sep=marks[0], decimal=marks[1], lineterminator="\n")
    assert_frame_equal(read_table(text.encode(encoding)), table, rtol=1e-14)


def test_a_column_may_change_its_look_far_down():
    rows = "true,word,1\n" * 300 + "true,007,\n" * 300_000 + "False,1.0,\n" * 300_000
    table = read("a,b,c\n" + rows + "yes,word,\n" * 300_000)
    assert table["a"].sum() == 600_300
    assert set(table["b"]) == {"word", "007", "1.0"}


PLAIN = ["7", "-3", "+12", "980", "1e3", "", "NA", "None"]
ODD = ["0.5", "0,5", "1.234", "1,234", "250.000", "01234", "007.5", "9007199254740993", "inf"]
ODD += ["True", "-", "#DIV/0!", "12%", "1 200", " 5 ", "1.", "1e", "0"]


@settings(max_examples=200, derandomize=True, deadline=None, database=None)
@given(
    usual=st.lists(st.sampled_from(PLAIN + ODD), min_size=1, max_size=3),
    late=st.sampled_from(ODD),
    beside=st.sampled_from(["4", "0.25", "0,25", "word"]),
    sep=st.sampled_from(",;\t"),
)
def test_numbers_that_pandas_reads_agree_with_the_vocabulary(usual, late, beside, sep):
    """With a number in `missing`, every cell is read as text. `late` escapes the sample."""
    cells = [*usual * 200, late, *usual]
    text = pd.DataFrame({"id": "a", "x": cells, "y": beside}).to_csv(index=False, sep=sep)

    def outcome(**options):
        try:
            table = read(text, **options)
        except Question as asked:
            return asked.question
        return table.map(str).to_dict("list"), list(table.dtypes), table.attrs

    assert outcome() == outcome(missing=["-999"])


@pytest.mark.parametrize("sep", [",", ";", "\t", " "])
def test_a_code_far_down_a_column_of_whole_numbers_keeps_its_zero(sep):
    table = read(f"n{sep}zip\n" + f"7{sep}90210\n" * 500 + f"8{sep}01234\n")
    assert table.iloc[-1].tolist() == [8, "01234"]
