"""Operations that give a new mesh: poking, softening and Catmull-Clark subdivision."""

import math
from collections import defaultdict
from dataclasses import replace

from .. import matrices as mx
from ..application import not_modelled
from .mesh import Face, edge_key, sides, with_edges


class _Splitter:
    """Builds faces whose corners each average some corners of an old face, in every UV and colour set."""

    def __init__(self, mesh):
        self.mesh = mesh
        self.faces = []
        self.origins = []
        self.uv_sets = {name: list(values) for name, values in mesh.uv_sets.items()}
        self.colour_sets = {name: list(values) for name, values in mesh.colour_sets.items()}
        self._made = {}

    def _blend(self, values, ids):
        key = (id(values), frozenset(ids))
        if len(key[1]) == 1:
            return ids[0]
        if key not in self._made:
            self._made[key] = len(values)
            values.append(mx.mean([values[index] for index in ids]))
        return self._made[key]

    def add(self, origin, vertices, blends):
        face = self.mesh.faces[origin]
        if len(face.loops) > 1:
            raise not_modelled("splitting a face that has holes")
        uvs, colours = (
            {name: [self._blend(sets[name], [ids[c] for c in blend]) for blend in blends] for name, ids in old.items()}
            for sets, old in ((self.uv_sets, face.uvs), (self.colour_sets, face.colours))
        )
        self.keep(origin, Face((tuple(vertices),), uvs, colours))

    def keep(self, origin, face):
        self.faces.append(face)
        self.origins.append(origin)

    def finish(self, points, is_soft):
        groups = {
            group: {new for new, old in enumerate(self.origins) if old in faces}
            for group, faces in self.mesh.groups.items()
        }
        return with_edges(
            points, self.faces, is_soft, uv_sets=self.uv_sets, colour_sets=self.colour_sets, groups=groups
        )


def poke(mesh, chosen, offset):
    if mesh.locked_normals:
        raise not_modelled("poking a mesh that has locked normals")
    points, splitter = list(mesh.points), _Splitter(mesh)
    for index, face in enumerate(mesh.faces):
        if index not in chosen:
            splitter.keep(index, face)
            continue
        loop = face.loops[0]
        points.append(mx.add(mx.mean([mesh.points[vertex] for vertex in loop]), offset))
        for a, b in sides(range(len(loop))):
            splitter.add(index, (loop[a], loop[b], len(points) - 1), ([a], [b], range(len(loop))))
    soft = {edge_key(a, b) for a, b, is_soft in mesh.edges if is_soft}
    return splitter.finish(points, lambda a, b: (a, b) in soft)


def _faces_by_edge(mesh):
    found = defaultdict(list)
    for index, face in enumerate(mesh.faces):
        for loop in face.loops:
            for a, b in sides(loop):
                found[edge_key(a, b)].append(index)
    return found


def soften(mesh, chosen, radians):
    normals, beside = [mx.unit(mesh.face_area_vector(face)) for face in mesh.faces], _faces_by_edge(mesh)

    def is_soft(a, b):
        faces = beside[edge_key(a, b)]
        return radians > 0 and mx.dot(normals[faces[0]], normals[faces[-1]]) >= math.cos(radians) - 1e-9

    edges = [(a, b, is_soft(a, b) if index in chosen else soft) for index, (a, b, soft) in enumerate(mesh.edges)]
    return replace(mesh, edges=edges)


def _relaxed(point, edges, old, centres, beside):
    border = [edge for edge in edges if len(beside[edge]) != 2]
    if len(edges) <= 2 or len(border) > 2:
        return point
    midpoints = mx.mean([old[vertex] for edge in border or edges for vertex in edge])
    if border:
        return mx.mean([point, midpoints])
    around, count = mx.mean([centres[face] for edge in edges for face in beside[edge]]), len(edges)
    return mx.times(mx.add(mx.add(around, mx.times(midpoints, 2)), mx.times(point, count - 3)), 1 / count)


def subdivide(mesh):
    """One level of Catmull-Clark. Borders are B-splines with pinned corners; UVs are split linearly."""
    old, beside, edges_at = mesh.points, _faces_by_edge(mesh), defaultdict(list)
    centres = [mx.mean([old[vertex] for vertex in face.loops[0]]) for face in mesh.faces]
    for edge in beside:
        for vertex in edge:
            edges_at[vertex].append(edge)
    points = [_relaxed(point, edges_at[vertex], old, centres, beside) for vertex, point in enumerate(old)]
    middle = {}
    for edge, faces in beside.items():
        middle[edge] = len(points)
        points.append(mx.mean([old[v] for v in edge] + ([centres[f] for f in faces] if len(faces) == 2 else [])))
    splitter = _Splitter(mesh)
    for index, face in enumerate(mesh.faces):
        loop = face.loops[0]
        for here, after in sides(range(len(loop))):
            ahead, behind = (middle[edge_key(loop[here], loop[other])] for other in (after, here - 1))
            blends = ([here], [here, after], range(len(loop)), [here - 1, here])
            splitter.add(index, (loop[here], ahead, len(points) + index, behind), blends)
    return splitter.finish(points + centres, lambda a, b: True)
