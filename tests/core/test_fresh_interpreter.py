"""What can only be seen in a new Python process."""

import json
import os
import subprocess
import sys

import numpy as np

RUNS = """
from gdcore import Adaline, SigmoidUnit, optimizers, train

X, y = [[0.5, -1], [1.5, 0.25], [-2, 0.75], [0, 2], [1, -0.5]], [1, 0, 0, 1, 1]
paths = [
    train(model, X, y, batch_size=2, optimizer=optimizer).path.tolist()
    for model, optimizer in [(SigmoidUnit(), None), (Adaline(), optimizers.Adam())]
]
"""


def value_after(code, expression, **environment):
    script = f"import json, sys\n{code}\nprint(json.dumps({expression}))"
    output = subprocess.check_output([sys.executable, "-c", script], env=os.environ | environment)
    return json.loads(output)


def test_importing_gdcore_loads_no_slow_library():
    slow = {"numba", "pandas", "matplotlib", "sklearn", "scipy", "sympy", "ipywidgets", "tqdm"}
    assert not slow.intersection(value_after("import gdcore", "list(sys.modules)"))


def test_the_loop_gives_the_same_numbers_without_the_compiler():
    compiled = {}
    exec(RUNS, compiled)
    interpreted = value_after(RUNS, "paths", NUMBA_DISABLE_JIT="1")
    np.testing.assert_allclose(interpreted, compiled["paths"], rtol=0, atol=1e-12)
