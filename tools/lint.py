"""Run ruff on all the code, notebooks included, and mypy on the source."""

import subprocess
import sys

if __name__ == "__main__":
    checks = (["ruff", "check"], ["ruff", "format", "--check"], ["mypy"])
    sys.exit(max([subprocess.call([sys.executable, "-m", *check]) for check in checks]))
