"""The course's exercises. Each has `check(function)`, `hint()` and `solution()`."""

from gdcore.exercises.adaline import mse_gradient, mse_loss, prediction
from gdcore.exercises.batch_sizes import batch_update, batches, shuffled
from gdcore.exercises.cross_entropy import logistic_gradient, new_probability, safe_cross_entropy
from gdcore.exercises.declaring import Exercise, Slip, exercise
from gdcore.exercises.landscape import batch_descent, boundary, loss_slice
from gdcore.exercises.optimizers import adam_step, halving_rate, momentum_step
from gdcore.exercises.own_data import baseline_error, original_units, stopping_epoch
from gdcore.exercises.sigmoid_unit import scaled_test, sigmoid_gradient, trainer
from gdcore.exercises.stability import distance_after, stability_limit, standardized
from gdcore.exercises.tangent_line import central_difference, descent_path, downhill_step
