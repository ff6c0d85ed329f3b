"""The typeset lines of a derivation are true, as well as their copies in the lesson's code."""

import re

import nbformat
import numpy as np
import pytest
import sympy
from sympy.parsing.sympy_parser import implicit_multiplication, parse_expr, standard_transformations

from tools.lessons import LESSONS

w, b = sympy.symbols("w b")
EXAMPLES = [(sympy.Rational(3, 2), sympy.Rational(1, 3)), (-2, sympy.Rational(4, 5)), (5, 1)]
REWRITES = [
    (r"&&.*|\\\\|_i", ""),
    (r"\\frac\{\\partial\}\{\\partial (\w)\} \\Big\[(.*?)\\Big\]", r" diff(\2, \1) "),
    (r"\\frac\{(.*?)\}\{(.*?)\}", r" ((\1) / (\2)) "),
    (r"\\hat y", " prediction "),
    (r"\\log", " log "),
    (r"\\[bB]ig|\\,", " "),
    (r"\^", "**"),
]


def derivations():
    for lesson in LESSONS:
        for cell in nbformat.read(lesson, as_version=4).cells:
            if "derivation" in cell.metadata.get("tags", []):
                for block in re.findall(r"begin\{aligned\}(.*?)\\end", cell.source, re.S):
                    yield pytest.param(lesson.stem, block, id=lesson.stem)


def value(line, activation):
    """Each line is linear in its sum, so it is the total of what it says of each example."""
    for pattern, replacement in [(r"\\sum_i", ""), *REWRITES]:
        line = re.sub(pattern, replacement, line)
    total = 0
    for x, y in EXAMPLES:
        names = {
            "x": x,
            "y": y,
            "n": len(EXAMPLES),
            "f": sympy.Id,
            "prediction": activation(w * x + b),
        }
        rules = (*standard_transformations, implicit_multiplication)
        total += parse_expr(line, names, rules)
    return float(total.subs({w: 0.3, b: -0.7}))


@pytest.mark.parametrize(("lesson", "block"), list(derivations()))
def test_every_typeset_line_equals_the_gradient(lesson, block):
    from gdcore import Adaline, SigmoidUnit

    is_linear = "adaline" in lesson
    activation = sympy.Id if is_linear else lambda z: 1 / (1 + sympy.exp(-z))
    left, *lines = block.split("&=")
    model = Adaline() if is_linear else SigmoidUnit()
    gradient = model.gradient([0.3, -0.7], *np.array(EXAMPLES, float).T)
    expected = gradient[1] if "partial b" in left else gradient[0]
    assert len(lines) > 1
    assert [value(line, activation) for line in lines] == pytest.approx([expected] * len(lines))
