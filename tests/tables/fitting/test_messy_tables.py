"""What `prepare` does with each kind of column, what it says, and what it refuses."""

import re
from decimal import Decimal
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from gdcore import fit, prepare
from gdcore.tables.fitting import prepared

ROWS = 60
COUNT = np.arange(ROWS)
DAYS = pd.to_timedelta(COUNT, unit="D")
DATES = pd.Timestamp("2024-01-01") + DAYS


def table(**columns):
    return pd.DataFrame({"x": np.sin(COUNT), "y": np.cos(COUNT)} | columns)


def cycle(*values):
    return [values[row % len(values)] for row in range(ROWS)]


def gappy(values):
    return pd.Series(values).where(COUNT != 3)


@pytest.mark.parametrize(
    ("column", "per_unit", "said"),
    [
        (COUNT, COUNT, "a number"),
        (pd.array(COUNT, "Int64"), COUNT, "a number"),
        ([f" {n} " for n in COUNT], COUNT, "a number"),
        ([Decimal(int(n)) / 4 for n in COUNT], COUNT / 4, "a number"),
        (COUNT % 2 == 0, 1 - COUNT % 2, "yes or no"),
        (pd.array(COUNT % 2 == 0, "boolean"), 1 - COUNT % 2, "yes or no"),
        (DATES, COUNT + 19_723, "a date"),
        (DATES.tz_localize("UTC"), COUNT + 19_723, "a date"),
        (DATES.date, COUNT + 19_723, "a date"),
        (DATES.strftime("%Y-%m-%d"), COUNT + 19_723, "a date"),
        (DAYS, COUNT, "a length of time"),
    ],
)
def test_kinds_of_number_and_their_gaps(column, per_unit, said):
    rows = table(c=gappy(pd.Series(column, dtype=getattr(column, "dtype", object))))
    data = prepare(rows, "y")
    assert data.notes["c"].startswith(said) and "1 gap filled" in data.notes["c"]
    known = gappy(per_unit)[data.y.index]
    filled = known.fillna(known.mean())
    assert list(data.X.c) == pytest.approx(list((filled - filled.mean()) / filled.std(ddof=0)))
    assert data.standardize.mean[1] == pytest.approx(known.mean())
    assert list(np.flatnonzero(fit(data).predict(rows).note != "")) == [3]


@pytest.mark.parametrize(
    ("name", "column", "said"),
    [
        ("c", 7, "the same in every"),
        ("c", "same", "the same in every"),
        ("c", None, "empty"),
        ("c", pd.NaT, "empty"),
        ("c", " ", "the same in every"),
        ("c", np.inf, "the same in every"),
        ("c", [f"person {n}" for n in COUNT], "their own value"),
        ("c", [[n] for n in range(ROWS)], "their own value"),
        ("PassengerId", COUNT, "their own value"),
        ("Unnamed: 0", COUNT, "their own value"),
    ],
)
def test_columns_that_are_left_out_are_reported(name, column, said):
    data = prepare(table(**{name: column}), "y")
    assert list(data.X) == ["x"]
    assert re.search(f"{name} +left out: .*{said}", repr(data))


def test_gaps_are_counted_only_in_the_rows_that_are_used():
    assert "gap" not in prepare(table(c=gappy(COUNT), y=gappy(COUNT**2)), "y").notes["c"]


def test_keep_brings_back_an_identifier():
    assert list(prepare(table(id=COUNT), "y", keep=["id"]).X) == ["x", "id"]


def test_stray_words_among_numbers_are_gaps_and_are_quoted():
    strays = ["lost" if n < 3 else str(n) for n in COUNT]
    data = prepare(table(c=strays), "y")
    assert "3 gaps (3 unreadable, such as 'lost')" in data.notes["c"]
    assert "3 left out because y is missing (3 unreadable" in repr(prepare(table(y=strays), "y"))


@pytest.mark.parametrize(
    ("column", "inputs"),
    [
        (cycle("red", "red", " RED", "Blue", "blue ", "Blue", "red"), {"c_Blue"}),
        (cycle("a", "a", "a", "", None), {"c_(missing)"}),
        (cycle("1", "1", "1", "2", "4+"), {"c_2", "c_4+"}),
        (cycle("01234", "01234", "01234", "99999"), {"c_99999"}),
        (pd.Categorical(cycle(1, 1, 1, 2), [1, 2, 3]), {"c_2"}),
    ],
)
def test_text_is_one_hot_encoded(column, inputs):
    assert set(prepare(table(c=column), "y").X) == {"x", *inputs}


def test_thousands_of_values_make_a_bounded_number_of_columns():
    random = np.random.default_rng(0)
    rows = pd.DataFrame({"town": random.integers(3000, size=20_000), "y": random.random(20_000)})
    rows["town"], rows["name"] = rows.town.map("t{}".format), rows.index.map("n{}".format)
    data = prepare(rows, "y")
    assert data.X.shape[1] == 200 and "their own value" in data.notes["name"]
    assert f"the rarest {rows.town[data.y.index].nunique() - 200:,} grouped" in data.notes["town"]


def test_held_out_rows_teach_nothing():
    rows = table(id=COUNT, c=cycle("a", "b", "c"), n=gappy(COUNT**2).astype(object), same=1)
    before, changed = prepare(rows, "y"), rows.copy()
    changed.loc[before.y_test.index, list(rows)] = [1e6, -1e6, 0, "new", "oops", 2]
    after = prepare(changed, "y")
    pd.testing.assert_frame_equal(before.X, after.X)
    pd.testing.assert_series_equal(fit(before).weights, fit(after).weights)


def test_the_table_is_not_changed_and_its_index_and_names_may_be_anything():
    rows = table(c=gappy(COUNT)).set_axis(cycle("p", "q"))
    rows.columns = pd.MultiIndex.from_tuples([("x", 1), ("y", 1), ("c", 1)])
    copy = rows.copy()
    assert list(fit(prepare(rows, ("y", 1))).predict(rows).index) == cycle("p", "q")
    pd.testing.assert_frame_equal(rows, copy)


def test_every_weight_has_its_own_name():
    rows = table(bias=COUNT, c_b=COUNT**2, c=cycle("a", "a", "b"))
    assert list(fit(prepare(rows, "y")).weights.index) == ["x", "bias'", "c_b", "c_b'", "bias"]


@pytest.mark.parametrize(
    ("no", "yes", "positive"),
    [
        ("no", "Yes", None),
        ("well", "ill", " ILL"),
        (False, True, None),
        (False, True, "yes"),
        (True, False, 0),
        (-1, 1, None),
        (2.0, 1.0, "1"),
    ],
)
def test_two_classes_keep_their_labels(no, yes, positive):
    rows = table(y=[yes if x > 0 else no for x in np.sin(COUNT)])
    answers = fit(prepare(rows, "y", positive=positive)).predict({"x": [-1, 1]})
    assert list(answers.y) == [no, yes]
    assert list(answers[f"probability of {yes}"].round()) == [0, 1]


def test_a_number_with_two_values_in_training_is_still_a_number():
    rows = table(y=cycle(0, 1))
    rows.loc[prepare(rows, "y").y_test.index[0], "y"] = 5
    assert fit(prepare(rows, "y")).score.name == "root mean squared error"


def test_a_rare_class_on_one_side_of_the_split_is_pointed_out():
    data = prepare(table(), "y")
    assert "all of one class" in repr(prepare(table(y=data.y.index[0] == COUNT), "y"))
    assert prepare(table(y=data.y_test.index[0] == COUNT), "y").y.sum() == 1


class TestPredict:
    ROW = {"x": 1, "rank": 2, "smokes": True, "day": DATES[10]}  # 2 + 10 + 100 + 10

    @pytest.fixture
    def model(self):
        rank, smokes = np.array(cycle(1, 1, 2)), COUNT % 2 == 0
        y = 2 * np.sin(COUNT) + 10 * (rank == 2) + 100 * smokes + COUNT
        return fit(prepare(table(rank=pd.Categorical(rank), smokes=smokes, day=DATES, y=y), "y"), 0)

    @pytest.mark.parametrize(
        "rows",
        [
            ROW,
            [ROW],
            pd.Series(ROW),
            pd.DataFrame([ROW]).iloc[:, ::-1].assign(extra="ignored"),
            ROW | {"x": [1]},
            {"x": "1", "rank": 2.0, "smokes": "Yes", "day": "2024-01-11"},
        ],
    )
    def test_rows_in_any_form(self, model, rows):
        assert model.predict(rows).to_dict("list") == {"y": [pytest.approx(122)]}

    def test_stand_ins_are_noted(self, model):
        changes = [{}, {"rank": 9}, {"x": None, "day": "soon"}, {"rank": 9}]
        answers = model.predict([self.ROW | change for change in changes])
        notes = [note.removeprefix("missing or unknown: ") for note in answers.note]
        assert notes == ["", "rank", "x, day", "rank"]
        assert answers.y[1] == pytest.approx(112)

    def test_a_row_of_gaps_and_no_rows(self, model):
        assert model.predict(dict.fromkeys(self.ROW)).note[0].endswith("x, smokes, day, rank")
        assert model.predict(pd.DataFrame([self.ROW])[:0]).shape == (0, 1)

    @pytest.mark.parametrize(
        ("rows", "said"),
        [
            ({"x": 1}, "lack these columns"),
            ([1, 2, 3, 4], "name their columns"),
            (np.ones((2, 4)), "name their columns"),
            ("new.csv", "name their columns"),
            (pd.DataFrame([ROW])[["x", *ROW]], "More than one column"),
        ],
    )
    def test_wrong_rows(self, model, rows, said):
        with pytest.raises((TypeError, ValueError), match=said):
            model.predict(rows)


@pytest.mark.parametrize(
    ("rows", "arguments", "said"),
    [
        ("my.csv", {}, "read_table"),
        (table(), {"target": "Y "}, r"one of \['y'\]"),
        (table(), {"target": ["y"]}, "name of one column"),
        (table(), {"target": table().y}, "name of one column"),
        (table(), {"keep": "xy"}, "no column 'xy'"),
        (table(), {"keep": ["z"]}, "no column 'z'"),
        (table(), {"test_size": 60}, "leaves none"),
        (table()[:4], {}, "in 4 rows"),
        (table()[:0], {}, "in 0 rows"),
        (table(y=None), {}, "in 0 rows"),
        (table(y="same"), {}, "nothing to learn"),
        (table(y=cycle("a", "b", "c")), {}, "positive="),
        (table(y=cycle("a", "b", "c")), {"positive": ["a", "b"]}, "one value of"),
        (table()[["y"]], {}, "No column is left"),
        (table()[["x", "x", "y"]], {}, "More than one column"),
        (table(x=COUNT * 1e200), {}, "larger units"),
        (table(y=COUNT * 1e-200), {}, "smaller units"),
        (table(**{f"c{n}": 1 for n in range(1000)}), {}, "1,001 inputs"),
        (table(**{f"c{n}": cycle(*"abcdefghijkl") for n in range(95)}), {}, "Encoded"),
    ],
)
def test_refusals_say_what_to_do(rows, arguments, said):
    with pytest.raises((TypeError, ValueError), match=said):
        prepare(rows, **{"target": "y"} | arguments)


def test_too_many_numbers_are_refused_before_any_is_read(monkeypatch):
    monkeypatch.setattr(prepared, "reading_of", None)
    huge = pd.DataFrame(np.broadcast_to(0.0, (1_000_000, 300)), copy=False)
    with pytest.raises(ValueError, match="250,000,000 numbers"):
        prepare(huge, 0)


def test_fit_wants_prepared_data():
    with pytest.raises(TypeError, match="prepare"):
        fit(table())


def test_the_page_in_the_docs_runs(tmp_path, monkeypatch, capsys):
    page = (Path(__file__).parents[3] / "docs" / "own-data.md").read_text("utf-8")
    monkeypatch.chdir(tmp_path)
    for block in re.findall(r"```python\n(.*?)```", page, re.DOTALL):
        exec(block, {})
    assert "Converged" in capsys.readouterr().out
