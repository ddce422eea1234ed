"""Function sets for attributes and for data."""

from ..application import not_modelled
from ..graph.attributes import Attribute
from .objects import Data, MFnBase, unwrap, wrap
from .strict import Strict, invalid
from .values import MMatrix

#: As Arnold adds to every DAG node.
EXTENSION = Attribute("aiUserOptions", "ai_user_options", "string")
_NUMERIC_TYPES = {
    "bool": 1,
    "byte": 2,
    "char": 3,
    "short": 4,
    "short2": 5,
    "short3": 6,
    "long": 7,
    "long2": 8,
    "long3": 9,
    "float": 11,
    "float2": 12,
    "float3": 13,
    "double": 14,
    "double2": 15,
    "double3": 16,
    "double4": 17,
}
_DATA_TYPES = {
    "string": 4,
    "matrix": 5,
    "stringArray": 6,
    "doubleArray": 7,
    "Int32Array": 9,
    "pointArray": 10,
    "vectorArray": 11,
    "componentList": 13,
    "mesh": 14,
}


class MFnNumericData(Strict):
    kInvalid, kBoolean, kByte, kChar, kShort, k2Short, k3Short, kLong, k2Long, k3Long, kInt64 = range(11)
    kFloat, k2Float, k3Float, kDouble, k2Double, k3Double, k4Double = range(11, 18)
    kInt, k2Int, k3Int = kLong, k2Long, k3Long


class MFnData(MFnBase):
    kInvalid, kNumeric, kPlugin, kPluginGeometry, kString, kMatrix, kStringArray, kDoubleArray = range(8)
    kFloatArray, kIntArray, kPointArray, kVectorArray, kMatrixArray, kComponentList, kMesh = range(8, 15)


class MFnMatrixData(MFnData):
    _FUNCTION_SET = "kMatrixData"

    def matrix(self):
        return MMatrix(self._target.holder[0])


class MFnMeshData(MFnData):
    _FUNCTION_SET = "kMeshData"

    def create(self):
        self._object = wrap(Data("kMeshData", [None]))
        return self._object


class MFnAttribute(MFnBase):
    _FUNCTION_SET = "kAttribute"

    def _declared(self, flag):
        if not self._target.dynamic:
            raise not_modelled(f"the {flag} flag of built-in attributes")
        return bool(self._target.flags.get(flag))

    name = property(lambda self: self._target.name)
    shortName = property(lambda self: self._target.short)
    parent = property(lambda self: wrap(self._target.parent))
    extension = property(lambda self: self._target is EXTENSION)
    dynamic = property(lambda self: self._target.dynamic)
    array = property(lambda self: self._target.multi)
    keyable = property(lambda self: self._target.keyable)
    writable = property(lambda self: not self._target.computed)
    hidden = property(lambda self: self._declared("hidden"))
    usedAsColor = property(lambda self: self._declared("usedAsColor"))
    usedAsFilename = property(lambda self: self._declared("usedAsFilename"))


class MFnNumericAttribute(MFnAttribute):
    _FUNCTION_SET = "kNumericAttribute"

    def numericType(self):
        return _NUMERIC_TYPES[self._target.kind]

    @property
    def default(self):
        return tuple(child.default for child in self._target.children) or self._target.default


class MFnTypedAttribute(MFnAttribute):
    _FUNCTION_SET = "kTypedAttribute"

    def attrType(self):
        if self._target.kind not in _DATA_TYPES:
            raise not_modelled(f"the data type {self._target.kind}")
        return _DATA_TYPES[self._target.kind]


class MFnEnumAttribute(MFnAttribute):
    _FUNCTION_SET = "kEnumAttribute"

    def fieldName(self, index: int):
        if index not in self._target.labels:
            raise invalid("No field has that index")
        return self._target.labels[index]

    def fieldValue(self, name: str):
        for index, label in self._target.labels.items():
            if label == name:
                return index
        raise invalid("No field has that name")


def attribute_of(wrapped):
    return unwrap(wrapped, "kAttribute")
