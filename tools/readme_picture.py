"""Make the README's animation with one of the course's own explorers."""

from gdcore import datasets, explorers
from tools.lessons import ROOT

if __name__ == "__main__":
    x, y = datasets.two_clusters()
    explorer = explorers.surface_descent(x / x.max(), y, learning_rate=0.7, epochs=40)
    explorer.save(ROOT / "docs/descent.gif", overwrite=True)
