"""The live link's clock, made the same on every machine, so that a test decides where work is put down."""

import sys

import sacbe_maya
from viewer_process import wait_for


class SteadyClock:
    """Each look at it takes half a millisecond, so a tick gets through a dozen slices."""

    def __init__(self, monkeypatch):
        self.now, self.look_secs = 1000.0, 0.0005
        for name, module in list(sys.modules.items()):
            if name.startswith("sacbe_maya.live.") and hasattr(module, "time"):
                monkeypatch.setattr(module, "time", self)

    def monotonic(self):
        self.now += self.look_secs
        return self.now

    perf_counter = monotonic

    def idle_until_in_sync(self, gui):
        def is_in_sync():
            self.now += 0.1
            self.finish_sweep(gui)
            return all(viewer.state == "in sync" for viewer in sacbe_maya.viewers())

        wait_for(is_in_sync, "the viewer to be in sync")

    def sweep_by_timer(self, gui):
        """Idles for long enough that a whole sweep begins and ends, though the plug-in knows of no edit."""
        self.finish_sweep(gui)
        self.now += 30
        self.finish_sweep(gui)
        self.idle_until_in_sync(gui)

    def finish_sweep(self, gui):
        for _ in range(3):
            gui.idle()
        mirror = sacbe_maya.plugin.loaded().session._mirror
        while mirror.is_sweeping or mirror.is_behind:
            gui.idle()
