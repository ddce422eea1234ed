"""Making nodes, lights, cameras, sets and layers."""

from ..application import maya, not_modelled, scene
from ..geometry import shading
from ..geometry.history import mesh_of
from ..geometry.mesh import component_indices
from ..graph import names
from ..graph.evaluate import get
from ..graph.names import Item
from ..graph.node_types import TYPES
from ..graph.nodes import instance_number, paths_below
from .registry import command, required_targets, targets, to_internal


def make_shape(type_name, transform_name, transform=None, shape_name=None):
    """A shape under a new or given transform."""
    transform = transform or scene().create("transform", names.legal_name(transform_name))
    shape = scene().create(type_name, shape_name or names.shape_name(transform.name), transform)
    scene().set_state(shape.plug("visibility"), "keyable", False)
    if shape.is_a("mesh"):
        scene().set_leaves({shape.plug("uvst[0].uvsn"): "map1", shape.plug("cuvs"): "map1"})
    if shape.is_a("light"):
        scene().connect(transform.plug("iog[0]"), scene().named("defaultLightSet").plug("dsm").next_element())
    return transform, shape


def select_new(node):
    scene().select([Item.of(node)])
    return names.node_name(node)


@command("createNode", "name/n:str parent/p:str skipSelect/ss")
def create_node(arguments, flags):
    (type_name,) = arguments
    if type_name in maya().plugin_types and flags.parent and flags.name and flags.skipSelect:
        registered, parent = maya().plugin_types[type_name], names.find_one(flags.parent).node
        node, proxy = scene().add(registered.type, names.legal_name(flags.name), parent), registered.creator()
        proxy._node, node.proxy = node, proxy
        proxy.postConstructor()
        return names.node_name(node)
    if type_name not in TYPES or not TYPES[type_name].creatable:
        raise not_modelled(f"creating {type_name} nodes")
    name, parent = flags.name and names.legal_name(flags.name), flags.parent and names.find_one(flags.parent).node
    if "shape" in TYPES[type_name].lineage:
        stem = "polySurface" if type_name == "mesh" else type_name
        _, node = make_shape(type_name, f"{stem}#", parent, name or f"{stem}Shape#")
    else:
        node = scene().create(type_name, name, parent)
    return names.node_name(node) if flags.skipSelect else select_new(node)


@command("shadingNode", "asShader/as asTexture/at asUtility/au asLight/al isColorManaged/icm name/n:str skipSelect/ss")
def shading_node(arguments, flags):
    if not (flags.asShader or flags.asTexture or flags.asUtility or flags.asLight):
        raise RuntimeError("shadingNode needs to know what the node is to be used as.")
    item = names.find_one(create_node(arguments, flags))
    if flags.asShader:
        scene().connect(item.node.plug("message"), scene().named("defaultShaderList1").plug("shaders").next_element())
    return Item.at(item.path[:-1]).name() if flags.asLight else item.name()


def set_from_flags(node, flags, renamed=None):
    """Flags that are named like attributes set them, in UI units."""
    for flag, given in flags.items():
        plug = node.plug((renamed or {}).get(flag, flag))
        if plug and plug.attribute.children:
            scene().set(plug, to_internal(plug.attribute.children[0].kind, given))
        elif plug:
            scene().set(plug, scene().units.to_internal(plug.attribute.kind, given))


def _placed_shape(type_name, flags):
    transform, shape = make_shape(type_name, flags.name or f"{type_name}#")
    set_from_flags(shape, flags, {"rgb": "color", "penumbra": "penumbraAngle", "dropOff": "dropoff"})
    set_from_flags(transform, flags, {"position": "translate", "rotation": "rotate"})
    return select_new(transform), names.node_name(shape)


def _light_command(type_name, extra):
    @command(type_name, f"name/n:str intensity/i:num rgb:vec position/pos:vec rotation/rot:vec {extra}")
    def light(_arguments, flags):
        return _placed_shape(type_name, flags)[1]


_light_command("ambientLight", "ambientShade/as:num")
_light_command("directionalLight", "")
_light_command("pointLight", "decayRate/d:int")
_light_command("spotLight", "decayRate/d:int coneAngle/ca:num penumbra/p:num dropOff/do:num")


@command(
    "camera",
    "name/n:str focalLength/fl:num nearClipPlane/ncp:num farClipPlane/fcp:num orthographic/o orthographicWidth/ow:num "
    "horizontalFilmAperture/hfa:num verticalFilmAperture/vfa:num position/p:vec rotation/rot:vec query/q "
    "startupCamera/sc",
)
def camera(arguments, flags):
    if flags.query:
        return flags.one_of({"startupCamera": names.find_one(arguments[0]).node.shared})
    # Maya numbers a camera's name even when it is free.
    flags["name"] = f"{flags.name or 'camera'}#"
    return list(_placed_shape("camera", flags))


@command("spaceLocator", "name/n:str position/p:vec")
def space_locator(_arguments, flags):
    transform, shape = make_shape("locator", flags.name or "locator#")
    set_from_flags(shape, flags, {"position": "localPosition"})
    return [select_new(transform)]


def _shade(items, engine):
    for item in items:
        for path in paths_below(item.path):
            shape = path[-1]
            if shape.is_a("mesh") and not get(shape, "intermediateObject"):
                faces = set(component_indices([item.suffix], "f", len(mesh_of(shape).faces))) if item.suffix else None
                shading.assign(path, engine, faces)


@command("sets", "name/n:str renderable/r noSurfaceShader/nss empty/em edit/e forceElement/fe:str remove/rm:str")
def sets(arguments, flags):
    if flags.forceElement or flags.remove:
        engine = names.find_one(flags.forceElement or flags.remove).node
        if not engine.is_a("shadingEngine"):
            raise not_modelled("sets other than shading groups")
        items = required_targets(arguments)
        for shape in [item.shape() for item in items if flags.remove]:
            if engine not in dict(shading.assignments(shape.node, instance_number(shape.path))):
                raise not_modelled("removing what is not in the set")
        return _shade(items, None if flags.remove else engine)
    if not flags.renderable or flags.edit:
        raise not_modelled("sets other than shading groups")
    engine = scene().create("shadingEngine", names.legal_name(flags.name or "set#"), ihi=0, ro=True)
    scene().connect(engine.plug("message"), scene().create("materialInfo").plug("shadingGroup"))
    scene().connect(engine.plug("partition"), scene().named("renderPartition").plug("sets").next_element())
    _shade([] if flags.empty else [item for item in targets(arguments) if item.path], engine)
    return engine.name


def _join_layer(layer, items, no_recurse):
    for item in items:
        for node in [item.node] if no_recurse else item.node.subtree():
            plug = node.plug("drawOverride")
            if layer.name != "defaultLayer":
                scene().connect(layer.plug("drawInfo"), plug)
            elif plug.source:
                scene().disconnect(plug.source, plug)


@command("createDisplayLayer", "name/n:str empty/e noRecurse/nr")
def create_display_layer(arguments, flags):
    layer = scene().create("displayLayer", names.legal_name(flags.name or "layer#"))
    scene().connect(scene().named("layerManager").plug("displayLayerId").next_element(), layer.plug("identification"))
    _join_layer(layer, [] if flags.empty else targets(arguments), flags.noRecurse)
    return layer.name


@command("editDisplayLayerMembers", "noRecurse/nr")
def edit_display_layer_members(arguments, flags):
    items = required_targets(arguments[1:])
    _join_layer(names.find_one(arguments[0]).node, items, flags.noRecurse)
    return len(items)
