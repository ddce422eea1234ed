"""Reads a Maya ASCII file into the scene: as the scene itself, as an import or as a reference."""

import re
from pathlib import Path

from ..application import scene
from ..graph import defaults, names
from ..graph.node_types import type_in_file
from ..graph.nodes import instance_number
from ..units import CENTIMETRES, RADIANS, Units, short_name
from . import references, syntax
from .attribute_text import read_add_attr, read_set_attr
from .mesh_text import MeshReader


class Reader:
    def __init__(self, path, namespace="", reference=None, importing=False):
        self.path = path
        self.prefix = f"{namespace}:" if namespace else ""
        self.reference = reference
        self.importing = importing
        self.is_main = not (reference or importing)
        self.units = Units()
        self.node = None
        self.made = []
        #: Nodes may be renamed on the way in, so the file's own names are kept to resolve its statements.
        self.by_file_name = {}
        self.file_names = {}
        self.meshes = {}
        self.connections = []
        self.nested = {}

    def read(self):
        text = syntax.decode(Path(self.path).read_bytes())
        if not text.startswith("//Maya ASCII"):
            raise RuntimeError(f"Unrecognized file type: {self.path}")
        was_loading, scene().loading = scene().loading, True
        try:
            for statement in syntax.statements(text):
                command, *arguments = syntax.words(statement) or [""]
                if command in COMMANDS:
                    COMMANDS[command](self, arguments, statement)
            for node, mesh in self.meshes.items():
                node.baked_mesh = mesh.finish(node, CENTIMETRES[self.units.linear])
            self._finish()
        finally:
            scene().loading = was_loading
            scene().cache.clear()
        return self.made

    def _finish(self):
        for reference in self.nested.values():
            reference.attach(self.find(reference.node_name), self)
        references.resolve_placeholders(self, [link for link in self.connections if ".phl[" in link[0] + link[1]])
        for reference in self.nested.values():
            if reference.wanted:
                reference.load(must_exist=False)
        for reference in self.nested.values():
            reference.retry_edits()
        for source, target, next_free in self.connections:
            if ".phl[" not in source + target:
                self._connect(self.plug(source), self.plug(target), next_free)

    def _connect(self, source, target, next_free):
        if source and target:
            if next_free and target.logical_index is None:
                target.attribute.multi |= target.attribute.kind == "opaque"
                target = target.next_element()
            elif next_free and target.source:
                target = target.element(None).next_element()
            if target.source != source and (self.is_main or not target.source):
                scene().connect(source, target)

    def qualified(self, name):
        """A name from this file as the scene spells it."""
        node, dot, attribute = name.partition(".")
        parts = [part if not part or part[0] == ":" else self.prefix + part for part in node.split("|")]
        return "|".join(parts) + dot + attribute

    def find(self, name):
        parts = name.lstrip("|").split("|")
        for node in self.by_file_name.get(parts[-1], []):
            for path in node.paths() or [(node,)]:
                spelled = [self.file_names.get(step) for step in path]
                if (spelled if name[0] == "|" else spelled[-len(parts) :]) == parts:
                    return names.Item(node, path if node.parents else ())
        if name[0] == ":" and not scene().by_name[name[1:]]:
            defaults.built_in(scene(), name[1:], "openPBRSurface" if "openPBR" in name else name[1:].rstrip("1"))
        return next(iter(names.find(self.qualified(name))), None)

    def plug(self, text):
        name, _, attribute = text.partition(".")
        item = self.find(name)
        return item and item.node.plug(attribute, instance_number(item.path) if item.path else None, keep_unknown=True)

    def _create_node(self, arguments, _):
        flags, (type_name,) = syntax.split_flags(arguments, ("s", "ss"))
        name = flags.get("n", f"{type_name}1")
        existing = next((node for node in scene().by_name[name] if node.shared), None)
        if existing and ("s" in flags or (self.is_main and existing.type.name.startswith("displayLayer"))):
            node, self.node = existing, existing if self.is_main else None
            if self.is_main:
                node.values.clear()
        else:
            parent = self.find(flags["p"]) if "p" in flags else None
            if "p" in flags and not parent:
                raise RuntimeError(f"Error reading file: {name} has no parent {flags['p']}.")
            node_type = type_in_file(str(type_name), bool(parent))
            node = self.node = scene().add(node_type, self.prefix + name, parent and parent.node)
            node.shared, node.reference = "s" in flags and self.is_main, self.reference
            self.made.append(node)
            if node.is_a("mesh"):
                self.meshes[node] = MeshReader()
        self.by_file_name.setdefault(name, []).append(node)
        self.file_names[node] = name

    def _select(self, arguments, _):
        item = self.find(arguments[-1])
        self.node = item.node if item and self.is_main else None

    def _rename(self, arguments, _):
        if self.node and arguments[0] == "-uid" and not self.importing:
            self.node.uuid = str(arguments[1])

    def _add_attr(self, arguments, _):
        attribute = read_add_attr(arguments)
        if self.node and not self.node.attribute(attribute.name):
            attribute.from_reference = bool(self.reference)
            scene().add_attribute(self.node, attribute)

    def _set_attr(self, arguments, statement):
        flags, (name, *values) = syntax.split_flags(arguments, ("av",))
        node = self.node
        if not name.startswith("."):
            plug = self.plug(name)
            node, name = plug and plug.node, "." + name.partition(".")[2]
        if not node or (node in self.meshes and self.meshes[node].take(name[1:], values)):
            return
        if node.is_a("reference"):
            if name == ".ed" and self.file_names[node] in self.nested:
                self.nested[self.file_names[node]].edit_words = values
        elif not read_set_attr(node, name[1:], flags, values, self.units):
            node.kept_statements.append(statement + ";")

    def _parent(self, arguments, _):
        flags, items = syntax.split_flags(arguments, ("s", "nc", "r", "add", "w"))
        child, parent = self.find(items[0]), None if "w" in flags else self.find(items[1])
        if child and (parent or "w" in flags):
            if "add" not in flags:
                scene().remove_parent(child.node, child.node.parents[0])
            scene().add_parent(child.node, parent.node if parent else scene().world)

    def _connect_attr(self, arguments, _):
        flags, (source, target) = syntax.split_flags(arguments, ("na", "f"))
        self.connections.append((source, target, "na" in flags))

    def _lock_node(self, arguments, _):
        if self.node:
            self.node.locked = bool(syntax.number(syntax.split_flags(arguments)[0].get("l", "1")))

    def _current_unit(self, arguments, _):
        flags, _ = syntax.split_flags(arguments)
        self.units = Units(short_name(flags["l"], CENTIMETRES), short_name(flags["a"], RADIANS), flags["t"])

    def _file_info(self, arguments, _):
        if self.is_main:
            scene().file_info[str(arguments[0])] = str(arguments[1])

    def _file(self, arguments, _):
        flags, (path,) = syntax.split_flags(arguments, ("r",))
        node_name = flags.get("rfn")
        if flags.get("rdi") == "1" or ("r" in flags and node_name not in self.nested):
            namespace = flags.get("ns", flags.get("rpr", ":")).strip(":")
            reference = references.Reference(str(path), (self.prefix + namespace).strip(":"), self.reference)
            reference.node_name = node_name
            # `file -r` always says -dr 1; it is the -rdi line that marks a reference as unloaded.
            reference.wanted = "r" in flags or flags.get("dr") != "1"
            self.nested[node_name] = reference


COMMANDS = {
    "createNode": Reader._create_node,
    "select": Reader._select,
    "rename": Reader._rename,
    "addAttr": Reader._add_attr,
    "setAttr": Reader._set_attr,
    "parent": Reader._parent,
    "connectAttr": Reader._connect_attr,
    "lockNode": Reader._lock_node,
    "currentUnit": Reader._current_unit,
    "fileInfo": Reader._file_info,
    "file": Reader._file,
}


def open_scene(path):
    opened = defaults.start_scene()
    opened.path = path
    with opened.undo.suspended():
        # Scenes from before these settings were saved keep the defaults of their day.
        defaults.use_default_shader(opened, "lambert1")
        opened.set(opened.named("defaultColorMgtGlobals").plug("wsn"), "scene-linear Rec 709/sRGB")
        reader = Reader(path)
        reader.read()
        opened.units = reader.units
        _apply_saved_settings(opened)
    opened.modified = False


def _apply_saved_settings(opened):
    def stored(node_name, attribute):
        return next((n.values.get(n.plug(attribute).steps) for n in opened.by_name[node_name]), None)

    opened.seconds = stored("time1", "outTime") or 0.0
    for flag, frame in re.findall(r"-(min|max|ast|aet) (\S+)", stored("sceneConfigurationScriptNode", "b") or ""):
        opened.playback[flag] = opened.units.to_internal("time", float(frame))
    if opened.named("initialShadingGroup").plug("surfaceShader").source.node.name == "lambert1":
        defaults.use_default_shader(opened, stored("defaultRenderGlobals", "dss"))
    opened.cache.clear()
