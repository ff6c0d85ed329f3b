"""Gradients and losses small enough to work out by hand."""

import math

import numpy as np
import pandas as pd
import pytest
from pytest import approx

from gdcore import Adaline, SigmoidUnit, losses, sigmoid, train

LINE = Adaline(bias=False)


def test_one_update_keeps_the_factor_two():
    assert train(LINE, [1], [1], learning_rate=0.1, epochs=1).weights == approx([0.2])


@pytest.mark.parametrize(
    ("loss", "gradient"), [(losses.cross_entropy, -0.5), (losses.half_mse, -0.125)], ids=str
)
def test_a_sigmoid_unit_descends_the_gradient_of_its_own_loss(loss, gradient):
    model = SigmoidUnit(loss, bias=False)
    assert model.gradient([0], [1], [1]) == approx([gradient])
    assert train(model, [1], [1], learning_rate=1, epochs=1).weights == approx([-gradient])


@pytest.mark.parametrize("copies", [1, 2])
def test_repeating_every_row_leaves_the_full_batch_step_alone(copies):
    assert train(LINE, [1, 2] * copies, [1, 3] * copies, epochs=1).weights == approx([0.7])


@pytest.mark.parametrize(("batch_size", "weight"), [(None, 0.2), (1, 0.36)])
def test_a_full_batch_updates_once_and_sgd_after_every_row(batch_size, weight):
    assert train(LINE, [1, 1], [1, 1], epochs=1, batch_size=batch_size).weights == approx([weight])


@pytest.mark.parametrize("y", [np.array([[1], [3]]), pd.DataFrame({"y": [1, 3]})])
def test_a_column_of_targets_is_not_broadcast(y):
    assert LINE.loss_at([1], [1, 2], y) == approx(0.5)
    assert LINE.gradient([1], [1, 2], y) == approx([-2])
    assert train(LINE, [1, 2], y, epochs=1).weights == approx([0.7])


@pytest.mark.filterwarnings("error")
def test_the_sigmoid_saturates_without_overflow():
    assert (sigmoid(-1000), sigmoid(1000)) == (0, 1)
    assert sigmoid(-40) == approx(math.exp(-40), rel=1e-12, abs=0)


@pytest.mark.parametrize(
    ("z", "y", "loss"),
    [(40, 1, math.exp(-40)), (40, 0, 40), (-40, 0, math.exp(-40)), (-1000, 1, 1000)],
)
def test_cross_entropy_is_never_clipped(z, y, loss):
    assert SigmoidUnit(bias=False).loss_at([z], [1], [y]) == approx(loss, rel=1e-12, abs=0)


def test_a_confidently_wrong_unit_still_learns_from_cross_entropy():
    run = train(SigmoidUnit(bias=False), [1], [1], epochs=1, initial_weights=[-1000])
    assert run.weights == approx([-999.9])


@pytest.mark.parametrize("low, high", [(0, 1), (-1, 1), (1, 2)])
def test_adaline_classifies_midway_between_its_labels(low, high):
    run = train(Adaline(), [low, high], [low, high], epochs=0, initial_weights=[1, 0])
    middle = (low + high) / 2
    assert list(run.classify([middle - 0.01, middle, middle + 0.01])) == [low, high, high]


def test_cross_entropy_refuses_labels_of_minus_one_by_name():
    with pytest.raises(ValueError, match="y has labels from -1 to 1.*Relabel"):
        train(SigmoidUnit(), [1, 2], [-1, 1])
