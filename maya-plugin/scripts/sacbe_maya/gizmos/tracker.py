"""Finds the nodes with components and tells the cache what changed. Callbacks are hints, and a sweep backs them."""

from __future__ import annotations

import itertools
from collections import deque
from collections.abc import Iterator
from typing import Any

from maya.api import OpenMaya as om
from sacbe import _native

from .. import callbacks
from ..scene import dag
from ..scene.registry import Registry
from .cache import LineCache
from .reading import has_components

_REDRAW_BUDGET_SECS = 0.008
_IDLE_BUDGET_SECS = 0.010
#: Steps for each tick. A step looks at one node, in about thirty calls into Maya.
_HURRIED_STEPS = 100
_IDLE_STEPS = 10
#: Reading a node again takes about as long as this many steps.
_STEPS_PER_READING = 10
#: How many driven nodes each redraw reads, in case they were dragged with no callback.
_POLLED_PER_REDRAW = 8


class Tracker:
    def __init__(self, scene: _native.GizmoScene) -> None:
        self._registry = Registry()
        self.cache = LineCache(scene, self._registry, self._watch)
        self._per_node: dict[int, list[Any]] = {}
        self._added: deque[om.MObjectHandle] = deque()
        self._selection: list[om.MObjectHandle] = []
        self._selected_keys: list[int] = []
        self._selection_changed = True
        self._polled: list[int] = []
        self._sweep, self._is_first_sweep = self._sweep_scene(), True
        self._selection_sweep: Iterator[None] = iter(())
        self._global = callbacks.Callbacks()
        add = self._global.add
        with self._global.all_or_none():
            add(lambda callback: om.MDGMessage.addNodeAddedCallback(callback, "dagNode"), self._on_added)
            add(lambda callback: om.MDGMessage.addNodeRemovedCallback(callback, "dagNode"), self._on_removed)
            add(om.MDagMessage.addAllDagChangesCallback, self._on_hierarchy)
            add(om.MDGMessage.addTimeChangeCallback, self._on_time)
            add(lambda callback: om.MEventMessage.addEventCallback("SelectionChanged", callback), self._on_selection)

    def close(self) -> None:
        self._global.remove_all()
        callbacks.remove(itertools.chain.from_iterable(self._per_node.values()))

    def before_redraw(self) -> None:
        """Timers stall during drags and playback, and redraws do not."""
        self._read_selection()
        self._polled = self._polled or [key for key in self._selected_keys if key in self.cache.driven]
        for _ in range(min(len(self._polled), _POLLED_PER_REDRAW)):
            self.cache.mark(self._polled.pop())
        self.cache.update(_REDRAW_BUDGET_SECS)

    def when_idle(self) -> None:
        for _ in range(min(len(self._added), _HURRIED_STEPS)):
            self._notice(self._added.popleft())
        # Maya tells only a node's own callbacks of a new attribute. Components mostly go to the selection.
        if not _advance(self._selection_sweep, _IDLE_STEPS):
            self._selection_sweep = map(self._notice, self._selection)
        if not _advance(self._sweep, _HURRIED_STEPS if self._is_first_sweep else _IDLE_STEPS):
            self._sweep, self._is_first_sweep = self._sweep_scene(), False
        self._read_selection()
        self.cache.update(_IDLE_BUDGET_SECS)

    def _notice(self, handle: om.MObjectHandle) -> None:
        """Starts on a node that has components and is not yet followed."""
        if handle.isValid() and handle.object().hasFn(om.MFn.kTransform) and has_components(handle.object()):
            key = self._registry.key(handle.object())
            if not self.cache.readings.get(key):
                self.cache.mark(key)

    def _sweep_scene(self) -> Iterator[None]:
        """Keeps handles and indices, since an iterator of Maya's would not survive edits between steps."""
        waiting = [(om.MObjectHandle(om.MItDag().currentItem()), 0)]
        while waiting:
            handle, index = waiting.pop()
            if handle.isValid() and index < om.MFnDagNode(handle.object()).childCount():
                child = om.MFnDagNode(handle.object()).child(index)
                waiting += [(handle, index + 1), (om.MObjectHandle(child), 0)]
                self._notice(om.MObjectHandle(child))
                yield
        for key in list(self.cache.readings):
            self.cache.mark(key)
            yield from itertools.repeat(None, _STEPS_PER_READING)

    def _read_selection(self) -> None:
        if not self._selection_changed:
            return
        self._selection_changed = False
        selection: om.MSelectionList = om.MGlobal.getActiveSelectionList()
        self._selection, paths = [], set()
        for index in range(selection.length()):
            node = selection.getDependNode(index)
            if node.hasFn(om.MFn.kTransform):
                self._selection.append(om.MObjectHandle(node))
                paths.add((*dag.path_keys(self._registry, selection.getDagPath(index)), self._registry.key(node)))
        self._selected_keys = [path[-1] for path in paths]
        self._selection_sweep, self._polled = map(self._notice, self._selection), []
        self.cache.select(paths)

    def _watch(self, key: int, is_wanted: bool) -> None:
        node = self._registry.node(key)
        if node is None or not is_wanted:
            callbacks.remove(self._per_node.pop(key, ()))
        elif key not in self._per_node:
            kinds = om.MNodeMessage.addAttributeChangedCallback, om.MNodeMessage.addNodeDirtyPlugCallback
            self._per_node[key] = [register(node, self._on_plug, key) for register in kinds]

    def _on_plug(self, *arguments: Any) -> None:
        self.cache.mark(arguments[-1])

    def _on_added(self, node: om.MObject, *_: object) -> None:
        self._added.append(om.MObjectHandle(node))
        self._on_node(node)

    def _on_removed(self, node: om.MObject, *_: object) -> None:
        """Undo may bring it back without its callbacks, so it then gets new ones."""
        key = self._registry.find(node)
        if key is not None:
            callbacks.remove(self._per_node.pop(key, ()))
        self._on_node(node)

    def _on_node(self, node: om.MObject) -> None:
        key = self._registry.find(node)
        if key is not None and key in self.cache.readings:
            self.cache.mark(key)

    def _on_hierarchy(self, _message: int, first: om.MDagPath, second: om.MDagPath, *_: object) -> None:
        self._selection_changed = True
        for path in (first, second):
            if path.isValid() and path.length():
                self._on_node(path.node())

    def _on_time(self, *_: object) -> None:
        for key in self.cache.driven:
            self.cache.mark(key)

    def _on_selection(self, *_: object) -> None:
        self._selection_changed = True


def _advance(work: Iterator[None], steps: int) -> bool:
    """Tells whether there may be more to do."""
    return sum(1 for _ in itertools.islice(work, steps)) == steps
