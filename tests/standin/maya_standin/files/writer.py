"""Saves the scene as Maya ASCII."""

import re
from pathlib import Path

from ..application import maya, not_modelled, scene
from ..graph import names
from ..graph.nodes import full_name, new_uuid
from ..units import LONG_NAMES
from .attribute_text import add_attr_flags, real, set_attr_statements
from .mesh_text import mesh_statements
from .references import ADD_ATTR, BOTH_INSIDE, CONNECT, SOURCE_INSIDE, TARGET_INSIDE
from .syntax import quote


def _name(item):
    if item.node.default:
        return ":" + item.node.name
    return item.name(long=len(names.find(item.node.name)) > 1)


def _name_in_file(path):
    """Until the reference edits are applied, what lies under a referenced node is under its foster parent."""
    referenced = [place for place, node in enumerate(path) if node.reference]
    if not referenced:
        return _name(names.Item.at(path))
    return f"|{path[referenced[-1]].reference.lineage()[-1].foster_name}{full_name(path[referenced[-1] + 1 :])}"


def _plug_name(plug):
    return f"{_name(names.plug_owner(plug))}.{plug.text(long=False, instance_index=False)}"


def _paths_in_file(node, order):
    """An instance's parents come back in the order in which the file gives them."""
    if node is scene().world:
        return [()]
    parents = sorted(node.parents, key=lambda parent: order.get((parent, node), 0))
    return [(*path, node) for parent in parents for path in _paths_in_file(parent, order)]


def _renumbered(node, lines):
    """Statements name an instance by the number that it will have when the file is read."""
    if not node.is_a("mesh") or len(node.paths()) < 2:
        return lines
    order, seen = {}, set()

    def visit(parent):
        for child in parent.children:
            order[parent, child] = len(order)
            if child not in seen:
                seen.add(child)
                visit(child)

    visit(scene().world)
    later = {path: number for number, path in enumerate(_paths_in_file(node, order))}
    numbers = {str(number): later[path] for number, path in enumerate(node.paths())}
    return [re.sub(r'(?<="\.iog\[)\d+', lambda old: str(numbers.get(old[0], old[0])), line) for line in lines]


def _body(node):
    lines = [f"addAttr {add_attr_flags(attribute)};" for attribute in node.dynamic_attributes()]
    lines += _renumbered(node, set_attr_statements(node))
    if node.baked_mesh and not node.plug("inMesh").source:
        lines += mesh_statements(node)
    return [f"\t{line}" for line in lines + node.kept_statements]


def _creation(node, parent=None, extra=()):
    """`parent` is a path, or the name of a foster parent."""
    under = f" -p {quote(parent if isinstance(parent, str) else _name_in_file(parent))}" if parent else ""
    shared = " -s" if node.shared and not node.type.name.startswith("displayLayer") else ""
    yield f"createNode {node.type.name}{shared} -n {quote(node.name)}{under};"
    yield f'\trename -uid "{node.uuid}";'
    yield from _body(node)
    yield from extra
    if node.locked:
        yield "lockNode -l 1 ;"


def _dag():
    """An instanced node is created under its first parent, and added to the others afterwards."""
    first_path, later = {}, []

    def visit(parent, path):
        for node in parent.children:
            if node in first_path:
                if any(step.reference for step in (*path, *first_path[node])):
                    raise not_modelled("saving instances of what lies under a referenced node")
                under = quote(_name(names.Item.at(path))) if path else "-w"
                later.append(f"parent -s -nc -r -add {quote(names.Item.at(first_path[node]).name(True))} {under} ;")
            elif not node.reference and node.written:
                first_path[node] = (*path, node)
                yield from _creation(node, path)
                yield from visit(node, first_path[node])

    yield from visit(scene().world, ())
    for reference in scene().references:
        fostered = reference.fostered() if reference.loaded and not reference.parent else []
        if fostered:
            yield f"createNode fosterParent -n {quote(reference.foster_name)};"
            yield f'\trename -uid "{new_uuid()}";'
        for node in fostered:
            first_path[node] = node.paths()[0]
            yield from _creation(node, reference.foster_name)
            yield from visit(node, first_path[node])
    yield from later


def _reference_header():
    def line(reference, mode, deferred):
        relative = reference.namespace.removeprefix(reference.parent.namespace if reference.parent else "").strip(":")
        return (
            f"file {mode} -ns {quote(relative or ':')}{' -dr 1' if deferred else ''} -rfn {quote(reference.node.name)}"
            f' -op "v=0;" -typ "mayaAscii" {quote(reference.written_path)};'
        )

    tops = [reference for reference in scene().references if not reference.parent]
    for top in tops:
        for reference in scene().references:
            if top in reference.lineage():
                yield line(reference, f"-rdi {len(reference.lineage())}", not reference.loaded)
    yield from (line(top, "-r", True) for top in tops)


class _Placeholders:
    """Connections into and out of references pass through each reference node's placeHolderList."""

    def __init__(self):
        self.links = {}

    def edits_statement(self, reference):
        name, lines, count = reference.node.name, [], 0
        for code, arguments in reference.edits():
            if code != CONNECT:
                first = arguments[0] if code == ADD_ATTR else quote(arguments[0])
                lines.append(" ".join([str(code), first, *map(quote, arguments[1:])]))
                continue
            *plugs, ends = arguments
            link, holders = self.links.setdefault(tuple(plugs), list(plugs)), []
            inside = {BOTH_INSIDE: (0, 1), SOURCE_INSIDE: (0,), TARGET_INSIDE: (1,)}[ends]
            for end in inside:
                count += 1
                link[end] = f"{name}.phl[{count}]"
                holders.append(f"{name}.placeHolderList[{count}]")
            words = [name, *(plugs[end] for end in inside), *holders, ""]
            lines.append(f"{CONNECT} {ends} " + " ".join(map(quote, words)))
        if count:
            yield f'\tsetAttr -s {count} ".phl";'
            yield from (f'\tsetAttr ".phl[{index}]" 0;' for index in range(1, count + 1))
        header = [quote(name), f"{quote(name)} 0"] + ([f"{quote(name)} {len(lines)}"] if lines else [])
        yield '\tsetAttr ".ed" -type "dataReferenceEdits" \n\t\t' + "\n\t\t".join(header + lines) + ";"

    def connections(self):
        for source, target in self.links.values():
            next_free = " -na" if target.endswith((".dagSetMembers", ".groupNodes")) else ""
            target = (
                target.replace(".dagSetMembers", ".dsm").replace(".groupNodes", ".gn").replace(".surfaceShader", ".ss")
            )
            yield f"connectAttr {quote(source)} {quote(target)}{next_free};"


def _connections(nodes):
    for node in nodes:
        for source, target in node.connections():
            if target.node is not node or source.node.reference or (source.node.default and node.default):
                continue
            next_free = target.attribute.kind == "message" and target.attribute.multi and not target.attribute.dynamic
            written = _plug_name(target.element(None) if next_free else target)
            yield f"connectAttr {quote(_plug_name(source))} {quote(written)}{' -na' if next_free else ''};"


def _store_playback():
    current = scene()
    with current.undo.suspended():
        name = "sceneConfigurationScriptNode"
        script = current.named(name) if current.by_name[name] else current.create("script", name, st=6)
    frames = "".join(f"-{flag} {real(current.units.to_ui('time', at))} " for flag, at in current.playback.items())
    script.values[script.plug("before").steps] = f"playbackOptions {frames}"
    clock = current.named("time1")
    clock.values[clock.plug("outTime").steps] = current.seconds


def _lines(file_name):
    current, year = scene(), maya().behaviour.year
    units, placeholders = current.units, _Placeholders()
    yield from (f"//Maya ASCII {year} scene", f"//Name: {file_name}", "//Codeset: UTF-8")
    yield from _reference_header()
    yield f'requires maya "{year}";'
    # Even a node that is not written makes the file require its plug-in.
    for name, registered in maya().plugin_types.items():
        if any(node.type is registered.type for node in current.nodes):
            plugin = registered.plugin
            yield f"requires -nodeType {quote(name)} {quote(plugin.name)} {quote(plugin.version)};"
    yield f"currentUnit -l {LONG_NAMES[units.linear]} -a {LONG_NAMES[units.angle]} -t {units.time};"
    current.file_info.update(product=f"Maya {year}", version=str(year))
    yield from (f"fileInfo {quote(key)} {quote(text)};" for key, text in current.file_info.items())
    yield from _dag()
    own = [node for node in current.nodes if not node.reference]
    reference_of = {reference.node: reference for reference in current.references}
    for node in own:
        if not node.default and not node.is_a("dagNode"):
            edits = placeholders.edits_statement(reference_of[node]) if node in reference_of else ()
            yield from _creation(node, extra=edits)
    for node in own:
        body = _body(node) if node.default else []
        if body or node.name == "time1":
            yield from (f"select -ne :{node.name};", *body)
    yield from placeholders.connections()
    yield from _connections(own)
    yield f"// End of {file_name}"


def save_scene(file):
    _store_playback()
    path = Path(file)
    text = "\n".join(_lines(path.name)) + "\n"
    try:
        path.write_bytes(text.encode())
    except OSError as error:
        raise RuntimeError(f"Could not save file {path}: {error}") from None
