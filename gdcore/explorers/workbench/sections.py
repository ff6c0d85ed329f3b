"""The Workbench's sections, as HTML. A control's name is an action and, if need be, a place."""

import re

import numpy as np

from gdcore.engine.wording import counted, figure
from gdcore.explorers.workbench.form import Html, grid, joined, menu, tag
from gdcore.explorers.workbench.work import USES, Work
from gdcore.tables.questions import Question
from gdcore.tables.vocabulary import DATE, Reading
from gdcore.tables.vocabulary.numbers import CLOCK, NIGHT

FIRST_ROWS, LONGEST_CELL = 5, 100
FILES = ".csv,.tsv,.txt,.dat,.xlsx,.xls"
# Advice that is written for code, and what it comes to here.
CONTROLS = {
    r"name it in keep=\[…\] to use it": "choose “always used” to keep it",
    r" with drop=\[…\]": " above",
}

OPENING = tag(
    "div",
    tag("button", "Upload a file", type="button", name="upload"),
    tag("input", type="file", accept=FILES, hidden=True),
    tag("input", name="path", placeholder="or type its path, then Enter", aria_label="path"),
    class_="gd-row",
)


def summary(work: Work) -> str:
    if work.table is None:
        return work.name
    rows, columns = work.table.shape
    return f"{work.name}: {counted(rows, 'row')}, {counted(columns, 'column')}"


def questions(work: Work) -> Html:
    asked = [
        tag(
            "label",
            tag("span", question.question),
            menu(f"answer {number}", question.answers, label),
            class_="gd-row" if label else "gd-row gd-question",
        )
        for number, (question, label) in enumerate(work.answers)
    ]
    return joined(tag("p", tag("b", summary(work))), *asked)


def first_rows(work: Work) -> Html:
    if work.table is None:
        return Html()
    rows = [
        [work.cell(name, row)[:LONGEST_CELL] for name in work.readings]
        for row in range(min(FIRST_ROWS, len(work.table)))
    ]
    remarks = [tag("p", text, class_="gd-caution") for text in work.table.attrs.get("left_out", [])]
    return joined(grid(work.readings, rows, "gd-first-rows"), *remarks)


def target(work: Work) -> Html:
    if work.table is None:
        return Html()
    choices = [tag("label", "Column to predict ", menu("target", work.readings, work.target))]
    if work.target is not None and len(work.classes) > 2:
        chosen = str(work.data.labels[1]) if work.data and work.data.labels else work.positive
        positive = menu("positive", work.classes, chosen)
        choices.append(
            tag("label", "One unit tells two classes apart. Set ", positive, " against the rest.")
        )
    is_open = work.target is None or (len(work.classes) > 2 and work.positive is None)
    row = tag("div", *choices, class_="gd-row gd-question" if is_open else "gd-row")
    return joined(tag("h4", "The target and the inputs"), row)


def columns(work: Work) -> Html:
    if work.table is None:
        return Html()
    heading = repr(work.data).partition("\n  ")[0] if work.data else ""  # the columns follow it
    aim, lead, rest = heading.partition("\nRows: ")
    notes = {**work.data.notes, work.data.target: aim} if work.data else {}
    rows = [
        [
            name,
            reading.description,
            menu(f"use {at}", _uses(work, name), work.uses.get(name, "automatic"), aria_label=name),
            _for_controls(notes.get(name, "")),
        ]
        for at, (name, reading) in enumerate(work.readings.items())
    ]
    header = ["Column", "Read as", "Use", "What was done" if work.data else ""]
    split = lead.lstrip() + rest.partition("\n")[0]  # `first_rows` names any totals
    return joined(grid(header, rows, "gd-columns"), tag("p", split))


def training(work: Work) -> Html:
    return tag("h4", "Watch it train") if work.model else Html()


def weights(work: Work) -> Html:
    if not work.model:
        return Html()
    lines = _for_controls(repr(work.model)).replace("\n", " ", 1).splitlines()
    said = [tag("p", line, class_="too good" in line and "gd-caution") for line in lines]
    rows = [[name, figure(weight)] for name, weight in work.model.weights.items()]
    return joined(
        tag("h4", "The finished model"),
        tag("p", "The library's fit goes straight to the minimum. The sliders do not change it."),
        *said,
        grid(["Input", "Weight, in the original units"], rows, "gd-weights"),
    )


def new_row(work: Work) -> Html:
    if not work.model:
        return Html()
    fields = [
        tag("label", name, _field(work, name, at))
        for at, name in enumerate(work.readings)
        if name in work.row
    ]
    return joined(
        tag("h4", "Predict a new row"),
        tag("p", "This starts as a held-out row. Change a value, and press Enter."),
        tag("div", *fields, class_="gd-fields gd-scroll"),
    )


def prediction(work: Work) -> Html:
    if not (work.model and work.data):
        return Html()
    answer = work.model.predict({name: text.strip() or None for name, text in work.row.items()})
    value, *rest = answer.iloc[0]
    if work.data.labels:
        chance = f"{rest.pop(0):.1%}"
        chance = {"100.0%": "over 99.9%", "0.0%": "under 0.1%"}.get(chance, chance)
        said = joined(tag("b", value), f". The {answer.columns[1]} is {chance}.")
    else:
        said = tag("b", _as_written(value, work.readings[work.data.target]))
    cautions = [f"A stand-in was used for what is {note}" for note in rest]
    cautions += [
        f"In the table, {name} runs only from {span[0]} to {span[1]}, so trust this less."
        for name in work.row
        if (span := work.span_left(name))
    ]
    notes = [tag("p", caution, class_="gd-caution") for caution in cautions]
    return joined(tag("p", f"Predicted {work.target}: ", said, class_="gd-answer"), *notes)


def alert(error: BaseException) -> Html:
    if isinstance(error, KeyboardInterrupt):
        text = "You interrupted it."
    elif isinstance(error, Question):
        text = f"{error.question} Open the file here to answer, or leave that column out."
    else:
        text = _for_controls(str(error) or type(error).__name__)
    return tag("p", tag("b", "That did not work. "), text, role="alert")


def _as_written(value: float, reading: Reading) -> str:
    """A prediction, in the form that its column has in the file."""
    if reading.kind == DATE:
        return str(np.datetime64(round(value), "D"))
    if reading.kind == CLOCK and value >= 0:
        larger, last = divmod(round(value), 60)
        return f"{larger // 60}:{larger % 60:02}:{last:02}".removeprefix("0:")
    if reading.kind == NIGHT:
        hours, minutes = divmod(round(60 * value), 60)
        return f"{hours % 24}:{minutes:02}"
    if reading.unit == "%" or reading.kind.startswith("a score"):
        return f"{figure(100 * value)}%"
    unit = reading.description.partition(" in ")[2].partition(",")[0]
    return unit + figure(value) if unit.endswith(("$", "£")) else f"{figure(value)} {unit}".strip()


def _uses(work: Work, name: str) -> list[str]:
    return list(USES)[:2] if name == work.target else list(USES)


def _field(work: Work, name: str, at: int) -> Html:
    """A menu for a category, and otherwise a box to type in."""
    box = tag("input", name=f"cell {at}", value=work.row[name], autocomplete="off")
    if not work.is_category(name):
        return box
    values = dict.fromkeys([*work.values(name), work.row[name]])
    options = [
        tag("option", text or "(a gap)", value=text, selected=text == work.row[name])
        for text in values
    ]
    return tag("select", *options, name=f"cell {at}")


def _for_controls(text: str) -> str:
    for code, control in CONTROLS.items():
        text = re.sub(code, control, text)
    return text
