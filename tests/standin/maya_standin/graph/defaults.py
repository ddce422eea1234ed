"""What an empty scene holds."""

import math

from ..application import maya
from .attributes import dynamic_attribute
from .node_types import type_in_file
from .scene import Scene

BUILT_IN = {
    "time1": "time",
    "renderPartition": "partition",
    "defaultShaderList1": "defaultShaderList",
    "lambert1": "lambert",
    "standardSurface1": "standardSurface",
    "initialShadingGroup": "shadingEngine",
    "initialParticleSE": "shadingEngine",
    "defaultRenderGlobals": "renderGlobals",
    "defaultLightSet": "objectSet",
    "defaultColorMgtGlobals": "colorManagementGlobals",
}
#: Translation, and rotation in degrees, for each up axis.
CAMERAS = {
    "persp": {"y": ((28, 21, 28), (-27.938352729602379, 45, 0)), "z": ((28, -28, 21), (62.061647270397621, 0, 45))},
    "top": {"y": ((0, 1000.1, 0), (-90, 0, 0)), "z": ((0, 0, 1000.1), (0, 0, 0))},
    "front": {"y": ((0, 0, 1000.1), (0, 0, 0)), "z": ((0, -1000.1, 0), (90, 0, 0))},
    "side": {"y": ((1000.1, 0, 0), (0, 90, 0)), "z": ((1000.1, 0, 0), (90, 0, 90))},
}


def built_in(scene, name, type_name):
    node = scene.add(type_in_file(type_name), name)
    node.default = True
    return node


def place_cameras(scene):
    for name, poses in CAMERAS.items():
        translation, degrees = poses[maya().up_axis]
        scene.set(scene.named(name).plug("t"), translation)
        scene.set(scene.named(name).plug("r"), [math.radians(angle) for angle in degrees])


def use_default_shader(scene, name):
    if not scene.by_name[name]:
        built_in(scene, name, "openPBRSurface")
    scene.set(scene.named("defaultRenderGlobals").plug("dss"), name)
    for group in ("initialShadingGroup", "initialParticleSE"):
        scene.connect(scene.named(name).plug("outColor"), scene.named(group).plug("surfaceShader"))


def _add_cameras(scene):
    for name in CAMERAS:
        transform = scene.create("transform", name, v=False)
        texts = {"imn": name, "den": f"{name}_depth", "man": f"{name}_mask", "hc": f"viewSet -{name[0]} %camera"}
        lens = {"coi": 44.82186966202994} if name == "persp" else {"rnd": False, "coi": 1000.1, "ow": 30, "o": True}
        shape = scene.create("camera", f"{name}Shape", transform, v=False, **texts, **lens)
        transform.shared = shape.shared = True
    place_cameras(scene)


def start_scene():
    app = maya()
    if app.scene:
        app.scene.close()
    scene = app.scene = Scene()
    year = app.behaviour.year
    with scene.undo.suspended():
        for name, type_name in BUILT_IN.items():
            built_in(scene, name, type_name)
        scene.add_hidden("groundPlane", "groundPlane", scene.add_hidden("transform", "groundPlane_transform"))
        _add_cameras(scene)
        manager = scene.create("displayLayerManager", "layerManager")
        layer = scene.create("displayLayer", "defaultLayer")
        manager.shared = layer.shared = True
        scene.connect(manager.plug("dli[0]"), layer.plug("id"))
        flags = {"longName": "defaultSurfaceShader", "shortName": "dss", "dataType": "string", "hidden": True}
        scene.add_attribute(scene.named("defaultRenderGlobals"), dynamic_attribute(flags))
        use_default_shader(
            scene, "lambert1" if year < 2024 else "standardSurface1" if year < 2026 else "openPBR_shader1"
        )
        scene.set(scene.named("defaultColorMgtGlobals").plug("wsn"), "ACEScg")
        for name in ("initialShadingGroup", "initialParticleSE"):
            scene.set(scene.named(name).plug("ro"), True)
    scene.file_info = {"application": "maya", "product": f"Maya {year}", "version": str(year)}
    scene.modified = False
    return scene
