"""Have scikit-learn train on a prepared table, and say how far to trust the result."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from sklearn import linear_model

from gdcore.calculus.floor import find_floor
from gdcore.engine.inputs import Array, at_least_zero
from gdcore.engine.wording import figure
from gdcore.metrics import score
from gdcore.models import SigmoidUnit
from gdcore.runs import Run
from gdcore.tables.fitting.prepared import SAMPLE, Prepared

PENALTIES = np.outer(10.0 ** np.arange(1, -9, -1), [10, 3]).ravel()  # 100, 30, 10, … 3e-8
FOLDS = 5
SLIGHT = 1e-10  # a penalty that holds back only the weights that would grow for ever
EXACT, CLOSE = 1e-12, 1e-6  # slopes at which a solver stops
MANY_ROWS = 100_000  # beyond this, exact steps cost more than they gain
UNMOVED, LEVEL = 0.05, 1e-5  # a smaller change in a weight, and a smaller slope, count as 0
SAME_NUMBER, SAME_CLASS = 0.9999, 0.97  # an input this correlated with the target is a copy
MANY_REPEATS, NEARLY_ALL = 0.1, 0.95
DOUBT = "The score may be too good to be true:"
OUTCOMES = {
    "converged": "Converged.",
    "unfinished": "Not converged: the loss was still falling.",
    "separable": "The classes are separable: a boundary gets every training row right. Without a "
    "penalty there is no minimum, so trust the classes more than the probabilities or the weights.",
    "partly separable": "There is no minimum: the weights of {} would grow for ever.",
}


class Fitted:
    """`score` is on the held-out rows, and `weights` are per unit of the original columns."""

    def __init__(self, data: Prepared, penalty: float | None) -> None:
        if not isinstance(data, Prepared):
            raise TypeError("fit takes what prepare returns: fit(prepare(table, target)).")
        X, y, classes = data.X.to_numpy(), data.y.to_numpy(), bool(data.labels)
        chosen = choose_penalty(X, y, classes) if penalty is None else penalty
        self._data, self.penalty = data, at_least_zero(chosen, "penalty")
        weights = minimum(X, y, self.penalty, classes)
        run = Run.at(data.model.with_penalty(self.penalty), X, y, weights)
        # A number stays a number, even if the training rows happen to hold just two values of it.
        self._run = run if classes else replace(run, classes=None)
        self.loss = float(run.losses[0])
        self.score = score(self._run, data.X_test.to_numpy(), data.y_test)
        self.weights = pd.Series(data.standardize.original_weights(weights), [*data.X, "bias"])

        self.outcome, growing = self._outcome(X, y, weights) if classes else ("converged", [])
        how = ", chosen by cross-validation" if penalty is None else ""
        lines = [OUTCOMES[self.outcome].format(", ".join(growing))]
        lines.append(f"Training loss {figure(self.loss, 5)}, with penalty {self.penalty:g}{how}.")
        if not self.penalty and np.linalg.matrix_rank(X.T @ X) < X.shape[1]:
            lines.append("Some inputs follow from others, so other weights would fit as well.")
        for name in _copies_of_target(data):
            lines.append(f"{DOUBT} {name} copies {data.target}. Leave it out with drop=[…].")
        if share := _share_repeated(data):
            lines.append(f"{DOUBT} {share:.0%} of the held-out rows repeat a training row.")
        self.verdict = "\n".join(lines)

    def predict(self, rows: Any) -> pd.DataFrame:
        """Predict for a table, or for one row as a dictionary. A `note` names unusable cells."""
        is_one = isinstance(rows, dict | pd.Series) and not any(map(np.ndim, dict(rows).values()))
        if not hasattr(rows[0] if isinstance(rows, list | tuple) and rows else rows, "keys"):
            raise TypeError('rows must name their columns: pass a table, or {"column": value, …}.')
        table = pd.DataFrame([rows] if is_one else rows)
        X, stand_ins = self._data.transform(table)
        values = self._run.predict(X.to_numpy()) if len(X) else np.empty(0)
        answers = pd.DataFrame({self._data.target: values})
        if labels := self._data.labels:
            answers[self._data.target] = pd.Series(labels).take(1 * (values >= 0.5)).array
            answers.insert(1, f"probability of {labels[1]}", values, allow_duplicates=True)
        if stand_ins.to_numpy().any():
            names = stand_ins.dot(stand_ins.columns + ", ").str.removesuffix(", ")
            notes = np.where(names == "", "", "missing or unknown: " + names)
            answers.insert(answers.shape[1], "note", notes, allow_duplicates=True)
        return answers.set_axis(table.index)

    def __repr__(self) -> str:
        return f"{self.verdict}\nHeld-out {self.score}"

    def _outcome(self, X: Array, y: Array, weights: Array) -> tuple[str, list[str]]:
        """How a fit to two classes ended, and the inputs whose weights never settle."""
        if is_separable(X, y):
            return "separable", []
        if not self.penalty:
            growing = abs(weights - minimum(X, y, SLIGHT, classes=True))[:-1] > UNMOVED
            if growing.any() and find_floor(self._data.model, X, y).kind == "separable":
                return "partly separable", list(self._data.X.columns[growing])
        slopes = self._run.model.mean_gradient(weights, X, y)
        return "converged" if abs(slopes).max() < LEVEL else "unfinished", []


def _copies_of_target(data: Prepared) -> list[str]:
    X, y = data.X.iloc[:SAMPLE], data.y.iloc[:SAMPLE]
    known = X.mask(np.isclose(X, 0))  # a gap was filled with the mean, which is now 0
    likeness = known.loc[:, known.count() > len(y) / 2].corrwith(y).abs()
    copies = likeness.index[likeness > (SAME_CLASS if data.labels else SAME_NUMBER)]
    return list(copies.map(data.sources).unique())


def _share_repeated(data: Prepared) -> float:
    """The share of held-out rows that are in training too; 0 if few, or if chance explains them."""
    mixture = np.random.default_rng(0).normal(size=data.X.shape[1])  # makes one number of a row
    seen, held_out = ((X @ mixture).round(11) for X in (data.X, data.X_test.iloc[:SAMPLE]))
    twins = data.y.set_axis(seen)[seen.isin(held_out).to_numpy()].groupby(level=0).first()
    answers = held_out.map(twins)
    share = float(np.mean(answers == data.y_test.iloc[:SAMPLE]))
    # Rows match by chance where the columns have few values, and then their targets often differ.
    if share < max(MANY_REPEATS, NEARLY_ALL * answers.notna().mean()):
        return 0
    agreeing = data.X.iloc[:SAMPLE].apply(lambda x: (x.value_counts(normalize=True) ** 2).sum())
    return share if share > 2 * len(seen) * agreeing.prod() else 0


def minimum(X: Array, y: Array, penalty: float, classes: bool) -> Array:
    """The best weights, bias last."""
    summed = penalty * len(y)  # scikit-learn adds the rows' losses, where `train` averages them
    C = 1 / (2 * summed) if penalty else np.inf
    if not classes:
        model = linear_model.Ridge(summed) if penalty else linear_model.LinearRegression()
    elif penalty > SLIGHT and len(y) > MANY_ROWS:
        model = linear_model.LogisticRegression(C=C, tol=CLOSE, max_iter=1000)
    else:
        model = linear_model.LogisticRegression(C=C, tol=EXACT, solver="newton-cholesky")
    model.fit(X, y)
    return np.append(model.coef_, model.intercept_)


def choose_penalty(X: Array, y: Array, classes: bool) -> float:
    """The penalty under which rows are best predicted by a model that has not seen them."""
    some_X, some_y = _of_each_class(X, y) if classes else (X[:SAMPLE], y[:SAMPLE])
    summed = PENALTIES * len(some_y)
    if classes and (folds := min(FOLDS, *np.bincount(some_y == 1))) > 1:
        Cs = 1 / (2 * summed[2::2])  # 10, 1, 0.1, …
        search = linear_model.LogisticRegressionCV(Cs=Cs, cv=folds, scoring="neg_log_loss")
        best = 1 / (2 * np.ravel(search.fit(some_X, some_y).C_)[0])
    else:  # leaves out one row at a time
        best = linear_model.RidgeCV(summed).fit(some_X, some_y).alpha_
    return float(f"{best / len(y):.1g}")  # the more rows there are, the less is needed


def is_separable(X: Array, y: Array) -> bool:
    """Whether a boundary gets every row right. A sample soon settles most tables."""
    parts = _of_each_class(X, y), (X, y)
    chances = ((SigmoidUnit().predict(minimum(X, y, 0, classes=True), X), y) for X, y in parts)
    return all(np.array_equal(chance > 0.5, y) for chance, y in chances)


def _of_each_class(X: Array, y: Array) -> tuple[Array, Array]:
    rows = np.concatenate([np.flatnonzero(y == label)[: SAMPLE // 2] for label in (0, 1)])
    return X[rows], y[rows]
