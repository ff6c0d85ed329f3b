"""Pictures with sliders. `Explorer` is the mechanism; the functions build each lesson's."""

from gdcore.explorers.adaline import line_fit
from gdcore.explorers.batches import batch_sizes
from gdcore.explorers.controls import Choice, Slider
from gdcore.explorers.cross_entropy import loss_race, threshold
from gdcore.explorers.diagnosis import clinic
from gdcore.explorers.explorer import Explorer, Panel
from gdcore.explorers.landscape import loss_surface, surface_descent
from gdcore.explorers.problem import Problem
from gdcore.explorers.racing import optimizer_race
from gdcore.explorers.sigmoid_unit import sigmoid_training
from gdcore.explorers.tangent_line import descent, secant, tangent, tangent_walk
from gdcore.explorers.validating import validation
from gdcore.explorers.workbench import Workbench
