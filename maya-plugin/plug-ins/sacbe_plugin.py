"""The file that Maya loads. It has no `__file__` there, so all else is in the `sacbe_maya` package."""

import os
import sys

from maya.api import OpenMaya as om

maya_useNewAPI = True


def initializePlugin(plugin: om.MObject) -> None:
    # Loaded by its path and not as part of a module, nothing has put the scripts beside it on the search path.
    scripts = os.path.normpath(os.path.join(om.MFnPlugin(plugin, "Sacbe", "0.1.0").loadPath(), os.pardir, "scripts"))
    if scripts not in map(os.path.normpath, sys.path):
        sys.path.append(scripts)
    from sacbe_maya import plugin as lifetime

    lifetime.load()


def uninitializePlugin(_plugin: om.MObject) -> None:
    from sacbe_maya import plugin as lifetime

    lifetime.unload()
