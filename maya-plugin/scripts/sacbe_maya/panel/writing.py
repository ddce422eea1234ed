"""Applies an editor's change to each object's own value."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from maya import cmds
from sacbe import Error

from .. import attributes, editing, fields, plugin, stored
from ..project import project_root


def change_field(nodes: Sequence[str], component: str, field: str, change: Callable[[Any], Any]) -> None:
    """All objects or none, as one undo step. What the change leaves as it was is not written."""
    schema, root = plugin.loaded().schema.current(), project_root()
    edits: list[editing.Edit] = []
    for node in nodes:
        found = stored.require(schema, node, component)
        try:
            old = found.fields[field]
            new = change(old)
        except (LookupError, TypeError, AttributeError):
            raise Error(f"{node}: {component}.{field} has changed meanwhile; try again") from None
        if repr(new) != repr(old) or field in found.problems:
            with fields.refusing(node, component, field):
                edits += fields.prepare(found, schema.to_write(found.stored_name, field, new, root, False), field)
                edits += _keys(found, field, old, new)
    if edits:
        editing.perform(f"Set {component}.{field}", edits)


def _keys(found: stored.Stored, field: str, old: Any, new: Any) -> list[editing.Edit]:
    """A keyed value that is only set would vanish at the next change of frame."""
    if not fields.state_of(found, field).keyed:
        return []
    parts = attributes.parts(attributes.plug_of(found.node, found.attributes_of(field)[0]))
    channels = zip(parts[1:], old, new) if parts[1:] else [(parts[0], old, new)]
    names = [attributes.plug_name(plug) for plug, was, now in channels if plug.isDestination and was != now]
    return [lambda: cmds.setKeyframe(*names)] if names else []


def key_field(nodes: Sequence[str], component: str, field: str) -> None:
    schema, names = plugin.loaded().schema.current(), []
    for node in nodes:
        found = stored.require(schema, node, component)
        with fields.refusing(node, component, field):
            fields.require_free(found, field)
            plugs = [attributes.parts(attributes.plug_of(node, it))[-1] for it in found.attributes_of(field)]
            if not plugs or not plugs[0].isKeyable:
                raise Error("Maya cannot key it")
        names.append(f"{node}.{found.attributes_of(field)[0]}")
    with editing.undo_step(f"Key {component}.{field}"):
        cmds.setKeyframe(*names)
