"""Animation curves over time."""

from bisect import bisect_right
from typing import NamedTuple

from ..application import not_modelled, scene
from .evaluate import cached, computes, get, now, value

#: The numbers that files use.
TANGENTS = {"fixed": 1, "linear": 2, "flat": 3, "step": 5, "spline": 9, "clamped": 10, "plateau": 16, "auto": 18}


class Key(NamedTuple):
    seconds: float
    value: float
    tangent_in: int
    tangent_out: int


def keys_of(curve):
    def tangent(name, index):
        return curve.values.get(curve.plug(f"{name}[{index}]").steps, get(curve, "tangentType"))

    return [
        Key(*value(key), tangent("kit", key.logical_index), tangent("kot", key.logical_index))
        for key in curve.plug("keyTimeValue").elements()
    ]


def set_key(curve, key):
    keys = sorted([key, *(other for other in keys_of(curve) if abs(other.seconds - key.seconds) > 1e-9)])
    names = ("ktv[{}].kt", "ktv[{}].kv", "kit[{}]", "kot[{}]")
    scene().set_leaves(
        {curve.plug(name.format(index)): part for index, each in enumerate(keys) for name, part in zip(names, each)}
    )


def _chord(a, b):
    return (b.value - a.value) / (b.seconds - a.seconds)


def _slope(curve, keys, index, outgoing):
    key, before, after = keys[index], keys[max(index - 1, 0)], keys[min(index + 1, len(keys) - 1)]
    kind = key.tangent_out if outgoing else key.tangent_in
    if kind == TANGENTS["linear"]:
        return _chord(key, after) if outgoing else _chord(before, key)
    if kind in (TANGENTS["flat"], TANGENTS["step"]):
        return 0.0
    if kind == TANGENTS["fixed"] and not get(curve, "weightedTangents"):
        side = "ko" if outgoing else "ki"
        return get(curve, f"{side}y[{index}]") / (get(curve, f"{side}x[{index}]") or 1e-12)
    if kind in (TANGENTS["spline"], TANGENTS["clamped"]):
        level = any(other is not key and abs(other.value - key.value) < 0.05 for other in (before, after))
        return 0.0 if level and kind == TANGENTS["clamped"] else _chord(before, after)
    if kind in (TANGENTS["auto"], TANGENTS["plateau"]):
        if (key.value - before.value) * (after.value - key.value) <= 0:
            return 0.0
        return min(_chord(before, after), 3 * _chord(before, key), 3 * _chord(key, after), key=abs)
    raise not_modelled(f"tangent type {kind} on {curve.name}")


@computes("animCurve")
def _curve_output(plug):
    curve = plug.node
    keys = cached(("keys", curve), lambda: keys_of(curve))
    seconds = get(curve, "input") if curve.plug("input").source else now()
    if not keys:
        return 0.0
    index = bisect_right([key.seconds for key in keys], seconds + 1e-12) - 1
    if index < 0 or index == len(keys) - 1:
        end, infinity = (keys[0], "preInfinity") if index < 0 else (keys[-1], "postInfinity")
        if get(curve, infinity) and len(keys) > 1 and abs(seconds - end.seconds) > 1e-9:
            raise not_modelled(f"the {infinity} of {curve.name}")
        return end.value
    a, b = keys[index : index + 2]
    span = b.seconds - a.seconds
    t = (seconds - a.seconds) / span
    if t <= 1e-12 or a.tangent_out == TANGENTS["step"]:
        return a.value
    out_rise, in_rise = _slope(curve, keys, index, True) * span, _slope(curve, keys, index + 1, False) * span
    return a.value + (b.value - a.value) * t * t * (3 - 2 * t) + t * (1 - t) * (out_rise * (1 - t) - in_rise * t)
