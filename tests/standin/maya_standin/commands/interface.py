"""Menus, dialogs and messages."""

from dataclasses import dataclass, field
from typing import NamedTuple, Optional

from ..application import Violation, maya, not_modelled, recorded, scene
from ..graph import transforms
from ..graph.nodes import paths_below
from . import shelves
from .registry import command, listed
from .workspaces import delete_control

PANEL = "modelPanel4"
MENU_FLAGS = "query/q edit/e exists/ex label/l:str parent/p:str enable/en tearOff/to postMenuCommand/pmc:call "
DIALOG_FLAGS = "title/t:str message/m:str button/b:strs defaultButton/db:str cancelButton/cb:str dismissString/ds:str "


class Dialog(NamedTuple):
    command: str
    flags: dict


@dataclass(eq=False)
class MenuEntry:
    name: str
    parent: Optional["MenuEntry"] = field(repr=False)
    flags: dict
    holds_items: bool
    items: list = field(default_factory=list, repr=False)

    @property
    def path(self):
        return f"{self.parent.path if self.parent else 'MayaWindow'}|{self.name}"

    @property
    def label(self):
        return self.flags.get("label", "")

    @property
    def enabled(self):
        return bool(self.flags.get("enable", True))


def _interactive(name):
    if maya().batch:
        raise recorded(Violation(f"{name} needs a user interface, and Maya is in batch mode"))
    return maya()


def _find(name):
    return next((e for path, e in maya().menus.items() if path == name or path.endswith(f"|{name}")), None)


def _require(name):
    entry = _find(name)
    if entry is None:
        raise RuntimeError(f"Object '{name}' not found.")
    return entry


def _remove(entry):
    for item in list(entry.items):
        _remove(item)
    if entry.parent:
        entry.parent.items.remove(entry)
    del maya().menus[entry.path]


def _add(kind, arguments, parent, flags):
    app, number = maya(), 1
    while not arguments and _find(f"{kind}{number}"):
        number += 1
    name = arguments[0] if arguments else f"{kind}{number}"
    entry = MenuEntry(name, parent, dict(flags), kind == "menu" or bool(flags.subMenu))
    if entry.path in app.menus:
        raise RuntimeError(f"Object's name '{name}' is not unique.")
    app.menus[entry.path] = entry
    if parent:
        parent.items.append(entry)
    if entry.holds_items:
        app.current_menu = entry
    return entry.path


def _query_or_edit(entry, flags):
    if flags.query:
        items = {"itemArray": [item.name for item in entry.items] or None, "numberOfItems": len(entry.items)}
        checked = bool(entry.flags.get("checkBox"))
        return flags.one_of({"label": entry.label, "enable": entry.enabled, "checkBox": checked, **items})
    if flags.deleteAllItems:
        for item in list(entry.items):
            _remove(item)
    return entry.flags.update(flags)


@command("menu", MENU_FLAGS + "deleteAllItems/dai itemArray/ia numberOfItems/ni")
def menu(arguments, flags):
    if flags.exists:
        return _find(arguments[0]) is not None
    _interactive("menu")
    if flags.query or flags.edit:
        return _query_or_edit(_require(arguments[0]), flags)
    if flags.parent != "MayaWindow":
        raise RuntimeError("A menu needs a window with a menu bar as its parent.")
    return _add("menu", arguments, None, flags)


@command(
    "menuItem",
    MENU_FLAGS + "command/c:call subMenu/sm divider/d dividerLabel/dl:str annotation/ann:str checkBox/cb image/i:str",
)
def menu_item(arguments, flags):
    if flags.exists:
        return _find(arguments[0]) is not None
    app = _interactive("menuItem")
    if flags.query or flags.edit:
        return _query_or_edit(_require(arguments[0]), flags)
    parent = _require(flags.parent) if flags.parent else app.current_menu
    if parent is None or not parent.holds_items or parent.path not in app.menus:
        raise RuntimeError("The menu item has no menu as its parent.")
    return _add("menuItem", arguments, parent, flags)


@command("setParent", "menu/m")
def set_parent(arguments, flags):
    app = _interactive("setParent")
    if not flags.menu:
        raise not_modelled("layouts")
    app.current_menu = app.current_menu.parent if arguments[0] == ".." else _require(arguments[0])
    return app.current_menu and app.current_menu.path


@command("deleteUI", "menu/m menuItem/mi")
def delete_ui(arguments, _flags):
    for name in arguments:
        if name in maya().workspace_controls:
            delete_control(name)
        elif not shelves.delete(name):
            _remove(_require(name))


def _buttons(flags):
    return listed(flags.button or "Confirm")


def _show(name, flags):
    """Records a dialog, and gives the answer that the test queued for it."""
    app = _interactive(name)
    app.dialogs.append(Dialog(name, dict(flags)))
    if app.answers[name]:
        return app.answers[name].popleft()
    if name == "confirmDialog" and len(_buttons(flags)) == 1:
        return _buttons(flags)[0]
    raise recorded(Violation(f"{name} was shown, and no answer was queued: {dict(flags)}"))


@command("confirmDialog", DIALOG_FLAGS + "icon/icn:str messageAlign/ma:str", undoable=False)
def confirm_dialog(_arguments, flags):
    answer = _show("confirmDialog", flags)
    if answer is not None and answer not in _buttons(flags):
        raise recorded(Violation(f"the dialog has no button {answer!r}"))
    return flags.get("dismissString", "dismiss") if answer is None else answer


@command("promptDialog", DIALOG_FLAGS + "text/tx:str query/q style/st:str", undoable=False)
def prompt_dialog(_arguments, flags):
    if flags.query:
        return maya().prompt_text
    answer = _show("promptDialog", flags)
    if answer is None:
        return flags.cancelButton or flags.get("dismissString", "dismiss")
    maya().prompt_text = answer
    return flags.defaultButton or _buttons(flags)[0]


@command(
    "fileDialog2",
    "caption/cap:str fileMode/fm:int fileFilter/ff:str selectFileFilter/sff:str startingDirectory/dir:str "
    "dialogStyle/ds:int okCaption/okc:str",
    undoable=False,
)
def file_dialog(_arguments, flags):
    answer = _show("fileDialog2", flags)
    return None if answer is None else [str(answer).replace("\\", "/")]


@command(
    "inViewMessage",
    "assistMessage/amg:str statusMessage/smg:str message/msg:str position/pos:str fade/f fadeStayTime/fst:int",
)
def in_view_message(_arguments, flags):
    _interactive("inViewMessage").view_messages.append(flags.assistMessage or flags.statusMessage or flags.message)


@command(
    "progressWindow",
    "query/q edit/e title/t:str status/st:str progress/pr:int isInterruptable/ii isCancelled/ic endProgress/ep",
    undoable=False,
)
def progress_window(_arguments, flags):
    app = _interactive("progressWindow")
    if flags.query:
        is_cancelled = app.progress and app.progress.get("isInterruptable") and app.answers["progressWindow"]
        return flags.one_of({"isCancelled": bool(is_cancelled)})
    if flags.endProgress:
        app.progress = None
        app.answers["progressWindow"].clear()
    elif bool(flags.edit) != (app.progress is not None):
        return False
    elif flags.edit:
        app.progress.update(flags)
    else:
        app.progress = dict(flags)
        app.dialogs.append(Dialog("progressWindow", app.progress))
    return True


@command("warning", "noContext/n")
def warning(arguments, _flags):
    maya().warnings.append(" ".join(arguments))


@command("error", "noContext/n")
def error(arguments, _flags):
    maya().errors.append(" ".join(arguments))
    raise RuntimeError(maya().errors[-1])


@command("evalDeferred", "lowestPriority/lp lowPriority/low")
def eval_deferred(arguments, _flags):
    maya().defer(*arguments)


@command("refresh", "force/f currentView/cv", undoable=False)
def refresh(_arguments=(), _flags=None):
    """Drawing evaluates what is visible, and only that."""
    if maya().batch:
        return
    from ..api.drawing import draw_locators  # The API is built on the commands.

    maya().refresh_scheduled = False
    draw_locators()
    for top in scene().world.children:
        for path in paths_below((top,)):
            if path[-1].dirty and transforms.is_visible(path):
                path[-1].dirty.clear()
    maya().callbacks.send("postRender", PANEL)


@command("window", "exists/ex")
def window(arguments, flags):
    if not flags.exists:
        raise not_modelled("windows of a script's own")
    return not maya().batch and arguments == ["MayaWindow"]


@command("getPanel", "type/typ:str withFocus/wf visiblePanels/vis")
def get_panel(_arguments, flags):
    if maya().batch:
        return None
    panels = [f"modelPanel{number}" for number in range(1, 5)] if flags.type == "modelPanel" else None
    return flags.one_of({"type": panels, "withFocus": PANEL, "visiblePanels": [PANEL]})
