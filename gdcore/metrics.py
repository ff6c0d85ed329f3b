"""How good is a trained model? A score means little until it stands beside a baseline."""

from statistics import NormalDist
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from gdcore.engine import inputs
from gdcore.engine.wording import counted, figure
from gdcore.runs import Run

if TYPE_CHECKING:
    import pandas as pd

Z_95 = NormalDist().inv_cdf(0.975)  # 95% of a bell curve lies within this many deviations


class Score(NamedTuple):
    """A model's score, and that of always giving the training rows' most usual answer."""

    name: str
    value: float
    baseline: float
    rows: int

    def __repr__(self) -> str:
        is_share = self.name == "accuracy"
        form, guess = ("{:.1%}".format, "commoner class") if is_share else (figure, "mean")
        return (
            f"{self.name} on {counted(self.rows, 'row')}: {form(self.value)} "
            f"(baseline, always guessing the {guess}: {form(self.baseline)})"
        )


def score(run: Run, X: ArrayLike, y: ArrayLike) -> Score:
    """Accuracy for two classes, root mean squared error for anything else. Use held-out rows.

    >>> from gdcore import Adaline, train
    >>> score(train(Adaline(), [-1, 1, 1], [0, 1, 1]), [-2, 2], [0, 1])
    accuracy on 2 rows: 100.0% (baseline, always guessing the commoner class: 50.0%)
    """
    if not isinstance(run, Run):
        raise TypeError(f"run must be what train returned; got {run!r}.")
    predictions = run.classify(X) if run.classes else run.predict(X)
    y = inputs.targets(y, X)
    if run.classes is None:
        error = np.sqrt(np.mean((predictions - y) ** 2))
        baseline = np.sqrt(np.mean((run.mean_target - y) ** 2))
        return Score("root mean squared error", float(error), float(baseline), len(y))
    low, high = run.classes
    if not np.isin(y, run.classes).all():
        raise ValueError(f"y must hold the labels that the run learned, {low:g} and {high:g}.")
    commoner = high if run.mean_target >= (low + high) / 2 else low
    accuracy, baseline = np.mean(predictions == y), np.mean(commoner == y)
    return Score("accuracy", float(accuracy), float(baseline), len(y))


def wilson_interval(right: int, rows: int) -> tuple[float, float]:
    """The true accuracies that `right` out of `rows` leaves plausible, with 95% confidence.

    >>> np.round(wilson_interval(29, 40), 2)
    array([0.57, 0.84])
    """
    rows = inputs.whole(rows, "rows", 1)
    right = inputs.whole(right, "right", 0, rows)
    wrong, extra = rows - right, Z_95**2
    middle = (right + extra / 2) / (rows + extra)
    reach = Z_95 * (right * wrong / rows + extra / 4) ** 0.5 / (rows + extra)
    low = middle - reach if right else 0.0
    high = middle + reach if wrong else 1.0
    return low, high


def confusion(y: ArrayLike, predicted: ArrayLike) -> "pd.DataFrame":
    """Count the rows by actual label (down) and predicted label (across)."""
    import pandas as pd

    y, predicted = inputs.vector(y), inputs.vector(predicted, "predicted")
    if len(y) != len(predicted):
        raise ValueError(
            f"y has {len(y)} rows but predicted has {len(predicted)}. Pass the same rows to both."
        )
    unknown = predicted[~np.isin(predicted, y)]
    if (unknown % 1 != 0).any():
        raise ValueError("predicted must hold labels. Use run.classify, not run.predict.")
    labels = np.union1d(y, predicted)
    if np.isin(labels, [0, 1]).all():
        labels = np.array([0.0, 1.0])
    counts = np.zeros((len(labels), len(labels)), int)
    np.add.at(counts, (np.searchsorted(labels, y), np.searchsorted(labels, predicted)), 1)
    return pd.DataFrame(
        counts,
        index=[f"actually {label:g}" for label in labels],
        columns=[f"predicted {label:g}" for label in labels],
    )
