"""Without a penalty, `fit` reaches the minimum, or says truly why there is none."""

from functools import partial

import numpy as np
import pandas as pd
import pytest
from scipy.optimize import linprog
from sklearn import datasets as shipped
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.metrics import log_loss, mean_squared_error

import gdcore
from gdcore import datasets, prepare
from gdcore.metrics import wilson_interval
from gdcore.tables.preparation import Standardizer

fit = partial(gdcore.fit, penalty=0)
BOTH = pytest.mark.parametrize("classes", [False, True], ids=["number", "classes"])
TABLES = {
    "penguins": datasets.penguins,
    "diabetes": lambda: shipped.load_diabetes(as_frame=True, scaled=False).frame,
    "wine": lambda: shipped.load_wine(as_frame=True).frame,
    "cancer": lambda: shipped.load_breast_cancer(as_frame=True).frame,
    "iris": lambda: shipped.load_iris(as_frame=True).frame,
}


def made(classes, rows=300):
    random = np.random.default_rng(0)
    table = pd.DataFrame(random.normal(size=(rows, 3)), columns=["a", "b", "c"])
    y = table.a - 2 * table.b + 0.5 * table.c + random.logistic(size=rows)
    return table.assign(y=(y > 0).astype(int) if classes else y)


def reference(X, y, classes):
    """scikit-learn's unpenalised model, and its loss."""
    if classes:
        model = LogisticRegression(C=1e15, tol=1e-10, max_iter=10_000).fit(X, y)
        return model, log_loss(y, model.predict_proba(X))
    model = LinearRegression().fit(X, y)
    return model, mean_squared_error(y, model.predict(X))


def lowest(table, data):
    rows = table.loc[data.y.index]
    return reference(rows.drop(columns="y"), rows.y, data.labels)[1]


@pytest.mark.parametrize(
    ("name", "target", "positive"),
    [
        ("penguins", "body_mass_g", None),
        ("penguins", "sex", "male"),
        ("diabetes", "target", None),
        ("diabetes", "sex", 2),
        ("wine", "alcohol", None),
        ("cancer", "mean area", None),
        ("iris", "target", 1),
        ("iris", "target", 2),
    ],
)
def test_public_tables_match_scikit_learn(name, target, positive):
    table = TABLES[name]()
    data = prepare(table, target, positive=positive)
    model, training, test = fit(data), data.y.index, data.y_test.index
    y = table[target] if positive is None else table[target] == positive
    X = table.drop(columns=target)
    X = pd.get_dummies(X.fillna(X.loc[training].mean(numeric_only=True)), dummy_na=True, dtype=int)
    X = (X - X.mean()) / X.std().replace(0, 1)
    theirs, loss = reference(X.loc[training], y[training], positive is not None)
    assert (model.outcome, model.loss) == ("converged", pytest.approx(loss, rel=1e-6))

    predicted, actual = theirs.predict(X.loc[test]), y[test]
    if positive is None:
        assert model.predict(table.loc[test])[target].to_numpy() == pytest.approx(predicted)
        scores = [np.mean((p - actual) ** 2) ** 0.5 for p in (predicted, y[training].mean())]
    else:
        assert list(model.predict(table.loc[test])[target] == positive) == list(predicted)
        scores = [np.mean(p == actual) for p in (predicted, y[training].mode()[0])]
    assert [model.score.value, model.score.baseline] == pytest.approx(scores)


def test_penguin_facts():
    penguins = datasets.penguins()
    assert len(penguins) == 344
    assert penguins.filter(regex="_(mm|g)$").isna().all(axis=1).sum() == 2
    assert penguins.sex.isna().sum() == 11


@pytest.mark.parametrize(
    ("name", "target", "positive"),
    [("penguins", "species", "Gentoo"), ("wine", "target", 1), ("cancer", "target", 1)],
)
def test_separable_tables_get_every_training_row_right(name, target, positive):
    table = TABLES[name]()
    data = prepare(table, target, positive=positive)
    model, rows = fit(data), table.loc[data.y.index]
    assert model.outcome == "separable"
    assert repr(model).startswith("The classes are separable")
    assert list(model.predict(rows)[target] == positive) == list(rows[target] == positive)


@BOTH
@pytest.mark.parametrize(
    ("unit", "offset"), [(1e-12, 0), (1e15, 0), (1, 1e12), (1e-90, 0), (1e90, -1e95)]
)
def test_weights_are_in_the_original_units(classes, unit, offset):
    table = made(classes)
    data = prepare(table.assign(a=table.a * unit + offset), "y")
    model, rows = fit(data), table.loc[data.y.index]
    theirs, loss = reference(rows[["a", "b", "c"]], rows.y, classes)
    a, b, c = theirs.coef_.ravel()
    expected = [a / unit, b, c, np.ravel(theirs.intercept_)[0] - a * offset / unit]
    assert (model.outcome, model.loss) == ("converged", pytest.approx(loss, rel=1e-4))
    assert list(model.weights) == pytest.approx(expected, rel=1e-3, abs=0)


@pytest.mark.parametrize(("unit", "offset"), [(1e-12, 0), (1e15, 0), (1, 1e12)])
def test_the_targets_units_do_not_matter(unit, offset):
    table = made(False)
    data = prepare(table.assign(y=table.y * unit + offset), "y")
    model = fit(data)
    assert model.outcome == "converged"
    assert model.loss / unit**2 == pytest.approx(lowest(table, data), rel=1e-4)


@BOTH
@pytest.mark.parametrize("gap", [1e-2, 1e-4])
def test_what_nearly_equal_columns_differ_by_is_used(classes, gap):
    table = made(classes)
    data = prepare(table.assign(b=table.a + gap * table.b), "y")
    model = fit(data)
    assert (model.outcome, model.loss) == ("converged", pytest.approx(lowest(table, data), 1e-4))
    assert "other weights" not in model.verdict


@BOTH
def test_duplicated_columns_share_their_weight(classes):
    table = made(classes)
    plain, doubled = (fit(prepare(each, "y")) for each in (table, table.assign(twin=table.a)))
    assert (doubled.outcome, doubled.loss) == ("converged", pytest.approx(plain.loss))
    assert list(doubled.weights[["a", "twin"]]) == pytest.approx([plain.weights.a / 2] * 2)
    assert "other weights would fit as well" in doubled.verdict


def test_more_columns_than_rows():
    table = pd.DataFrame(np.random.default_rng(0).normal(size=(15, 41)))
    model = fit(prepare(table, 40))
    assert model.outcome == "converged" and model.loss < 1e-20
    assert "other weights would fit as well" in model.verdict
    assert fit(prepare(table.assign(y=table[40] > 0).drop(columns=40), "y")).outcome == "separable"


@pytest.mark.parametrize("size", [1e4, 1e6])
@pytest.mark.parametrize("label", [0, 1])
def test_an_outlier_is_not_mistaken_for_separation(size, label):
    table = made(True)
    first, *others = prepare(table, "y").y.index
    table.loc[first, ["a", "y"]] = size, label
    # On its own side the outlier costs nothing. On the other, it pins a's weight to about 0.
    X = table.loc[others, ["a", "b", "c"] if label else ["b", "c"]]
    expected = reference(X, table.y[others], True)[1] * len(others) / (len(others) + 1)
    model = fit(prepare(table, "y"))
    assert (model.outcome, model.loss) == ("converged", pytest.approx(expected, rel=1e-3))


def test_outliers_in_a_regression():
    table = made(False)
    table.loc[::50, "a"], table.loc[7::50, "y"] = 1e5, 1e9
    data = prepare(table, "y")
    assert fit(data).loss == pytest.approx(lowest(table, data))


def test_a_rare_class():
    table = made(True, 3000).assign(y=lambda rows: (rows.index % 500 == 0).astype(int))
    data = prepare(table, "y")
    model = fit(data)
    assert (model.outcome, model.loss) == ("converged", pytest.approx(lowest(table, data)))


def test_a_rare_category_of_one_class_is_named_and_the_other_weights_are_sound():
    table = made(True).assign(town="usual")
    training = prepare(table, "y").y.index
    table.loc[training[:2], ["town", "y"]] = "rare", 1
    model = fit(prepare(table, "y"))
    assert model.outcome == "partly separable"
    assert "weights of town_rare would grow" in model.verdict
    theirs, _ = reference(table.loc[training[2:], ["a", "b", "c"]], table.y[training[2:]], True)
    assert list(model.weights[:3]) == pytest.approx(theirs.coef_[0], rel=1e-4)


def test_a_rare_category_with_a_certain_row_of_each_class_has_a_minimum():
    table = made(True).assign(town="usual")
    one, other = prepare(table, "y").y.index[:2]
    table.loc[one, ["a", "town", "y"]] = 200, "rare", 1
    table.loc[other, ["a", "town", "y"]] = -200, "rare", 0
    assert fit(prepare(table, "y")).outcome == "converged"


def test_rows_that_become_certain_at_different_times_do_not_stall_it():
    digits = ("00222200101011122210", "10001111002002102000", "11000011011001101001")
    a, b, y = (np.array(list(each), float) for each in digits)
    assert outcome_of(np.column_stack([a, b]), y) == "partly separable"


def outcome_of(X, y):
    """With one more row, to be held out."""
    order = np.argsort(np.concatenate(gdcore.split(np.arange(len(y) + 1), 1)))
    table = pd.DataFrame(X).assign(y=y).iloc[order % len(y)]
    return fit(prepare(table, "y", test_size=1)).outcome


def true_outcome(X, y):
    """Separable: some weights give every row a margin. A minimum: the rows' pulls can cancel."""
    signed = np.column_stack([X, np.ones(len(y))]) * (2 * y - 1)[:, None]
    ones, zeros = np.ones(len(y)), np.zeros(signed.shape[1])
    if linprog(zeros, -signed, -ones, bounds=(None, None)).success:
        return "separable"
    cancel = linprog(ones, A_eq=signed.T, b_eq=zeros, bounds=(1, None)).success
    return "converged" if cancel else "partly separable"


def test_outcomes_agree_with_linear_programming():
    seen = set()
    for seed in range(60):
        random = np.random.default_rng(seed)
        rows = random.choice([20, 60, 200])
        kinds = [random.standard_cauchy, random.normal, random.poisson]
        X = np.column_stack([kinds[seed % 3](size=(rows, 2)), random.random((rows, 2)) < 0.05])
        y = 1.0 * ((X - X.mean(0)) @ random.normal(0, 3, 4) + random.logistic(size=rows) > 0)
        outcome = outcome_of(X, y)
        assert outcome == true_outcome(X, y), seed
        seen.add(outcome)
    assert len(seen) == 3


def test_running_out_of_rounds_is_not_called_convergence(monkeypatch):
    hasty = partial(LogisticRegression, max_iter=1)
    monkeypatch.setattr("sklearn.linear_model.LogisticRegression", hasty)
    assert repr(fit(prepare(made(classes=True), "y"))).startswith("Not converged")


def test_a_million_rows():
    table = made(False, 1_000_000)
    model = fit(prepare(table, "y"))
    assert list(model.weights) == pytest.approx([1, -2, 0.5, 0], abs=0.01)
    assert model.score.value == pytest.approx(np.pi / 3**0.5, rel=0.01)  # the noise's deviation


def test_original_weights_by_hand():
    standardize = Standardizer([[0, 10], [4, 30]])  # means 2 and 20, deviations 2 and 10
    assert list(standardize.original_weights([6, -5, 1])) == [3, -0.5, 1 - 3 * 2 + 0.5 * 20]


def test_wilson_interval_by_hand():
    z = 1.959964
    middle, reach = (29 + z**2 / 2), z * (29 * 11 / 40 + z**2 / 4) ** 0.5
    expected = np.array([middle - reach, middle + reach]) / (40 + z**2)
    assert wilson_interval(29, 40) == pytest.approx(expected)
    assert list(expected.round(2)) == [0.57, 0.84]
