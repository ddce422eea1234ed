"""Nodes, their plugs, and DAG paths. A path is a tuple of nodes that leaves out the world."""

import itertools
import re
import uuid
from typing import NamedTuple

from .attributes import Attribute

STEP = re.compile(r"(\w+)(?:\[(\d+)\])?")


def new_uuid():
    return str(uuid.uuid4()).upper()


class Node:
    def __init__(self, node_type, name):
        self.type = node_type
        self.name = name
        self.uuid = new_uuid()
        self.serial = 0
        self.in_scene = False
        self.destroyed = False
        self.locked = False
        self.shared = False
        self.default = False
        self.written = True
        #: A plug-in node's MPxNode.
        self.proxy = None
        self.reference = None
        self.parents = []
        self.children = []
        self._numbers = self._finished = None
        #: One of Maya's own DAG nodes, which only the API shows.
        self.hidden = False
        self.dynamic = []
        self.opaque = {}
        # Keyed by a plug's steps.
        self.values = {}
        self.held = {}
        self.states = {}
        self.inputs = {}
        self.outputs = []
        #: The same, by their first step, since a shape has one for each of its instances.
        self.outputs_from = {}
        self.dirty = set()
        self.baked_mesh = None
        #: Statements of the opened file that the stand-in does not understand, to be saved again.
        self.kept_statements = []

    def __repr__(self):
        return f"<{self.type.name} {self.name}>"

    def is_a(self, type_name):
        return type_name in self.type.lineage

    def dynamic_attributes(self):
        """It is kept until `forget_attributes`."""
        if self._finished is None:
            self._finished = [member for top in self.dynamic if top.finished for member in top.family()]
        return self._finished

    def forget_attributes(self):
        self._finished = None

    def attributes(self):
        return self.type.attributes + self.dynamic_attributes()

    def attribute(self, name):
        return self.type.by_name.get(name) or next(
            (attribute for attribute in self.dynamic_attributes() if name in (attribute.name, attribute.short)), None
        )

    def plug(self, text, instance=None, keep_unknown=False):
        """The plug for text like `iog[0].og[1]`, or None. `instance` fills in an omitted per-instance index."""
        indices, attribute = {}, None
        for step in text.split("."):
            match = STEP.fullmatch(step)
            if not match:
                return None
            outer, attribute = attribute, self.attribute(match[1])
            misplaced = attribute and outer and outer not in attribute.lineage()
            if not attribute or misplaced or (match[2] and not attribute.multi):
                if not keep_unknown:
                    return None
                unknown = Attribute(match[1], match[1], "opaque", multi=bool(match[2]), parent=outer)
                attribute = self.opaque.setdefault((outer, match[1]), unknown)
            if match[2]:
                indices[attribute] = int(match[2])
        return Plug(self, tuple((a, indices.get(a, instance if a.per_instance else None)) for a in attribute.lineage()))

    def connections(self):
        incoming = [(source, Plug(self, steps)) for steps, source in self.inputs.items()]
        return incoming + [(Plug(self, steps), target) for steps, target in self.outputs if target.node is not self]

    def paths(self):
        return list(self.instance_numbers())

    def instance_numbers(self):
        """By path. It is kept until `forget_paths`."""
        if self._numbers is None:
            paths = [(*path, self) for parent in self.parents for path in parent.instance_numbers()]
            self._numbers = {(): 0} if self.is_a("world") else dict(zip(paths, itertools.count()))
        return self._numbers

    def forget_paths(self):
        for node in self.subtree():
            node._numbers = None

    def subtree(self):
        return list(dict.fromkeys([self, *(node for child in self.children for node in child.subtree())]))

    def shapes(self):
        return [child for child in self.children if child.is_a("shape")]


def overlap(a, b):
    """Whether one plug's steps lead into the other's."""
    return all(x is y and (i == j or i is None or j is None) for (x, i), (y, j) in zip(a, b))


class Plug(NamedTuple):
    node: Node
    #: (attribute, logical index or None) from the top-level attribute down.
    steps: tuple

    @property
    def attribute(self):
        return self.steps[-1][0]

    @property
    def logical_index(self):
        return self.steps[-1][1]

    @property
    def is_array(self):
        return self.attribute.multi and self.logical_index is None

    @property
    def source(self):
        return self.node.inputs.get(self.steps)

    def destinations(self):
        return [target for steps, target in self.node.outputs_from.get(self.steps[0], ()) if steps == self.steps]

    def parent(self):
        return Plug(self.node, self.steps[:-1]) if len(self.steps) > 1 else None

    def children(self):
        return [Plug(self.node, (*self.steps, (child, None))) for child in self.attribute.children]

    def child(self, name):
        return next(child for child in self.children() if name in (child.attribute.name, child.attribute.short))

    def leaves(self):
        return [leaf for child in self.children() for leaf in child.leaves()] or [self]

    def element(self, index):
        return Plug(self.node, (*self.steps[:-1], (self.attribute, index)))

    def indices(self):
        depth, node = len(self.steps) - 1, self.node
        outputs = node.outputs_from.get(self.steps[0], ()) if depth and self.steps[0][1] is not None else node.outputs
        used = [*node.values, *node.inputs, *(steps for steps, _ in outputs)]
        top = self.steps[0][0]
        within = [s for s in used if s[0][0] is top and len(s) > depth]
        is_whole = self.steps == ((top, None),)
        found = {s[depth][1] for s in within if is_whole or overlap(s, self.steps)}
        return sorted(found - {None})

    def elements(self):
        return [self.element(index) for index in self.indices()]

    def next_element(self):
        return self.element(max(self.indices(), default=-1) + 1)

    def driver(self):
        """The plug that feeds this one, directly or through a connected compound."""
        if self.source or len(self.steps) == 1 or not self.node.inputs:
            return self.source
        whole = self.parent().driver()
        if whole and whole.attribute.children and self.attribute in self.parent().attribute.children:
            return whole.children()[self.parent().attribute.children.index(self.attribute)]
        return whole

    def state(self, name):
        """`lock`, `keyable` or `channelBox`."""
        own = self.node.states.get((self.steps, name), name == "keyable" and self.attribute.keyable)
        return own or (name == "lock" and len(self.steps) > 1 and self.parent().state(name))

    def text(self, long=True, instance_index=True, full=False):
        parts = []
        for position, (attribute, index) in enumerate(self.steps, 1):
            name = attribute.name if long else attribute.short
            if index is not None and (instance_index or not attribute.per_instance):
                parts.append(f"{name}[{index}]")
            elif full or attribute.multi or attribute.kind == "opaque" or position == len(self.steps):
                parts.append(name)
        return ".".join(parts)


def is_valid(path):
    return not path or (path[-1].in_scene and path in path[-1].instance_numbers())


def instance_number(path):
    return path[-1].instance_numbers()[path]


def full_name(path):
    return "".join(f"|{node.name}" for node in path)


def paths_below(path):
    yield path
    for child in path[-1].children:
        yield from paths_below((*path, child))
