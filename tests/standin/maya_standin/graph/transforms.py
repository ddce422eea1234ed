"""Transform matrices, as the documentation of the transform and joint nodes gives them."""

from .. import matrices as mx
from ..application import maya, not_modelled, scene
from .evaluate import cached, computes, get, mark_evaluated, value


def compose(node, **instead):
    """The `matrix` plug, or what it would be with some attributes (by short name) replaced."""

    def part(name):
        return instead[name] if name in instead else get(node, name)

    scale, turn = mx.scaling(part("s")), mx.product(mx.rotation(part("ra")), mx.rotation(part("r"), part("ro")))
    if node.is_a("joint"):
        compensation = mx.inverse(mx.scaling(part("is"))) if part("ssc") else mx.IDENTITY
        return mx.product(scale, turn, mx.rotation(part("jo")), compensation, mx.translation(part("t")))
    sp, rp = part("sp"), part("rp")
    return mx.product(
        mx.translation(mx.times(sp, -1)),
        scale,
        mx.shearing(part("sh")),
        mx.translation(mx.subtract(mx.add(sp, part("spt")), rp)),
        turn,
        mx.translation(mx.add(mx.add(rp, part("rpt")), part("t"))),
    )


def local_matrix(node):
    mark_evaluated(node, "matrix")
    return cached(("matrix", node), lambda: compose(node)) if node.is_a("transform") else mx.IDENTITY


def parent_matrix(path):
    if len(path) < 2 or (path[-1].is_a("transform") and not get(path[-1], "inheritsTransform")):
        return mx.IDENTITY
    return world_matrix(path[:-1])


def outer_matrix(path):
    """What lies between a transform's own matrix and the world."""
    offset = get(path[-1], "offsetParentMatrix") if path[-1].is_a("transform") else mx.IDENTITY
    return mx.product(offset, parent_matrix(path))


def world_matrix(path):
    if not path:
        return mx.IDENTITY
    for node in path:
        mark_evaluated(node, "worldMatrix")
    return cached(("world", path), lambda: mx.product(local_matrix(path[-1]), outer_matrix(path)))


def is_visible(path):
    return all(
        get(node, "v") and get(node, "lodv") and not get(node, "io") and (get(node, "ovv") or not get(node, "ove"))
        for node in path
    )


def set_local_matrix(node, matrix):
    scale, shear, turn = mx.decompose(matrix)
    turn = mx.product(mx.inverse(mx.rotation(get(node, "ra"))), turn)
    if node.is_a("joint"):
        if get(node, "is") != (1, 1, 1) or mx.length(shear) > 1e-9:
            raise not_modelled("fitting a scaled joint to a matrix")
        turn = mx.product(turn, mx.inverse(mx.rotation(get(node, "jo"))))
    parts = {"s": scale, "sh": shear, "r": mx.euler_angles(turn, get(node, "ro"))}
    parts["t"] = mx.subtract(matrix[12:15], compose(node, t=(0, 0, 0), **parts)[12:15])
    for name, wanted in parts.items():
        if mx.length(mx.subtract(wanted, get(node, name))) > 1e-12:
            scene().set(node.plug(name), wanted)


def set_pivot(node, name, point):
    """Moves `rp` or `sp` and leaves the matrix as it was."""
    drift = mx.subtract(compose(node)[12:15], compose(node, **{name: point})[12:15])
    if name == "sp":
        turn = mx.product(mx.rotation(get(node, "ra")), mx.rotation(get(node, "r"), get(node, "ro")))
        drift = mx.vector_times(drift, mx.inverse(turn))
    scene().set(node.plug(name), point)
    if mx.length(drift) > 1e-12:
        scene().set(node.plug(name + "t"), mx.add(get(node, name + "t"), drift))


@computes("dagNode")
def _matrix_plug(plug):
    name = plug.attribute.name
    if plug.attribute.per_instance:
        path = plug.node.paths()[plug.logical_index]
        matrix = world_matrix(path) if name.startswith("world") else parent_matrix(path)
    else:
        matrix = local_matrix(plug.node)
        if maya().behaviour.matrix_holds_offset and plug.node.is_a("transform"):
            matrix = mx.product(matrix, get(plug.node, "offsetParentMatrix"))
    return mx.inverse(matrix) if "inverse" in name.lower() else matrix


@computes("pointConstraint")
def _point_constraint(plug):
    node, total, weights = plug.node, (0.0, 0.0, 0.0), 0.0
    for target in node.plug("target").elements():
        translate, pivot, pivot_translate, parent, weight = value(target)
        position = mx.point_times(mx.add(translate, mx.add(pivot, pivot_translate)), parent)
        total, weights = mx.add(total, mx.times(position, weight)), weights + weight
    if not weights:
        raise not_modelled("a constraint without weighted targets")
    goal = mx.point_times(mx.times(total, 1 / weights), get(node, "cpim"))
    result = mx.add(mx.subtract(goal, mx.add(get(node, "crp"), get(node, "crt"))), get(node, "offset"))
    return result["XYZ".index(plug.attribute.name[-1])]
