"""Evaluating a mesh shape and the construction history behind it."""

from dataclasses import replace

from .. import matrices as mx
from ..application import not_modelled
from ..graph.evaluate import cached, computes, get, mark_evaluated, value
from . import modelling, primitives, topology
from .mesh import Mesh, component_indices

PRIMITIVES = {
    "polyCube": (primitives.cube, "w h d sw sh sd"),
    "polyPlane": (primitives.plane, "w h sw sh"),
    "polySphere": (primitives.sphere, "r sa sh"),
    "polyCylinder": (primitives.cylinder, "r h sa sh sc"),
    "polyTorus": (primitives.torus, "r sr tw sa sh"),
}
AXES = {
    (0, 1, 0): mx.IDENTITY,
    (0, 0, 1): mx.from_rows((1, 0, 0), (0, 0, 1), (0, -1, 0)),
    (1, 0, 0): mx.from_rows((0, -1, 0), (1, 0, 0), (0, 0, 1)),
}
#: These leave positions alone. What they do to UVs and colours is not modelled.
SURFACE_ONLY = ("polyTweakUV", "polyMapCut", "polyMapSew", "polyMapSewMove", "polyMapDel", "polyLayoutUV")
SURFACE_ONLY += ("polyPlanarProj", "polyCylProj", "polySphProj", "polyAutoProj", "polyFlipUV", "polyColorPerVertex")


def offsets_in(node, name):
    """A sparse array of vectors, such as `pnts`, by index."""
    whole = node.plug(name)
    mark_evaluated(node, whole.steps)
    offsets = {element.logical_index: value(element) for element in whole.elements()}
    return {index: offset for index, offset in offsets.items() if any(offset)}


def untweaked_mesh(shape):
    return get(shape, "inMesh") or shape.baked_mesh or Mesh()


def mesh_of(shape):
    return cached(("mesh", shape), lambda: untweaked_mesh(shape).moved(offsets_in(shape, "pnts")))


def _input(node, name):
    return get(node, name) or Mesh()


@computes("mesh")
def _shape_output(plug):
    return mesh_of(plug.node)


@computes(*PRIMITIVES)
def _primitive(plug):
    node = plug.node
    make, arguments = PRIMITIVES[node.type.name]
    axis = mx.unit(get(node, "axis"))
    if axis not in AXES or (node.is_a("polyCylinder") and get(node, "roundCap")):
        raise not_modelled(f"the axis or round caps of {node.name}")
    mesh = make(*(get(node, name) for name in arguments.split()))
    lift = -get(node, "heightBaseline") * max(y for _, y, _ in mesh.points)
    return mesh.transformed(mx.product(mx.translation((0, lift, 0)), AXES[axis]))


@computes("polyModifier")
def _modifier(plug):
    node = plug.node
    if node.type.name not in (*SURFACE_ONLY, "polyTweak", "polyPoke", "polySoftEdge"):
        raise not_modelled(f"evaluating {node.type.name} nodes such as {node.name}")
    mesh, components = _input(node, "inputPolymesh"), get(node, "inputComponents")
    if node.is_a("polyTweak"):
        return mesh.moved(offsets_in(node, "tweak"))
    if node.is_a("polyPoke"):
        return modelling.poke(mesh, set(component_indices(components, "f", len(mesh.faces))), get(node, "translate"))
    if node.is_a("polySoftEdge"):
        edges = set(component_indices(components, "e", len(mesh.edges)))
        if len(edges) < len(mesh.edges) and not mesh.edges_numbered_as_in_maya:
            raise not_modelled(f"Maya's edge numbers, which {node.name} uses")
        return modelling.soften(mesh, edges, get(node, "angle"))
    return mesh


@computes("polyExtrudeFace", "polyMirror", "polyUnite", "polySeparate", "deleteComponent")
def _topology(plug):
    """These do not number their results as Maya does, so history that Maya wrote is refused."""
    node = plug.node
    if node.kept_statements:
        raise not_modelled(f"evaluating {node.type.name} nodes such as {node.name}")
    if node.is_a("polyUnite"):
        inputs = [each for each in node.plug("inputPoly").elements() if each.source]
        return topology.unite([value(it).transformed(get(node, f"im[{it.logical_index}]")) for it in inputs])
    mesh = _input(node, "ig" if node.is_a("deleteComponent") else "ip")
    if node.is_a("polySeparate"):
        shells = topology.shells(mesh)
        faces = shells[plug.logical_index] if plug.logical_index < len(shells) else ()
        return replace(topology.only_faces(mesh, faces), groups={})
    if node.is_a("polyMirror"):
        return topology.mirror(mesh, get(node, "axis"))
    chosen = set(component_indices(get(node, "dc" if node.is_a("deleteComponent") else "ics"), "f", len(mesh.faces)))
    if node.is_a("deleteComponent"):
        return topology.only_faces(mesh, set(range(len(mesh.faces))) - chosen)
    return topology.extrude(mesh, chosen, get(node, "translate"), get(node, "localTranslateZ"))


@computes("transformGeometry")
def _transform_geometry(plug):
    return _input(plug.node, "inputGeometry").transformed(get(plug.node, "transform"))


@computes("groupParts")
def _group_parts(plug):
    node = plug.node
    mesh, group = _input(node, "inputGeometry"), node.plug("groupId").source
    added, removed = (set(component_indices(get(node, name), "f", len(mesh.faces))) for name in ("ic", "irc"))
    if not group:
        return mesh
    return replace(mesh, groups={**mesh.groups, group.node: (mesh.groups.get(group.node, set()) | added) - removed})


@computes("geometryFilter")
def _deformer(plug):
    """Only blendShape moves points. The others give their input, as they do in the bind pose."""
    node, index = plug.node, plug.logical_index
    mesh = base = _input(node, f"input[{index}].inputGeometry")
    if node.is_a("blendShape") and get(node, "envelope"):
        for group in node.plug(f"inputTarget[{index}].inputTargetGroup").elements():
            weight = get(node, "envelope") * get(node, f"weight[{group.logical_index}]")
            if weight:
                mesh = mesh.moved({v: mx.times(delta, weight) for v, delta in _target_deltas(group, base)})
    return mesh


def _target_deltas(group, base):
    items = group.child("inputTargetItem")
    if items.indices() != [6000]:
        raise not_modelled("in-between blend shape targets")
    target, deltas, components = value(items.element(6000))
    if target:
        return enumerate(map(mx.subtract, target.points, base.points))
    return zip(component_indices(components, "vtx", len(base.points)), deltas or ())


def geometry_source(node):
    return next(
        (
            plug
            for steps, plug in node.inputs.items()
            if steps[-1][0].kind == "mesh" and steps[-1][0].short in ("ip", "ig", "i")
        ),
        None,
    )


def upstream(shape):
    """The nodes that a shape's geometry flows through, nearest first."""
    chain, source = [], geometry_source(shape)
    while source and source.node not in chain:
        chain.append(source.node)
        source = geometry_source(source.node)
    return chain
