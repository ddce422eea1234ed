"""Polygon primitives, modelling history and blend shapes."""

from ..application import maya, not_modelled, scene
from ..geometry import shading
from ..geometry.editing import append_history
from ..geometry.history import mesh_of, upstream
from ..graph import names
from .creation import make_shape, select_new, set_from_flags
from .hierarchy import delete_history
from .registry import command, required_targets

SUBDIVISIONS = ("subdivisionsX", "subdivisionsY", "subdivisionsZ")


def _primitive_command(type_name, own_flags, subdivisions, **command_defaults):
    @command(type_name, f"name/n:str constructionHistory/ch axis/ax:vec createUVs/cuv:int {own_flags}")
    def primitive(_arguments, flags):
        transform, shape = make_shape("mesh", flags.name or f"p{type_name[4:]}#")
        maker = scene().create(type_name, **command_defaults)
        if maya().up_axis == "z":
            flags.setdefault("axis", (0, 0, 1))
        set_from_flags(maker, flags, dict(zip(SUBDIVISIONS, subdivisions.split())))
        scene().connect(maker.plug("output"), shape.plug("inMesh"))
        shading.assign(shape.paths()[0], scene().named("initialShadingGroup"))
        if not flags.get("constructionHistory", True):
            delete_history(shape)
            return [select_new(transform)]
        return [select_new(transform), maker.name]


_GRID = "subdivisionsX/sx:int subdivisionsY/sy:int subdivisionsHeight/sh:int"
_FLAT = f"{_GRID} width/w:num height/h:num subdivisionsWidth/sw:int"
_ROUND = f"{_GRID} radius/r:num subdivisionsAxis/sa:int"
_primitive_command("polyCube", f"{_FLAT} depth/d:num subdivisionsZ/sz:int subdivisionsDepth/sd:int", "sw sh sd", cuv=4)
_primitive_command("polyPlane", _FLAT, "sw sh", cuv=2)
_primitive_command("polySphere", _ROUND, "sa sh")
_primitive_command(
    "polyCylinder", f"{_ROUND} height/h:num subdivisionsZ/sz:int subdivisionsCaps/sc:int", "sa sh sc", cuv=3
)
_primitive_command("polyTorus", f"{_ROUND} sectionRadius/sr:num", "sa sh")


def mesh_item(item):
    shape = item.shape()
    if not shape.node.is_a("mesh"):
        raise RuntimeError(f"{item.name()} is not a polygonal object.")
    if shape.node.reference:
        raise not_modelled("adding history to a referenced mesh")
    return shape


def modify(type_name, component_kind, arguments, flags, plugs=("ics", "inputPolymesh", "output")):
    """`plugs` names the new node's component list, input and output."""
    items = [mesh_item(item) for item in required_targets(arguments)]
    shape = items[0].node
    if any(item.node is not shape for item in items):
        raise RuntimeError("Doesn't work with multiple objects selected.")
    had_history = bool(upstream(shape))
    if not had_history:
        _move_groups_into_history(shape)
    node = scene().create(type_name, **{plugs[0]: tuple(item.suffix or f"{component_kind}[*]" for item in items)})
    set_from_flags(node, flags)
    append_history(shape, node, *plugs[1:])
    if had_history or flags.get("constructionHistory", True):
        return [node.name]
    return delete_history(shape)


def _move_groups_into_history(shape):
    """So that per-face materials follow faces whose numbers change."""
    instances = [instance for instance in range(len(shape.paths())) if shading.face_groups(shape, instance)]
    assigned = [shading.assignments(shape, instance) for instance in instances]
    if instances:
        append_history(shape, scene().create("polyTweak"), "inputPolymesh", "output")
    for instance, wanted in zip(instances, assigned):
        shading.restore(shape, instance, wanted)


@command("polyPoke", "constructionHistory/ch translate/t:vec translateX/tx:num translateY/ty:num translateZ/tz:num")
def poly_poke(arguments, flags):
    return modify("polyPoke", "f", arguments, flags)


@command("polySoftEdge", "constructionHistory/ch angle/a:num")
def poly_soft_edge(arguments, flags):
    return modify("polySoftEdge", "e", arguments, flags)


@command("polyEvaluate", "vertex/v edge/e face/f triangle/t")
def poly_evaluate(arguments, flags):
    mesh = mesh_of(required_targets(arguments)[0].shape().node)
    counts = {"vertex": len(mesh.points), "edge": len(mesh.edges), "face": len(mesh.faces)}
    return flags.one_of({**counts, "triangle": lambda: sum(map(len, mesh.triangles))})


@command("blendShape", "name/n:str")
def blend_shape(arguments, flags):
    *goals, base = (mesh_item(item).node for item in required_targets(arguments))
    node = scene().create("blendShape", flags.name and names.legal_name(flags.name))
    for index, goal in enumerate(goals):
        scene().set(node.plug(f"weight[{index}]"), 0)
        scene().connect(goal.plug("worldMesh[0]"), node.plug(f"it[0].itg[{index}].iti[6000].igt"))
    append_history(base, node, "input[0].inputGeometry", "outputGeometry[0]")
    return [node.name]
