"""The Workbench, driven by the messages that its page sends."""

import re
from html import unescape
from io import BytesIO

import numpy as np
import pandas as pd
import pytest
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.backends.backend_svg import RendererSVG

from gdcore import datasets, explorers, fit, prepare

NAMES = ["<b>cost</b>", '$ per "$100"', "_hidden"]
CSV = ("size;price\n" + "".join(f"{n},5;{3 * n + n % 4}\n" for n in range(20))).encode()


def page(bench):
    return "".join(bench.above.parts + bench.below.parts)


def words(bench):
    return unescape(re.sub(r"<[^>]*>", "", page(bench)))


def send(bench, name, value, piece=b"", **more):
    event = {"id": "1", "name": name, "value": value, **more}
    bench.above._handle_custom_msg(event, [memoryview(piece)])


def upload(bench, content, name="my.csv", step=100):
    for start in range(0, len(content) or 1, step):
        send(bench, "upload", name, content[start : start + step], size=len(content), start=start)


def options(bench, name):
    [menu] = re.findall(rf'<select name="{name}".*?</select>', page(bench), re.S)
    found = re.findall(r'<option value="(.*?)".*?>(.*?)</option>', menu, re.S)
    return {unescape(label): value for value, label in found}


def choose(bench, name, label):
    send(bench, name, options(bench, name)[label])


def assert_failed(bench, message):
    [alert] = re.findall(r'role="alert">(.*?)</p>', page(bench), re.S)
    assert message in unescape(alert)
    assert bench.data is bench.model is bench.explorer is None
    assert bench.widget.children[1].children == () and not any(bench.below.parts)


@pytest.fixture
def bench():
    return explorers.Workbench(datasets.penguins())


def test_an_upload_ends_with_the_weights_and_a_prediction(bench):
    upload(bench, CSV)
    assert repr(bench) == "my.csv: 20 rows, 2 columns"
    assert "<td>0,5</td>" in page(bench) and "decimal comma" in page(bench)
    choose(bench, "target", "price")
    assert list(bench.table["size"][:2]) == [0.5, 1.5] and len(bench.data.y) == 16
    assert bench.model.weights["size"] == pytest.approx(3, abs=0.1)
    assert f"<td>size</td><td>{bench.model.weights['size']:.4g}</td>" in page(bench)
    assert bench.explorer.settings["penalty"] == bench.model.penalty
    send(bench, "cell 0", "100,5")
    expected = bench.model.weights @ [100.5, 1]
    assert f"Predicted price: {expected:.4g}" in words(bench) and "stand-in" not in words(bench)
    send(bench, "cell 0", "large")
    assert "stand-in" in words(bench)


def test_the_row_on_show_is_read_back_as_the_row_that_it_came_from(bench):
    rows = [
        f"{13 + n % 15}/{1 + n % 11}/2024;{n * n % 7},5%;{'YN'[n % 3 == 0]};0{120 + n % 2};€{n},25"
        for n in range(40)
    ]
    upload(bench, "\n".join(["day;rate;let;code;price", *rows]).encode())
    choose(bench, "target", "price")
    expected = bench.model.predict(bench.table.iloc[bench.data.y_test.index[:1]]).price.item()
    assert words(bench).endswith(f"Predicted price: {expected:.4g} €")
    choose(bench, "target", "day")
    assert re.search(r"Predicted day: 2024-\d\d-\d\d$", words(bench))


@pytest.mark.parametrize(
    ("written", "predicted"),
    [
        ("2:{:02}:07", "2:41:07"),
        ("{}:30", "41:30"),
        ("{}.5%", "41.5%"),
        ("2h {}m", "161 minutes"),
        ("${}.25", "$41.25"),
        ("{} / 50", "82%"),
    ],
)
def test_a_time_or_a_percentage_is_predicted_as_one(bench, written, predicted):
    upload(bench, ("n,y\n" + "".join(f"{n},{written.format(n)}\n" for n in range(30))).encode())
    choose(bench, "target", "y")
    send(bench, "cell 0", "41")
    assert words(bench).endswith(
        f"Predicted y: {predicted}In the table, n runs only from 0 to 29, so trust this less."
    )


def test_a_number_is_pointed_out_only_beyond_its_columns_range(bench):
    upload(bench, ("off,y\n" + "".join(f"{n}%,{n + n % 3}\n" for n in range(5, 30))).encode())
    choose(bench, "target", "y")
    for typed, is_beyond in {"10": True, "4%": True, "5%": False, "29%": False, "": False}.items():
        send(bench, "cell 0", typed)
        assert ("off runs only from 5% to 29%" in words(bench)) == is_beyond


def test_a_bedtime_is_predicted_across_midnight(bench):
    rows = "".join(f"{n},{(21 + n // 6) % 24}:{n % 6}0\n" for n in range(30))
    upload(bench, f"coffees,bed\n{rows}".encode())
    choose(bench, "target", "bed")
    for coffees, bed in ("15", "23:30"), ("22", "0:40"):
        send(bench, "cell 0", coffees)
        assert words(bench).endswith(f"Predicted bed: {bed}")


def test_a_target_with_many_values_waits_for_a_class(bench):
    choose(bench, "target", "species")
    assert bench.model is None and "alert" not in page(bench)
    assert list(options(bench, "positive")) == ["Adelie", "Chinstrap", "Gentoo"]
    choose(bench, "positive", "Gentoo")
    assert bench.data.labels == ("not Gentoo", "Gentoo")
    assert "The probability of Gentoo is" in words(bench)
    choose(bench, "target", "year")
    assert bench.data.labels is None
    choose(bench, "use 7", "a category")
    choose(bench, "positive", "2008")
    assert str(bench.data.labels[1]) == "2008"


@pytest.mark.parametrize(
    ("target", "positive", "shown"), [("species", "gentoo", "Gentoo"), ("year", 2008, "2008")]
)
def test_starting_with_a_class(target, positive, shown):
    bench = explorers.Workbench(datasets.penguins(), target, positive)
    assert re.findall(r'selected="True">(.*?)<', page(bench))[:2] == [target, shown]


def test_columns_can_be_left_out_or_marked_as_categories(bench):
    choose(bench, "use 1", "left out")
    choose(bench, "target", "body_mass_g")
    choose(bench, "use 7", "a category")
    same = prepare(datasets.penguins(), "body_mass_g", drop=["island"], categories=["year"])
    pd.testing.assert_series_equal(bench.model.weights, fit(same).weights)
    assert 'name="cell 1"' not in page(bench) and "2008" in options(bench, "cell 7")


def test_advice_names_controls_and_not_code():
    x = np.random.default_rng(0).normal(size=40)
    table = pd.DataFrame({"id": range(40), "copy": 2 * x, "y": x})
    bench = explorers.Workbench(table, "y")
    assert "always used" in words(bench) and "too good to be true" in words(bench)
    assert "=" not in words(bench)
    choose(bench, "use 0", "always used")
    assert "id" in bench.model.weights


def test_questions_are_answered_in_turn_and_an_answer_can_be_changed(bench):
    upload(bench, b"day\tsold\n03/02/2024\t1.300\n04/02/2024\t250.000\n05/02/2024\t980\n")
    assert bench.table is None and "=" not in words(bench)
    choose(bench, "answer 0", "Month")
    choose(bench, "answer 1", "Thousands")
    assert list(bench.table.iloc[0]) == [pd.Timestamp("2024-03-02"), 1300]
    choose(bench, "answer 0", "Day")
    choose(bench, "answer 1", "Decimals")
    assert list(bench.table.iloc[0]) == [pd.Timestamp("2024-02-03"), 1.3]


def test_a_sheet_is_chosen_from_a_menu(bench):
    file = BytesIO()
    with pd.ExcelWriter(file, engine="openpyxl") as book:
        for rows, name in ((6, "<May>"), (9, "June")):
            pd.DataFrame({"x": range(rows), "y": 1.5}).to_excel(book, sheet_name=name, index=False)
    upload(bench, file.getvalue(), "sales.xlsx", step=10_000)
    send(bench, "answer 0", "1")
    assert repr(bench) == "sales.xlsx: 9 rows, 2 columns" and "<May>" not in page(bench)


def test_an_error_clears_the_old_model_and_a_good_file_recovers(bench):
    choose(bench, "target", "sex")
    upload(bench, b"", "empty.csv")
    assert_failed(bench, "empty")
    assert bench.table is None
    upload(bench, CSV)
    choose(bench, "target", "price")
    choose(bench, "use 0", "left out")
    assert_failed(bench, "No column is left")
    choose(bench, "use 0", "automatic")
    assert bench.model and "alert" not in page(bench)


def test_too_large_an_upload_is_refused_at_its_first_piece(bench):
    send(bench, "upload", "huge.csv", b"x,y", size=300_000_000, start=0)
    assert_failed(bench, "holds 300 MB, and an upload can hold 200 MB")


def test_a_piece_of_an_abandoned_upload_is_ignored(bench):
    send(bench, "upload", "old.csv", CSV[:50], size=len(CSV), start=0)
    upload(bench, CSV)
    send(bench, "upload", "old.csv", CSV[50:], size=len(CSV), start=50)
    assert repr(bench) == "my.csv: 20 rows, 2 columns"


def test_a_path_can_be_tried_again(bench, tmp_path):
    path = tmp_path / "<my> file.csv"
    send(bench, "path", f' "{path}" ')
    assert_failed(bench, "<my> file.csv")
    path.write_bytes(CSV)
    send(bench, "path", f' "{path}" ')
    assert len(bench.table) == 20 and "<my>" not in page(bench)


@pytest.mark.parametrize("target", NAMES)
def test_names_show_as_typed(target, tmp_path, monkeypatch):
    drawn = {RendererAgg: [], RendererSVG: []}
    for renderer, texts in drawn.items():

        def note(self, gc, x, y, text, prop, angle, ismath=False, mtext=None, texts=texts):
            texts.append((text, bool(ismath)))

        monkeypatch.setattr(renderer, "draw_text", note)
    labels = [name for name in NAMES if name != target]
    table = pd.DataFrame({name: np.sin(np.arange(20) * len(name)) for name in labels})
    bench = explorers.Workbench(table.assign(**{target: labels * 10}), target)
    bench.explorer.save(tmp_path / "figure.png")
    bench.explorer.save(tmp_path / "figure.svg")
    for texts in drawn.values():
        assert {(text, False) for text in [f"actual {target}", *labels]} <= set(texts)
    assert set(options(bench, "target")) == set(NAMES)
    assert not any(name in page(bench) + bench.explorer.frame()["svg"] for name in NAMES[:2])


def test_wrong_arguments():
    with pytest.raises(TypeError, match="read_table"):
        explorers.Workbench("my.csv", "price")
    with pytest.raises(ValueError, match="body_mass_g"):
        explorers.Workbench(datasets.penguins(), "body_mass")
