"""Reads and sets the fields of components. `docs/maya-components.md` describes these functions."""

from __future__ import annotations

import contextlib
import functools
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from maya.api import OpenMaya as om
from sacbe import Error

from . import attributes, editing, plugin, stored
from .project import project_root
from .stored import Stored

#: A change that has been checked, and is yet to be made.
Edit = Callable[[], object]


@dataclass(frozen=True)
class FieldState:
    locked: bool = False
    keyed: bool = False
    #: By anything but keys, such as an expression.
    driven: bool = False
    #: Why the stored value cannot be used, such as text that is not JSON.
    problem: str | None = None


def schema() -> dict[str, dict[str, Any]]:
    """The components that an artist can add, by name, each with its `doc` and `fields`."""
    return plugin.loaded().schema.current().components()


def get_component(node: str, component: str) -> dict[str, Any]:
    """Values as in a level file, but with full paths for links. One that `field_state` faults is given as stored."""
    return _component(node, component).fields


def field_state(node: str, component: str, field: str) -> FieldState:
    found = _component(node, component)
    if field not in found.fields:
        raise Error(f"{found.node}: {component} has no field {field!r}")
    return state_of(found, field)


def set_field(component: str, field: str, value: Any, nodes: str | Iterable[str] | None = None) -> None:
    """Sets a field on `nodes`, or on the selection, as one undo step. Links are given as the names of nodes."""
    current, targets, root = plugin.loaded().schema.current(), editing.required_transforms(nodes), project_root()
    edits = []
    for node in targets:
        with refusing(node, component, field):
            found = stored.require(current, node, component)
            edits += prepare(found, current.to_write(found.stored_name, field, value, root, True), field)
    with editing.undo_step(f"Set {component}.{field}"):
        for edit in edits:
            edit()


def reset_field(component: str, field: str, nodes: str | Iterable[str] | None = None) -> None:
    """Sets a field to the schema's default."""
    declared = [it for it in schema().get(component, {}).get("fields", ()) if it["name"] == field]
    if not declared:
        raise Error(f"the game has no {component}.{field}, so it has no default")
    set_field(component, field, declared[0]["default"], nodes)


def _component(node: str, component: str) -> Stored:
    return stored.require(plugin.loaded().schema.current(), editing.transforms(node)[0], component)


@contextlib.contextmanager
def refusing(node: str, component: str, field: str) -> Iterator[None]:
    """Has each refusal name its place."""
    try:
        yield
    except Error as cause:
        reason = str(cause).removeprefix(f"{component}.{field}: ")
        raise Error(f"{node}: {component}.{field}: {reason}") from None


def state_of(found: Stored, field: str) -> FieldState:
    parts = [it for name in found.attributes_of(field) for it in attributes.parts(attributes.plug_of(found.node, name))]
    inputs = [it for it in parts if it.isDestination and not it.attribute().hasFn(om.MFn.kMessageAttribute)]
    are_keys = [is_time_curve(it.source().node()) for it in inputs]
    return FieldState(any(it.isLocked for it in parts), any(are_keys), not all(are_keys), found.problems.get(field))


def is_time_curve(node: om.MObject) -> bool:
    """A driven key's curve takes something other than time."""
    return str(om.MFnDependencyNode(node).typeName).startswith("animCurveT")


def require_free(found: Stored, field: str) -> None:
    state = state_of(found, field)
    if state.locked or state.driven:
        raise Error("it is locked" if state.locked else "it is driven by a connection")


def prepare(found: Stored, write: Mapping[str, Any], field: str) -> list[Edit]:
    """The edits that store a value wherever the node keeps the field, which may be as an older schema had it."""
    field = _name_today(found, field)
    node, plans, value = found.node, write["plans"], write["value"]
    targets = {slot: editing.transforms(name)[0] for slot, name in enumerate(write["links"])}
    require_free(found, field)
    if field in found.places:
        name, links = found.places[field]
        is_json, kind = name.endswith("__json"), attributes.maya_type(node, name)
        new = [{**plans[-1], "name": links}] if is_json and targets and links not in found.values else []
    else:
        name, links, kind, new = plans[0]["name"], plans[-1]["name"], plans[0]["maya_type"], plans
        is_json = name.endswith("__json")
    if new:
        editing.require_room(node, [plan["name"] for plan in new])
    edits: list[Edit] = [functools.partial(attributes.add, node, plan) for plan in new]
    if is_json:
        edits.append(functools.partial(attributes.set_value, node, name, write["json"]))
        if targets or (links != name and links in found.values):
            edits.append(functools.partial(attributes.set_links, node, links, targets))
    elif not holds(kind, value, bool(targets)):
        raise Error(f"it is stored as a {kind}, which cannot hold {value!r}; migrate the scene that it comes from")
    elif kind == "message":
        edits.append(lambda: attributes.set_link(attributes.plug_of(node, name), targets.get(0)))
    elif kind == "enum":
        labels = dict(enumerate(plans[0]["labels"])) if new else attributes.enum_labels(node, name)
        edits += _choose_label(found, field, name, labels, value)
    else:
        edits.append(functools.partial(attributes.set_value, node, name, value))
    return edits


def _name_today(found: Stored, field: str) -> str:
    if field in found.fields:
        return field
    declared = found.schema.components()[found.shown_name]["fields"]
    return str(next(it["name"] for it in declared if field in it.get("renamed_from", ())))


def holds(maya_type: str, value: Any, is_link: bool) -> bool:
    """Whether an attribute of this type gives `value` back unchanged."""
    if maya_type == "message" or is_link:
        return maya_type == "message" and (value is None or (is_link and isinstance(value, str)))
    if maya_type in ("double2", "double3"):
        is_vector = isinstance(value, list) and len(value) == int(maya_type[-1])
        return is_vector and all(holds("double", it, False) for it in value)
    if maya_type in ("double", "long"):
        is_number = type(value) in (int, float) and float(value) == value
        return is_number and (maya_type == "double" or (value == int(value) and -(2**31) <= value < 2**31))
    if maya_type == "enum":
        return isinstance(value, str) and not set(value) & set(":=")
    return type(value) is {"bool": bool, "string": str}.get(maya_type)


def _choose_label(found: Stored, field: str, attribute: str, labels: dict[int, str], variant: str) -> list[Edit]:
    edits: list[Edit] = []
    number = next((number for number, label in labels.items() if found.variant_now(field, label) == variant), None)
    if number is None:
        if attributes.is_referenced(found.node):
            raise Error(f"the referenced file does not have the choice {variant}; migrate that file")
        editing.require_room(found.node, [])
        number = max(labels, default=-1) + 1
        edits.append(functools.partial(attributes.set_enum_labels, found.node, attribute, {**labels, number: variant}))
    return [*edits, functools.partial(attributes.set_value, found.node, attribute, number)]
