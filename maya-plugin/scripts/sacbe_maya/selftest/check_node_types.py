"""The attributes that translation reads from Maya's own types of node."""

from __future__ import annotations

import contextlib
import functools
from collections.abc import Iterator

from maya import cmds
from maya.api import OpenMaya as om
from sacbe import _native

from ..scene import plugs
from .checks import ANYTHING, EITHER_WAY, Check, Section, Skip
from .lab import Lab, cube, described

SECTION = Section("Node types")

SHADERS = ("lambert", "blinn", "phong", "phongE", "surfaceShader", "standardSurface", "openPBRSurface")
SHAPES = ("camera", "ambientLight", "directionalLight", "pointLight", "areaLight", "spotLight")
_OTHERS = ("transform", "mesh", "displayLayer", "shadingEngine", "file", "place2dTexture", "uvChooser", "bump2d")
_FROM_PLUGINS = {"aiStandardSurface": "mtoa", "aiNormalMap": "mtoa", "StingrayPBS": "shaderFXPlugin"}


def require_type(node_type: str) -> None:
    if node_type == "openPBRSurface" and int(cmds.about(majorVersion=True)) < 2026:
        raise Skip("it needs Maya 2026")
    if node_type in _FROM_PLUGINS:
        try:
            cmds.loadPlugin(_FROM_PLUGINS[node_type], quiet=True)
        except RuntimeError:
            raise Skip(f"the plug-in {_FROM_PLUGINS[node_type]} cannot be loaded") from None


@SECTION.check(EITHER_WAY)
def extension_attributes_come_last(_lab: Lab) -> object:
    """Loading Arnold, if it is there, leaves an extension attribute after a mesh's dynamic ones."""
    cmds.addAttr(f"{cube()}Shape", longName="extra", attributeType="long")
    with contextlib.suppress(Skip):
        require_type("aiStandardSurface")
    shape = described("boxShape")
    return om.MFnAttribute(shape.attribute(shape.attributeCount() - 1)).extension


def _attributes(node_type: str) -> Iterator[tuple[str, str, om.MPlug | None]]:
    require_type(node_type)
    node = described(str(cmds.createNode(node_type)))
    is_transform = node_type == "transform"  # It stands for what all DAG nodes have.
    for name, shape in _native.attributes_of(node_type, is_transform, is_transform):
        yield name, shape, node.findPlug(name, False) if node.hasAttribute(name) else None


def _unreadable(node_type: str, _lab: Lab) -> object:
    def fits(shape: str, plug: om.MPlug) -> bool:
        is_text = plug.attribute().hasFn(om.MFn.kTypedAttribute)
        return shape in ("input", "numbers" if plug.isCompound else "text" if is_text else "number")

    return [name for name, shape, plug in _attributes(node_type) if plug is None or not fits(shape, plug)]


def _defaults(node_type: str, _lab: Lab) -> object:
    return [
        f"{name} {om.MFnAttribute(plug.attribute()).shortName} {_rounded(plugs.GETTERS[shape](plug))}"
        for name, shape, plug in _attributes(node_type)
        if plug is not None and shape in plugs.GETTERS
    ]


def _rounded(value: object) -> str:
    if isinstance(value, tuple):
        return " ".join(map(_rounded, value))
    return f"{value:g}" if isinstance(value, float) else f'"{value}"'


for _type in (*_OTHERS, *SHAPES, *SHADERS, *_FROM_PLUGINS):
    if _type != "StingrayPBS":  # Its attributes come with the shader graph that is loaded.
        _claim = "None of the attributes that Sacbe reads is missing or of another kind."
        SECTION.checks.append(Check(f"{_type}_attributes", _claim, [], functools.partial(_unreadable, _type)))
    _claim = "Their short names and defaults."
    SECTION.checks.append(Check(f"{_type}_defaults", _claim, ANYTHING, functools.partial(_defaults, _type)))
