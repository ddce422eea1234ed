"""Packs what `Link.set_transforms` accepts as 32-bit floats."""

from __future__ import annotations

from array import array
from typing import Any

from ._native import Error

_PER_ENTITY = 10
_EXPECTED = "ten numbers for each entity (translation, rotation, scale)"


def packed(values: Any) -> bytes:
    if isinstance(values, bytes):
        return values
    try:
        view = memoryview(values)
    except (TypeError, ValueError):
        return _packed_numbers(values)
    with view:
        is_raw = view.format == "B" and view.ndim == 1
        has_rows = view.ndim == 1 or (view.shape or ())[1:] == (_PER_ENTITY,)
        if is_raw or (view.format in ("f", "<f", "=f", "@f") and has_rows):
            return view.tobytes()
    return _packed_numbers(values)


def _packed_numbers(values: Any) -> bytes:
    try:
        numbers = list(values)
        if numbers and hasattr(numbers[0], "__len__"):
            for index, row in enumerate(numbers):
                if len(row) != _PER_ENTITY:
                    raise Error(f"expected {_EXPECTED}, found {len(row)} in row {index}")
            numbers = [number for row in numbers for number in row]
        return array("f", numbers).tobytes()
    except (TypeError, OverflowError, NotImplementedError) as cause:
        raise Error(f"expected {_EXPECTED}: {cause}") from None
