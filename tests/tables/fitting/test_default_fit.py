"""The default path: a cross-validated penalty, and a word when a score is too good to be true."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from sklearn import datasets as shipped
from sklearn.linear_model import LogisticRegressionCV
from sklearn.metrics import log_loss

from gdcore import Adaline, Standardizer, datasets, fit, prepare, split, train
from gdcore.metrics import Score

PENGUINS = datasets.penguins()
DOUBT = "too good to be true"


def noise(rows, columns, seed=0):
    return pd.DataFrame(np.random.default_rng(seed).normal(size=(rows, columns)))


def test_twelve_penguins_beat_guessing_only_with_a_penalty():
    few = prepare(PENGUINS, "body_mass_g", test_size=330, seed=8)
    errors = [fit(few, penalty).score.value for penalty in (0, 0.01, 0.1, 1)]
    assert errors == approx([1216, 473, 333, 464], abs=1)
    model = fit(few)
    assert (model.score.value, model.score.baseline) == approx((464, 826), abs=1)
    assert "with penalty 1, chosen by cross-validation" in repr(model)
    assert "chosen" not in repr(fit(few, penalty=1))


@pytest.mark.parametrize(("target", "rate"), [("body_mass_g", 0.2), ("sex", 2)])
def test_gradient_descent_reaches_the_same_weights_and_loss(target, rate):
    data = prepare(PENGUINS, target)
    model = fit(data)
    run = train(data.model, data.X, data.y, learning_rate=rate, epochs=5000, penalty=model.penalty)
    assert model.penalty > 0 and model.loss == approx(run.losses[-1])
    assert list(model.weights) == approx(data.standardize.original_weights(run.weights), rel=1e-4)


@pytest.mark.parametrize("penalty", [-1, np.nan, "auto", True])
def test_a_wrong_penalty_is_refused(penalty):
    with pytest.raises(ValueError, match="penalty must be"):
        fit(prepare(PENGUINS, "sex"), penalty)


@pytest.mark.filterwarnings("ignore::FutureWarning")
def test_irrelevant_towns_leave_the_probabilities_honest():
    random = np.random.default_rng(0)
    x, town = random.normal(size=2200), random.integers(25, size=2200).astype(str)
    table = pd.DataFrame({"x": x, "town": "t" + town, "y": x + random.logistic(size=2200) > 0})
    data = prepare(table, "y", test_size=2000)
    chances = fit(data).predict(table.loc[data.y_test.index])["probability of True"]
    assert chances.min() > 0.001 and chances.max() < 0.999
    X = pd.get_dummies(table[["x", "town"]], dtype=float)
    theirs = LogisticRegressionCV(scoring="neg_log_loss").fit(X.loc[data.y.index], data.y)
    best = log_loss(data.y_test, theirs.predict_proba(X.loc[data.y_test.index]))
    assert log_loss(data.y_test, chances) < 1.05 * best


def towns(effect, seed, classes):
    """600 rows from 100 towns. x differs by town, so only a model that has x can judge them."""
    random = np.random.default_rng(seed)
    town = random.integers(100, size=600)
    x = random.normal(size=100)[town] + random.normal(size=600)
    y = 2 * x + effect * random.normal(size=100)[town] + random.logistic(size=600)
    return pd.DataFrame({"x": x, "town": "t" + town.astype(str), "y": y > 0 if classes else y})


@pytest.mark.parametrize("classes", [False, True])
def test_a_column_of_many_values_stays_only_if_it_tells_something(classes):
    def times_left_out(effect):
        notes = (prepare(towns(effect, seed, classes), "y").notes for seed in range(20))
        return sum("no more than chance" in each["town"] for each in notes)

    assert times_left_out(effect=0) >= 14  # about four in five; dropping a useful one costs more
    assert times_left_out(effect=2) == 0
    assert prepare(towns(0, 0, classes), "y", keep=["town"]).X.shape[1] > 90


def test_with_many_values_a_new_one_counts_as_typical_and_not_as_the_commonest():
    table = towns(1, 0, classes=False)
    capital = table[:200].assign(town="capital", y=lambda rows: 2 * rows.x + 5)
    model = fit(prepare(pd.concat([table, capital]), "y"))
    assert abs(model.predict({"x": 0, "town": "new"}).y[0]) < 0.5


def test_a_large_table_with_a_rare_class():
    table = noise(130_000, 2)
    table["y"] = table[0] + np.random.default_rng(1).logistic(size=len(table)) > 6
    model = fit(prepare(table, "y"))
    assert model.outcome == "converged"
    assert list(model.weights) == approx([1, 0, -6], abs=0.15)


def test_separable_classes_are_named():
    model = fit(prepare(PENGUINS, "species", positive="Gentoo"))
    assert model.outcome == "separable" and model.penalty > 0
    assert repr(model).startswith("The classes are separable")


@pytest.mark.parametrize(
    ("target", "copy"),
    [
        ("body_mass_g", PENGUINS.body_mass_g),
        ("body_mass_g", (PENGUINS.body_mass_g / 453.6).round(2).mask(PENGUINS.year == 2007)),
        ("sex", PENGUINS.sex.str[0].str.upper()),
    ],
)
def test_a_copy_of_the_target_is_named(target, copy):
    table = PENGUINS.assign(twin=copy)
    assert f"{DOUBT}: twin" in repr(fit(prepare(table, target)))
    assert DOUBT not in repr(fit(prepare(table, target, drop=["twin"])))


def test_a_copy_is_named_by_the_column_that_drop_takes():
    table = noise(200, 2).assign(smokes=lambda rows: rows[0] > 0)
    table["daily"] = table[1].abs().where(table.smokes)
    assert f"{DOUBT}: daily copies smokes" in repr(fit(prepare(table, "smokes")))


@pytest.mark.parametrize("classes", [False, True])
@pytest.mark.parametrize("columns", [2, 40])
def test_rows_repeated_across_the_split_are_counted(classes, columns):
    table = noise(40, columns).assign(y=np.arange(40) % (2 if classes else 40))
    data = prepare(pd.concat([table] * 4), "y")
    share = np.isin(data.y_test.index % 40, data.y.index % 40).mean()
    assert f"{share:.0%} of the held-out rows repeat a training row" in repr(fit(data))


def test_ordinary_tables_raise_no_doubt():
    iris, wine = (load(as_frame=True).frame for load in (shipped.load_iris, shipped.load_wine))
    survey = (noise(400, 3) > 0).assign(y=lambda answers: answers.sum(axis=1) > 1)
    cases = [(survey, "y"), (PENGUINS[["species", "island", "sex"]], "sex"), (wine, "alcohol")]
    cases += [(table, name) for table in (iris, datasets.admissions()) for name in table]
    for seed, (table, target) in enumerate(cases):
        assert DOUBT not in repr(fit(prepare(table, target, seed=seed))), target


@pytest.mark.parametrize("seed", range(12))
def test_each_class_is_on_both_sides_and_numbers_are_split_plainly(seed):
    table = noise(20, 2).assign(y=np.arange(20) < 2)
    data = prepare(table, "y", test_size=[2, 0.2, 17][seed % 3], seed=seed)
    assert data.y.sum() == data.y_test.sum() == 1
    assert sorted([*data.y.index, *data.y_test.index]) == list(range(20))
    assert list(prepare(table, 0, seed=seed).y.index) == list(split(np.arange(20), seed=seed)[0])


@pytest.mark.parametrize(
    ("weights", "columns"), [([3, 2, 1], ["gre", "gpa"]), ([3, 5, 2, 1], ["gre", "rank", "gpa"])]
)
def test_original_weights_follow_the_order_of_the_table(weights, columns):
    X = datasets.admissions()[columns]
    standardize = Standardizer(X, ["gpa", "gre"])
    *original, bias = standardize.original_weights(weights)
    assert list(X @ original + bias) == approx(list(standardize(X) @ weights[:-1] + weights[-1]))


def test_a_series_of_another_name_is_refused():
    table = datasets.admissions()
    run = train(Adaline(), table.gpa, table.admit, learning_rate=0.01)
    with pytest.raises(ValueError, match="learned from 'gpa', but X is 'gre'"):
        run.predict(table.gre)
    assert run.predict(table.gpa) == approx(run.predict(table.gpa.rename(None)))


def test_shuffle_is_true_or_false():
    with pytest.raises(ValueError, match="shuffle must be True or False"):
        train(Adaline(), [1, 2], [1, 2], shuffle="no")


def test_a_large_score_is_written_out():
    said = repr(Score("root mean squared error", 14_440.2, 1_234_567, 5))
    assert ": 14,440 (" in said and said.endswith("1,235,000)")
