"""Tests in a headset: Monado is the OpenXR runtime, and the test moves the head and hands.

    @under_monado()
    def test_the_crate_is_seen_to_move(start_viewer):
        wearer = Wearer()
        viewer = start_viewer(level, "--screenshot-on-input", mode="--vr")
        wearer.set(head=Pose((0, 1.6, 0)), right=Pose((0.2, 1.2, -0.4)))
        left, right = wearer.look(viewer)
        ...
        viewer.quit()

`under_monado` runs the test in a pytest of its own, inside `xr-runtime.sh`, since the runtime has a private network.
All that the test and its fixtures start shares that network. Both validation layers are on, and a validation error in
the output of a viewer from `start_viewer` fails the test. The runtime is looked for in `SACBE_XR_RUNTIME`, or else in
`target/xr-runtime`; without it the test fails.
"""

import math
import os
import signal
import socket
import struct
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import pytest
from viewer_process import PATIENCE_SECS, ROOT

RUNTIME = Path(os.environ.get("SACBE_XR_RUNTIME", ROOT / "target/xr-runtime"))
VALIDATION_ERRORS = ("VALID_ERROR", "Validation Error")

# Monado's scripted headset.
EYE_DISTANCE_M = 0.063
HORIZONTAL_FOV_DEG = 85


def under_monado(compositor="null"):
    """A decorator, which must be the outermost. The cases of a parametrized test share one run of the runtime.

    The "null" compositor gives eyes of 320 by 240 pixels and no `DISPLAY`. The "window" one has an X server.
    """

    def decorate(test):
        if "XRRT_SERVICE_PID" in os.environ:
            return test

        def run_inside(request):
            inner = [sys.executable, "-m", "pytest", "-q", "-s", "-p", "no:cacheprovider", request.node.nodeid]
            command = ["bash", str(ROOT / "tests/xr-runtime.sh"), "run", str(RUNTIME), "--", *inner]
            env = {**os.environ, "XRRT_COMPOSITOR": compositor, "XRRT_VALIDATE": "1"}
            pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
            result = subprocess.run(command, cwd=request.config.rootpath, env=env, check=False, **pipes)
            output = result.stdout.decode(errors="replace")
            if result.returncode != 0 or any(error in output for error in VALIDATION_ERRORS):
                pytest.fail(output, pytrace=False)

        return pytest.mark.xr(run_inside)

    return decorate


def kill_runtime():
    """Ends this test's own Monado service, as a crash would."""
    os.kill(int(os.environ["XRRT_SERVICE_PID"]), signal.SIGKILL)


@dataclass(frozen=True)
class Pose:
    """In the play area: metres, Y up from the floor. It faces -Z, turned to the left by `yaw_deg`."""

    position: tuple
    yaw_deg: float = 0

    def packed(self):
        half = math.radians(self.yaw_deg) / 2
        return struct.pack("<7f", 0, math.sin(half), 0, math.cos(half), *self.position)


class Wearer:
    """The person in the headset, who begins at the origin with eyes 1.6 m up and both controllers off."""

    # The packet of Monado's remote driver.
    _SIZE, _HEAD, _LEFT, _RIGHT, _IS_ACTIVE = 376, 104, 136, 256, 105

    def __init__(self):
        self.set()

    def set(self, head=None, left=None, right=None):
        """Sets all three `Pose`s. A controller that is left out is switched off."""
        host, port = os.environ["XRRT_REMOTE_ADDR"].split(":")
        with socket.create_connection((host, int(port)), PATIENCE_SECS) as driver, driver.makefile("rb") as replies:
            packet = bytearray(replies.read(2 * self._SIZE)[: self._SIZE])
            packet[:8] = b"mndrmt3\0"
            for offset, pose in ((self._HEAD, head or Pose((0, 1.6, 0))), (self._LEFT, left), (self._RIGHT, right)):
                if pose:
                    packet[offset : offset + len(pose.packed())] = pose.packed()
                if offset != self._HEAD:
                    packet[offset + self._IS_ACTIVE] = pose is not None
            driver.sendall(packet)
        # There is no acknowledgement, but the driver greets the next connection only once it is done with this one.
        with socket.create_connection((host, int(port)), PATIENCE_SECS) as driver, driver.makefile("rb") as replies:
            assert replies.read(2 * self._SIZE)[self._SIZE :] == packet

    def look(self, viewer):
        """The left and the right eye's images, which show every `set` so far and every edit that was acknowledged."""
        both = viewer.screenshot()
        width = both.width // 2
        return both.crop((0, 0, width, both.height)), both.crop((width, 0, 2 * width, both.height))


def focal_length_px(eye):
    """How many pixels across an eye's image a metre spans at a metre's distance."""
    return eye.width / 2 / math.tan(math.radians(HORIZONTAL_FOV_DEG / 2))
