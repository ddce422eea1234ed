"""Which shading group each face of each instance belongs to."""

from contextlib import contextmanager

from ..application import scene
from ..graph.evaluate import value
from ..graph.nodes import instance_number
from .history import mesh_of, upstream
from .mesh import component_indices, component_list


def _engine_link(plug):
    return next((target for target in plug.destinations() if target.node.is_a("shadingEngine")), None)


def group_faces(group):
    """History holds a group's faces in groupParts nodes; a baked mesh holds them itself."""
    mesh, group_id = mesh_of(group.node), group.child("objectGroupId").source
    if group_id and group_id.node in mesh.groups:
        return mesh.groups[group_id.node]
    return set(component_indices(value(group.child("objectGrpCompList")), "f", len(mesh.faces)))


def face_groups(shape, instance):
    return [group for group in shape.plug(f"iog[{instance}].og").elements() if _engine_link(group)]


def assignments(shape, instance):
    """(shading group, faces or None for the whole shape)"""
    whole = _engine_link(shape.plug(f"iog[{instance}]"))
    parts = [(_engine_link(group).node, group_faces(group)) for group in face_groups(shape, instance)]
    return ([(whole.node, None)] if whole else []) + parts


def unassign(shape, instance):
    for group in face_groups(shape, instance):
        group_id = group.child("objectGroupId").source
        scene().disconnect(group, _engine_link(group))
        for child in group.children():
            if child.source:
                scene().disconnect(child.source, child)
        scene().clear(group)
        if group_id and not group_id.node.reference and not any(t.node.is_a("mesh") for _, t in group_id.node.outputs):
            for parts in [target.node for target in group_id.destinations()]:
                _bypass(parts)
            scene().remove(group_id.node)
    whole = shape.plug(f"iog[{instance}]")
    if _engine_link(whole):
        scene().disconnect(whole, _engine_link(whole))


def _bypass(parts):
    source = parts.plug("inputGeometry").source
    for target in parts.plug("outputGeometry").destinations():
        scene().connect(source, target)
    scene().remove(parts)


def _add_group(shape, instance, engine, faces):
    group, group_id = shape.plug(f"iog[{instance}].og").next_element(), scene().create("groupId", ihi=0)
    if upstream(shape):
        parts = scene().create("groupParts", ihi=0, ic=component_list("f", faces))
        scene().connect(group_id.plug("groupId"), parts.plug("groupId"))
        scene().connect(shape.plug("inMesh").source, parts.plug("inputGeometry"))
        scene().connect(parts.plug("outputGeometry"), shape.plug("inMesh"))
    else:
        scene().set(group.child("objectGrpCompList"), component_list("f", faces))
    scene().connect(group_id.plug("groupId"), group.child("objectGroupId"))
    scene().connect(engine.plug("memberWireframeColor"), group.child("objectGrpColor"))
    scene().connect(group, engine.plug("dagSetMembers").next_element())
    scene().connect(group_id.plug("message"), engine.plug("groupNodes").next_element())


def restore(shape, instance, wanted):
    unassign(shape, instance)
    for engine, faces in wanted:
        if faces is None:
            scene().connect(shape.plug(f"iog[{instance}]"), engine.plug("dagSetMembers").next_element())
        elif faces:
            _add_group(shape, instance, engine, faces)


def assign(path, engine, faces=None):
    """With no engine, the faces are left without a material."""
    shape, instance, wanted = path[-1], instance_number(path), {}
    if faces is not None:
        for other, owned in assignments(shape, instance):
            owned = set(range(len(mesh_of(shape).faces))) if owned is None else owned
            wanted[other] = wanted.get(other, set()) | (owned - faces)
    if engine:
        wanted[engine] = faces if faces is None else wanted.get(engine, set()) | faces
    restore(shape, instance, wanted.items())


@contextmanager
def following_instances(root, only_if=True):
    """Keeps each path's materials while instance numbers below `root` shift."""
    shapes = [node for node in root.subtree() if only_if and node.is_a("mesh")]
    before = {shape: shape.paths() for shape in shapes}
    yield
    for shape, old in before.items():
        paths = shape.paths() if shape.in_scene else []
        shifted = [i for i, path in enumerate(paths) if i >= len(old) or old[i] != path]
        wanted = [(instance, assignments(shape, _most_alike(old, paths[instance]))) for instance in shifted]
        for instance in range(len(paths), len(old)) if paths else ():
            unassign(shape, instance)
        for instance, assigned in wanted:
            restore(shape, instance, assigned)


def _most_alike(old_paths, path):
    if len(path) == 2 and not any(old[-2] is path[-2] for old in old_paths):
        return 0
    likeness = [sum(a is b for a, b in zip(reversed(old), reversed(path))) for old in old_paths]
    return likeness.index(max(likeness))


def bake_groups(shape):
    for instance in range(len(shape.paths())):
        for group in face_groups(shape, instance):
            scene().set(group.child("objectGrpCompList"), component_list("f", group_faces(group)))
