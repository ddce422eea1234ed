"""Edits the example level from Python while it plays.

cargo run -- view examples/courtyard/scenes/courtyard.ma
python examples/live_edits.py ws://127.0.0.1:7227
"""

from __future__ import annotations

import argparse
import colorsys
import math
import sys
import time
from typing import Any

import sacbe

EDITS_PER_SECOND = 90
SLIDE_M = 1.0
CYCLE_SECS = 4.0


def is_point_light(entity: dict[str, Any]) -> bool:
    return bool(entity["components"].get("Light", {}).get("kind") == "Point")


def animate(link: sacbe.Link, seconds: float) -> None:
    entities = link.snapshot()["entities"]
    crate = next((entity for entity in entities if entity["name"] == "crate" and entity["parent"] is None), None)
    light = next(filter(is_point_light, entities), None)
    if crate is None or light is None:
        sys.exit("The level needs a top-level crate and a point light, as examples/courtyard has.")
    x, y, z = crate["components"]["Transform"]["translation"]

    link.play()
    print(f"Playing. Sliding {crate['name']} and recolouring {light['name']} for {seconds:g} s.", flush=True)
    started = time.monotonic()
    next_report = 0.0
    while (elapsed := time.monotonic() - started) < seconds:
        phase = elapsed / CYCLE_SECS
        slid = x + SLIDE_M * math.sin(math.tau * phase)
        color = colorsys.hsv_to_rgb(phase % 1, 0.8, 1)
        link.set(crate["id"], "Transform", {"translation": (slid, y, z)})
        link.set(light["id"], "Light", {"color": color})
        if elapsed >= next_report:
            next_report += 1
            link.flush()
            shown = ", ".join(f"{channel:.2f}" for channel in color)
            print(f"{elapsed:4.1f} s  {crate['name']} at x = {slid:5.2f} m, {light['name']} is ({shown})", flush=True)
        time.sleep(1 / EDITS_PER_SECOND)

    link.set(crate["id"], "Transform", {"translation": (x, y, z)})
    link.set(light["id"], "Light", {"color": light["components"]["Light"]["color"]})
    link.flush()
    print("Done: both are back as they were.")


def main() -> None:
    parser = argparse.ArgumentParser(description="Edits the example level from Python while it plays.")
    parser.add_argument("url", help="what the viewer printed, such as ws://127.0.0.1:7227")
    parser.add_argument("--seconds", type=float, default=2 * CYCLE_SECS, help="how long to go on (default %(default)g)")
    arguments = parser.parse_args()
    try:
        with sacbe.connect(arguments.url) as link:
            animate(link, arguments.seconds)
    except sacbe.Error as error:
        sys.exit(f"error: {error}")


if __name__ == "__main__":
    main()
