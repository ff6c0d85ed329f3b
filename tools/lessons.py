"""The lessons, and the explorers that they show, for tests and benchmarks to drive."""

import ast
from contextlib import redirect_stdout
from functools import cache
from io import StringIO
from pathlib import Path
from typing import Any

import nbformat

from gdcore.explorers import Explorer

ROOT = Path(__file__).parents[1]
LESSONS = sorted((ROOT / "notebooks").glob("*.ipynb"))


@cache
def explorers_in(lesson: Path) -> list[Explorer]:
    """Run a lesson in this process, and collect each explorer that a cell ends with."""
    names: dict[str, Any] = {}
    shown = []
    for cell in nbformat.read(lesson, as_version=4).cells:
        if cell.cell_type == "code" and "exercise" not in cell.metadata.get("tags", []):
            *statements, last = ast.parse(cell.source).body
            with redirect_stdout(StringIO()):
                exec(compile(ast.Module(statements, []), lesson.name, "exec"), names)
                run = eval if isinstance(last, ast.Expr) else exec
                shown.append(run(ast.unparse(last), names))
    return [value for value in shown if isinstance(value, Explorer)]
