"""One node as a record."""

from __future__ import annotations

import functools
import math
from typing import Any

from maya import cmds
from maya.api import OpenMaya as om
from sacbe import _native

from . import dag, plugs
from .meshes import read_mesh
from .records import Keyed, NodeRecord, Sliced, Surroundings
from .registry import Registry
from .upstream import Timing, at_frame, is_curve_of_time, upstream_of

_MATRIX_INPUTS = {
    *("translate", "rotate", "scale", "shear", "rotateOrder", "rotateAxis", "jointOrient", "offsetParentMatrix"),
    *("rotatePivot", "rotatePivotTranslate", "scalePivot", "scalePivotTranslate", "inverseScale"),
}


@functools.cache
def _wanted(node_type: str, is_dag: bool, is_transform: bool) -> list[tuple[str, plugs.Getter | None]]:
    """Each attribute to read, with no getter if only its connections matter."""
    return [(name, plugs.GETTERS.get(shape)) for name, shape in _native.attributes_of(node_type, is_dag, is_transform)]


class NodeReader:
    def __init__(self, registry: Registry, surroundings: Surroundings) -> None:
        self.registry = registry
        self.surroundings = surroundings
        self._getters_of_type: dict[str, dict[str, plugs.Getter | None]] = {}

    def read(self, key: int) -> Sliced[NodeRecord | None]:
        """`None` for a node that is deleted, or no part of the scene. One that Maya fails to read has that problem."""
        node = self.registry.node(key)
        is_dag = node is not None and node.hasFn(om.MFn.kDagNode)
        if node is None or (is_dag and not dag.is_scene_node(node)):
            return None
        described = om.MFnDependencyNode(node)
        record = NodeRecord(described.typeName, described.name(), described.uuid().asString(), [])
        if is_dag:
            record.parents = [None if it is None else self.registry.key(it) for it in dag.parents(node)]
        is_transform, is_mesh = node.hasFn(om.MFn.kTransform), node.hasFn(om.MFn.kMesh)
        try:
            record.reference_chain = _reference_chain(described)
            yield from self._read_values(key, node, record)
            if is_mesh and not record.attributes.get("intermediateObject") and self.registry.node(key) is not None:
                yield from read_mesh(self.registry, key, node, record, self.surroundings.playback_range[0])
        except (RuntimeError, ValueError, TypeError, IndexError) as error:
            record.mesh, record.shading, record.evaluated = None, [], False
            record.samples, record.matrices = {}, record.matrices[:1]
            record.problems.append(("bad-mesh" if is_mesh else "bad-node", f"Maya could not read it: {error}"))
        if is_transform and not record.matrices:
            record.matrices = [_sixteen(om.MMatrix())]
        return record if self.registry.node(key) is not None else None

    def _read_values(self, key: int, node: om.MObject, record: NodeRecord) -> Sliced[None]:
        described = om.MFnDependencyNode(node)
        is_dag, is_transform = node.hasFn(om.MFn.kDagNode), node.hasFn(om.MFn.kTransform)
        getters = self._getters_of_type.get(record.node_type) or {
            name: getter
            for name, getter in _wanted(record.node_type, is_dag, is_transform)
            if described.hasAttribute(name)
        }
        if is_dag:  # Some shaders have attributes that others of their type lack.
            self._getters_of_type[record.node_type] = getters
            getters = {**getters, **dict(plugs.own_attributes(described))}
        driven = self._read_inputs(described, getters, record)
        upstream = upstream_of(self.registry, [source for sources in driven.values() for source in sources])
        record.drivers |= upstream.keys
        record.restless = upstream.timing is not Timing.STILL

        first, last = self.surroundings.playback_range
        with at_frame(first if record.restless else None):
            record.attributes = {name: get(described.findPlug(name, False)) for name, get in getters.items() if get}
            record.matrices = [local_matrix(node)] if is_transform else []
        sampled = {name: get for name, get in getters.items() if get and name in driven}
        moves = is_transform and not _MATRIX_INPUTS.isdisjoint(driven)
        if record.restless and is_dag and not node.hasFn(om.MFn.kMesh):
            record.keyed = Keyed(sampled, is_transform, moving=upstream.timing is Timing.MOVING)
        if upstream.timing is not Timing.MOVING:
            return
        record.samples = {name: [record.attributes[name]] for name in sampled}
        for step in range(1, min(int(last - first + 1e-6) + 1, _native.MAX_SAMPLES)):
            yield
            if self.registry.node(key) is None or not all(map(described.hasAttribute, sampled)):
                # It changed while this reading was put down, and is marked for another.
                record.samples, record.matrices = {}, record.matrices[:1]
                return
            with at_frame(first + step):
                for name, get in sampled.items():
                    record.samples[name].append(get(described.findPlug(name, False)))
                if moves:
                    record.matrices.append(local_matrix(node))

    def _read_inputs(
        self, node: om.MFnDependencyNode, getters: dict[str, plugs.Getter | None], record: NodeRecord
    ) -> dict[str, list[om.MObject]]:
        """Notes the connections that translation follows, and returns the nodes that drive each attribute's value."""
        if record.parents:
            connected = plugs.destinations_on(node)
        else:
            connected = [plug for name in getters for plug in plugs.destinations_within(node.findPlug(name, False))]
        driven: dict[str, list[om.MObject]] = {}
        for plug in connected:
            name, source = plugs.top_level_name(plug), plug.source()
            if name not in getters and not (record.parents and name in _MATRIX_INPUTS):
                continue
            feeder = source.node()
            is_texture = feeder.hasFn(om.MFn.kTexture2d) or feeder.hasFn(om.MFn.kTexture3d)
            is_followed = (
                is_texture
                or getters.get(name, plugs.number) is None
                or plug.attribute().hasFn(om.MFn.kMessageAttribute)
            )
            if is_followed or not (record.parents or feeder.hasFn(om.MFn.kAnimCurve)):
                record.inputs[plugs.long_name(plug)] = (self.registry.key(feeder), plugs.long_name(source))
            if is_texture:
                getters[name] = None  # Reading the value would have Maya load the image.
            elif not is_followed:
                driven.setdefault(name, []).append(feeder)
                record.evaluated |= name != "inverseScale" and not is_curve_of_time(feeder)
        return driven


def needs_maya(node: om.MObject) -> bool:
    """Whether the record of this DAG node might be `evaluated`, at a small part of the cost of reading it."""
    described = om.MFnDependencyNode(node)
    if node.hasFn(om.MFn.kMesh):
        smooth, entering = described.findPlug("displaySmoothMesh", False), described.findPlug("inMesh", False)
        if smooth.asInt() or entering.isDestination:
            return True
    names = map(plugs.top_level_name, plugs.destinations_on(described))
    return any(name not in ("drawOverride", "instObjGroups", "inverseScale") for name in names)


def local_matrix(node: om.MObject) -> list[float]:
    """`matrix` times `offsetParentMatrix`, as Maya composes them."""
    described = om.MFnDependencyNode(node)
    matrix = plugs.matrix(described.findPlug("matrix", False))
    offset = plugs.matrix(described.findPlug("offsetParentMatrix", False))
    if offset == om.MMatrix():
        return _sixteen(matrix)
    # Whether `matrix` holds the offset is not documented, so the world matrices decide. They are no part of the
    # result, or its rounding would depend on where the parent was.
    path = om.MDagPath.getAPathTo(node)
    world, parent = _world_matrix(path), om.MMatrix()
    if path.length() > 1 and described.findPlug("inheritsTransform", False).asBool():
        parent = _world_matrix(path.pop())
    return _sixteen(min(matrix * offset, matrix, key=lambda it: math.dist(_sixteen(it * parent), _sixteen(world))))


def _sixteen(matrix: Any) -> list[float]:
    return list(matrix)


def _world_matrix(path: om.MDagPath) -> om.MMatrix:
    matrices = om.MFnDependencyNode(path.node()).findPlug("worldMatrix", False)
    return plugs.matrix(matrices.elementByLogicalIndex(path.instanceNumber()))


def _reference_chain(node: om.MFnDependencyNode) -> list[str]:
    chain: list[str] = []
    if node.isFromReferencedFile:
        reference = cmds.referenceQuery(dag.unique_name(node.object()), referenceNode=True)
        while reference:
            chain.insert(0, om.MFnDependencyNode(dag.node_named(str(reference))).uuid().asString().upper())
            reference = cmds.referenceQuery(str(reference), referenceNode=True, parent=True)
    return chain
