"""The course's exercises. Each has `check(function)`, `hint()` and `solution()`."""

from gdcore.exercises.adaline import mse_gradient, mse_loss, prediction
from gdcore.exercises.batch_sizes import batch_update, batches, shuffled
from gdcore.exercises.declaring import Exercise, Slip, exercise
from gdcore.exercises.landscape import batch_descent, boundary, loss_slice
from gdcore.exercises.sigmoid_unit import scaled_test, sigmoid_gradient, trainer
from gdcore.exercises.tangent_line import central_difference, descent_path, downhill_step
