"""Exporting, now and on each save."""

from __future__ import annotations

from sacbe import _native

from .. import commands, dialogs, exporting
from . import widgets
from .diagnostics import Diagnostics
from .gestures import Gestures
from .qt import Qt, QtWidgets

_STEPS = 1000


class _Progress(QtWidgets.QProgressDialog):
    """Modal from its first moment, so that the scene cannot be edited while it is half read."""

    def __init__(self, owner: QtWidgets.QWidget) -> None:
        super().__init__("Reading the scene", "Cancel", 0, _STEPS, owner)
        self.setWindowTitle("Export Level")
        self.setWindowModality(Qt.WindowModality.ApplicationModal)
        self.setAutoReset(False)
        self.show()

    def advance(self, stage: str, fraction: float) -> bool:
        if not self.wasCanceled():
            self.setLabelText(stage)
            self.setValue(round(fraction * _STEPS))
        # Once cancelled it is gone, and guards nothing. Maya then waits, as it does for any command.
        if not self.wasCanceled():
            QtWidgets.QApplication.processEvents()
        return not self.wasCanceled()


class ExportBar(QtWidgets.QWidget):
    def __init__(self, gestures: Gestures, diagnostics: Diagnostics) -> None:
        super().__init__()
        self._gestures, self._diagnostics = gestures, diagnostics
        self._on_save = widgets.Tick(self._switch, "on save", "On every save")
        widgets.set_tip(self._on_save, "Export whenever this scene is saved. The setting is saved in the scene")
        self._target = widgets.label(color=widgets.QUIET, wrap=True)
        export = widgets.button(
            "Export…", "Write the scene as a level file", lambda: gestures.attempt(lambda: dialogs.export(self._export))
        )
        widgets.column(self, widgets.row(export, self._on_save, self._target, grow=self._target), margin=4)

    def refresh(self) -> None:
        target = exporting.export_on_save()
        self._on_save.display([target is not None])
        self._target.setText(f"to {target}" if target else "")

    def _export(self, path: str, allow_missing: bool) -> None:
        progress = _Progress(self)
        try:
            found = commands.export_level(path, allow_missing=allow_missing, progress=progress.advance)
        except _native.Cancelled as cancelled:
            self._gestures.say(str(cancelled))
        else:
            self._diagnostics.display(found, " at the last export")
            self._gestures.say(f"Exported {path}", widgets.GOOD)
        finally:
            widgets.discard(progress)

    def _switch(self, is_on: bool) -> None:
        self._gestures.attempt(dialogs.choose_export_on_save if is_on else lambda: exporting.set_export_on_save(None))
        self.refresh()
