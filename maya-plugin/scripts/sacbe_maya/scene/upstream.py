"""What drives a value: the nodes upstream of it, and whether time is among them."""

from __future__ import annotations

import contextlib
import enum
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from maya.api import OpenMaya as om
from maya.api import OpenMayaAnim as oma

from . import dag, plugs
from .registry import Registry

_CURVES_OF_TIME = {"animCurveTA", "animCurveTL", "animCurveTT", "animCurveTU"}
# Following these would join every node to every other, and none of them changes a value that is read.
_BOOKKEEPING_TYPES = {"shadingEngine", "objectSet", "displayLayer", "renderLayer", "groupId", "reference"}
# A modelling node places its handles by the mesh's own world matrix.
_BOOKKEEPING_ATTRIBUTES = {"manipMatrix"}


class Timing(enum.IntEnum):
    STILL = 0
    #: Keyed once, so that it holds one value, which need not be the one that it was last dragged to.
    HELD = 1
    MOVING = 2


@dataclass
class Upstream:
    keys: set[int] = field(default_factory=set)
    timing: Timing = Timing.STILL


def is_curve_of_time(node: om.MObject) -> bool:
    return om.MFnDependencyNode(node).typeName in _CURVES_OF_TIME


def upstream_of(registry: Registry, sources: Iterable[om.MObject]) -> Upstream:
    """Errs toward too much: a node that turns out not to move costs only the time to sample it."""
    found = Upstream()
    pending = list(sources)
    while pending:
        node = pending.pop()
        described = om.MFnDependencyNode(node)
        if described.typeName == "time":
            found.timing = Timing.MOVING
            continue
        if described.typeName in _BOOKKEEPING_TYPES or (key := registry.key(node)) in found.keys:
            continue
        found.keys.add(key)
        if described.typeName in _CURVES_OF_TIME:
            found.timing = max(found.timing, Timing.MOVING if oma.MFnAnimCurve(node).numKeys > 1 else Timing.HELD)
        for plug in plugs.destinations_on(described):
            is_link = plug.attribute().hasFn(om.MFn.kMessageAttribute)
            if not is_link and plugs.top_level_name(plug) not in _BOOKKEEPING_ATTRIBUTES:
                pending.append(plug.source().node())
        if node.hasFn(om.MFn.kDagNode):
            pending.extend(parent for parent in dag.parents(node) if parent is not None)
    return found


@contextlib.contextmanager
def at_frame(frame: float | None) -> Iterator[None]:
    """Has plugs evaluate at `frame`, without moving the playhead. `None` is the present."""
    if frame is None:
        yield
        return
    # Maya keeps only a pointer to the current context, so this name must outlive the block.
    context = om.MDGContext(om.MTime(frame, om.MTime.uiUnit()))
    previous = context.makeCurrent()
    try:
        yield
    finally:
        previous.makeCurrent()
