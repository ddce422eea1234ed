"""How numbers, rotations and colours are shown to people, and read back."""

from __future__ import annotations

import math
import struct
from collections.abc import Sequence

from sacbe import Error

from .values import Type

_LARGEST_F32 = 3.4028235e38


def number_text(value: float, kind: str) -> str:
    """The fewest digits that give the same number of that type."""
    if kind == "int":
        return str(value)
    if kind == "f32" and abs(value) <= _LARGEST_F32:
        stored = struct.pack("f", value)
        shortened = (float(f"{value:.{digits}g}") for digits in range(1, 18))
        value = next(it for it in shortened if abs(it) <= _LARGEST_F32 and struct.pack("f", it) == stored)
    return repr(value + 0.0).removesuffix(".0")


def parse_number(text: str, type_: Type) -> float:
    is_whole = type_["kind"] == "int"
    try:
        value = int(text) if is_whole else float(text)
    except ValueError:
        raise Error(f"{text!r} is not {'a whole number' if is_whole else 'a number such as 2.5'}") from None
    largest = _LARGEST_F32 if type_["kind"] == "f32" else 1.7976931348623157e308
    low, high = (type_["min"], type_["max"]) if is_whole else (-largest, largest)
    if not low <= value <= high:
        raise Error(f"{text.strip()} is not from {low} to {high}, which is all that this field can hold")
    return value


def slider_value(fraction: float, low: float, high: float, is_whole: bool) -> float:
    """A round number, about a thousandth of the range from its neighbours."""
    value = low * (1 - fraction) + high * fraction
    if is_whole:
        return min(max(round(value), math.ceil(low)), math.floor(high))
    if fraction in (0, 1):
        return value
    return min(max(round(value, 2 - math.floor(math.log10(high / 2 - low / 2))), low), high)


def quaternion(degrees: Sequence[float]) -> list[float]:
    """Turns about X, then Y, then Z, as Maya's default rotate order does."""
    (sx, cx), (sy, cy), (sz, cz) = ((math.sin(it), math.cos(it)) for it in (math.radians(d) / 2 for d in degrees))
    return [
        sx * cy * cz - cx * sy * sz,
        cx * sy * cz + sx * cy * sz,
        cx * cy * sz - sx * sy * cz,
        cx * cy * cz + sx * sy * sz,
    ]


def euler_degrees(rotation: Sequence[float]) -> list[float]:
    x, y, z, w = rotation
    # Half the sum and half the difference of the X and Z angles stay exact near the poles, where asin would not.
    half_sum, half_difference = math.atan2(x + z, w - y), math.atan2(x - z, w + y)
    tilt = 2 * math.atan2(math.hypot(w + y, x - z), math.hypot(w - y, x + z)) - math.pi / 2
    if abs(tilt) > math.pi / 2 - 1e-6:
        half_sum = half_difference = half_difference if tilt > 0 else half_sum
    angles = half_sum + half_difference, tilt, half_sum - half_difference
    return [math.degrees(math.remainder(angle, math.tau)) for angle in angles]


def same_rotation(a: Sequence[float], b: Sequence[float]) -> bool:
    return any(all(abs(p - sign * q) < 3e-7 for p, q in zip(a, b)) for sign in (1, -1))


def srgb_from_linear(channel: float) -> float:
    channel = min(max(channel, 0.0), 1.0)
    return 12.92 * channel if channel <= 0.0031308 else min(1.0, 1.055 * math.pow(channel, 1 / 2.4) - 0.055)


def linear_from_srgb(channel: float) -> float:
    return channel / 12.92 if channel <= 0.04045 else math.pow((channel + 0.055) / 1.055, 2.4)
