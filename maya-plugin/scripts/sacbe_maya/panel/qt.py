"""Qt, from PySide6 in Maya 2025 and later and from PySide2 before. Enums are spelled in full, which both accept."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import shiboken6 as shiboken
    from PySide6 import QtCore, QtGui, QtWidgets
else:
    from maya import cmds

    # Asked of Maya, since the other binding may be on the path too, and loading two Qts crashes.
    if cmds.about(qtVersion=True).startswith("5."):
        import shiboken2 as shiboken
        from PySide2 import QtCore, QtGui, QtWidgets
    else:
        import shiboken6 as shiboken
        from PySide6 import QtCore, QtGui, QtWidgets

Qt = QtCore.Qt

__all__ = ["Qt", "QtCore", "QtGui", "QtWidgets", "shiboken"]
