"""The commands of maya.cmds. Importing a module registers its commands."""

from . import animation, attributes, creation, files, hierarchy, interface, placement, polygons, queries, settings  # noqa: F401
from .registry import COMMANDS

__all__ = ["COMMANDS"]
