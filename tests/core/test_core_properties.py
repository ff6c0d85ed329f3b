"""What must hold for any data. X always has two columns, since each width compiles anew."""

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from pytest import approx
from scipy.special import expit

from gdcore import Adaline, SigmoidUnit, Standardizer, sigmoid, stability, train

quick = settings(derandomize=True, deadline=None, database=None, max_examples=40)
numbers = st.integers(-300, 300).map(lambda hundredths: hundredths / 100)
weights = arrays(float, 3, elements=numbers)
models = st.sampled_from([Adaline(), SigmoidUnit()])


@st.composite
def examples(draw):
    n = draw(st.integers(1, 20))
    X = draw(arrays(float, (n, 2), elements=numbers, fill=st.nothing()))
    return X, draw(arrays(float, n, elements=st.sampled_from([0, 1]), fill=st.nothing()))


@quick
@given(models, examples(), weights, st.integers(1, 25))
def test_the_loop_is_the_textbook_loop(model, data, start, batch_size):
    X, y = data
    run = train(
        model, X, y, learning_rate=0.02, epochs=3, batch_size=batch_size, initial_weights=start,
        shuffle=False,
    )  # fmt: skip
    design, w = np.column_stack([X, np.ones(len(y))]), start
    for epoch in (1, 2, 3):
        for first in range(0, len(y), batch_size):
            rows, targets = design[first : first + batch_size], y[first : first + batch_size]
            z = rows @ w
            slopes = 2 * (z - targets) if isinstance(model, Adaline) else expit(z) - targets
            w = w - 0.02 * slopes @ rows / len(rows)
        assert run.path[epoch] == approx(w, abs=1e-10)


@quick
@given(models, examples(), weights)
def test_the_gradient_is_the_slope_of_the_reported_loss(model, data, at):
    rises = [model.loss_at(at + h, *data) - model.loss_at(at - h, *data) for h in 1e-5 * np.eye(3)]
    assert model.gradient(at, *data) == approx(np.array(rises) / 2e-5, abs=1e-6)


@quick
@given(models, examples())
def test_a_full_batch_ignores_the_order_of_the_rows(model, data):
    X, y = data
    forwards = train(model, X, y, learning_rate=0.02)
    assert train(model, X[::-1], y[::-1], learning_rate=0.02).path == approx(forwards.path)


@quick
@given(examples(), weights, st.floats(0.01, 0.999))
def test_below_the_limit_the_loss_never_rises(data, start, share):
    rate = share * stability(Adaline(), data[0]).limit
    run = train(Adaline(), *data, learning_rate=rate, initial_weights=start)
    assert np.diff(run.losses).max() < 1e-10
    assert not run.diverged


@quick
@given(examples(), st.integers(0, 10), st.integers(1, 25), st.integers(0, 99))
def test_a_shorter_run_is_the_beginning_of_a_longer_one(data, epochs, batch_size, seed):
    options = {"learning_rate": 0.02, "batch_size": batch_size, "seed": seed, "trail": True}
    short = train(Adaline(), *data, epochs=epochs, **options)
    rewound = train(Adaline(), *data, epochs=10, **options).upto(epochs)
    assert rewound.updates == short.updates
    assert rewound.losses == approx(short.losses)
    np.testing.assert_array_equal(rewound.path, short.path)
    np.testing.assert_array_equal(rewound.trail.weights, short.trail.weights)


@quick
@given(st.floats(allow_nan=False))
def test_the_sigmoid_is_accurate_everywhere(z):
    assert sigmoid(z) == approx(expit(z), rel=1e-12, abs=1e-300)


@quick
@given(examples())
def test_a_standardised_column_has_mean_zero_and_deviation_one_unless_constant(data):
    X = data[0]
    scaled = Standardizer(X)(X)
    assert scaled.mean(axis=0) == approx([0, 0], abs=1e-10)
    assert scaled.std(axis=0) == approx(np.sign(np.ptp(X, axis=0)))
