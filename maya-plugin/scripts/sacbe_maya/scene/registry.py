"""Numbers for Maya's nodes. Names, UUIDs and hash codes all collide, and an `MObject` cannot be hashed."""

from __future__ import annotations

import itertools

from maya.api import OpenMaya as om


class Registry:
    def __init__(self) -> None:
        self._numbers = itertools.count(1)
        self._by_key: dict[int, tuple[om.MObjectHandle, int]] = {}
        self._by_hash: dict[int, list[int]] = {}

    def find(self, node: om.MObject) -> int | None:
        """Only compares identities, so it is safe inside any callback."""
        handle = om.MObjectHandle(node)
        for key in self._by_hash.get(handle.hashCode(), ()):
            known = self._by_key[key][0]
            if known.isAlive() and known == handle:
                return key
        return None

    def key(self, node: om.MObject) -> int:
        """A node keeps its key through deletion and undo."""
        key = self.find(node)
        if key is None:
            key, handle = next(self._numbers), om.MObjectHandle(node)
            self._by_key[key] = (handle, handle.hashCode())
            self._by_hash.setdefault(handle.hashCode(), []).append(key)
        return key

    def node(self, key: int) -> om.MObject | None:
        """`None` once it is deleted: touching it then can crash Maya."""
        entry = self._by_key.get(key)
        return entry[0].object() if entry and entry[0].isValid() else None

    def forget_if_gone(self, key: int) -> None:
        """Drops a node that undo can no longer bring back."""
        handle, code = self._by_key.get(key, (None, 0))
        if handle is not None and not handle.isAlive():
            del self._by_key[key]
            self._by_hash[code].remove(key)
            if not self._by_hash[code]:
                del self._by_hash[code]

    def all_keys(self) -> list[int]:
        return list(self._by_key)
