"""Ear clipping, for faces that may be concave or have holes."""

from .. import matrices as mx


def area_vector(points):
    total = (0.0, 0.0, 0.0)
    for a, b in zip(points[1:], points[2:]):
        total = mx.add(total, mx.cross(mx.subtract(a, points[0]), mx.subtract(b, points[0])))
    return mx.times(total, 0.5)


def _turn(a, b, c):
    return (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])


def _crosses(a, b, c, d):
    return _turn(a, b, c) * _turn(a, b, d) < 0 and _turn(c, d, a) * _turn(c, d, b) < 0


def _corner(flat, ring, position):
    return (flat[ring[(position + step) % len(ring)]] for step in (-1, 0, 1))


def _faces_inward(flat, ring, position, goal):
    before, here, after = _corner(flat, ring, position)
    sides = _turn(before, here, goal) > 0, _turn(here, after, goal) > 0
    return all(sides) if _turn(before, here, after) > 0 else any(sides)


def _bridged(flat, ring, hole, obstacles):
    """Joins a hole to the outline by the shortest cut that crosses nothing."""
    walls = [(flat[loop[i - 1]], flat[loop[i]]) for loop in (ring, *obstacles) for i in range(len(loop))]
    cuts = sorted(
        ((flat[a][0] - flat[b][0]) ** 2 + (flat[a][1] - flat[b][1]) ** 2, i, j)
        for i, a in enumerate(ring)
        for j, b in enumerate(hole)
    )

    def is_clear(i, j):
        a, b = flat[ring[i]], flat[hole[j]]
        return _faces_inward(flat, ring, i, b) and not any(_crosses(a, b, *wall) for wall in walls)

    _, i, j = next((cut for cut in cuts if is_clear(*cut[1:])), cuts[0])
    return ring[: i + 1] + hole[j:] + hole[: j + 1] + ring[i:]


def _is_ear(flat, ring, position):
    a, b, c = _corner(flat, ring, position)
    others = (flat[corner] for corner in ring if flat[corner] not in (a, b, c))
    return _turn(a, b, c) > 0 and not any(min(_turn(a, b, p), _turn(b, c, p), _turn(c, a, p)) >= 0 for p in others)


def triangulate(loops):
    """Triples of corner numbers, counted through the outline and then the holes."""
    if len(loops) == 1 and len(loops[0]) == 3:
        return [(0, 1, 2)]
    normal = area_vector(loops[0])
    axis = max(range(3), key=lambda index: abs(normal[index]))
    u, v = ((axis + 1) % 3, (axis + 2) % 3)[:: 1 if normal[axis] >= 0 else -1]
    flat, rings = [], []
    for loop in loops:
        backwards = rings and mx.dot(area_vector(loop), normal) > 0
        rings.append(list(range(len(flat), len(flat) + len(loop)))[:: -1 if backwards else 1])
        flat += [(point[u], point[v]) for point in loop]
    ring = rings.pop(0)
    while rings:
        ring = _bridged(flat, ring, rings[0], rings)
        rings.pop(0)
    triangles = []
    while len(ring) > 2:
        ear = next((position for position in range(len(ring)) if _is_ear(flat, ring, position)), 0)
        triangles.append((ring[ear], ring[(ear + 1) % len(ring)], ring[ear - 1]))
        del ring[ear]
    return triangles
