"""Numbers, and what is made of them: vectors, rotations and colours."""

from __future__ import annotations

import dataclasses
from collections.abc import Sequence
from typing import Any

from .. import notation, widgets
from ..qt import Qt, QtGui, QtWidgets
from ..values import FLOAT_COUNTS, agree
from .base import MIXED, Change, Editor, Slot

_F32 = {"kind": "f32"}
_STEPS = 10_000


class NumberBox(widgets.Entry):
    def __init__(self, slot: Slot) -> None:
        super().__init__(lambda text: slot.edit(lambda _: notation.parse_number(text, slot.type)), slot.path)
        self._slot = slot

    def display_numbers(self, values: Sequence[float]) -> None:
        kind, low, high = self._slot.type["kind"], self._slot.field.get("min"), self._slot.field.get("max")
        # Compared as they are shown: a 32-bit 0.1 is a little more than a range's 0.1.
        least, most = (notation.number_text(it, kind) for it in (min(values), max(values)))
        self.display(least if least == most else "", "" if least == most else MIXED)
        notes = [] if least == most else [f"From {least} to {most}"]
        is_low = low is not None and float(least) < float(notation.number_text(low, kind))
        is_high = high is not None and float(most) > float(notation.number_text(high, kind))
        notes += [f"Below the range, which starts at {low:g}"] if is_low else []
        notes += [f"Above the range, which ends at {high:g}"] if is_high else []
        widgets.set_tip(self, "\n".join(notes))
        sheet = f"QLineEdit {{ color: {widgets.CAUTION}; border: 1px solid {widgets.CAUTION}; }}"
        if bool(self.styleSheet()) != (is_low or is_high):
            self.setStyleSheet(sheet if is_low or is_high else "")


class Slider(QtWidgets.QSlider):
    """Jumps to the pointer. Only the left button edits, and from press to release is one undo step."""

    def __init__(self, slot: Slot, box: NumberBox, low: float, high: float) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self._slot, self._box, self._low, self._high = slot, box, low, high
        self.setObjectName(f"{slot.path}:slider")
        self.setRange(0, _STEPS)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.setMinimumWidth(widgets.em(self, 2))
        widgets.set_tip(self, f"{low:g} to {high:g}")

    def display(self, value: float) -> None:
        if not self._slot.gestures.is_dragging(self):
            fraction = (value / 2 - self._low / 2) / (self._high / 2 - self._low / 2)
            self.setValue(round(min(1.0, max(0.0, fraction)) * _STEPS))

    def mousePressEvent(self, event: QtGui.QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self._slot.gestures.start_drag(self, f"Set {self._slot.path}")
            self._follow(event)

    def mouseMoveEvent(self, event: QtGui.QMouseEvent) -> None:
        if self._slot.gestures.is_dragging(self):
            self._follow(event)

    def mouseReleaseEvent(self, event: QtGui.QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self._end_drag()

    def focusOutEvent(self, event: QtGui.QFocusEvent) -> None:
        self._end_drag()  # The release may go to another window.

    def keyPressEvent(self, event: QtGui.QKeyEvent) -> None:
        if self._slot.gestures.is_dragging(self):
            event.accept()
        else:
            event.ignore()  # Maya's hotkeys, undo above all.

    def wheelEvent(self, event: QtGui.QWheelEvent) -> None:
        event.ignore()

    def _end_drag(self) -> None:
        if self._slot.gestures.is_dragging(self):
            self._slot.gestures.end_drag()

    def _follow(self, event: QtGui.QMouseEvent) -> None:
        handle = self.style().pixelMetric(QtWidgets.QStyle.PixelMetric.PM_SliderLength, None, self)
        pointer = event.position() if hasattr(event, "position") else event.localPos()
        fraction = min(1.0, max(0.0, (pointer.x() - handle / 2) / max(1, self.width() - handle)))
        self.setValue(round(fraction * _STEPS))
        value = notation.slider_value(fraction, self._low, self._high, self._slot.type["kind"] == "int")
        self._box.display_numbers([value])  # Reading a large selection back takes longer than the pointer rests.
        self._slot.set(value)


def _unit(slot: Slot) -> list[QtWidgets.QWidget]:
    return [widgets.label(slot.field["unit"], widgets.QUIET)] if slot.field.get("unit") else []


class NumberEditor(Editor):
    def __init__(self, slot: Slot) -> None:
        self._box = NumberBox(slot)
        low, high = slot.field.get("min"), slot.field.get("max")
        has_range = low is not None and high is not None and low < high
        self._slider = Slider(slot, self._box, slot.field["min"], slot.field["max"]) if has_range else None
        if self._slider is None:
            self.head = widgets.row(self._box, *_unit(slot), grow=self._box)
        else:
            self._box.setSizePolicy(QtWidgets.QSizePolicy.Policy.Fixed, QtWidgets.QSizePolicy.Policy.Fixed)
            self._box.setFixedWidth(widgets.em(self._box, 4))
            self.head = widgets.row(self._box, self._slider, *_unit(slot), grow=self._slider)

    def display(self, values: Sequence[Any]) -> None:
        self._box.display_numbers(values)
        if self._slider is not None:
            self._slider.display(values[0])


class VectorEditor(Editor):
    """A matrix is laid out as it is written, though it is stored column by column."""

    def __init__(self, slot: Slot, axes: str = "XYZW", *before: QtWidgets.QWidget) -> None:
        count = FLOAT_COUNTS[slot.type["kind"]]
        self._boxes = [NumberBox(slot.part(place, _F32)) for place in range(count)]
        cells = QtWidgets.QWidget()
        grid = widgets.tight(QtWidgets.QGridLayout(cells))
        for place, box in enumerate(self._boxes):
            line, across = (place % 4, place // 4) if count == 16 else (0, place)
            if count < 16:
                grid.addWidget(widgets.label(axes[place], widgets.QUIET), 0, 2 * across)
            grid.addWidget(box, line, 2 * across + 1)
            grid.setColumnStretch(2 * across + 1, 1)
        self.head = widgets.row(*before, cells, *_unit(slot), grow=cells)

    def display(self, values: Sequence[Any]) -> None:
        for place, box in enumerate(self._boxes):
            box.display_numbers([value[place] for value in values])


class RotationEditor(VectorEditor):
    def __init__(self, slot: Slot) -> None:
        # Many triples make one rotation. Keeping those typed stops a Y of 120 from coming back as 180, 60, 180.
        self._typed: list[list[float]] = []
        angles = slot.through("degrees", {"kind": "vec3"}, self._turn)
        super().__init__(dataclasses.replace(angles, field={"unit": "°"}))

    def _degrees(self, rotation: Sequence[float]) -> list[float]:
        typed = (it for it in self._typed if notation.same_rotation(notation.quaternion(it), rotation))
        return next(typed, None) or notation.euler_degrees(rotation)

    def _turn(self, change: Change, rotation: Sequence[float]) -> list[float]:
        degrees = change(self._degrees(rotation))
        self._typed = [degrees, *(it for it in self._typed[:15] if it != degrees)]
        return notation.quaternion(degrees)

    def display(self, values: Sequence[Any]) -> None:
        super().display([[round(angle, 3) for angle in self._degrees(value)] for value in values])


class ColorEditor(VectorEditor):
    """The numbers are linear. The swatch and the picker are sRGB, and leave out a brightness above 1."""

    def __init__(self, slot: Slot) -> None:
        self._slot, self._shown, self._is_mixed = slot, QtGui.QColor(), False
        self._swatch = widgets.button(" ", "Choose a colour", self._choose, f"{slot.path}:swatch")
        self._swatch.setFixedWidth(widgets.em(self._swatch, 2))
        super().__init__(slot, "RGB", self._swatch)

    def display(self, values: Sequence[Any]) -> None:
        super().display(values)
        brightness = max(1.0, *values[0])
        shown = QtGui.QColor(*(round(255 * notation.srgb_from_linear(it / brightness)) for it in values[0]))
        self._is_mixed = not agree(values)
        self._swatch.setText("…" if self._is_mixed else "")
        if shown != self._shown:
            self._shown = shown
            self._swatch.setStyleSheet(f"QToolButton {{ background: {shown.name()}; border: 1px solid #222; }}")

    def _choose(self) -> None:
        dialog = QtWidgets.QColorDialog(self._shown, self.head)
        dialog.setOption(QtWidgets.QColorDialog.ColorDialogOption.DontUseNativeDialog)
        self._slot.gestures.ask(dialog, lambda: self._take(dialog.currentColor()))

    def _take(self, color: QtGui.QColor) -> None:
        if self._is_mixed or color.name() != self._shown.name():
            linear = [notation.linear_from_srgb(it / 255) for it in (color.red(), color.green(), color.blue())]
            self._slot.edit(lambda old: [it * max(1.0, *old) for it in linear])
