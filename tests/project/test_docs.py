"""The documents' examples run, and their links lead somewhere."""

import re

import nbformat
import pytest

from tools.lessons import LESSONS, ROOT

PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("[dn]*/*.md"), *LESSONS])
each_page = pytest.mark.parametrize(
    "page", PAGES, ids=lambda path: path.relative_to(ROOT).as_posix()
)


def prose(page):
    if page.suffix == ".md":
        return page.read_text("utf-8")
    cells = nbformat.read(page, as_version=4).cells
    return "\n".join(cell.source for cell in cells if cell.cell_type == "markdown")


def examples(page):
    return "\n".join(re.findall(r"^```python\n(.*?)^```", prose(page), re.S | re.M))


def anchors(page):
    headings = re.findall(r"^#+ (.*)", prose(page), re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@each_page
def test_links_lead_somewhere(page):
    for link in re.findall(r"\]\((?!https?:)([^)\s]+)\)", prose(page)):
        name, _, anchor = link.partition("#")
        target = page.parent / name if name else page
        assert target.exists(), link
        assert not anchor or anchor in anchors(target), link


@pytest.mark.parametrize("page", [page for page in PAGES if examples(page)], ids=lambda p: p.name)
def test_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    penguins = (ROOT / "data/penguins.csv").read_text("utf-8")
    (tmp_path / "my.csv").write_text(penguins.replace("body_mass_g", "price"), "utf-8")
    (script := tmp_path / "example.py").write_text(examples(page), "utf-8")
    exec(compile(examples(page), script, "exec"), {})


def test_the_reference_has_every_public_name():
    import gdcore
    from gdcore import explorers, metrics, optimizers

    reference = prose(ROOT / "docs/reference.md") + prose(ROOT / "docs/explorers.md")
    names = [*gdcore.__all__, *(name for name, value in vars(explorers).items() if callable(value))]
    names += [metrics.score.__name__, metrics.confusion.__name__, optimizers.Adam.__name__]
    assert [name for name in names if not re.search(rf"[`.]{name}\b", reference)] == []
