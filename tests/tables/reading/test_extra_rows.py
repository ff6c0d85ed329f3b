"""Totals and second headers are not data, and data is never taken for them."""

import contextlib

import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

from gdcore import prepare, read_table
from gdcore.tables.questions import Question

HOURS = np.random.default_rng(0).uniform(1, 9, 40).round(1)
MARKS = pd.DataFrame({"name": [f"pupil{i}" for i in range(40)], "hours": HOURS})
MARKS["mark"] = (4 * HOURS + 30).round().astype(int)
CSV = MARKS.to_csv(index=False)
SUMS = f"{HOURS.sum():.1f},{MARKS['mark'].sum()}\n"
MEANS = f"{HOURS.mean():.2f},{MARKS['mark'].mean():.2f}\n"


@pytest.mark.parametrize(
    "end",
    [
        *(f"{label},{SUMS}" for label in ("Sum", "Gesamt", "Total (40 students)", "", "合計")),
        f"Total,{SUMS}Average,{MEANS}",
        f"Gesamt,{SUMS}Schnitt,{MEANS}\nFrom the register\n",
        f"Gesamt,,{MARKS['mark'].sum()}\n",
    ],
)
def test_totals_are_left_out_and_noted(end):
    table = read_table((CSV + end).encode())
    assert_frame_equal(table, MARKS)
    assert "row 42" in table.attrs["left_out"][0]


def test_a_typical_last_row_is_not_dropped_from_a_double_spaced_file():
    with pytest.raises(Question, match="pupil40"):
        read_table(f"{CSV}pupil40,{MEANS}".replace("\n", "\n\n").encode())


def test_a_row_of_means_is_asked_about():
    with pytest.raises(Question, match="Row 42") as asked:
        read_table(f"{CSV}Schnitt,{MEANS}".encode())
    assert asked.value.answers == {"Yes": {"skip_rows": [42]}, "No": {"last_row": 42}}


@pytest.mark.parametrize("footer", [",40,40", "From the register, n=40"])
def test_an_odd_row_below_an_empty_one_is_asked_about(footer):
    rows = MARKS.assign(name=range(100, 140)).to_csv(index=False)
    with pytest.raises(Question, match="Row 43") as asked:
        read_table(data := f"{rows}\n{footer}\n".encode())
    assert read_table(data, **asked.value.answers["Yes"]).shape == (40, 3)


def sums(rows):
    return f"Gesamt,{rows['hours'].sum():.1f},{rows['mark'].sum()}\n"


@pytest.mark.parametrize("above", [False, True])
@pytest.mark.parametrize("size", [40, 8])
def test_totals_and_subtotals_on_either_side_of_their_rows(above, size):
    text = "name,hours,mark\n"
    for _, group in MARKS.groupby(MARKS.index // size):
        rows = group.to_csv(index=False, header=False)
        text += sums(group) + rows if above else rows + sums(group)
    assert_frame_equal(read_table(text.encode()), MARKS)


def test_the_start_of_a_halving_series_is_not_dropped():
    decay = pd.DataFrame({"day": range(20), "grams": 100 / 2 ** np.arange(20)})
    with pytest.raises(Question, match="Row 2") as asked:
        read_table(data := decay.to_csv(index=False).encode())
    assert len(read_table(data, **asked.value.answers["No"])) == 20


def test_a_sum_among_ratios_is_asked_about():
    shares = MARKS.assign(hours=HOURS / 7, rate=1 / HOURS, mark=1001 * MARKS["mark"])
    header, rows = shares.to_csv(index=False).split("\n", 1)
    with pytest.raises(Question, match="Row 2, 'World'"):
        read_table(f"{header}\nWorld,0.4,{shares['mark'].sum()},0.3\n{rows}".encode())


def test_a_small_tables_total_is_asked_about():
    with pytest.raises(Question, match="Row 5"):
        read_table(b"shop,sold\na,1\nb,6\nc,5\nGesamt,12\n")


@pytest.mark.parametrize("start", [0, 1])
def test_counting_is_not_adding_up(start):
    count = np.arange(start, 60)
    rows = pd.DataFrame({"a": 10 * count, "b": 250 * count, "c": count / 100})
    for table in rows, rows[["c"]], rows[["c"]][::-1]:
        assert len(read_table(table.to_csv(index=False).encode())) == len(count)


@pytest.mark.parametrize("levels", [[1, 2, 3], [0, 0.2, 0.4, 0.6], [1, 1, 2]])
@pytest.mark.parametrize("repeats", [18, 3000])
def test_an_experiments_levels_are_not_subtotals(levels, repeats):
    plots = pd.DataFrame({"plot": "A", "dose": np.tile(levels, repeats)})
    plots["crop"] = np.random.default_rng(0).integers(50, 180, len(plots))
    for table in plots, plots[::-1], plots[["plot", "dose"]]:
        assert len(read_table(table.to_csv(index=False).encode())) == len(plots)


def test_a_sum_in_the_midst_of_the_data_is_asked_about():
    rows = MARKS.to_csv(index=False, header=False).splitlines(keepends=True)
    text = "".join(["name,hours,mark\n", *rows[:20], sums(MARKS[:20]), *rows[20:]])
    with pytest.raises(Question, match="Row 22") as asked:
        read_table(text.encode())
    assert_frame_equal(read_table(text.encode(), **asked.value.answers["Yes"]), MARKS)


def test_subtotals_that_do_not_add_up_are_asked_about_by_their_name():
    text = "shop,sold,price\na,3,9\nb,8,4\nNorth Total,,6.1\nc,2,5\nd,7,3\nSubtotal,,3.4\ne,1,8\n"
    with pytest.raises(Question, match="Row 4, 'North Total'") as asked:
        read_table(text.encode())
    assert asked.value.answers["Yes"] == {"skip_rows": [4, 7]}


def test_a_class_average_is_asked_about_but_a_rating_is_not():
    with pytest.raises(Question, match="Row 4, '10A average'"):
        read_table(b"class,name,mark\n10A,Al,4\n10A,Bo,9\n,10A average,6.5\n10B,Cy,2\n10B,Di,8\n")
    assert len(read_table(b"sleep,hours\nAbove average,9\nAverage,7\nPoor,3\nAverage,8\n")) == 4


def test_the_total_of_a_very_long_table():
    many = pd.concat([MARKS] * 400, ignore_index=True)
    assert_frame_equal(read_table((many.to_csv(index=False) + sums(many)).encode()), many)


def test_a_gradebooks_last_rows_are_asked_about_in_turn():
    data, answers = f"{CSV}Average,{MEANS}Max,9,66\nMin,1,34\n".encode(), {}
    for row in "Row 44, 'Min'", "Row 43, 'Max'":
        with pytest.raises(Question, match=row) as asked:
            read_table(data, **answers)
        answers = asked.value.answers["Yes"]
    assert_frame_equal(read_table(data, **answers), MARKS)


def test_the_report_names_the_rows_that_were_left_out():
    assert "row 42" in repr(prepare(read_table(f"{CSV}Gesamt,{SUMS}".encode()), "mark"))


def test_a_row_that_is_out_of_line_can_be_left_out():
    with pytest.raises(Question, match="'Jr' in row 42") as asked:
        read_table(data := f"{CSV}Smith,Jr,4\n".encode())
    assert_frame_equal(read_table(data, **asked.value.answers["Row 42 is not data"]), MARKS)


def test_data_is_never_dropped_by_chance():
    random, read = np.random.default_rng(0), 0
    for _ in range(150):
        shape = random.choice([3, 5, 10, 40]), random.integers(1, 4)
        cells = random.integers(random.choice([-3, 0, 1]), random.choice([2, 6, 100]), shape)
        with contextlib.suppress(Question):
            table = read_table(pd.DataFrame(cells).add_prefix("x").to_csv(index=False).encode())
            assert table.shape == shape
            read += 1
    assert read >= 145


def test_a_second_header_is_asked_about():
    survey = b"id,Happy?,Pet?\n,Response,Response\n" + b"1,Yes,cat\n2,No,dog\n" * 5
    with pytest.raises(Question, match="Row 2") as asked:
        read_table(survey)
    table = read_table(survey, **asked.value.answers["A header or note"])
    assert list(table["Happy?"]) == [True, False] * 5
