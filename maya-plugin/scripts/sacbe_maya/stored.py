"""The components on a node, as the extension understands its attributes."""

from __future__ import annotations

import json
from dataclasses import dataclass
from typing import Any

from sacbe import Error, _native

from . import attributes

LINK_KEY = "$link"


@dataclass
class Stored:
    """`Stored` in `bridge/maya/src/fields.rs` says what the fields from `name` on hold."""

    schema: _native.Schema
    node: str
    stored_name: str
    values: dict[str, Any]
    name: str | None
    marker: str
    enabled: str
    readable: bool
    attributes: list[str]
    fields: dict[str, Any]
    places: dict[str, list[str]]
    problems: dict[str, str]

    @property
    def shown_name(self) -> str:
        return self.name or self.stored_name

    @property
    def is_enabled(self) -> bool:
        return self.values.get(self.enabled) is not False

    def attributes_of(self, field: str) -> list[str]:
        return [name for name in self.places.get(field, ()) if name in self.values]

    def to_write(self, field: str, value: object) -> dict[str, Any]:
        """For a value that the scene has already, so that nested fields from another branch are kept."""
        return self.schema.to_write(self.stored_name, field, value, None, False)

    def text_today(self, field: str) -> str:
        """A JSON field's text under today's names, with each link still in its slot."""
        slots: dict[str, object] = {}

        def name_link(value: dict[str, Any]) -> object:
            if list(value) != [LINK_KEY]:
                return value
            name = f"{LINK_KEY} {len(slots)}"
            slots[name] = value
            return name

        write = self.to_write(field, json.loads(self.values[self.places[field][0]], object_hook=name_link))
        if sorted(write["links"]) != sorted(slots):
            raise Error("its links are not where the game expects them")
        value = json.loads(
            write["json"], object_hook=lambda it: slots[write["links"][it[LINK_KEY]]] if list(it) == [LINK_KEY] else it
        )
        return json.dumps(value, separators=(",", ":"))

    def variant_now(self, field: str, label: str) -> str:
        """Today's name for an enum's label. One that the schema lacks stays as it is."""
        try:
            return str(self.to_write(field, label)["value"])
        except Error:
            return label


def all_on(schema: _native.Schema, node: str) -> list[Stored]:
    """Disabled ones too."""
    values = attributes.read_all(node)
    return [Stored(schema, node, name, values, **found) for name, found in sorted(schema.stored(values).items())]


def find(schema: _native.Schema, node: str, component: str) -> Stored | None:
    """By today's name or by the one that it is stored under."""
    found = [it for it in all_on(schema, node) if component in (it.name, it.stored_name)]
    return min(found, key=lambda it: not it.is_enabled, default=None)


def require(schema: _native.Schema, node: str, component: str) -> Stored:
    found = find(schema, node, component)
    if found is None or not found.is_enabled:
        raise Error(f"{node} has no {component}")
    if not found.readable:
        raise Error(f"{node}: its {component} is stored in a layout that needs a newer Sacbe")
    return found
