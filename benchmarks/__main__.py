"""Run the benchmarks and print their tables: all of them, or the parts that are named."""

import os
import platform
from argparse import ArgumentParser
from importlib.metadata import version

from benchmarks import classroom, features, sliders, training

PARTS = {"training": training, "features": features, "sliders": sliders, "classroom": classroom}
PACKAGES = ("numpy", "numba", "pandas", "scikit-learn", "matplotlib", "jupyterlab", "ipympl")

parser = ArgumentParser("start.py benchmark", description=__doc__)
parser.add_argument("parts", nargs="*", help=f"any of: {', '.join(PARTS)}")
chosen = parser.parse_args().parts or list(PARTS)
if not set(chosen) <= set(PARTS):
    parser.error(f"choose from {', '.join(PARTS)}")

versions = ", ".join(f"{name} {version(name)}" for name in PACKAGES)
print(f"{os.cpu_count()} cores, Python {platform.python_version()}, {versions}")
for name in chosen:
    PARTS[name].run()
