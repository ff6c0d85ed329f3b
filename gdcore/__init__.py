"""The models, losses and trainer behind an interactive course on gradient descent."""

from gdcore import datasets, losses, metrics, optimizers
from gdcore.activations import sigmoid
from gdcore.calculus import descend, numerical_gradient
from gdcore.models import Adaline, SigmoidUnit
from gdcore.own_data import fit, prepare
from gdcore.preparation import OneHot, Standardizer, split
from gdcore.runs import Run
from gdcore.surface import least_squares, loss_grid, stability
from gdcore.tables import read_table
from gdcore.training import train

__version__ = "0.1.0"

__all__ = [
    "Adaline",
    "OneHot",
    "Run",
    "SigmoidUnit",
    "Standardizer",
    "datasets",
    "descend",
    "fit",
    "least_squares",
    "loss_grid",
    "losses",
    "metrics",
    "numerical_gradient",
    "optimizers",
    "prepare",
    "read_table",
    "sigmoid",
    "split",
    "stability",
    "train",
]
