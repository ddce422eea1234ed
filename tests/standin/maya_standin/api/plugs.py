"""MPlug."""

from ..application import Violation, not_modelled, recorded
from ..graph.attributes import NUMBERS, single
from ..graph.evaluate import value
from .attributes import attribute_of
from .objects import Data, MObject, alive, unwrap, wrap
from .strict import Strict, invalid
from .values import array


def api_plug(plug):
    wrapped = object.__new__(MPlug)
    wrapped._inner = plug
    return wrapped


def plug_on(node, attribute):
    if node.attribute(attribute.name) is not attribute:
        raise invalid("The node has no such attribute")
    return node.plug(attribute.name)


class MPlug(Strict):
    def __init__(self, source=None, attribute: MObject = None):
        if attribute is None:
            self._inner = source and source._inner
        else:
            self._inner = plug_on(unwrap(source, "kDependencyNode"), attribute_of(attribute))

    def __eq__(self, other):
        return isinstance(other, MPlug) and self._inner == other._inner

    def __repr__(self):
        return f"MPlug({self._inner and self._inner.text()})"

    @property
    def _plug(self):
        if self._inner is None:
            raise RuntimeError("(kFailure): Unexpected Internal Failure")
        node, top = alive(self._inner.node), self._inner.steps[0][0]
        if top.dynamic and top not in node.dynamic:
            raise recorded(Violation(f"a plug of the deleted attribute {top.name} was touched"))
        return self._inner

    def _placed(self):
        plug = self._plug
        if any(attribute.multi and index is None for attribute, index in plug.steps[:-1]):
            raise recorded(Violation(f"{plug.text()} has a logical index of -1"))
        return plug

    def _array(self):
        if not self._plug.is_array:
            raise TypeError("Plug is not an array.")
        return self._placed()

    def _value(self, kinds):
        plug = self._placed()
        if plug.is_array or plug.attribute.kind not in (*kinds, "opaque"):
            raise RuntimeError("(kFailure): Unexpected Internal Failure")
        return value(plug)

    isNull = property(lambda self: self._inner is None)
    isArray = property(lambda self: self._plug.is_array)
    isElement = property(lambda self: self._plug.logical_index is not None)
    isCompound = property(lambda self: bool(self._plug.attribute.children))
    isChild = property(lambda self: len(self._plug.steps) > 1 and not self.isElement)
    isDestination = property(lambda self: self._plug.source is not None)
    isSource = property(lambda self: bool(self._plug.destinations()))
    isConnected = property(lambda self: self.isDestination or self.isSource)
    isDynamic = property(lambda self: self._plug.attribute.dynamic)
    isLocked = property(lambda self: bool(self._plug.state("lock")))
    isKeyable = property(lambda self: bool(self._plug.state("keyable")))

    def node(self):
        return wrap(self._plug.node)

    def attribute(self):
        return wrap(self._plug.attribute)

    def name(self):
        return f"{self._plug.node.name}.{self._plug.text()}"

    def partialName(
        self,
        includeNodeName: int = False,
        includeNonMandatoryIndices: int = False,
        includeInstancedIndices: int = False,
        useAlias: int = False,
        useFullAttributePath: int = False,
        useLongNames: int = False,
    ):
        plug = self._plug
        mandatory = plug.logical_index is not None and plug.attribute.per_instance and len(plug.node.paths()) > 1
        text = plug.text(useLongNames, includeInstancedIndices or mandatory, useFullAttributePath)
        return f"{plug.node.name}.{text}" if includeNodeName else text

    def asDouble(self):
        return float(self._value(NUMBERS))

    def asFloat(self):
        return single(self.asDouble())

    def asInt(self):
        return int(self._value(NUMBERS))

    def asShort(self):
        return self.asInt()

    def asBool(self):
        return bool(self._value(NUMBERS))

    def asString(self):
        return self._value(("string",)) or ""

    def asMObject(self):
        kind = self._plug.attribute.kind
        if kind not in ("matrix", "mesh", *NUMBERS):
            raise not_modelled(f"{kind} data as an MObject")
        data = self._value(("matrix", "mesh"))
        if data is None:
            raise RuntimeError("(kFailure): Unexpected Internal Failure")
        return wrap(Data(f"k{kind.title()}Data", [data]))

    def source(self):
        """Like Maya, looks past unit conversions."""
        source = self._plug.source
        if source and source.node.is_a("unitConversion"):
            source = source.node.plug("input").source
        return api_plug(source)

    def sourceWithConversion(self):
        return api_plug(self._plug.source)

    def destinations(self):
        found = []
        for target in self._plug.destinations():
            found += target.node.plug("output").destinations() if target.node.is_a("unitConversion") else [target]
        return array("Plug", map(api_plug, found))

    def connectedTo(self, asDest: int, asSrc: int):
        sources = [self._plug.source] if asDest and self._plug.source else []
        return array("Plug", map(api_plug, sources + (self._plug.destinations() if asSrc else [])))

    def numChildren(self):
        if not self.isCompound:
            raise TypeError("Plug is not a compound.")
        return len(self._plug.attribute.children)

    def child(self, which: (int, MObject)):
        children = self._plug.attribute.children
        index = which if isinstance(which, int) else children.index(attribute_of(which))
        if not 0 <= index < self.numChildren():
            raise invalid("Index not in valid range")
        return api_plug(self._plug.children()[index])

    def parent(self):
        if not self.isChild:
            raise TypeError("Plug is not a child.")
        return api_plug(self._plug.parent())

    def array(self):
        self.logicalIndex()
        return api_plug(self._plug.element(None))

    def logicalIndex(self):
        if not self.isElement:
            raise TypeError("Plug is not an array element.")
        return self._plug.logical_index

    def getExistingArrayAttributeIndices(self):
        return array("Int", self._array().indices())

    def numElements(self):
        return len(self._array().indices())

    def evaluateNumElements(self):
        return self.numElements()

    def elementByLogicalIndex(self, index: int):
        return api_plug(self._array().element(index))

    def elementByPhysicalIndex(self, index: int):
        if not 0 <= index < self.numElements():
            raise IndexError("(kInvalidParameter): Index not in valid range")
        return api_plug(self._array().elements()[index])
