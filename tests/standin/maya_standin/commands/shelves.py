"""Shelves. Maya saves them as it quits. At its next start each is an empty tab until it is first shown."""

import itertools
import json
import re
from pathlib import Path

from ..application import Violation, call_guarded, maya, not_modelled, recorded
from .registry import command

TABS = "ShelfLayout"


def _folder():
    return Path(maya().app_dir, str(maya().behaviour.year), "prefs/shelves")


def _holder(button):
    return next((buttons for buttons in maya().shelves.values() if button in buttons), None)


def _short(name):
    return name.rpartition("|")[2]


@command("shelfTabLayout", "exists/ex", undoable=False)
def shelf_tab_layout(arguments, flags):
    if not flags.exists:
        raise not_modelled("making tabs for shelves")
    return arguments == [TABS] and not maya().batch


@command("shelfLayout", "exists/ex query/q parent/p:str childArray/ca", undoable=False)
def shelf_layout(arguments, flags):
    name, shelves = _short(arguments[0]), maya().shelves
    if flags.exists:
        return name in shelves
    if flags.query:
        return flags.one_of({"childArray": list(shelves[name]) or None})
    if maya().batch or flags.parent != TABS:
        raise recorded(Violation(f"a shelf needs a user interface, and {TABS} as its parent"))
    if name in shelves:
        raise RuntimeError(f"Object's name '{name}' is not unique.")
    shelves[name] = {}
    return f"{TABS}|{name}"


@command(
    "shelfButton",
    "exists/ex query/q parent/p:str label/l:str annotation/ann:str image1/i1:str sourceType/stp:str command/c:str",
    undoable=False,
)
def shelf_button(arguments, flags):
    if flags.exists:
        return _holder(_short(arguments[0])) is not None
    if flags.query:
        return flags.one_of(_holder(_short(arguments[0]))[_short(arguments[0])])
    name = next(f"shelfButton{number}" for number in itertools.count(1) if _holder(f"shelfButton{number}") is None)
    maya().shelves[_short(flags.parent)][name] = {flag: value for flag, value in flags.items() if flag != "parent"}
    return f"{flags.parent}|{name}"


def delete(name):
    """Whether `name` was a shelf or one of its buttons."""
    holder = maya().shelves if _short(name) in maya().shelves else _holder(_short(name))
    return holder is not None and holder.pop(_short(name)) is not None


def save():
    for shelf, buttons in maya().shelves.items():
        if shelf not in maya().unshown_shelves:
            lines = [f"global proc shelf_{shelf} () {{", "    global string $gBuffStr;", ""]
            for flags in buttons.values():
                settings = [f"        -{flag} {json.dumps(value)} " for flag, value in flags.items()]
                lines += ["    shelfButton", *settings, "    ;"]
            _folder().mkdir(parents=True, exist_ok=True)
            (_folder() / f"shelf_{shelf}.mel").write_text("\n".join([*lines, "", "}", ""]))


def restore():
    for file in sorted(_folder().glob("shelf_*.mel")):
        maya().shelves[file.stem.removeprefix("shelf_")] = {}
        maya().unshown_shelves.add(file.stem.removeprefix("shelf_"))


def shelf_buttons(shelf):
    """Shows a shelf, and gives the flags of its buttons. `None` if there is no such shelf."""
    if shelf not in maya().shelves:
        return None
    if shelf in maya().unshown_shelves:
        maya().unshown_shelves.remove(shelf)
        for block in (_folder() / f"shelf_{shelf}.mel").read_text().split("    shelfButton\n")[1:]:
            flags = {flag: json.loads(value) for flag, value in re.findall(r'^ +-(\w+) (".*") $', block, re.M)}
            maya().shelves[shelf][f"{shelf}Restored{len(maya().shelves[shelf])}"] = flags
    return list(maya().shelves[shelf].values())


def press(shelf, label):
    (button,) = [flags for flags in shelf_buttons(shelf) if flags["label"] == label]
    if button.get("sourceType") != "python":
        raise not_modelled("MEL")
    call_guarded(exec, button["command"], {})
