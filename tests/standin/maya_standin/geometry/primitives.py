"""Maya's polygon primitives, with its vertex and face order. Their UV layouts are simplified."""

import math
from functools import lru_cache

from .mesh import Face, with_edges


def _build(points, polygons, is_soft=lambda a, b: True):
    """`polygons` holds a (vertex, uv) pair for each corner."""
    uvs = {}
    faces = [
        Face((tuple(v for v, _ in polygon),), {"map1": [uvs.setdefault(uv, len(uvs)) for _, uv in polygon]}, {})
        for polygon in polygons
    ]
    return with_edges(points, faces, is_soft, uv_sets={"map1": list(uvs)})


def _quads(columns, rows, corner):
    return [
        [corner(i, j), corner(i + 1, j), corner(i + 1, j + 1), corner(i, j + 1)]
        for j in range(rows)
        for i in range(columns)
    ]


def _reversed(quads):
    return [[b, a, d, c] for a, b, c, d in quads]


@lru_cache(maxsize=64)
def cube(w, h, d, sw, sh, sd):
    # Lattice (y, z) and texture v of each row: up the front, over the top, down the back, along the bottom.
    belt = [(j, sd, j / sh) for j in range(sh)] + [(sh, sd - k, 1 + k / sd) for k in range(sd)]
    belt += [(sh - j, 0, 2 + j / sh) for j in range(sh)] + [(0, k, 3 + k / sd) for k in range(sd)]
    lattice = [(i, j, k) for j, k, _ in belt for i in range(sw + 1)]
    lattice += [(i, j, k) for i in (sw, 0) for j in range(1, sh) for k in range(1, sd)]
    ids = {cell: index for index, cell in enumerate(lattice)}
    belt.append((0, sd, 4))

    def on_belt(i, row):
        return ids[(i, *belt[row][:2])], (0.375 + i / sw / 4, belt[row][2] / 4)

    def is_soft(a, b):
        return sum(p == q and p in (0, end) for p, q, end in zip(lattice[a], lattice[b], (sw, sh, sd))) < 2

    right = _quads(sd, sh, lambda k, j: (ids[sw, j, k], (0.875 - k / sd / 4, j / sh / 4)))
    left = _quads(sd, sh, lambda k, j: (ids[0, j, k], (0.125 + k / sd / 4, j / sh / 4)))
    points = [((i / sw - 0.5) * w, (j / sh - 0.5) * h, (k / sd - 0.5) * d) for i, j, k in lattice]
    return _build(points, _quads(sw, len(belt) - 1, on_belt) + _reversed(right) + left, is_soft)


@lru_cache(maxsize=64)
def plane(w, h, sw, sh):
    points = [((i / sw - 0.5) * w, 0.0, (0.5 - j / sh) * h) for j in range(sh + 1) for i in range(sw + 1)]
    return _build(points, _quads(sw, sh, lambda i, j: (j * (sw + 1) + i, (i / sw, j / sh))))


def _ring(radius, y, count):
    angles = (2 * math.pi * (i + 1) / count for i in range(count))
    return [(radius * math.cos(angle), y, -radius * math.sin(angle)) for angle in angles]


def _tube(around, rings, bands):
    return _quads(around, bands, lambda i, j: (j % rings * around + i % around, (i / around, j / bands)))


def _fans(around, ring_points):
    def rim(top, i):
        return top * (ring_points - around) + i % around, (i / around, top)

    below = [[rim(0, i + 1), rim(0, i), (ring_points, (0.5, 0))] for i in range(around)]
    return below, [[rim(1, i), rim(1, i + 1), (ring_points + 1, (0.5, 1))] for i in range(around)]


@lru_cache(maxsize=64)
def sphere(r, sa, sh):
    angles = (math.pi * j / sh for j in range(1, sh))
    points = [point for angle in angles for point in _ring(r * math.sin(angle), -r * math.cos(angle), sa)]
    below, above = _fans(sa, len(points))
    return _build([*points, (0.0, -r, 0.0), (0.0, r, 0.0)], _tube(sa, sh - 1, sh - 2) + below + above)


@lru_cache(maxsize=64)
def cylinder(r, h, sa, sh, sc):
    inner = [r * step / sc for step in range(1, sc)]
    profile = [(radius, -h / 2) for radius in inner] + [(r, (j / sh - 0.5) * h) for j in range(sh + 1)]
    profile += [(radius, h / 2) for radius in reversed(inner)]
    points = [point for radius, y in profile for point in _ring(radius, y, sa)]
    below, above = _fans(sa, len(points))
    if sc:
        points += [(0.0, -h / 2, 0.0), (0.0, h / 2, 0.0)]
    else:
        below, above = [[fan[1] for fan in reversed(below)]], [[fan[0] for fan in above]]
    rims = (len(inner), len(inner) + sh)
    polygons = _tube(sa, len(profile), len(profile) - 1) + below + above
    return _build(points, polygons, lambda a, b: not (a // sa == b // sa and a // sa in rims))


@lru_cache(maxsize=64)
def torus(r, sr, tw, sa, sh):
    angles = (tw + 2 * math.pi * j / sh for j in range(sh))
    points = [point for angle in angles for point in _ring(r - sr * math.cos(angle), sr * math.sin(angle), sa)]
    return _build(points, _reversed(_tube(sa, sh, sh)))
