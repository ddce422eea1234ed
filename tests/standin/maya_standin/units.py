"""UI units against the internal centimetres, radians and seconds."""

import math
from dataclasses import dataclass

CENTIMETRES = {"mm": 0.1, "cm": 1.0, "m": 100.0, "km": 1e5, "in": 2.54, "ft": 30.48, "yd": 91.44}
RADIANS = {"deg": math.pi / 180, "rad": 1.0}
FRAME_RATES = {"sec": 1, "game": 15, "film": 24, "pal": 25, "ntsc": 30, "show": 48, "palf": 50, "ntscf": 60}
LONG_NAMES = {
    "mm": "millimeter",
    "cm": "centimeter",
    "m": "meter",
    "km": "kilometer",
    "in": "inch",
    "ft": "foot",
    "yd": "yard",
    "deg": "degree",
    "rad": "radian",
}


def short_name(name, among):
    for short in among:
        if name in (short, LONG_NAMES[short]):
            return short
    raise RuntimeError(f"Invalid unit: {name}")


def frame_rate(name):
    if name in FRAME_RATES:
        return FRAME_RATES[name]
    if name.endswith("fps"):
        return float(name[:-3])
    raise RuntimeError(f"Invalid unit: {name}")


@dataclass(frozen=True)
class Units:
    linear: str = "cm"
    angle: str = "deg"
    time: str = "film"

    def factor(self, kind):
        if kind in ("doubleLinear", "floatLinear"):
            return CENTIMETRES[self.linear]
        return RADIANS[self.angle] if kind == "doubleAngle" else 1

    def to_internal(self, kind, value):
        return value / frame_rate(self.time) if kind == "time" else value * self.factor(kind)

    def to_ui(self, kind, value):
        if kind == "time":
            return round(value * frame_rate(self.time), 9)
        factor = self.factor(kind)
        return value if factor == 1 else value / factor
