"""Functions that take an Axes and some data, and draw. Figures and explorers share them."""

from gdcore.plots.curves import curve, line_through, minimum, point, pointer, steps
from gdcore.plots.data import boundary, examples, histogram, prediction, pulls
from gdcore.plots.diagrams import unit
from gdcore.plots.histories import cost_curves, loss_curve, weight_curves
from gdcore.plots.race import race_column
from gdcore.plots.surfaces import arrows, contours, heights, path, surface
from gdcore.plots.theme import BEST, BLUE, GREY, INK, ORANGE, PATH, SERIES, figure, log_scale

__all__ = [
    "BEST", "BLUE", "GREY", "INK", "ORANGE", "PATH", "SERIES",
    "arrows", "boundary", "contours", "cost_curves", "curve", "examples", "figure", "heights",
    "histogram", "line_through", "log_scale", "loss_curve", "minimum", "path", "point", "pointer",
    "prediction", "pulls", "race_column", "steps", "surface", "unit", "weight_curves",
]  # fmt: skip
