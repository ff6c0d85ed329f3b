"""`diverged` means growth without bound: no more, and no less."""

import numpy as np
import pytest
from pytest import approx

from gdcore import Adaline, SigmoidUnit, datasets, optimizers, train

pytestmark = pytest.mark.filterwarnings("error")

LINE = Adaline(bias=False)
raw, y = datasets.two_clusters(per_class=200)
x = raw / raw.max()
MINIMUM = np.polyfit(x, y, 1)


def test_a_run_can_have_diverged_while_all_is_finite():
    run = train(LINE, [100], [1], learning_rate=0.01, epochs=20)
    assert 100 * run.path.ravel() - 1 == approx(-((-199.0) ** np.arange(21)))
    assert run.diverged


def test_an_overflowing_run_stops_quietly_at_its_last_finite_row():
    run = train(LINE, [100], [1], learning_rate=0.01, epochs=500)
    # The loss is 199²ᵏ, and k = 67 is the last that a float can hold.
    assert len(run.path) == len(run.losses) == 68
    assert run.losses[-1] == approx(199.0**134)
    assert np.isfinite(run.path).all()
    assert run.diverged


def test_an_overflow_within_the_first_epoch_leaves_the_start():
    run = train(LINE, [100] * 500, [1] * 500, batch_size=1, trail=True)
    assert (run.path.tolist(), run.diverged) == ([[0]], True)
    assert np.isfinite(run.trail.weights).all()


def test_an_explosion_in_a_single_epoch_is_noticed():
    assert train(LINE, [100] * 10, [1] * 10, learning_rate=0.01, epochs=1, batch_size=1).diverged


@pytest.mark.parametrize(("rate", "diverged"), [(0.99, False), (1, False), (1.001, True)])
def test_the_flag_turns_at_the_stability_limit(rate, diverged):
    assert train(LINE, [1], [0.3], learning_rate=rate).diverged is diverged


@pytest.mark.parametrize("epochs", [1, 2, 3, 5, 20, 100])
def test_sgd_noise_at_the_minimum_is_not_divergence(epochs):
    options = {"learning_rate": 0.5, "batch_size": 1, "initial_weights": MINIMUM}
    runs = [train(Adaline(), x, y, epochs=epochs, seed=seed, **options) for seed in range(30)]
    assert max(run.losses[-1] / run.losses[0] for run in runs) > 2
    assert not any(run.diverged for run in runs)


def test_rounding_error_at_the_minimum_is_not_divergence():
    for epochs in range(12):
        assert not train(Adaline(), x, y, epochs=epochs, initial_weights=MINIMUM).diverged


def test_the_swings_of_momentum_are_not_divergence():
    for epochs in range(1, 80):
        assert not train(Adaline(), x, y, epochs=epochs, optimizer=optimizers.Momentum()).diverged


def test_weights_that_grow_on_separable_classes_are_not_divergence():
    run = train(SigmoidUnit(bias=False), [-1, 1], [0, 1], learning_rate=1, epochs=1000)
    assert (np.diff(run.path.ravel()) > 0).all()
    assert not run.diverged


def test_an_earlier_part_of_a_run_has_diverged_only_once_that_shows():
    run = train(LINE, [100], [1], learning_rate=0.01, epochs=20)
    assert [run.upto(epoch).diverged for epoch in (0, 10, 20)] == [False, True, True]
