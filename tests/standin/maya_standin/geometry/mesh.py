"""A polygon mesh. It is never changed once made."""

import math
import re
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

from .. import matrices as mx
from .triangulate import area_vector, triangulate


class Face(NamedTuple):
    #: Vertex ids of the outline, then of each hole.
    loops: tuple
    #: For each set, by name: an id for every corner. An unmapped face has no entry.
    uvs: dict
    colours: dict

    @property
    def vertices(self):
        return [vertex for loop in self.loops for vertex in loop]


def edge_key(a, b):
    return (a, b) if a < b else (b, a)


def sides(loop):
    return zip(loop, (*loop[1:], loop[0]))


@dataclass(frozen=True, eq=False)
class Mesh:
    points: list = field(default_factory=list)
    faces: list = field(default_factory=list)
    #: (start, end, is soft)
    edges: list = field(default_factory=list)
    uv_sets: dict = field(default_factory=lambda: {"map1": []})
    colour_sets: dict = field(default_factory=dict)
    #: By corner, counted over all faces.
    locked_normals: dict = field(default_factory=dict)
    #: The faces that each groupId node stands for.
    groups: dict = field(default_factory=dict)
    edges_numbered_as_in_maya: bool = True

    def moved(self, offsets):
        if not offsets:
            return self
        return replace(self, points=[mx.add(p, offsets[i]) if i in offsets else p for i, p in enumerate(self.points)])

    def transformed(self, matrix):
        if matrix == mx.IDENTITY:
            return self
        normals = {corner: mx.normal_times(normal, matrix) for corner, normal in self.locked_normals.items()}
        return replace(self, points=[mx.point_times(point, matrix) for point in self.points], locked_normals=normals)

    def face_area_vector(self, face):
        return area_vector([self.points[vertex] for vertex in face.loops[0]])

    @cached_property
    def triangles(self):
        """For each face, triples that index its own corners."""
        return [triangulate([[self.points[v] for v in loop] for loop in face.loops]) for face in self.faces]

    @cached_property
    def normals(self):
        """The pool of normals, and an id for each corner. Corners share one across soft edges."""
        soft = {edge_key(a, b) for a, b, is_soft in self.edges if is_soft}
        weighted, leader, first_at = [], [], {}

        def find(corner):
            while leader[corner] != corner:
                corner = leader[corner]
            return corner

        for face in self.faces:
            area = self.face_area_vector(face)
            for loop in face.loops:
                for position, vertex in enumerate(loop):
                    corner, neighbours = len(leader), (loop[position - 1], loop[(position + 1) % len(loop)])
                    a, b = (mx.subtract(self.points[other], self.points[vertex]) for other in neighbours)
                    weighted.append(mx.times(area, math.atan2(mx.length(mx.cross(a, b)), mx.dot(a, b))))
                    leader.append(corner)
                    for other in neighbours:
                        if edge_key(vertex, other) in soft:
                            leader[find(corner)] = find(first_at.setdefault((vertex, other), corner))
        sums = {}
        for corner, normal in enumerate(weighted):
            sums[find(corner)] = mx.add(sums.get(find(corner), (0, 0, 0)), normal)
        pool = {}
        keys = [(find(corner), self.locked_normals.get(corner)) for corner in range(len(leader))]
        ids = [pool.setdefault(key, len(pool)) for key in keys]
        return [locked or mx.unit(sums[group]) for group, locked in pool], ids


def with_edges(points, faces, is_soft, **rest):
    """A mesh whose edges follow from its faces."""
    keys = dict.fromkeys(edge_key(a, b) for face in faces for loop in face.loops for a, b in sides(loop))
    return Mesh(points, faces, [(a, b, is_soft(a, b)) for a, b in keys], edges_numbered_as_in_maya=False, **rest)


def component_indices(components, kind, count):
    """The indices that strings such as `f[2:5]` and `f[*]` name."""
    indices = []
    for component in components or ():
        match = re.fullmatch(rf"{kind}\[(?:(\d+)(?::(\d+))?|\*|:)\]", component)
        if match:
            indices += range(int(match[1]), int(match[2] or match[1]) + 1) if match[1] else range(count)
    return [index for index in indices if index < count]


def runs(indices):
    """[first, last] of each unbroken run."""
    found = []
    for index in sorted(indices):
        if found and found[-1][1] == index - 1:
            found[-1][1] = index
        else:
            found.append([index, index])
    return found


def index_range(first, last):
    return f"[{first}]" if first == last else f"[{first}:{last}]"


def component_list(kind, indices):
    return tuple(kind + index_range(*run) for run in runs(indices))
