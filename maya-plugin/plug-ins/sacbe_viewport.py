"""Registers the node that draws gizmos. `sacbe_plugin` loads and unloads this one.

Maya refuses to unload a plug-in while one of its nodes exists, without asking the plug-in first. So the node's type
cannot belong to the plug-in that deletes the node.
"""

from maya.api import OpenMaya as om

maya_useNewAPI = True


def initializePlugin(plugin: om.MObject) -> None:
    from sacbe_maya.gizmos import locator

    locator.register(om.MFnPlugin(plugin, "Sacbe", "0.1.0"))


def uninitializePlugin(plugin: om.MObject) -> None:
    from sacbe_maya.gizmos import locator

    locator.deregister(om.MFnPlugin(plugin))
