"""Pictures with sliders. `Explorer` is the mechanism; the functions build each lesson's."""

from gdcore.explorers.adaline import line_fit
from gdcore.explorers.batches import batch_sizes
from gdcore.explorers.controls import Choice, Slider
from gdcore.explorers.explorer import Explorer, Panel
from gdcore.explorers.landscape import loss_surface, surface_descent
from gdcore.explorers.sigmoid_unit import sigmoid_training
from gdcore.explorers.tangent_line import descent, secant, tangent, tangent_walk

__all__ = [
    "Choice",
    "Explorer",
    "Panel",
    "Slider",
    "batch_sizes",
    "descent",
    "line_fit",
    "loss_surface",
    "secant",
    "sigmoid_training",
    "surface_descent",
    "tangent",
    "tangent_walk",
]
