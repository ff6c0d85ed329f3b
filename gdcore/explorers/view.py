"""The widgets of an explorer and their layout: controls, buttons, picture, sentence."""

from collections.abc import Callable, Iterable
from html import escape
from typing import Any

import ipywidgets as widgets

from gdcore.plots.theme import PIXELS_PER_INCH

STYLE = (
    """<style>
.gd-explorer { width: 100%; max-width: 900px; }
.gd-explorer .widget-inline-hbox { width: auto; }
.gd-explorer .widget-toggle-buttons { display: flex; margin: 0 2px; }
.gd-explorer .widget-label { width: 8.5em; flex: none; margin-right: 8px; text-align: right; }
/* ipywidgets lets a readout be typed in, and then ignores what was typed. */
.gd-explorer .widget-readout { -webkit-user-modify: read-only;
  min-width: 7.5em; padding-left: 8px; text-align: left; }
.gd-explorer .noUi-handle { border: 2px solid #757575 !important; }
.gd-explorer .widget-toggle-button.mod-active { background: #0072B2; color: white; }
.gd-explorer .widget-button, .gd-explorer .widget-toggle-button { width: auto; }
.gd-explorer :focus-visible { outline: 2px solid #0072B2 !important; outline-offset: -2px; }
.gd-explorer .mod-active:focus-visible { outline-color: white !important; outline-offset: -5px; }
.gd-explorer .widget-html { margin: 0; }
.gd-explorer .widget-html-content { line-height: 1.35 !important; min-width: 0; }
.gd-explorer svg, .gd-explorer img { display: block; width: 100%; height: auto; margin: 0; }
.gd-explorer p { margin: 0.3em 0 0; font-size: 15px; overflow-wrap: anywhere; }
.gd-explorer p[role=status] { min-height: 2.7em; }
.gd-explorer p[role=alert] { border-left: 4px solid #D55E00; padding-left: 0.5em; }
.gd-explorer .gd-limit :is(.noUi-connects, .ui-slider) {
  background: repeating-linear-gradient(120deg, #D55E00 0 5px, transparent 5px 8px)
    right / calc(100% - var(--limit)) 100% no-repeat, var(--jp-layout-color3, #BDBDBD); }
.gd-limit :is(.noUi-base, .ui-slider)::before { content: ""; position: absolute;
  left: var(--limit); top: -7px; height: 18px; border-left: 3px solid #D55E00; }
"""
    + "".join(f".gd-limit-{at}{{--limit:{at}%}}" for at in range(101))
    + "</style>"
)


class View:
    def __init__(
        self, controls: Iterable[Any], rows: Iterable[dict[str, Callable[[], None]]]
    ) -> None:
        self.buttons: dict[str, Any] = {}
        wrapping = widgets.Layout(flex_flow="row wrap", justify_content="space-between")
        toolbar = widgets.Box([self._button_row(row) for row in rows if row], layout=wrapping)
        self.error = widgets.HTML()
        same_cell = widgets.Layout(grid_area="1 / 1", min_width="0", align_self="flex-start")
        self.backdrop = widgets.Image(format="png", layout=same_cell)
        self.overlay = widgets.HTML(layout=same_cell)
        self._picture = widgets.GridBox([self.backdrop, self.overlay])
        style = widgets.HTML(STYLE, layout=widgets.Layout(display="none"))
        self.widget = widgets.VBox([style, *controls, toolbar, self.error, self._picture])
        self.widget.add_class("gd-explorer")
        for widget in (*self.widget.children, *self.buttons.values()):
            skip_cell_hooks(widget)

    def show(self, png: bytes, inches: float, svg: str, sentence: str) -> None:
        """Picture and sentence travel as one message; what has not changed is not sent."""
        self._picture.layout.max_width = f"{max(inches, 7) * PIXELS_PER_INCH:.0f}px"
        self.backdrop.value = png
        text = escape(sentence)
        self.overlay.value = (
            f'<div role="img" aria-label="{text}">{svg}</div><p role="status">{text}</p>'
        )
        self.error.value = ""

    def relabel(self, button: str, label: str) -> None:
        if button in self.buttons:
            self.buttons[button].description = label

    def show_error(self, error: Exception) -> None:
        self.error.value = f'<p role="alert">{type(error).__name__}: {escape(str(error))}</p>'

    def _button_row(self, actions: dict[str, Callable[[], None]]) -> Any:
        for label, action in actions.items():
            self.buttons[label] = widgets.Button(description=label)
            self.buttons[label].on_click(lambda _, action=action: action())
        row = [self.buttons[label] for label in actions]
        return widgets.Box(row, layout=widgets.Layout(flex_flow="row wrap"))


def live(widget: Any) -> dict[str, Any]:
    """The part of a notebook output that shows this widget while the kernel runs."""
    view = {"version_major": 2, "version_minor": 0, "model_id": widget.model_id}
    return {"application/vnd.jupyter.widget-view+json": view}


def skip_cell_hooks(widget: Any) -> None:
    """IPython treats a widget's message as a cell, after which pyplot shows and closes its figures.

    On another thread, that would snatch the figure that the reader's running cell is drawing.
    """
    if widget.comm is not None:
        widget.comm.handle_msg = widget._handle_msg
