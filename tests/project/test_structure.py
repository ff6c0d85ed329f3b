"""The repository keeps its shape: imports point one way, and lists that must agree do."""

import ast
import re
import tomllib

import pytest

from tools.lessons import ROOT

# A module may import from its own layer and from those above it in this list.
LAYERS = [
    {"compiling", "inputs"},
    {"activations", "losses", "optimizers"},
    {"models", "loop"},
    {"runs", "training", "calculus", "surface"},
    {"datasets", "tables", "preparation", "metrics"},
    {"own_data"},
    {"plots"},
    {"explorers"},
    {"exercises"},
    {"course", "__main__", "__init__", "__version__"},
]
LEVEL = {name: level for level, layer in enumerate(LAYERS) for name in layer}
SOURCES = sorted((ROOT / "gdcore").rglob("*.py"))


def imports(path):
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name.split(".") for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from ([*node.module.split("."), alias.name] for alias in node.names)


@pytest.mark.parametrize("path", SOURCES, ids=lambda path: path.relative_to(ROOT).as_posix())
def test_imports_point_one_way(path):
    level = LEVEL[path.relative_to(ROOT / "gdcore").parts[0].removesuffix(".py")]
    for package, *inside in imports(path):
        if package == "gdcore":
            assert LEVEL[inside[0]] <= level, inside
        if level < LEVEL["plots"]:
            assert package not in {"matplotlib", "seaborn", "ipywidgets", "IPython"}
        assert "pyplot" not in inside, "pyplot is not safe in a slider's callback"


def test_the_conda_environment_lists_the_same_versions_as_pyproject():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    wanted = {*project["dependencies"], *project["optional-dependencies"]["test"]}
    conda = (ROOT / "environment.yml").read_text("utf-8")
    conda = conda.replace("matplotlib-base", "matplotlib").replace("python-build", "build")
    assert set(re.findall(r"- (\S+>=\S+)", conda)) == wanted | {
        "python" + project["requires-python"]
    }
