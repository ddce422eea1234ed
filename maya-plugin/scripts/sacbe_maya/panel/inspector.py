"""The selection's components. A card lasts while the selection has its component, whichever objects those are."""

from __future__ import annotations

import functools
from collections.abc import Callable

from sacbe import _native

from .. import clipboard, commands, preset_files
from . import widgets
from .adder import Adder
from .card import Card
from .gestures import Gestures
from .qt import Qt, QtCore, QtWidgets
from .reading import Reading, names_of


class Inspector(QtWidgets.QWidget):
    def __init__(self, panel: QtWidgets.QWidget, gestures: Gestures) -> None:
        super().__init__()
        self._gestures = gestures
        self._schema: _native.Schema | None = None
        self._reading: Reading | None = None
        self._is_doubted = False
        self._cards: dict[str, Card] = {}
        self._folded: set[str] = set()
        self._subject, self._hint = widgets.label(wrap=True), widgets.label(color=widgets.QUIET, wrap=True)
        self._subject.setObjectName("subject")
        self._subject.setStyleSheet("QLabel { font-weight: bold; }")
        self._hint.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._hint.setMargin(widgets.em(self, 1))
        self._pin = widgets.button("Pin", "Stay on these objects while you select others", self._toggle_pin)
        self._pin.setCheckable(True)
        self._more = widgets.button("≡", "Copy, paste and presets", self._menu, "menu")
        self._adder = Adder(panel, self._add)

        self._content = QtWidgets.QWidget()
        self._layout = widgets.column(self._content, self._hint)
        self._layout.addStretch(1)
        scroll = QtWidgets.QScrollArea()
        scroll.setWidgetResizable(True)
        scroll.setFrameShape(QtWidgets.QFrame.Shape.NoFrame)
        scroll.setWidget(self._content)
        header = widgets.row(self._subject, self._pin, self._more, grow=self._subject)
        widgets.column(self, header, self._adder, scroll)

    def display(self, schema: _native.Schema, reading: Reading | None) -> None:
        self._pin.setChecked(self._gestures.pinned_on is not None)
        is_same_schema = schema is self._schema or schema == self._schema
        if is_same_schema and reading == self._reading and not self._is_doubted:
            return
        if not is_same_schema and self._gestures.is_busy:
            return
        self._schema, self._reading, self._is_doubted = schema, reading, False
        self._content.setEnabled(reading is not None)
        for control in (self._adder, self._pin, self._more):
            control.setEnabled(bool(reading and reading.objects))
        if reading is None:
            self._subject.setText("Reading the selection…")
            return
        others = f" and {len(reading.objects) - 1:,} more" if reading.objects[1:] else ""
        self._subject.setText(reading.lead_name.rpartition("|")[2] + others or "Nothing selected")
        widgets.set_tip(self._subject, reading.lead_name)
        self._hint.setText("No components yet." if reading.objects else "Select an object to edit its components.")
        self._hint.setHidden(bool(reading.components))
        self._show_cards(schema, reading)

    def doubt(self) -> None:
        """Has the next reading shown even if it equals the last: an editor may show an edit that was refused."""
        self._is_doubted = True

    def _show_cards(self, schema: _native.Schema, reading: Reading) -> None:
        known = schema.components()
        wanted = {name: known.get(name) if it.is_readable else None for name, it in sorted(reading.components.items())}
        for name, card in list(self._cards.items()):
            if name not in wanted or card.declared != wanted[name]:
                self._folded = self._folded | {name} if card.body.isHidden() else self._folded - {name}
                self._layout.removeWidget(card)
                widgets.discard(self._cards.pop(name))
        for place, (name, declared) in enumerate(wanted.items()):
            if name not in self._cards:
                self._cards[name] = Card(name, declared, self._gestures)
                self._cards[name].set_open(name not in self._folded)
                self._layout.insertWidget(place, self._cards[name])
            self._cards[name].display(reading)
            self._cards[name].show()  # Qt would wait for the next event, and draw a gap meanwhile.

    def _add(self, component: str) -> None:
        self._folded.discard(component)
        self._on_objects(functools.partial(commands.add_component, component))

    def _on_objects(self, action: Callable[[list[str]], object]) -> None:
        self._gestures.attempt(lambda: action(names_of(self._reading.objects if self._reading else [])))

    def _menu(self) -> None:
        def item(text: str, action: Callable[[list[str]], object]) -> widgets.MenuItem:
            return text, functools.partial(self._on_objects, action)

        items = [
            item("Copy All Components", lambda nodes: clipboard.copy_components(nodes[0])),
            item("Paste", clipboard.paste_components),
            ("", None),
            *(item(f"Apply {it}", functools.partial(preset_files.apply_preset, it)) for it in preset_files.presets()),
        ]
        widgets.popup(self._more, items, QtCore.QPoint(0, self._more.height()))

    def _toggle_pin(self) -> None:
        self._gestures.pin(self._pin.isChecked())
