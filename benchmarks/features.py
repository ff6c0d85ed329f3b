"""Everything else that a user waits for, small and large."""

import subprocess
import sys
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp
from typing import Any

import numpy as np
import pandas as pd

from benchmarks.measuring import duration, problem, ratio, seconds, table
from gdcore import (
    Adaline,
    SigmoidUnit,
    datasets,
    exercises,
    fit,
    loss_grid,
    prepare,
    read_table,
    train,
)


def python(*arguments: str) -> None:
    subprocess.run([sys.executable, *arguments], check=True, capture_output=True)


def penguins(rows: int) -> pd.DataFrame:
    return datasets.penguins().sample(rows, replace=True, random_state=0)


def jobs(folder: Path) -> Iterator[tuple[str, Callable[[], Any]]]:
    yield "`import gdcore`, in a new Python", partial(python, "-c", "import gdcore")
    first = "from gdcore import *; train(Adaline(), [1], [1])"
    yield "import and first `train`", partial(python, "-c", first)
    yield "`gdcore --version`", partial(python, "-m", "gdcore", "--version")
    yield "`gdcore init`", lambda: python("-m", "gdcore", "init", mkdtemp(dir=folder))
    for rows, columns in ((400, 6), (1_000_000, 20)):
        X, y = problem(rows, columns)
        yield (
            f"`run.predict`, {rows:,} × {columns}",
            partial(train(SigmoidUnit(), X, y, epochs=1).predict, X),
        )
    span = np.linspace(-10, 10, 100)
    for rows in (4_000, 100_000):
        grid = partial(loss_grid, Adaline(), *problem(rows, 1), span, span)
        yield f"`loss_grid`, 100 × 100 on {rows:,} rows", grid
    for rows in (344, 1_000_000):
        birds = penguins(rows)
        yield f"`prepare`, {rows:,} penguins", partial(prepare, birds, "sex")
        yield f"`fit`, {rows:,} penguins", partial(fit, prepare(birds, "sex"))
    notebook: dict[str, Any] = {"np": np}
    exec(exercises.trainer.source, notebook)
    yield (
        "a right answer's check, with its picture",
        partial(exercises.trainer.check, notebook["trainer"]),
    )


def decimals(rows: int) -> pd.DataFrame:
    return pd.DataFrame(problem(rows, 8)[0]).add_prefix("x")


def whole_numbers(rows: int) -> pd.DataFrame:
    return (1e6 * decimals(rows)).astype(int)


def sales(rows: int) -> pd.DataFrame:
    """Hardly any two cells are alike, and none is a bare number."""
    sizes = decimals(rows).abs()
    times = pd.Timestamp("2024-01-01") + pd.to_timedelta((1e7 * sizes.x0).round(), "s")
    prices, shares = (1e4 * sizes.x1).map("${:,.2f}".format), sizes.x2.map("{:.1%}".format)
    names = (1e12 * sizes.x3).astype(int).map("n{:x}".format)
    return pd.DataFrame({"time": times, "price": prices, "share": shares, "name": names})


def reading(folder: Path) -> Iterator[list[str]]:
    for make in (penguins, decimals, whole_numbers, sales):
        for rows in (344, 1_000_000):
            make(rows).to_csv(path := folder / "table.csv", index=False)
            ours, theirs = seconds(partial(read_table, path), partial(pd.read_csv, path))
            name = make.__name__.replace("_", " ")
            yield [f"{name}, {rows:,} rows", duration(ours), ratio(ours, theirs)]


def run() -> None:
    with TemporaryDirectory() as folder:
        timed = ([name, duration(*seconds(job))] for name, job in jobs(Path(folder)))
        table("Other features", ["what", "time"], timed)
        table(
            "Reading files",
            ["clean CSV file", "`read_table`", "time over `pandas.read_csv`"],
            reading(Path(folder)),
        )
