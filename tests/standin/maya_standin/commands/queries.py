"""Listing and selecting."""

import re

from ..application import maya, not_modelled, scene
from ..geometry.history import upstream
from ..graph import names
from ..graph.evaluate import get
from ..graph.names import Item
from ..graph.nodes import Plug, overlap, paths_below
from .registry import command, listed, required_targets, selection, targets

UUID = re.compile(r"[0-9A-F]{8}(-[0-9A-F]{4}){3}-[0-9A-F]{12}")
KINDS = {
    "transforms": "transform",
    "shapes": "shape",
    "lights": "light",
    "cameras": "camera",
    "references": "reference",
}


def _is_any(node, types):
    return not types or any(map(node.is_a, listed(types)))


def _exists(item):
    return not item.suffix or item.plug() or re.match(r"(f|e|vtx)\[", item.suffix)


def _matching(text):
    if UUID.fullmatch(text):
        found = [Item.of(node) for node in scene().nodes if node.uuid == text]
        return found if maya().behaviour.ls_uuid_finds_all else found[:1]
    return list(filter(_exists, names.find_each(text)))


@command(
    "ls",
    "selection/sl long/l type/typ:strs exactType/et:str uuid/uid dagObjects/dag allPaths/ap transforms/tr shapes/s "
    "lights/lt cameras/ca references/rf assemblies noIntermediate/ni objectsOnly/o referencedNodes/rn recursive/r",
)
def ls(arguments, flags):
    if flags.recursive:
        spaces = dict.fromkeys("".join(node.name.rpartition(":")[:2]) for node in scene().nodes)
        arguments = [space + text for text in arguments for space in spaces]
    items = [item for text in arguments for item in _matching(text)]
    if flags.selection:
        items = [item for item in selection() if not arguments or item in items]
    elif not arguments:
        items = [Item.of(node) for node in scene().nodes]
    if flags.objectsOnly:
        items = [(item.shape() if "[" in item.suffix else item)._replace(suffix="") for item in items]
    if flags.dagObjects:
        items = [Item.at(path) for item in items if item.path for path in paths_below(item.path)]
        items = items if flags.allPaths else names.first_of_each_node(items)
    elif flags.allPaths:
        items = [each for item in items for each in [Item.at(path) for path in item.node.paths()] or [item]]
    types = [kind for flag, kind in KINDS.items() if flags.get(flag)] + listed(flags.type)

    def wanted(item):
        return (
            _is_any(item.node, types)
            and not (types and item.suffix)
            and flags.exactType in (None, item.node.type.name)
            and (not flags.assemblies or len(item.path) == 1)
            and (not flags.referencedNodes or item.node.reference)
            and not (flags.noIntermediate and item.path and get(item.node, "intermediateObject"))
        )

    return [item.node.uuid if flags.uuid else item.name(flags.long) for item in dict.fromkeys(items) if wanted(item)]


@command("select", "replace/r add deselect/d clear/cl noExpand/ne")
def select(arguments, flags):
    items = targets(arguments) if arguments else []
    if not flags.noExpand and any(item.node.is_a("objectSet") for item in items):
        raise not_modelled("selecting the members of a set")
    if flags.deselect:
        items = [item for item in selection() if item not in items]
    scene().select(selection() + items if flags.add else items)


@command("objExists")
def obj_exists(arguments, _flags):
    (text,) = arguments
    return any(map(_exists, names.find(text)))


@command("nodeType", "inherited/i apiType/api")
def node_type(arguments, flags):
    kind = names.find_one(arguments[0], RuntimeError).node.type
    return kind.lineage[1:] if flags.inherited else kind.function_sets[0] if flags.apiType else kind.name


@command("objectType", "isType/i:str isAType/isa:str")
def object_type(arguments, flags):
    node = names.find_one(arguments[0], RuntimeError).node
    return node.is_a(flags.isAType) if flags.isAType else node.type.name == flags.isType if flags else node.type.name


@command(
    "listRelatives",
    "children/c parent/p allParents/ap allDescendents/ad shapes/s fullPath/f path/pa type/typ:strs noIntermediate/ni",
)
def list_relatives(arguments, flags):
    paths = []
    for item in filter(lambda item: item.path, targets(arguments)):
        if flags.parent or flags.allParents:
            paths += [path[:-1] for path in (item.node.paths() if flags.allParents else [item.path]) if len(path) > 1]
        elif flags.allDescendents:
            paths += list(paths_below(item.path))[:0:-1]
        else:
            paths += [(*item.path, child) for child in item.node.children]
    return [
        Item.at(path).name(flags.fullPath) if flags.fullPath or flags.path else path[-1].name
        for path in paths
        if _is_any(path[-1], flags.type)
        and (path[-1].is_a("shape") or not flags.shapes)
        and not (flags.noIntermediate and get(path[-1], "intermediateObject"))
    ] or None


@command("listConnections", "source/s destination/d plugs/p connections/c shapes/sh type/t:str")
def list_connections(arguments, flags):
    def spelled(plug):
        return f"{names.plug_owner(plug).name()}.{plug.text()}"

    found = []
    for item in required_targets(arguments):
        asked = names.find_plug(item.name(long=True)) if item.suffix else None
        node = asked.node if asked else item.node
        links = list(node.inputs.items()) if flags.get("source", True) else []
        for steps, other in links + (node.outputs if flags.get("destination", True) else []):
            within = not asked or (len(steps) >= len(asked.steps) and overlap(steps, asked.steps))
            if not within or not _is_any(other.node, flags.type):
                continue
            owner = names.plug_owner(other)
            if other.node.is_a("shape") and not flags.shapes:
                owner = Item.at(owner.path[:-1])
            found += [spelled(Plug(node, steps))] if flags.connections else []
            found.append(spelled(other) if flags.plugs else owner.name())
    return found or None


@command("listHistory")
def list_history(arguments, _flags):
    shape = required_targets(arguments)[0].shape().node
    if not shape.is_a("mesh"):
        raise not_modelled("the history of anything but a mesh")
    return [names.node_name(node) for node in (shape, *upstream(shape))]
