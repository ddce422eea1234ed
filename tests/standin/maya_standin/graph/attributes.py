"""Attribute definitions, built in or dynamic."""

import re
from array import array
from dataclasses import dataclass, field
from typing import Optional

from ..application import not_modelled
from ..matrices import IDENTITY

INTEGERS = ("long", "short", "byte", "char", "enum")
SINGLES = ("float", "floatLinear")
NUMBERS = ("bool", *INTEGERS, *SINGLES, "double", "doubleLinear", "doubleAngle", "time")
VECTORS = {f"{kind}{size}": size for kind in ("double", "float", "long", "short") for size in (2, 3)}
VECTORS["double4"] = 4


def single(value):
    return array("f", [value])[0]


@dataclass(eq=False, repr=False)
class Attribute:
    name: str
    short: str
    #: A type name as addAttr spells it, or "opaque" for one whose value is not modelled.
    kind: str
    default: object = None
    multi: bool = False
    parent: Optional["Attribute"] = None
    children: list = field(default_factory=list)
    labels: dict = field(default_factory=dict)
    keyable: bool = False
    computed: bool = False
    per_instance: bool = False
    #: The addAttr flags of a dynamic attribute, by long name. Empty for a built-in one.
    flags: dict = field(default_factory=dict)
    from_reference: bool = False

    def __post_init__(self):
        if self.kind in NUMBERS:
            self.default = self.coerce(self.default or 0)
        elif self.kind in ("matrix", "fltMatrix"):
            self.default = IDENTITY

    @property
    def dynamic(self):
        return bool(self.flags)

    @property
    def finished(self):
        wanted = self.flags.get("numberOfChildren", VECTORS.get(self.kind, 0)) if "attributeType" in self.flags else 0
        return len(self.children) >= wanted and all(child.finished for child in self.children)

    def lineage(self):
        return [*self.parent.lineage(), self] if self.parent else [self]

    def family(self):
        return [self, *(member for child in self.children for member in child.family())]

    def coerce(self, value):
        if self.kind == "bool":
            return bool(value)
        if self.kind in INTEGERS:
            return round(value)
        if self.kind in SINGLES:
            return single(value)
        return float(value) if self.kind in NUMBERS else value


def enum_labels(text):
    labels, index = {}, 0
    for entry in filter(None, text.split(":")):
        label, _, number = entry.partition("=")
        index = int(number) if number else index
        labels[index] = label
        index += 1
    return labels


def dynamic_attribute(flags):
    name = flags.get("longName") or flags.get("shortName") or ""
    short = flags.get("shortName") or name
    for spelling in (name, short):
        if not re.fullmatch(r"[A-Za-z_][A-Za-z0-9_]*", spelling):
            raise RuntimeError(f"Name '{spelling}' is not a valid attribute name.")
    flags = {**flags, "longName": name, "shortName": short}
    if "dataType" not in flags:
        flags.setdefault("attributeType", "double")
    return Attribute(
        name,
        short,
        flags.get("dataType") or flags["attributeType"],
        default=flags.get("defaultValue"),
        multi=bool(flags.get("multi")),
        labels=enum_labels(flags.get("enumName", "")),
        keyable=bool(flags.get("keyable")),
        flags=flags,
    )


def check_flags(flags):
    """What the addAttr command refuses."""
    kind, data = flags.get("attributeType", "double"), flags.get("dataType")
    if data and "attributeType" in flags:
        raise RuntimeError("Cannot specify both an attribute type and a data type.")
    if data not in (None, "string", "matrix"):
        raise not_modelled(f"the data type {data}")
    if kind not in (*NUMBERS, *VECTORS, "message", "compound", "matrix"):
        raise RuntimeError(f"Type specified for new attribute is unknown: {kind}")
    limits = {"defaultValue", "minValue", "maxValue", "softMinValue", "softMaxValue"} & set(flags)
    if limits and (data or kind not in NUMBERS):
        raise RuntimeError(f"Only numeric attributes take {sorted(limits)}.")
    if kind in INTEGERS and any(not -(2**31) <= flags[limit] < 2**31 for limit in limits):
        raise RuntimeError("Integer attributes hold 32 bits.")
    default = flags.get("defaultValue")
    if default is not None and not flags.get("minValue", default) <= default <= flags.get("maxValue", default):
        raise RuntimeError("The default value is out of range.")
    if kind == "compound" and flags.get("numberOfChildren", 0) < 1:
        raise RuntimeError("Compound attributes need a number of children.")
    if (kind == "enum") != bool(flags.get("enumName")):
        raise RuntimeError("An enum attribute, and no other, needs enum names.")
    if flags.get("usedAsColor") and kind not in ("float3", "double3"):
        raise RuntimeError("Only float3 and double3 attributes can be used as colors.")
    if flags.get("usedAsFilename") and data != "string":
        raise RuntimeError("Only string attributes can be used as file names.")
