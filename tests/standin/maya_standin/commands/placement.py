"""Moving objects, pivots and vertices, and freezing transforms."""

from .. import matrices as mx
from ..application import not_modelled, scene
from ..geometry.editing import append_history
from ..geometry.history import mesh_of, upstream
from ..geometry.mesh import component_indices
from ..graph import transforms
from ..graph.evaluate import get
from .attributes import set_checked
from .registry import Flags, command, is_number, required_targets, to_internal, to_ui

ORIGIN = (0.0, 0.0, 0.0)


def _points_below(node, matrix):
    if node.is_a("mesh") and not get(node, "intermediateObject"):
        yield from (mx.point_times(point, matrix) for point in mesh_of(node).points)
    elif node.is_a("shape"):
        yield matrix[12:15]
    for child in node.children:
        yield from _points_below(child, mx.product(transforms.local_matrix(child), matrix))


def _bounds(node, matrix):
    axes = list(zip(*_points_below(node, matrix))) or [[0.0]] * 3
    return tuple(map(min, axes)), tuple(map(max, axes))


def bounding_box_centre(node):
    return mx.mean(_bounds(node, mx.IDENTITY))


def _vertices(item):
    shape = item.shape()
    mesh = mesh_of(shape.node)
    chosen = component_indices([item.suffix], "vtx", len(mesh.points))
    for face in component_indices([item.suffix], "f", len(mesh.faces)):
        chosen += mesh.faces[face].vertices
    if not chosen:
        raise not_modelled(f"transforming {item.suffix}")
    return shape, {vertex: mesh.points[vertex] for vertex in chosen}


def _move_vertices(item, vector, relative, world):
    shape, points = _vertices(item)
    to_object = mx.inverse(transforms.world_matrix(shape.path)) if world else mx.IDENTITY
    changes = {}
    for vertex, point in points.items():
        step = mx.vector_times(vector, to_object) if relative else mx.subtract(mx.point_times(vector, to_object), point)
        tweak = f"pnts[{vertex}]"
        changes.update(zip(shape.node.plug(tweak).leaves(), mx.add(get(shape.node, tweak), step)))
    scene().set_leaves(changes)


def _translate(item, vector, relative, world):
    if item.suffix:
        return _move_vertices(item, vector, relative, world)
    if world:
        convert = mx.vector_times if relative else mx.point_times
        vector = convert(vector, mx.inverse(transforms.outer_matrix(item.path)))
    return set_checked(item.node.plug("t"), mx.add(get(item.node, "t"), vector) if relative else vector)


def _rotate(item, radians, relative, world):
    node, order = item.node, get(item.node, "rotateOrder")
    outer = mx.decompose(transforms.outer_matrix(item.path))[2] if world else mx.IDENTITY
    if relative or outer != mx.IDENTITY:
        turn, present = mx.rotation(radians, order), mx.rotation(get(node, "r"), order)
        if relative:
            turn = mx.product(present, outer, turn) if world else mx.product(turn, present)
        radians = mx.euler_angles(mx.product(turn, mx.inverse(outer)), order)
    set_checked(node.plug("r"), radians)


def _scale(item, factors, relative):
    set_checked(item.node.plug("s"), [a * b for a, b in zip(get(item.node, "s"), factors)] if relative else factors)


def _vector_and_items(arguments, whole_objects=False):
    vector = [each for each in arguments if is_number(each)]
    items = required_targets([each for each in arguments if not is_number(each)])
    if len(vector) != 3 or (whole_objects and any(item.suffix for item in items)):
        raise not_modelled("this form of move, rotate or scale")
    return vector, items


@command("move", "relative/r absolute/a worldSpace/ws objectSpace/os localSpace/ls")
def move(arguments, flags):
    vector, items = _vector_and_items(arguments)
    for item in items:
        step = to_internal("doubleLinear", vector)
        if item.suffix in ("rotatePivot", "scalePivot") and not flags.relative:
            _edit(item._replace(suffix=""), Flags({item.suffix: vector, "worldSpace": True}))
            continue
        if flags.objectSpace and flags.relative and not item.suffix:
            step = mx.vector_times(step, mx.rotation(get(item.node, "r"), get(item.node, "ro")))
        _translate(item, step, flags.relative, not (flags.objectSpace or flags.localSpace))


@command("rotate", "relative/r absolute/a worldSpace/ws objectSpace/os")
def rotate(arguments, flags):
    vector, items = _vector_and_items(arguments, whole_objects=True)
    for item in items:
        _rotate(item, to_internal("doubleAngle", vector), flags.relative, flags.worldSpace)


@command("scale", "relative/r absolute/a")
def scale(arguments, flags):
    vector, items = _vector_and_items(arguments, whole_objects=True)
    for item in items:
        _scale(item, vector, flags.relative)


def _query(item, flags):
    node, world = item.node, flags.worldSpace
    matrix = transforms.world_matrix(item.path) if world else transforms.local_matrix(node)
    if item.suffix:
        points = [mx.point_times(p, matrix) if world else p for p in _vertices(item)[1].values()]
        return flags.one_of({"translation": to_ui("doubleLinear", [axis for point in points for axis in point])})

    def position(name, to_world):
        return to_ui("doubleLinear", mx.point_times(get(node, name), to_world) if world else get(node, name))

    def angles():
        return mx.euler_angles(mx.decompose(matrix)[2], get(node, "ro")) if world else get(node, "r")

    answers = {
        "matrix": list(matrix),
        "translation": lambda: position("t", transforms.outer_matrix(item.path)),
        "rotation": lambda: to_ui("doubleAngle", angles()),
        "scale": lambda: list(mx.decompose(matrix)[0] if world else get(node, "s")),
        "shear": lambda: list(get(node, "sh")),
        "rotatePivot": lambda: position("rp", matrix),
        "scalePivot": lambda: position("sp", matrix),
        "pivots": lambda: position("rp", matrix) + position("sp", matrix),
        "boundingBox": lambda: to_ui("doubleLinear", sum(_bounds(node, matrix), ())),
    }
    return flags.one_of(answers)


def _edit(item, flags):
    node, world = item.node, flags.worldSpace
    if item.suffix and set(flags) - {"translation", "worldSpace", "objectSpace", "relative", "absolute"}:
        raise not_modelled("anything but translating components")
    if flags.matrix:
        outer = transforms.outer_matrix(item.path) if world else mx.IDENTITY
        transforms.set_local_matrix(node, mx.product(tuple(map(float, flags.matrix)), mx.inverse(outer)))
    if flags.scale:
        _scale(item, flags.scale, flags.relative)
    if flags.shear:
        set_checked(node.plug("shear"), flags.shear)
    if flags.rotation:
        _rotate(item, to_internal("doubleAngle", flags.rotation), flags.relative, world)
    if flags.translation:
        _translate(item, to_internal("doubleLinear", flags.translation), flags.relative, world)
    for name, given in (("rp", flags.rotatePivot or flags.pivots), ("sp", flags.scalePivot or flags.pivots)):
        if flags.centerPivots:
            transforms.set_pivot(node, name, bounding_box_centre(node))
        elif given:
            to_object = mx.inverse(transforms.world_matrix(item.path)) if world else mx.IDENTITY
            transforms.set_pivot(node, name, mx.point_times(to_internal("doubleLinear", given), to_object))


@command(
    "xform",
    "query/q worldSpace/ws objectSpace/os relative/r absolute/a translation/t:vec rotation/ro:vec scale/s:vec "
    "shear/sh:vec matrix/m:mat pivots/piv:vec rotatePivot/rp:vec scalePivot/sp:vec centerPivots/cp boundingBox/bb",
)
def xform(arguments, flags):
    items = required_targets(arguments)
    if flags.query:
        return _query(items[0], flags)
    for item in items:
        _edit(item, flags)
    return None


def _bake_into_shape(shape, matrix):
    if shape.is_a("locator"):
        scene().set(shape.plug("localPosition"), mx.point_times(get(shape, "localPosition"), matrix))
        return
    if not shape.is_a("mesh"):
        raise not_modelled(f"freezing a {shape.type.name}")
    if upstream(shape):
        append_history(shape, scene().create("transformGeometry", txf=matrix), "inputGeometry", "outputGeometry")
    else:
        scene().set_baked_mesh(shape, mesh_of(shape).transformed(matrix))
        scene().clear(shape.plug("pnts"))
    if mx.determinant(matrix) < 0:
        scene().set(shape.plug("opposite"), not get(shape, "opposite"))


def _freeze(node, carried, resets):
    matrix = mx.product(transforms.local_matrix(node), carried)
    pivots = {name: mx.point_times(get(node, name), matrix) for name in ("rp", "sp")}
    for name, neutral in resets.items():
        scene().set(node.plug(name), neutral)
    to_new_space = mx.inverse(transforms.local_matrix(node))
    for name, point in pivots.items():
        transforms.set_pivot(node, name, mx.point_times(point, to_new_space))
    baked = mx.product(matrix, to_new_space)
    for child in list(node.children):
        if child.is_a("transform"):
            _freeze(child, baked, resets)
        elif not get(child, "intermediateObject"):
            _bake_into_shape(child, baked)


@command("makeIdentity", "apply/a translate/t rotate/r scale/s normal/n:int preserveNormals/pn")
def make_identity(arguments, flags):
    groups = {
        "translate": {"t": ORIGIN, "rpt": ORIGIN, "spt": ORIGIN},
        "rotate": {"r": ORIGIN, "ra": ORIGIN},
        "scale": {"s": (1, 1, 1), "sh": ORIGIN},
    }
    chosen = [name for name in groups if flags.get(name)] or groups
    resets = {attribute: neutral for name in chosen for attribute, neutral in groups[name].items()}
    if not flags.apply:
        raise not_modelled("makeIdentity without apply")
    for item in required_targets(arguments):
        for node in item.node.subtree():
            leaves = [leaf for name in resets if node.is_a("transform") for leaf in node.plug(name).leaves()]
            if len(node.parents) > 1 or any(leaf.driver() or leaf.state("lock") for leaf in leaves):
                raise RuntimeError(f"Freeze Transform was not applied: {node.name} is instanced, locked or connected.")
        _freeze(item.node, mx.IDENTITY, resets)
