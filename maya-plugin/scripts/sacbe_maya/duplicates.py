"""Mends the entity links of a duplicate, which Maya cuts or leaves on the original.

Maya does not say what was copied from what. An original is taken to be a sibling with the same tree and values that
lies in the same place, or else the one that was selected. In doubt nothing is linked, since an empty link is reported.
"""

from __future__ import annotations

from collections.abc import Container, Iterator
from typing import Any, Optional

from maya import cmds
from maya.api import OpenMaya as om

from . import attributes, moving, report
from .callbacks import Callbacks
from .scene import dag, plugs
from .scene.registry import Registry

#: For each link plug of a copy, by name, the key of its target.
Links = dict[str, Optional[int]]


class DuplicateWatcher:
    def __init__(self, callbacks: Callbacks) -> None:
        self._while_duplicating = Callbacks()
        self._selected: list[om.MObjectHandle] = []
        self._added: list[om.MObjectHandle] = []
        callbacks.add(om.MModelMessage.addBeforeDuplicateCallback, self._before)
        callbacks.add(om.MModelMessage.addAfterDuplicateCallback, self._after)

    def close(self) -> None:
        self._while_duplicating.remove_all()
        self._selected, self._added = [], []

    def _before(self, *_: object) -> None:
        self.close()
        if not (om.MGlobal.isUndoing() or om.MGlobal.isRedoing()):
            self._selected = [om.MObjectHandle(node) for node in _selection()]
            self._while_duplicating.add(
                lambda callback: om.MDGMessage.addNodeAddedCallback(callback, "transform"),
                lambda node, *_: self._added.append(om.MObjectHandle(node)),
            )

    def _after(self, *_: object) -> None:
        selected, added = ([it.object() for it in held if it.isValid()] for held in (self._selected, self._added))
        self.close()
        # Made within the duplicate command, these edits are part of its undo step.
        if any(_link_attributes(node) for node in added):
            _Duplicate(selected, added).mend()


class _Duplicate:
    def __init__(self, selected: list[om.MObject], added: list[om.MObject]) -> None:
        self._registry = Registry()
        self._key = self._registry.key
        self._new = set(map(self._key, added))
        self._roots = [it for it in added if not any(above and self._is_new(above) for above in _parents(it))]
        now = _selection()
        self._selected = dict(zip(map(self._key, now), selected)) if len(now) == len(selected) else {}
        self._siblings: dict[int, dict[object, list[om.MObject]]] = {}

    def _is_new(self, node: om.MObject) -> bool:
        return self._key(node) in self._new

    def mend(self) -> None:
        originals = list(map(self._originals, self._roots))
        selected = [self._selected.get(self._key(root)) for root in self._roots]
        if len(selected) > 1 and all(it is not None and it in choices for it, choices in zip(selected, originals)):
            originals = [[it] for it in selected if it is not None]
        trees = [[self._pair(it, root) for it in choices] for root, choices in zip(self._roots, originals)]
        # `None` where it is in doubt whether the node was copied.
        copies = {
            old: None if choices[1:] else new for choices in trees for tree in choices for old, new in tree.items()
        }
        for root, choices in zip(self._roots, trees):
            wanted = [self._links(tree, copies if trees[1:] else {}) for tree in choices]
            if wanted and all(links == wanted[0] and None not in links.values() for links in wanted):
                self._connect(wanted[0])
            elif any(map(_link_attributes, _tree(root))):
                self._cut_links(root, copies)
                report.warning(f"check the links in {dag.unique_name(root)}: it is unclear what it is a copy of")

    def _pair(self, original: om.MObject, copy: om.MObject) -> dict[int, int]:
        return dict(zip(map(self._key, _tree(original)), map(self._key, _tree(copy))))

    def _originals(self, copy: om.MObject) -> list[om.MObject]:
        likeness = _likeness(copy)
        in_place = [it for it in self._siblings_by_place(copy).get(_place(copy), ()) if _likeness(it) == likeness]
        selected = self._selected.get(self._key(copy))
        if selected is None or selected in in_place or _likeness(selected) != likeness:
            return in_place
        # Duplicate with Transform moves the copy, perhaps onto a twin.
        return in_place or [selected]

    def _siblings_by_place(self, node: om.MObject) -> dict[object, list[om.MObject]]:
        parent: om.MObject = om.MFnDagNode(node).parent(0)
        key = -1 if parent.hasFn(om.MFn.kWorld) else self._key(parent)
        if key not in self._siblings:
            self._siblings[key] = {}
            for sibling in _children(parent):
                if not self._is_new(sibling):
                    self._siblings[key].setdefault(_place(sibling), []).append(sibling)
        return self._siblings[key]

    def _links(self, tree: dict[int, int], copies: dict[int, int | None]) -> Links:
        links: Links = {}
        for old, new in ((self._registry.node(old), self._registry.node(new)) for old, new in tree.items()):
            if old is not None and new is not None and self._is_new(new):
                for part in _connected_links(old):
                    target = self._key(_object_of(part.source().node()))
                    # What is inside this very tree wins, should one original have been copied several times.
                    wanted = tree.get(target, copies.get(target, target))
                    links[f"{dag.unique_name(new)}.{plugs.long_name(part)}"] = wanted
        return links

    def _cut_links(self, root: om.MObject, originals: Container[int]) -> None:
        """Those that still lead to what may be the original, as Duplicate Input Connections leaves them."""
        for node in filter(self._is_new, _tree(root)):
            for part in _connected_links(node):
                if self._key(_object_of(part.source().node())) in originals:
                    with moving.unlocked(attributes.plug_name(part)):
                        attributes.set_link(part, None)

    def _connect(self, links: Links) -> None:
        for name, key in links.items():
            node, _, attribute = name.partition(".")
            top, _, index = attribute.rstrip("]").partition("[")
            plug = attributes.plug_of(node, top)
            plug = plug.elementByLogicalIndex(int(index)) if index else plug
            source = _object_of(plug.source().node()) if plug.isDestination else None
            target = None if key is None else self._registry.node(key)
            # Duplicate Input Graph copies the targets too, and has linked to them.
            if target is not None and not (source is not None and (source == target or self._is_new(source))):
                with moving.unlocked(*([f"{node}.{top}", name] if plug.isLocked else [])):
                    cmds.connectAttr(f"{dag.unique_name(target)}.message", name, force=True)


def _selection() -> list[om.MObject]:
    return [dag.node_named(name) for name in cmds.ls(selection=True, long=True, transforms=True) or []]


def _parents(node: om.MObject) -> list[om.MObject]:
    return [it for it in dag.parents(node) if it is not None]


def _object_of(node: om.MObject) -> om.MObject:
    return _parents(node)[0] if node.hasFn(om.MFn.kShape) else node


def _children(node: om.MObject) -> list[om.MObject]:
    described = om.MFnDagNode(node)
    children = map(described.child, range(described.childCount()))
    return [it for it in children if it.hasFn(om.MFn.kTransform) and dag.is_scene_node(it)]


def _tree(root: om.MObject) -> Iterator[om.MObject]:
    pending = [root]
    while pending:
        yield (node := pending.pop())
        pending += _children(node)


def _place(node: om.MObject) -> object:
    """With the pivot, since frozen objects all have the same matrix."""
    matrix, pivot = (om.MFnDependencyNode(node).findPlug(name, False) for name in ("matrix", "rotatePivot"))
    entries: Any = plugs.matrix(matrix)
    return tuple(round(it, 4) for it in (*entries, *plugs.numbers(pivot)))


def _link_attributes(node: om.MObject) -> list[str]:
    described = om.MFnDependencyNode(node)
    names = [name for name, _ in plugs.own_attributes(described)]
    return [name for name in names if described.attribute(name).hasFn(om.MFn.kMessageAttribute)]


def _connected_links(node: om.MObject) -> list[om.MPlug]:
    tops = [om.MFnDependencyNode(node).findPlug(name, False) for name in _link_attributes(node)]
    return [part for top in tops for part in attributes.parts(top) if part.isDestination]


def _likeness(root: om.MObject) -> list[object]:
    """What a copy has in common with its original, whatever the options of Duplicate Special."""
    found: list[object] = []
    for node in _tree(root):
        links, values = _link_attributes(node), attributes.read_all(dag.unique_name(node))
        found.append((len(_children(node)), {name: None if name in links else it for name, it in values.items()}))
    return found
