"""Maya runs this as it starts, in the namespace of the Script Editor, and before it can load plug-ins."""

import maya.utils

maya.utils.executeDeferred("__import__('sacbe_startup').at_start()")
