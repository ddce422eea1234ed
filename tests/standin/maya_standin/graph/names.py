"""Finding nodes by name, and naming them as commands do."""

import re
from fnmatch import fnmatchcase
from typing import NamedTuple

from ..application import scene
from .nodes import Node, full_name, instance_number


class Item(NamedTuple):
    """What a name denotes: a node, its path if it has one, and any attribute or components after the dot."""

    node: Node
    path: tuple = ()
    suffix: str = ""

    @staticmethod
    def of(node):
        return Item(node, next(iter(node.paths()), ()))

    @staticmethod
    def at(path):
        return Item(path[-1], path)

    def name(self, long=False):
        name = (full_name(self.path) if long else partial_name(self.path)) if self.path else self.node.name
        return f"{name}.{self.suffix}" if self.suffix else name

    def shape(self):
        """The item itself, or a transform's only visible shape."""
        shapes = [s for s in self.node.shapes() if not s.values.get(s.plug("io").steps)]
        return Item(shapes[0], (*self.path, shapes[0]), self.suffix) if len(shapes) == 1 else self

    def plug(self):
        """Like Maya, looks on a transform's shape too."""
        for item in (self, self.shape()):
            plug = item.node.plug(self.suffix, instance_number(item.path) if item.path else None)
            if plug:
                return plug
        return None


def _matches(node, pattern):
    if "*" not in pattern and "?" not in pattern:
        return node.name == pattern
    return fnmatchcase(node.name, pattern) and node.name.count(":") == pattern.count(":")


def find(text):
    name, _, suffix = text.partition(".")
    parts = [part.lstrip(":") for part in name.lstrip("|").split("|")]
    if "*" in parts[-1] or "?" in parts[-1]:
        nodes = [node for node in scene().nodes if _matches(node, parts[-1])]
    else:
        nodes = scene().by_name.get(parts[-1], [])
    found = []
    for node in nodes:
        if not node.is_a("dagNode") and "|" not in name:
            found.append(Item(node, (), suffix))
        for path in node.paths():
            fits = len(path) == len(parts) if name.startswith("|") else len(path) >= len(parts)
            if fits and all(map(_matches, reversed(path), reversed(parts))):
                found.append(Item(node, path, suffix))
    return found


def first_of_each_node(items):
    firsts = {}
    for item in items:
        firsts.setdefault(item.node, item)
    return list(firsts.values())


def find_each(text):
    return first_of_each_node(find(text))


def find_one(text, error=ValueError):
    found = find_each(text)
    if len(found) != 1:
        raise error(f"{'More than one' if found else 'No'} object matches name: {text}")
    return found[0]


def find_plug(text, error=ValueError):
    plug = find_one(text, error).plug()
    if plug is None:
        raise error(f"No object matches name: {text}")
    return plug


def partial_name(path):
    for count in range(1, len(path) + 1):
        name = full_name(path[-count:])[1:]
        if len(find(name)) == 1:
            return name
    return full_name(path)


def node_name(node):
    return Item.of(node).name()


def plug_owner(plug):
    """The instance that a plug belongs to."""
    top, index = plug.steps[0]
    paths = plug.node.paths()
    if top.per_instance and index is not None and index < len(paths):
        return Item.at(paths[index])
    return Item.of(plug.node)


def unique_name(wanted, node):
    """DAG nodes may share a name unless they are siblings."""
    by_name = scene().by_name
    others = [other for other in by_name.get(wanted, []) if other is not node]
    if "#" not in wanted and all(o.parents and node.parents and not set(o.parents) & set(node.parents) for o in others):
        return wanted
    stem, digits = re.fullmatch(r"(.*?)(\d*)#?", wanted).groups()
    number = int(digits or 0) + 1
    while by_name.get(f"{stem}{number}", []) not in ([], [node]):
        number += 1
    return f"{stem}{number}"


def legal_name(wanted):
    name = re.sub(r"[^\w:#]", "_", wanted.lstrip(":")).lstrip("0123456789")
    if not name:
        raise RuntimeError("New name has no legal characters.")
    return name


def shape_name(transform_name):
    stem, digits = re.fullmatch(r"(.*?)(\d*)", transform_name).groups()
    return f"{stem}Shape{digits}"
