"""The saved lessons and the declarations must agree, and no lesson may lean on an exercise."""

import ast

import nbformat
import pytest
from learner_cells import EXERCISES

from tools.lessons import LESSONS

CELLS = {path.stem: nbformat.read(path, as_version=4).cells for path in LESSONS}
each_lesson = pytest.mark.parametrize("lesson", [stem for stem in CELLS if stem[:2] != "00"])


def is_exercise(cell):
    return "exercise" in cell.metadata.get("tags", [])


def names_in(cell):
    """Every name that the cell reads, assigns, defines or imports."""
    for node in ast.walk(ast.parse(cell.source)):
        if isinstance(node, ast.Name):
            yield node.id
        elif isinstance(node, ast.FunctionDef | ast.ClassDef | ast.alias):
            yield getattr(node, "asname", None) or node.name


@each_lesson
def test_a_lesson_has_at_least_three_exercises_saved_as_their_starters(lesson):
    tagged = [cell for cell in CELLS[lesson] if is_exercise(cell)]
    assert len(tagged) >= 3
    assert tagged == [cell for cell in CELLS[lesson] if "exercise" in cell.metadata]
    for cell in tagged:
        assert cell.source == EXERCISES[cell.metadata.exercise].cell()


def test_every_exercise_is_in_exactly_one_lesson():
    placed = [c.metadata.exercise for cells in CELLS.values() for c in cells if is_exercise(c)]
    assert sorted(placed) == sorted(EXERCISES)


@each_lesson
def test_no_other_cell_uses_a_name_that_an_exercise_defines(lesson):
    code = [cell for cell in CELLS[lesson] if cell.cell_type == "code"]
    for cell in filter(is_exercise, code):
        definition, _check = ast.parse(cell.source).body
        for other in code:
            assert other is cell or definition.name not in names_in(other), other.source
