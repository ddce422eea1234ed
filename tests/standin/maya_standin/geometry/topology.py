"""Operations that add, remove and regroup faces. Their vertex numbers are not Maya's."""

from dataclasses import replace

from .. import matrices as mx
from ..application import not_modelled
from .mesh import Face, Mesh, edge_key, sides, with_edges


def _renumbered(face, number):
    return face._replace(loops=tuple(tuple(map(number, loop)) for loop in face.loops))


def _rebuilt(mesh, points, faces, origins, soft=None):
    """Drops unused points. `origins` gives the old face whose groups each new one joins."""
    if mesh.locked_normals:
        raise not_modelled("changing the faces of a mesh that has locked normals")
    used = sorted({vertex for face in faces for vertex in face.vertices})
    numbers = {old: new for new, old in enumerate(used)}
    soft = soft or {edge_key(a, b) for a, b, is_soft in mesh.edges if is_soft}
    return with_edges(
        [points[vertex] for vertex in used],
        [_renumbered(face, numbers.get) for face in faces],
        lambda a, b: (used[a], used[b]) in soft,
        uv_sets=mesh.uv_sets,
        colour_sets=mesh.colour_sets,
        groups={key: {new for new, old in enumerate(origins) if old in olds} for key, olds in mesh.groups.items()},
    )


def only_faces(mesh, kept):
    return _rebuilt(mesh, mesh.points, [mesh.faces[index] for index in sorted(kept)], sorted(kept))


def shells(mesh):
    """The sets of faces that hang together."""
    found = []
    for index, face in enumerate(mesh.faces):
        touching = [shell for shell in found if not shell[0].isdisjoint(face.vertices)]
        found = [shell for shell in found if shell not in touching]
        found.append(
            (set(face.vertices).union(*(it[0] for it in touching)), {index}.union(*(it[1] for it in touching)))
        )
    return sorted((faces for _, faces in found), key=min)


def extrude(mesh, chosen, offset, along_normal):
    """Keeps the faces together, and under their numbers. The new sides have no UVs."""
    points, faces, origins, normals = list(mesh.points), list(mesh.faces), list(range(len(mesh.faces))), {}
    for index in sorted(chosen):
        for vertex in faces[index].vertices:
            normals[vertex] = mx.add(normals.get(vertex, (0, 0, 0)), mesh.face_area_vector(faces[index]))
    lifted = {vertex: len(points) + place for place, vertex in enumerate(normals)}
    points += [mx.add(mx.add(points[v], offset), mx.times(mx.unit(n), along_normal)) for v, n in normals.items()]
    owners = {side: index for index in sorted(chosen) for loop in faces[index].loops for side in sides(loop)}
    for index in chosen:
        faces[index] = _renumbered(faces[index], lifted.get)
    for (a, b), index in owners.items():
        if (b, a) not in owners:
            faces.append(Face(((a, b, lifted[b], lifted[a]),), {}, {}))
            origins.append(index)
    return _rebuilt(mesh, points, faces, origins)


def _reversed(face):
    if len(face.loops) > 1:
        raise not_modelled("mirroring a face that has holes")
    uvs, colours = ({name: ids[::-1] for name, ids in sets.items()} for sets in (face.uvs, face.colours))
    return Face((face.loops[0][::-1],), uvs, colours)


def mirror(mesh, axis):
    """Adds a reflection in a plane through the object's origin, without merging."""
    count = len(mesh.points)
    images = [tuple(-part if place == axis else part for place, part in enumerate(point)) for point in mesh.points]
    faces = [_renumbered(_reversed(face), lambda vertex: vertex + count) for face in mesh.faces]
    soft = {edge_key(a + shift, b + shift) for a, b, is_soft in mesh.edges if is_soft for shift in (0, count)}
    return _rebuilt(mesh, mesh.points + images, mesh.faces + faces, [*range(len(faces))] * 2, soft)


def _shifted_ids(sets, pools):
    return {name: [index + len(pools.get(name, ())) for index in ids] for name, ids in sets.items()}


def _joined(first, second):
    return {name: [*first.get(name, ()), *second.get(name, ())] for name in {**first, **second}}


def unite(meshes):
    """Sets of the same name are merged."""
    whole = Mesh(edges_numbered_as_in_maya=False)
    for mesh in meshes:
        shift, corners = len(whole.points), sum(len(face.vertices) for face in whole.faces)
        faces = [
            Face(
                _renumbered(face, shift.__add__).loops,
                _shifted_ids(face.uvs, whole.uv_sets),
                _shifted_ids(face.colours, whole.colour_sets),
            )
            for face in mesh.faces
        ]
        whole = replace(
            whole,
            points=whole.points + mesh.points,
            faces=whole.faces + faces,
            edges=whole.edges + [(a + shift, b + shift, is_soft) for a, b, is_soft in mesh.edges],
            uv_sets=_joined(whole.uv_sets, mesh.uv_sets),
            colour_sets=_joined(whole.colour_sets, mesh.colour_sets),
            locked_normals={**whole.locked_normals, **{corners + at: n for at, n in mesh.locked_normals.items()}},
        )
    return whole
