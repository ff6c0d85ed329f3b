"""However the numbers are packed, the run is the same and the caller's data is unchanged."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx

from gdcore import Adaline, train

X, y, START = [[1, 0], [3, 1]], [0, 1], [1, 0, 0]
AFTER_ONE_UPDATE = [0.3, -0.2, -0.3]  # the errors are 1 and 2, so the gradient is (7, 2, 3)


def read_only(values):
    array = np.array(values, float)
    array.flags.writeable = False
    return array


PACKINGS = {
    "list": list,
    "tuple": tuple,
    "integers": np.array,
    "unsigned": lambda values: np.array(values, np.uint8),
    "float32": lambda values: np.array(values, np.float32),
    "big-endian": lambda values: np.array(values, ">f8"),
    "objects": lambda values: np.array(values, object),
    "read-only": read_only,
    "Fortran order": lambda values: np.array(values, float, order="F"),
    "strided": lambda values: np.repeat(np.array(values, float), 2, axis=-1)[..., ::2],
    "nothing masked": np.ma.array,
    "DataFrame": pd.DataFrame,
    "nullable integers": lambda values: pd.DataFrame(values, dtype="Int64"),
    "nullable floats": lambda values: pd.DataFrame(values, dtype="Float64"),
}


@pytest.mark.parametrize("pack", PACKINGS.values(), ids=PACKINGS)
def test_any_packing_gives_the_same_update(pack):
    run = train(Adaline(), pack(X), pack(y), epochs=1, initial_weights=pack(START))
    assert run.weights == approx(AFTER_ONE_UPDATE, abs=1e-12)


@pytest.mark.parametrize("dtype", [bool, "boolean"])
def test_true_and_false_count_as_one_and_zero(dtype):
    flags = pd.Series([False, True], dtype=dtype)
    table = pd.DataFrame({"size": [1, 3], "dummy": flags})
    run = train(Adaline(), table, flags, epochs=1, initial_weights=START)
    assert run.weights == approx(AFTER_ONE_UPDATE)


@pytest.mark.parametrize("x", [range(1, 3), pd.Series([1, 2], index=[7, 3]), [[1], [2]]])
def test_a_single_input_may_be_flat_or_a_column(x):
    assert train(Adaline(), x, [1, 3], epochs=1).weights == approx([0.7, 0.4])


def test_a_long_table_keeps_every_row_in_place():
    values = np.random.default_rng(0).normal(size=(20_000, 2))
    predictions = Adaline().predict([1, 2, 0], pd.DataFrame(values))
    np.testing.assert_allclose(predictions, values @ [1, 2])


def test_settings_may_be_numpy_numbers_or_whole_floats():
    options = {"learning_rate": np.float32(0.25), "epochs": 1.0, "batch_size": np.int8(1)}
    assert train(Adaline(bias=False), [1, 1], [1, 1], **options).weights == approx([0.75])


@pytest.mark.parametrize("dtype", [int, float])
def test_the_callers_arrays_are_unchanged(dtype):
    given = [np.array(values, dtype) for values in (X, y, START)]
    train(Adaline(), *given[:2], initial_weights=given[2], batch_size=1)
    assert [array.tolist() for array in given] == [X, y, START]
    assert all(array.flags.writeable for array in given)
