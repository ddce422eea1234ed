"""The commands of maya.cmds. Importing a module registers its commands."""

from . import (  # noqa: F401
    animation,
    attributes,
    creation,
    files,
    hierarchy,
    interface,
    keys,
    modelling,
    modules,
    placement,
    polygons,
    queries,
    settings,
    shelves,
    workspaces,
)
from .registry import COMMANDS

__all__ = ["COMMANDS"]
