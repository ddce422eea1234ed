"""What the live link costs Maya's thread, in a small scene and a large one, on the stand-in and the real viewer.

cargo xtask bench live [LARGE_NODES]
"""

import gc
import os
import statistics
import sys
import tempfile
import time
from pathlib import Path

TESTS = Path(__file__).resolve().parent.parent
sys.path.extend([str(TESTS), str(TESTS / "plugin")])

from maya_host import PLUGIN, standin  # noqa: E402

# isort: split
import sacbe  # noqa: E402
import sacbe_maya  # noqa: E402
from live_scene import cube, shade  # noqa: E402
from maya import cmds  # noqa: E402
from maya_meter import Meter  # noqa: E402
from PIL import Image  # noqa: E402
from viewer_process import Viewer, entity_named  # noqa: E402

SMALL_NODES = 200
DRAG_TICKS = 300
PATIENCE_SECS = 600
TRIANGLE = """createNode mesh -n "s{0}" -p "n{0}";
    setAttr ".vt[0:2]" 0 0 0 {0} 0 0 0 9 0;
    setAttr ".ed[0:2]" 0 1 0 1 2 0 2 0 0;
    setAttr ".fc[0]" -type "polyFaces" f 3 0 1 2;
connectAttr "s{0}.iog" ":initialShadingGroup.dsm" -na;"""


def open_scene(folder, nodes):
    """Groups of a hundred nodes, of which one in twenty is a mesh unlike any other; and a textured crate."""
    lines = ["//Maya ASCII 2023 scene"]
    for number in range(nodes):
        if number % 100 == 0:
            lines.append(f'createNode transform -n "n{number}";')
        elif number % 20 == 19:
            lines.append(TRIANGLE.format(number - 1))
        else:
            lines.append(f'createNode transform -n "n{number}" -p "n{number // 100 * 100}";')
    (folder / "scene.ma").write_text("\n".join(lines))
    cmds.file(str(folder / "scene.ma"), open=True, force=True)
    Image.effect_noise((256, 256), 64).save(folder / "wood.png")
    file = cmds.shadingNode("file", asTexture=True)
    cmds.setAttr(f"{file}.fileTextureName", "wood.png", type="string")
    cmds.connectAttr(f"{file}.outColor", f"{shade(cube('crate'), (1, 1, 1))}.color")


def status():
    return sacbe_maya.viewers()[0]


def ticks_until_in_sync(meter):
    """The ticks that read anything. Those that only wait for the viewer, or poll settings, make under 40 calls."""
    costs, deadline = [], time.monotonic() + PATIENCE_SECS
    while status().state != "in sync":
        assert time.monotonic() < deadline, status()
        costs.append(meter.cost_of(standin.idle))
        time.sleep(0 if costs[-1].calls > 40 else 0.005)
    return [cost for cost in costs if cost.calls > 40]


def drag(meter, after=lambda: None):
    costs = []
    for step in range(1, DRAG_TICKS + 1):
        cmds.setAttr("crate.translateX", step)
        costs.append(meter.cost_of(standin.idle))
        after()
    return costs


def resident_mb():
    return int(Path("/proc/self/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE") / 1e6


def spread(name, costs):
    times = sorted(cost.own_ms for cost in costs)
    return {
        f"{name}: own ms per tick, median": statistics.median(times),
        f"{name}: own ms per tick, 99th percentile": times[int(0.99 * (len(times) - 1))],
        f"{name}: own ms per tick, worst": times[-1],
        f"{name}: API calls per tick, median": statistics.median(cost.calls for cost in costs),
    }


def totals(name, costs, nodes):
    return {
        f"{name}: own seconds in all": sum(cost.own_ms for cost in costs) / 1000,
        f"{name}: API calls per node": sum(cost.calls for cost in costs) / nodes,
        f"{name}: ticks, on the stand-in": len(costs),
    }


def measure(meter, folder, nodes):
    standin.reset()
    open_scene(folder, nodes)
    cmds.loadPlugin(str(PLUGIN))
    sacbe_maya.show_gizmos(False)
    standin.idle()
    # Maya's nodes are no Python objects, so the collector must not be charged for the stand-in's.
    gc.collect()
    gc.freeze()
    viewer = Viewer(log=folder / "viewer.txt")
    viewer.start()
    try:
        figures = {"connect: own ms": meter.cost_of(lambda: sacbe_maya.connect(viewer.url)).own_ms}
        first = ticks_until_in_sync(meter)
        figures |= spread("first sync", first) | totals("first sync", first, nodes)

        figures |= spread("drag", drag(meter))
        sweep = ticks_until_in_sync(meter)
        figures |= spread("idle sweep", sweep) | totals("idle sweep", sweep, nodes)
        with sacbe.connect(viewer.url, timeout=PATIENCE_SECS) as link:
            level = link.snapshot()
        assert len(level["entities"]) == nodes - nodes // 20 + 1
        assert entity_named(level, "crate")["components"]["Transform"]["translation"] == [DRAG_TICKS / 100, 0, 0]

        before = status()
        cmds.move(0, 1, 0, "crate.vtx[0]", relative=True)
        sacbe_maya.flush(PATIENCE_SECS)
        figures["one vertex moved: assets sent"] = status().assets_sent - before.assets_sent
        figures["one vertex moved: bytes sent"] = status().bytes_sent - before.bytes_sent

        with viewer.frozen():
            drag(meter, after=lambda: cmds.move(0, 1, 0, "crate.vtx[0]", relative=True))
            memory = resident_mb()
            cmds.undoInfo(state=False)
            stopped = [
                it for _ in range(5) for it in drag(meter, lambda: cmds.move(0, 1, 0, "crate.vtx[0]", relative=True))
            ]
            figures["viewer stopped: own ms per tick, worst"] = max(cost.own_ms for cost in stopped)
            figures[f"viewer stopped: MB grown in {len(stopped)} mesh edits"] = resident_mb() - memory
        sacbe_maya.flush(PATIENCE_SECS)

        figures["disconnect: own ms"] = meter.cost_of(sacbe_maya.disconnect).own_ms

        sacbe_maya.add_component("Spinner", "crate")
        cmds.select("crate")
        sacbe_maya.show_gizmos(True)
        # Their first sweep takes a hundred nodes a tick.
        figures |= spread("gizmos, first sweep", [meter.cost_of(standin.idle) for _ in range(nodes // 100 + 1)])
        figures |= spread("gizmos, drag", drag(meter))
        cmds.unloadPlugin(PLUGIN.stem)
        assert (standin.violations(), standin.errors()) == ([], [])
        return figures
    finally:
        viewer.kill()


def main():
    sizes, meter = (SMALL_NODES, int(sys.argv[1]) if sys.argv[1:] else 100_000), Meter()
    results = []
    for nodes in sizes:
        with tempfile.TemporaryDirectory() as folder:
            results.append(measure(meter, Path(folder), nodes))
    print(f"{'nodes':64}{sizes[0]:>12,}{sizes[1]:>12,}{'ratio':>9}")
    for name, small in results[0].items():
        large = results[1][name]
        print(f"{name:64}{small:12,.2f}{large:12,.2f}" + (f"{large / small:9.2f}" if small >= 0.05 else ""))


if __name__ == "__main__":
    main()
