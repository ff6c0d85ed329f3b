"""Run code as a learner's cell, away from the test's own names."""

import linecache
from itertools import count

import numpy as np
import pandas as pd

from gdcore import exercises

EXERCISES = {
    name: value for name, value in vars(exercises).items() if isinstance(value, exercises.Exercise)
}
_cells = count()


def run_cell(source, **notebook):
    """The notebook's names afterwards. Tracebacks can quote the source, as they can in Jupyter."""
    file = f"cell-{next(_cells)}"
    linecache.cache[file] = (len(source), None, source.splitlines(keepends=True), file)
    names = {"np": np, "pd": pd, "exercises": exercises, **notebook}
    exec(compile(source, file, "exec"), names)
    return names


def checked(name, source, **notebook):
    return EXERCISES[name].check(run_cell(source, **notebook)[name])
