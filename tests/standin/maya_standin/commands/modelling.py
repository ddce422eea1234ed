"""Extruding, mirroring, combining, separating and deleting faces, with the nodes that Maya leaves behind."""

from ..application import not_modelled, scene
from ..geometry import shading, topology
from ..geometry.history import mesh_of
from ..graph import names
from .creation import make_shape, select_new
from .hierarchy import delete_history
from .polygons import mesh_item, modify
from .registry import Flags, command, required_targets


@command("polyExtrudeFacet", "constructionHistory/ch translate/t:vec translateY/ty:num localTranslateZ/ltz:num")
def poly_extrude_facet(arguments, flags):
    return modify("polyExtrudeFace", "f", arguments, flags)


@command("polyMirrorFace", "constructionHistory/ch axis/a:int mergeMode/mm:int mirrorAxis/ma:int")
def poly_mirror_face(arguments, flags):
    if (flags.mergeMode, flags.mirrorAxis) != (0, 1):
        raise not_modelled("mirroring that merges, or that is not in object space")
    return modify("polyMirror", "f", arguments, flags)


def delete_faces(arguments):
    """Only a mesh that has history gains a node."""
    if not all(item.suffix.startswith("f[") for item in required_targets(arguments)):
        raise not_modelled("deleting components other than faces")
    modify("deleteComponent", "f", arguments, Flags(constructionHistory=False), plugs=("dc", "ig", "og"))


def _faces_by_engine(shape):
    every = set(range(len(mesh_of(shape).faces)))
    return [(engine, every if faces is None else faces) for engine, faces in shading.assignments(shape, 0)]


def _sole_shape(item):
    shape = mesh_item(item).node
    if len(shape.paths()) > 1:
        raise not_modelled("combining or separating instances")
    return shape


def _retire(shape):
    """An input becomes an intermediate object, under a new hidden transform below its own."""
    (transform,) = shape.parents
    holder = scene().create("transform", "transform#", transform, v=False)
    scene().remove_parent(shape, transform)
    scene().add_parent(shape, holder)
    scene().set(shape.plug("intermediateObject"), True)
    return holder


def _result(output, assigned, parent=None):
    """Its materials are held by face, in groupParts nodes, even if there is only one."""
    transform, shape = make_shape("mesh", "", scene().create("transform", "polySurface#", parent))
    scene().connect(output, shape.plug("inMesh"))
    shading.restore(shape, 0, assigned.items())
    return transform, shape


def _without_history(results, holders):
    for _, shape in results:
        delete_history(shape)
    for holder in holders:
        scene().remove(holder)


@command("polyUnite", "constructionHistory/ch name/n:str mergeUVSets/muv:int")
def poly_unite(arguments, flags):
    shapes = list(dict.fromkeys(map(_sole_shape, required_targets(arguments))))
    if len(shapes) < 2:
        raise RuntimeError("polyUnite needs at least 2 polygonal objects.")
    node, assigned, first, originals = scene().create("polyUnite"), {}, 0, [shape.parents[0] for shape in shapes]
    for index, shape in enumerate(shapes):
        for engine, faces in _faces_by_engine(shape):
            assigned.setdefault(engine, set()).update(first + face for face in faces)
        first += len(mesh_of(shape).faces)
        scene().connect(shape.plug("outMesh"), node.plug(f"inputPoly[{index}]"))
        scene().connect(shape.plug("worldMatrix[0]"), node.plug(f"inputMat[{index}]"))
    holders = list(map(_retire, shapes))
    result = _result(node.plug("output"), assigned)
    if flags.name:
        scene().rename(result[0], names.legal_name(flags.name))
    if flags.get("constructionHistory", True):
        return [select_new(result[0]), node.name]
    _without_history([result], holders)
    for original in originals:
        if original.in_scene and not original.children:
            scene().remove(original)
    return [select_new(result[0])]


@command("polySeparate", "constructionHistory/ch")
def poly_separate(arguments, flags):
    shape = _sole_shape(required_targets(arguments)[0])
    shells, parent, assigned = topology.shells(mesh_of(shape)), shape.parents[0], _faces_by_engine(shape)
    if len(shells) < 2:
        raise RuntimeError("polySeparate works only on polygonal objects with more than one piece.")
    node, results = scene().create("polySeparate", ic=len(shells)), []
    scene().connect(shape.plug("outMesh"), node.plug("inputPoly"))
    for index, shell in enumerate(map(sorted, shells)):
        own = {engine: {new for new, old in enumerate(shell) if old in faces} for engine, faces in assigned}
        results.append(_result(node.plug(f"output[{index}]"), own, parent))
    holder = _retire(shape)
    scene().select([names.Item.of(transform) for transform, _ in results])
    if flags.get("constructionHistory", True):
        return [*(names.node_name(transform) for transform, _ in results), node.name]
    _without_history(results, [holder])
    return [names.node_name(transform) for transform, _ in results]
