"""One run's column in a figure that compares several."""

from matplotlib.axes import Axes

from gdcore.inputs import Array
from gdcore.metrics import score
from gdcore.plots.curves import minimum
from gdcore.plots.data import boundary, histogram
from gdcore.plots.histories import loss_curve
from gdcore.plots.surfaces import contours, path
from gdcore.runs import Run, counted
from gdcore.surface import Grid, least_squares


def race_column(axes: list[Axes], name: str, run: Run, grid: Grid, x: Array, y: Array) -> None:
    """The loss curve, the path, and the boundary among the held-out examples (x, y)."""
    top, middle, bottom = axes
    loss_curve(top, run.losses)
    best = least_squares(x, y)
    top.set_ylim(run.model.loss_at(best, x, y) / 3, 3 * run.losses[0])
    top.set_title(f"{name}\n{counted(run.updates, 'update')}, {1000 * run.seconds:.1f} ms")
    contours(middle, grid)
    minimum(middle, *best)
    path(middle, run)
    histogram(bottom, x, y)
    boundary(bottom, run.weights)
    bottom.set_title(f"held-out accuracy {score(run, x, y).value:.0%}", pad=18)
