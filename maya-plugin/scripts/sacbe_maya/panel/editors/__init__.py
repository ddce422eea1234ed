"""One editor for each type in the schema. None knows any component."""

from __future__ import annotations

from collections.abc import Callable

from .base import Editor, Slot
from .containers import ListEditor, MapEditor
from .links import LinkEditor
from .numbers import ColorEditor, NumberEditor, RotationEditor, VectorEditor
from .plain import AssetEditor, BoolEditor, TextEditor
from .records import EnumEditor, OptionEditor, StructEditor

_EDITORS: dict[str, Callable[[Slot], Editor]] = {
    **dict.fromkeys(("int", "f32", "f64"), NumberEditor),
    **dict.fromkeys(("vec2", "vec3", "vec4", "mat4"), VectorEditor),
    "bool": BoolEditor,
    "text": TextEditor,
    "asset": AssetEditor,
    "quat": RotationEditor,
    "color": ColorEditor,
    "entity": LinkEditor,
    "option": OptionEditor,
    "list": ListEditor,
    "map": MapEditor,
    "struct": StructEditor,
    "enum": EnumEditor,
}


def editor_for(slot: Slot) -> Editor:
    return _EDITORS[slot.type["kind"]](slot)
