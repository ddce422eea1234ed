"""Reads what was marked, and from time to time everything, a slice at a time."""

from __future__ import annotations

import itertools
import math
import time

from maya.api import OpenMaya as om
from sacbe import _native

from ..scene import dag
from ..scene.nodes import NodeReader
from ..scene.records import NodeRecord, Sliced
from ..scene.registry import Registry
from ..scene.surroundings import References, read_references, read_surroundings
from .poses import Poser
from .relation import Relation
from .watcher import Watcher

#: A long run of edits is shown in parts this far apart. Shorter ones arrive whole.
_LONGEST_HOLD_SECS = 0.25
#: How much of the selection is read for each frame of playback. The sweep afterwards finds the rest.
_MOST_POLLED = 16


def _is_placed(node: om.MObject | None) -> bool:
    return node is not None and node.hasFn(om.MFn.kDagNode) and dag.is_scene_node(node)


class Mirror:
    """The state of one scene. File > New and Open start another."""

    def __init__(self, live: _native.LiveScene) -> None:
        self._live = live
        self._registry = Registry()
        self._poser = Poser(self._registry)
        self._references: References | None = read_references()
        self._reader = NodeReader(self._registry, read_surroundings(self._references))
        self._batch = _native.SceneBatch()
        self._batch.set_surroundings(self._reader.surroundings)
        self._held_since: float | None = None
        self._reading_numbers = itertools.count()
        #: The latest reading that has begun of each node that translation has, or will get.
        self._readings: dict[int, int] = {}
        #: The sweep that last read each node. A new set for each sweep would stall Maya whenever it grew.
        self._swept: dict[int, int] = {}
        self._driven = Relation()
        #: When an instance goes, Maya's message has no valid path to the node that remains.
        self._placed = Relation()
        self._restless: set[int] = set()
        #: Keyed nodes whose drag has paused.
        self._released: dict[int, None] = {}
        self._catching_up: Sliced[None] | None = None
        self.last_edit = time.monotonic()
        #: When the last finished sweep began.
        self.swept_from: float | None = None
        live.restart()
        self._sweep: Sliced[None] | None = self._sweep_all(self.last_edit)
        # Last, so that no failure above leaves its callbacks behind.
        self._watcher = Watcher(self._registry)

    def close(self) -> None:
        self._watcher.close()

    @property
    def is_behind(self) -> bool:
        return self._has_marks() or not self._watcher.dirtied <= self._restless or self._catching_up is not None

    def _has_marks(self) -> bool:
        watcher = self._watcher
        return bool(self._released or watcher.marked or watcher.added or watcher.strayed or watcher.played)

    @property
    def is_sweeping(self) -> bool:
        return self._sweep is not None

    @property
    def is_proven(self) -> bool:
        """Whether all of the scene was read since the last edit that was seen."""
        is_current = not self.is_behind and not self._poser.has_postponed
        return is_current and self.swept_from is not None and self.swept_from >= self.last_edit

    def start_sweep(self) -> None:
        self._references = None
        self._sweep = self._sweep_all(time.monotonic())

    def poll_surroundings(self) -> None:
        """No callback tells of most settings."""
        self._references = self._references or read_references()
        old, new = self._reader.surroundings, read_surroundings(self._references)
        if new != old:
            self._reader.surroundings = new
            self._batch.set_surroundings(new)
            if (new.playback_range, new.frames_per_second) != (old.playback_range, old.frames_per_second):
                self._watcher.marked.update(dict.fromkeys(self._restless))
            self.last_edit = time.monotonic()
            self._commit()

    def catch_up(self, deadline: float) -> None:
        """Reads marked nodes, and then poses, until `deadline` on the clock of `time.perf_counter`."""
        with self._watcher.deaf():
            self._watcher.marked.update(dict.fromkeys(self._poser.dragged_unannounced()))
        self._read_edits(deadline)
        self._released.update(self._poser.take_postponed(at_once=deadline == math.inf))
        self._read_edits(deadline)
        poses = _native.SceneBatch()
        with self._watcher.deaf():
            if self._poser.pose(poses, deadline):
                self._live.commit(poses, False)

    def path_keys(self, path: om.MDagPath) -> list[int]:
        """Down to the path's last transform."""
        keys = dag.path_keys(self._registry, path)
        return [*keys, self._registry.key(path.node())] if path.node().hasFn(om.MFn.kTransform) else keys

    def _read_edits(self, deadline: float) -> None:
        if not self.is_behind:
            return
        work, self._catching_up = self._catching_up or self._read_marked(), None
        self._catching_up = self._run(work, deadline)
        now = time.monotonic()
        self._held_since = self._held_since or now
        if self._catching_up is None or now - self._held_since > _LONGEST_HOLD_SECS:
            self._commit()

    def sweep(self, deadline: float) -> None:
        work, self._sweep = self._sweep, None
        if work is not None:
            self._sweep = self._run(work, deadline)
            if self._catching_up is None or self._sweep is None:
                self._commit(swept=self._sweep is None)

    def _run(self, work: Sliced[None], deadline: float) -> Sliced[None] | None:
        """What is left of `work`."""
        with self._watcher.deaf():
            for _ in work:
                if time.perf_counter() >= deadline:
                    return work
        return None

    def _commit(self, swept: bool = False) -> None:
        self._live.commit(self._batch, swept)
        self._held_since = None

    def _read_marked(self) -> Sliced[None]:
        watcher = self._watcher
        while self._has_marks() or watcher.dirtied:
            yield from self._mark_arrivals()
            if watcher.played:
                self.last_edit, watcher.played = time.monotonic(), False
                watcher.marked.update(dict.fromkeys(self._selected() - self._restless))
            marked = {**watcher.marked, **dict.fromkeys(watcher.dirtied - self._restless)}
            if watcher.hierarchy_changed:
                marked.update(self._placed.effects(marked))
            marked.update(self._driven.effects(marked))
            if not watcher.hierarchy_changed:
                self._poser.postpone(marked)
            marked.update(self._released)
            watcher.marked, watcher.dirtied, watcher.hierarchy_changed, self._released = {}, set(), False, {}
            began = next(self._reading_numbers)
            pending = list(marked)
            for key in pending:
                node = self._registry.node(key)
                if self._readings[key] < began if key in self._readings else _is_placed(node):
                    yield from self._read_with_needs(key, pending)
                    self.last_edit = time.monotonic()
                elif node is None:
                    watcher.unwatch(key)

    def _mark_arrivals(self) -> Sliced[None]:
        watcher = self._watcher
        while watcher.added or watcher.strayed:
            is_added = bool(watcher.added)
            handle = (watcher.added or watcher.strayed).pop()
            if handle.isValid() and (handle.object().hasFn(om.MFn.kDagNode) or self._registry.find(handle.object())):
                key = self._registry.key(handle.object())
                watcher.marked[key] = None
                if is_added:
                    watcher.renew(key)
            yield

    def _selected(self) -> set[int]:
        """With the lights and cameras of selected transforms."""
        selection, found = om.MGlobal.getActiveSelectionList(), []
        for node in map(selection.getDependNode, range(min(selection.length(), _MOST_POLLED))):
            found.append(node)
            if node.hasFn(om.MFn.kTransform):
                transform = om.MFnDagNode(node)
                found.extend(map(transform.child, range(min(transform.childCount(), 1))))
        keys = (self._registry.find(node) for node in found if not node.hasFn(om.MFn.kMesh))
        return {key for key in keys if key is not None}

    def _sweep_all(self, began: float) -> Sliced[None]:
        self.poll_surroundings()
        pending, sweep = list(self._readings), next(self._reading_numbers)
        yield from dag.children(self._registry, None, pending)
        while pending:
            key = pending.pop()
            if self._swept.get(key) != sweep:
                for read in (yield from self._read_with_needs(key, pending, is_sweep=True)):
                    self._swept[read] = sweep
            yield
        for key in self._registry.all_keys():
            if key not in self._readings:
                self._swept.pop(key, None)
                self._registry.forget_if_gone(key)
            yield
        self.swept_from = began

    def _read_with_needs(self, first: int, pending: list[int], is_sweep: bool = False) -> Sliced[list[int]]:
        """Reads a node, and those that it needs and that were never read. Returns all that were.

        Children that were never read are added to `pending`, so no edit can move a node out of the first sweep's way.
        """
        keys, queued = [first], {first}
        for key in keys:
            was_read = key in self._readings
            reading = self._readings[key] = next(self._reading_numbers)
            node = self._registry.node(key)
            # Tumbling the view is no edit, so its camera is not watched.
            if node is not None and (was_read or _is_placed(node) or not node.hasFn(om.MFn.kDagNode)):
                self._watcher.watch(key)
            surroundings = self._reader.surroundings
            record = yield from self._reader.read(key)
            if record is not None and record.restless and surroundings is not self._reader.surroundings:
                self._watcher.marked[key] = None  # It may have been sampled over a playback range that is gone.
            # While this reading was put down, a later one may have begun. That one knows better.
            if self._readings.get(key) == reading:
                self._keep(key, record)
            if record is not None:
                needs = [need for need in record.needs() - queued if need not in self._readings]
                keys += needs
                queued.update(needs)
                if record.parents and (is_sweep or not was_read):
                    children: list[int] = []
                    yield from dag.children(self._registry, key, children)
                    pending += [child for child in children if child not in self._readings]
            yield
        return keys

    def _keep(self, key: int, record: NodeRecord | None) -> None:
        drivers = record.drivers if record else set()
        self._batch.set_node(key, record)
        self._poser.track(key, record.keyed if record else None)
        self._driven.set_causes(key, drivers)
        for driver in drivers:
            self._watcher.watch(driver)
        self._placed.set_causes(key, record.placed_by() if record else set())
        (self._restless.add if record and record.restless else self._restless.discard)(key)
        if record is None:
            del self._readings[key]
            if self._registry.node(key) is None:
                self._watcher.unwatch(key)
