"""Attribute values and connections, in Maya's internal units."""

from __future__ import annotations

from collections.abc import Callable, Iterator

from maya.api import OpenMaya as om

from .records import Value

Getter = Callable[[om.MPlug], Value]
PREFIX = "sacbe"


def number(plug: om.MPlug) -> float:
    return float(plug.asDouble())


def numbers(plug: om.MPlug) -> tuple[float, ...]:
    return tuple(float(plug.child(index).asDouble()) for index in range(plug.numChildren()))


def text(plug: om.MPlug) -> str:
    return str(plug.asString() or "")


def matrix(plug: om.MPlug) -> om.MMatrix:
    # `matrix` gives a reference into the data, so it is copied while the data lives.
    data = plug.asMObject()
    return om.MMatrix(om.MFnMatrixData(data).matrix())


GETTERS: dict[str, Getter] = {"number": number, "numbers": numbers, "text": text}


def _label(plug: om.MPlug) -> str:
    index = plug.asInt()
    try:
        return str(om.MFnEnumAttribute(plug.attribute()).fieldName(index))
    except RuntimeError:
        return str(index)  # No label has this index, and the schema will say so.


def _dynamic_getter(attribute: om.MObject) -> Getter:
    if attribute.hasFn(om.MFn.kMessageAttribute):
        return lambda _: None
    if attribute.hasFn(om.MFn.kEnumAttribute):
        return _label
    if attribute.hasFn(om.MFn.kTypedAttribute):
        return text
    if attribute.hasFn(om.MFn.kNumericAttribute):
        kind = om.MFnNumericAttribute(attribute).numericType()
        if kind == om.MFnNumericData.kBoolean:
            return lambda plug: bool(plug.asBool())
        if kind in (om.MFnNumericData.kLong, om.MFnNumericData.kShort):
            return lambda plug: int(plug.asInt())
    return lambda plug: numbers(plug) if plug.isCompound else number(plug)


def own_attributes(node: om.MFnDependencyNode) -> Iterator[tuple[str, Getter]]:
    """Sacbe's top-level dynamic attributes. Dynamic ones come last, so the hundreds before them are never visited."""
    for index in reversed(range(node.attributeCount())):
        attribute = node.attribute(index)
        described = om.MFnAttribute(attribute)
        if not described.dynamic:
            if described.extension:
                continue  # Such as Arnold's, which may have been added later.
            return
        if described.name.startswith(PREFIX) and described.parent.isNull():
            yield described.name, _dynamic_getter(attribute)


def long_name(plug: om.MPlug) -> str:
    """Such as `colorR`, or `uvSet[1].uvSetName`."""
    return str(plug.partialName(includeNonMandatoryIndices=True, includeInstancedIndices=True, useLongNames=True))


def top_level_name(plug: om.MPlug) -> str:
    while plug.isChild or plug.isElement:
        plug = plug.array() if plug.isElement else plug.parent()
    return str(om.MFnAttribute(plug.attribute()).name)


def destinations_on(node: om.MFnDependencyNode) -> list[om.MPlug]:
    return [om.MPlug(plug) for plug in node.getConnections() if plug.isDestination]


def destinations_within(plug: om.MPlug) -> list[om.MPlug]:
    """For nodes such as shading groups, whose other connections can number many thousands."""
    if plug.isArray:
        within = [plug.elementByLogicalIndex(index) for index in plug.getExistingArrayAttributeIndices()]
    else:
        within = [plug, *map(plug.child, range(plug.numChildren() if plug.isCompound else 0))]
    return [it for it in within if it.isDestination]
