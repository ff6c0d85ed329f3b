"""Make the learner's and the teacher's copies of the course."""

from typing import Any

from gdcore import exercises


def fill_exercises(notebook: Any, solved: bool = False) -> None:
    """Write each exercise's starter, or its solution, into the cell that names it."""
    for cell in notebook.cells:
        if name := cell.metadata.get("exercise"):
            cell.source = getattr(exercises, name).cell(solved)
            cell.outputs, cell.execution_count = [], None
