"""Plain values: matrices, points, arrays, time and the evaluation context."""

from .. import matrices as mx
from ..application import maya, not_modelled, scene
from ..graph.attributes import single
from ..units import CENTIMETRES, frame_rate
from .strict import Strict


class _Sequence(Strict):
    """Like Maya's arrays: a sequence, but neither a list nor a buffer."""

    def __init__(self, items=()):
        self._items = list(items)

    def __len__(self):
        return len(self._items)

    def __iter__(self):
        return iter(self._items)

    def __getitem__(self, index):
        return type(self)(self._items[index]) if isinstance(index, slice) else self._items[index]

    def __eq__(self, other):
        return type(other) is type(self) and list(self._items) == list(other._items)

    def __repr__(self):
        return f"{type(self).__name__}({self._items})"


class _Array(_Sequence):
    def append(self, item):
        self._items.append(item)
        return self


ARRAYS = {
    f"M{name}Array": type(Strict)(f"M{name}Array", (_Array,), {})
    for name in (
        "Int",
        "Float",
        "Point",
        "FloatPoint",
        "FloatVector",
        "Color",
        "Object",
        "Plug",
        "DagPath",
        "CallbackId",
    )
}


def array(name, items):
    return ARRAYS[f"M{name}Array"](items)


def _tuple_class(name, letters, defaults):
    def initialize(self, *parts):
        parts = tuple(parts[0]) if len(parts) == 1 else parts
        self._items = (*map(float, parts), *defaults[len(parts) :])

    members = {letter: property(lambda self, place=place: self._items[place]) for place, letter in enumerate(letters)}
    return type(Strict)(name, (_Sequence,), {"__init__": initialize, **members})


MPoint = _tuple_class("MPoint", "xyzw", (0.0, 0.0, 0.0, 1.0))
MFloatPoint = _tuple_class("MFloatPoint", "xyzw", (0.0, 0.0, 0.0, 1.0))
MVector = _tuple_class("MVector", "xyz", (0.0, 0.0, 0.0))
MFloatVector = _tuple_class("MFloatVector", "xyz", (0.0, 0.0, 0.0))
MColor = _tuple_class("MColor", "rgba", (0.0, 0.0, 0.0, 1.0))


def singles(kind, parts):
    """Maya keeps meshes in single precision."""
    return kind(*map(single, parts))


class MMatrix(_Sequence):
    def __init__(self, source=mx.IDENTITY):
        rows = list(source)
        self._items = tuple(map(float, [each for row in rows for each in row] if len(rows) == 4 else rows))
        if len(self._items) != 16:
            raise ValueError("A matrix needs 16 numbers")

    def __mul__(self, other):
        return MMatrix(mx.product(self._items, other._items)) if isinstance(other, MMatrix) else NotImplemented

    def __rmul__(self, other):
        if isinstance(other, MPoint):
            return MPoint(mx.point_times(other._items, self._items))
        return MVector(mx.vector_times(other._items, self._items)) if isinstance(other, MVector) else NotImplemented

    def getElement(self, row: int, column: int):
        return self._items[4 * row + column]

    def inverse(self):
        return MMatrix(mx.inverse(self._items))

    def det3x3(self):
        return mx.determinant(self._items)


class MBoundingBox(Strict):
    def __init__(self, low: MPoint, high: MPoint):
        self._corners = low, high

    min = property(lambda self: self._corners[0])
    max = property(lambda self: self._corners[1])


class MSpace(Strict):
    kInvalid, kTransform, kPreTransform, kPostTransform, kWorld = range(5)
    kObject = kPreTransform


class MUuid(Strict):
    def __init__(self, text: str = ""):
        self._text = text

    def __eq__(self, other):
        return isinstance(other, MUuid) and self._text == other._text

    def asString(self):
        return self._text


_TIME_UNITS = {3: "sec", 5: "game", 6: "film", 7: "pal", 8: "ntsc", 9: "show", 10: "palf", 11: "ntscf"}


class MTime(Strict):
    kSeconds, kGames, kFilm, kPALFrame, kNTSCFrame, kShowScan, kPALField, kNTSCField = _TIME_UNITS

    def __init__(self, value: (int, float) = 0.0, unit: (int, type(None)) = None):
        self._unit = MTime.uiUnit() if unit is None else unit
        self._seconds = value / frame_rate(_TIME_UNITS[self._unit])

    def __eq__(self, other):
        return isinstance(other, MTime) and abs(self._seconds - other._seconds) < 1e-9

    @staticmethod
    def uiUnit():
        for unit, name in _TIME_UNITS.items():
            if name == scene().units.time:
                return unit
        raise not_modelled(f"the time unit {scene().units.time} in the API")

    @property
    def unit(self):
        return self._unit

    @property
    def value(self):
        return self.asUnits(self._unit)

    def asUnits(self, unit: int):
        return round(self._seconds * frame_rate(_TIME_UNITS[unit]), 9)


def time_at(seconds):
    time = MTime()
    time._seconds = seconds
    return time


class MDistance(Strict):
    @staticmethod
    def uiToInternal(value: (int, float)):
        return value * CENTIMETRES[scene().units.linear]

    @staticmethod
    def internalToUI(value: (int, float)):
        return value / CENTIMETRES[scene().units.linear]


class MDGContext(Strict):
    def __init__(self, time: MTime = None):
        self._seconds = None if time is None else time._seconds

    @staticmethod
    def current():
        seconds = scene().context_seconds
        return MDGContext() if seconds is None else MDGContext(time_at(seconds))

    def isNormal(self):
        return self._seconds is None

    def makeCurrent(self):
        previous = MDGContext.current()
        scene().context_seconds = self._seconds
        return previous


MDGContext.kNormal = object.__new__(MDGContext)
MDGContext.kNormal._seconds = None


class MAnimControl(Strict):
    @staticmethod
    def isPlaying():
        return maya().playing

    @staticmethod
    def currentTime():
        return time_at(scene().seconds)

    @staticmethod
    def minTime():
        return time_at(scene().playback["min"])

    @staticmethod
    def maxTime():
        return time_at(scene().playback["max"])

    @staticmethod
    def animationStartTime():
        return time_at(scene().playback["ast"])

    @staticmethod
    def animationEndTime():
        return time_at(scene().playback["aet"])

    @staticmethod
    def isScrubbing():
        return maya().scrubbing
