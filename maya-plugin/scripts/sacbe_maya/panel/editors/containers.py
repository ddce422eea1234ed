"""Lists and maps. Lines are added and dropped one by one, so the one being edited stays."""

from __future__ import annotations

import functools
import itertools
from collections.abc import Sequence
from typing import Any

from sacbe import Error

from .. import widgets
from ..values import agree, new_value
from .base import Editor, Line, Slot, indented, name_label

_LINES_AT_ONCE = 30


class _Container(Editor):
    def __init__(self, slot: Slot) -> None:
        self._slot, self._item = slot.deeper(), slot.type["item"]
        self._lines: dict[Any, Line] = {}
        self._values: Sequence[Any] = []
        self._limit = _LINES_AT_ONCE
        self._count = widgets.label(color=widgets.QUIET, wrap=True)
        self._can_resize = slot.type.get("length") is None
        add = widgets.button("+", "Add an item", lambda: slot.edit(self._added), f"{slot.path}:add")
        about = "Give every selected object the items of the last one selected"
        self._match = widgets.button("Match", about, lambda: slot.set(self._values[0]), f"{slot.path}:match")
        self._more = widgets.button("Show more", "", self._show_more, f"{slot.path}:more")
        self.head = widgets.row(self._count, self._match, add, grow=self._count)
        add.setVisible(self._can_resize)
        self.body, self._layout = indented()
        self._layout.addWidget(self._more)

    def _keys(self, value: Any) -> list[Any]:
        raise NotImplementedError

    def _added(self, old: Any) -> Any:
        raise NotImplementedError

    def _line(self, key: Any, editor: Editor) -> Line:
        raise NotImplementedError

    def display(self, values: Sequence[Any]) -> None:
        self._values = values
        keys = [self._keys(value) for value in values]
        common = set(keys[0]).intersection(*keys)
        shown = [key for key in keys[0] if key in common][: self._limit]
        count = f"{len(common):,} item{'' if len(common) == 1 else 's'}"
        self._count.setText(count if agree(keys) else f"mixed; {count} in all of them")
        self._match.setHidden(agree(keys))
        self._more.setVisible(len(common) > self._limit)
        for key in set(self._lines) - set(shown):
            self._layout.removeWidget(self._lines[key])
            widgets.discard(self._lines.pop(key))
        for place, key in enumerate(shown):
            if key not in self._lines:
                self._lines[key] = self._line(key, self._slot.part(key, self._item).editor())
                self._layout.insertWidget(place, self._lines[key])
            self._lines[key].editor.display([value[key] for value in values])
        if self.body is not None:
            self.body.setVisible(bool(shown))

    def _show_more(self) -> None:
        self._limit += _LINES_AT_ONCE
        self.display(self._values)

    def _remover(self, key: Any) -> Any:
        def without(old: Any) -> Any:
            rest = old.copy()
            del rest[key]
            return rest

        name = f"{self._slot.path}.{key}:remove"
        return widgets.button(widgets.MINUS, "Remove this item", lambda: self._slot.edit(without), name)


class ListEditor(_Container):
    def _keys(self, value: Any) -> list[Any]:
        return list(range(len(value)))

    def _added(self, old: Any) -> Any:
        return [*old, new_value(self._item)]

    def _line(self, key: Any, editor: Editor) -> Line:
        moves = [
            widgets.button(
                arrow, f"Move {way}", functools.partial(self._move, key, key + step), f"{self._slot.path}.{key}:{way}"
            )
            for arrow, way, step in (("↑", "up", -1), ("↓", "down", 1))
        ]
        number = name_label(str(key))
        tools = [*moves, self._remover(key)] if self._can_resize else moves
        return Line(widgets.row(number, *tools, grow=number), editor, depth=self._slot.depth)

    def _move(self, origin: int, destination: int) -> None:
        def moved(old: list[Any]) -> list[Any]:
            new = old.copy()
            if 0 <= destination < len(old):
                new[origin], new[destination] = old[destination], old[origin]
            return new

        self._slot.edit(moved)


class MapEditor(_Container):
    def _keys(self, value: Any) -> list[Any]:
        return sorted(value)

    def _added(self, old: Any) -> Any:
        taken = set(old).union(*self._values)
        key = next(it for it in (f"key{number}" for number in itertools.count(1)) if it not in taken)
        return {**old, key: new_value(self._item)}

    def _line(self, key: Any, editor: Editor) -> Line:
        def renamed(name: str, old: dict[str, Any]) -> dict[str, Any]:
            if name in old:
                raise Error(f"{self._slot.path} already has an item named {name!r}")
            return {name if it == key else it: value for it, value in old.items()}

        entry = widgets.Entry(
            lambda it: self._slot.edit(functools.partial(renamed, it)), f"{self._slot.path}.{key}:key"
        )
        entry.display(key)
        return Line(widgets.row(entry, self._remover(key), grow=entry), editor, depth=self._slot.depth)
