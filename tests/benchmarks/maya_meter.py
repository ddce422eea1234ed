"""Counts calls into the stand-in and takes their time out, which leaves the plug-in's own."""

import functools
import inspect
import time
from dataclasses import dataclass

from maya import cmds
from maya.api import OpenMaya, OpenMayaAnim, OpenMayaUI


@dataclass
class Cost:
    own_ms: float
    calls: int


class Meter:
    """Times are by the wall clock, so they need a quiet machine. The meter's own overhead counts as the plug-in's."""

    def __init__(self):
        self._depth = self._calls = self._inside_ns = 0
        modules = (OpenMaya, OpenMayaAnim, OpenMayaUI)
        classes = {
            base for module in modules for it in vars(module).values() if inspect.isclass(it) for base in it.__mro__
        }
        for owner in (it for it in classes if it.__module__.startswith("maya_standin")):
            for name, member in list(vars(owner).items()):
                if not name.startswith("_") or name in ("__init__", "__eq__", "__iter__", "__len__"):
                    self._wrap_member(owner, name, member)
        find_command = cmds.__getattr__
        cmds.__getattr__ = lambda name: self._timed(find_command(name))

    def _wrap_member(self, owner, name, member):
        if isinstance(member, staticmethod):
            setattr(owner, name, staticmethod(self._timed(member.__func__)))
        elif isinstance(member, property):
            setattr(owner, name, property(self._timed(member.fget), member.fset))
        elif inspect.isfunction(member):
            setattr(owner, name, self._timed(member))

    def _timed(self, function):
        @functools.wraps(function)
        def call(*arguments, **keywords):
            if self._depth:
                return function(*arguments, **keywords)
            self._depth, began = 1, time.perf_counter_ns()
            try:
                return function(*arguments, **keywords)
            finally:
                self._depth, self._calls = 0, self._calls + 1
                self._inside_ns += time.perf_counter_ns() - began

        return call

    def cost_of(self, work):
        self._calls = self._inside_ns = 0
        began = time.perf_counter_ns()
        work()
        return Cost((time.perf_counter_ns() - began - self._inside_ns) / 1e6, self._calls)
