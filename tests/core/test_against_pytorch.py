"""The optimisers give PyTorch's numbers, recorded here so that PyTorch need not be installed."""

import pytest
from pytest import approx

from gdcore import Adaline, train
from gdcore.optimizers import Adam, Momentum, RMSprop

X = [[0.5, -1], [1.5, 0.25], [-2, 0.75], [0, 2], [1, -0.5]]
y = [1, 0, 0, 1, 1]

# Recorded with PyTorch 2.13.0+cpu in float64, from w = [0.3, -0.2, 0.1]. For 12 epochs, on each
# batch of rows in order, with the torch.optim call named below and lr=0.05:
#     optimizer.zero_grad()
#     torch.nn.functional.mse_loss(X[rows] @ w[:2] + w[2], y[rows]).backward()
#     optimizer.step()
RECORDED = [
    # SGD(momentum=0.9)
    (Momentum(), None, [0.13775581667, -0.12925178911, 0.71106986489]),
    (Momentum(), 2, [0.11856137711, -0.07410032675, 0.58750019039]),
    # SGD(momentum=0.5)
    (Momentum(0.5), None, [0.1412637541, 0.02154168271, 0.54791237521]),
    (Momentum(0.5), 2, [0.16041089345, -0.02742491695, 0.63759667167]),
    # RMSprop()
    (RMSprop(), None, [0.11605750272, -0.02182243333, 0.58331679305]),
    (RMSprop(), 2, [0.19591585327, 0.01121405144, 0.67328256862]),
    # RMSprop(alpha=0.8, eps=0.01)
    (RMSprop(0.8, 0.01), None, [0.12629397104, -0.00463707115, 0.5543289546]),
    (RMSprop(0.8, 0.01), 2, [0.1697732776, -0.02108913963, 0.67112573439]),
    # Adam()
    (Adam(), None, [0.15636835536, 0.12300587281, 0.61018752568]),
    (Adam(), 2, [0.12399351773, -0.0320547562, 0.66858546731]),
    # Adam(betas=(0.7, 0.9), eps=0.01)
    (Adam(0.7, 0.9, 0.01), None, [0.17124938353, 0.04782267581, 0.55597187274]),
    (Adam(0.7, 0.9, 0.01), 2, [0.14140241095, -0.03837049153, 0.6364590526]),
]


@pytest.mark.parametrize(("optimizer", "batch_size", "weights"), RECORDED, ids=str)
def test_an_optimizer_ends_where_pytorchs_does(optimizer, batch_size, weights):
    options = {"learning_rate": 0.05, "epochs": 12, "initial_weights": [0.3, -0.2, 0.1]}
    run = train(
        Adaline(), X, y, optimizer=optimizer, batch_size=batch_size, shuffle=False, **options
    )
    assert run.weights == approx(weights, abs=1e-10)
