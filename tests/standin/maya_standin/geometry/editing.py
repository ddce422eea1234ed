"""Adding a node to the end of a mesh's history."""

from ..application import scene
from .history import offsets_in, untweaked_mesh


def _source(shape, original_name):
    """A baked mesh first moves its vertices into a hidden shape, which becomes the start of its history."""
    if shape.plug("inMesh").source:
        return shape.plug("inMesh").source
    original = scene().create("mesh", original_name, shape.parents[0], io=True)
    scene().set_baked_mesh(original, untweaked_mesh(shape))
    original.values.update({steps: name for steps, name in shape.values.items() if steps[-1][0].short == "uvsn"})
    return original.plug("outMesh")


def append_history(shape, node, input_name, output_name):
    source = _source(shape, f"{shape.name}Orig" if node.is_a("geometryFilter") else "polySurfaceShape#")
    offsets = offsets_in(shape, "pnts")
    if offsets:
        tweak = scene().create("polyTweak", **{f"tk[{vertex}]": offset for vertex, offset in offsets.items()})
        scene().connect(source, tweak.plug("inputPolymesh"))
        scene().clear(shape.plug("pnts"))
        source = tweak.plug("output")
    scene().connect(source, node.plug(input_name))
    scene().connect(node.plug(output_name), shape.plug("inMesh"))
