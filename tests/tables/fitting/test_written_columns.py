"""`prepare` and `predict` read cells as people write them, in a DataFrame or from a file."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx

from gdcore import fit, prepare, read_table

COUNT = np.arange(60)
DATES = pd.date_range("2024-01-01", periods=60)
MONTHS = pd.date_range("1997-01-01", periods=60, freq="MS")
QUARTERS = pd.period_range("1997", periods=60, freq="Q")


@pytest.fixture(params=["DataFrame", "file"])
def table(request, tmp_path):
    def make(**columns):
        rows = pd.DataFrame({"x": np.sin(COUNT), "y": np.cos(COUNT)} | columns)
        rows.to_csv(tmp_path / "rows.csv", index=False)
        return rows if request.param == "DataFrame" else read_table(tmp_path / "rows.csv")

    return make


@pytest.mark.parametrize(
    ("cells", "numbers", "said"),
    [
        ([f"${n:,}" for n in 100 * COUNT], 100 * COUNT, "in $"),
        ([f"(US${n}.50)" for n in COUNT], -COUNT - 0.5, "in US$"),
        ([f"€{n}.5M" if n % 2 else f"€{n}500k" for n in COUNT + 1], 1e6 * COUNT + 1.5e6, "in €"),
        (MONTHS.strftime("%b-%y"), (MONTHS - pd.Timestamp(0)).days.to_numpy(), "a date"),
        ([f"{n}%" for n in COUNT], COUNT / 100, "a percentage"),
        ([f"{n // 9}:{n:02}:07" for n in COUNT], COUNT // 9 * 3600 + 60 * COUNT + 7, "a time"),
        ([f"{n}h 5m" if n else "5m" for n in COUNT], 60 * COUNT + 5, "in minutes"),
        ([f"{n // 12}' {n % 12}\"" for n in COUNT + 24], COUNT + 24, "in inches"),
        (QUARTERS.strftime("Q%q-%y"), (QUARTERS.start_time - pd.Timestamp(0)).days, "a date"),
        ([f"{n:,} kms" for n in 1000 * COUNT], 1000 * COUNT, "in kms"),
        ([f"{n:,}.5" for n in 100 * COUNT], 100 * COUNT + 0.5, "a number"),
        (DATES.strftime("%d/%m/%Y"), COUNT + 19_723, "day first"),
        ([f"{day.month}/{day.day}/2024" for day in DATES], COUNT + 19_723, "month first"),
        (DATES.strftime("%d %b %Y"), COUNT + 19_723, "a date"),
    ],
)
def test_written_numbers_and_dates_as_inputs_new_rows_and_targets(table, cells, numbers, said):
    data = prepare(table(c=cells, y=2 * numbers), "y")
    assert said in data.notes["c"]
    model = fit(data, penalty=0)
    assert model.weights.c == approx(2)
    assert model.predict({"x": 0, "c": cells[32]}).y[0] == approx(2 * numbers[32])
    data = prepare(table(y=cells), "y")
    assert list(data.y) == approx(list(numbers[data.y.index]))


def test_thousands_among_stray_words(table):
    cells = ["lost", "ask", "later", "unknown", *(f"{n:,}" for n in 1050 + 50 * COUNT[:56])]
    data = prepare(table(y=cells), "y")
    assert pd.concat([data.y, data.y_test])[4] == 1050


def test_days_without_a_year_are_not_months(table):
    assert "left out" in prepare(table(c=DATES.strftime("%b-%d")), "y").notes["c"]


def test_many_gaps_get_an_input_of_their_own(table):
    model = fit(
        prepare(
            table(c=np.where(COUNT % 2, np.nan, COUNT), y=7 * (COUNT % 2) + np.sin(COUNT)), "y"
        ),
        0,
    )
    assert model.weights["c_(missing)"] == approx(7)


def test_labels_that_are_often_numbers_are_categories(table):
    boats = [*map(str, range(1, 13))] * 4 + [*"ABCDEFABCDEF"]
    assert "one-hot" in prepare(table(c=boats), "y").notes["c"]


def test_postcodes_are_categories(table):
    data = prepare(table(c=np.where(COUNT % 3, "01234", "90210")), "y")
    assert list(data.X) == ["x", "c_90210"]


def test_yes_and_no_keep_the_tables_own_words(table):
    smokes = np.where(COUNT % 2, "Y", "N")
    model = fit(prepare(table(smokes=smokes, y=10 * (COUNT % 2) + np.sin(COUNT)), "y"), 0)
    assert model.predict({"x": 0, "smokes": "Y"}).to_dict("list") == {"y": [approx(10)]}
    data = prepare(table(y=np.where(np.sin(COUNT) > 0, "Y", "N")), "y")
    assert repr(data).startswith("Target: y, Y (1) or N (0)")
    assert list(fit(data).predict({"x": [-1, 1]}).y) == ["N", "Y"]


@pytest.mark.parametrize(
    ("name", "kept"),
    [(name, True) for name in ("Week number", "Atomic number", "education-num", "day", "paid")]
    + [(name, False) for name in ("Ticket no.", "S.No", "OBS#", "idx", "sequence_number")],
)
def test_a_count_is_not_an_identifier(table, name, kept):
    assert (name in prepare(table(**{name: COUNT + 1}), "y").X) == kept


def test_a_saved_index_is_left_out_but_an_unnamed_measurement_is_not():
    rows = pd.DataFrame({"size": 1000 + COUNT**2, "rooms": COUNT % 3, "y": np.cos(COUNT)})
    saved = read_table(rows[COUNT % 7 > 0].to_csv().encode())
    assert list(prepare(saved, "y").X) == ["size", "rooms"]
    bare = read_table(rows.to_csv(index=False, header=False).encode(), header_row=0)
    assert list(prepare(bare, "column 3").X) == ["column 1", "column 2"]


@pytest.mark.parametrize("name", ["ZIP Code", "zipcode", "store_id", "FL_NUM"])
def test_numbers_named_as_codes_are_categories_unless_kept(table, name):
    rows = table(**{name: np.where(COUNT % 3, 91107, 90089)})
    assert list(prepare(rows, "y").X) == ["x", f"{name}_90089"]
    assert list(prepare(rows, "y", keep=[name]).X) == ["x", name]


@pytest.mark.parametrize("name", ["Number", "NO", "Index"])
def test_a_counters_name_on_numbers_that_repeat_is_a_quantity(table, name):
    assert name in prepare(table(**{name: COUNT % 9}), "y").X


def test_a_timetables_slots_are_categories(table):
    slots = table(c=["9:00", "9:30", "17:00"] * 20)
    assert "3 values, one-hot" in prepare(slots, "y").notes["c"]
    assert list(prepare(slots, "y", keep=["c"]).X) == ["x", "c"]


def test_columns_can_be_dropped_or_made_categories(table):
    data = prepare(table(rank=np.minimum(COUNT % 4, 1)), "y", drop=["x"], categories=["rank"])
    assert list(data.X) == ["rank_0"]
    assert data.notes["x"] == "left out, as you asked"


def test_dates_that_read_both_ways_raise_a_question():
    rows = pd.DataFrame({"day": [f"{n}/1/2024" for n in range(1, 11)], "y": COUNT[:10]})
    with pytest.raises(ValueError, match="Which comes first"):
        prepare(rows, "y")
