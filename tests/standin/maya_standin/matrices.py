"""Maya's matrix conventions: row vectors, and 16 numbers row by row."""

import math

IDENTITY = (1.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 0.0, 1.0)
ROTATE_ORDERS = ((0, 1, 2), (1, 2, 0), (2, 0, 1), (0, 2, 1), (1, 0, 2), (2, 1, 0))


def add(a, b):
    return (a[0] + b[0], a[1] + b[1], a[2] + b[2])


def subtract(a, b):
    return (a[0] - b[0], a[1] - b[1], a[2] - b[2])


def times(a, factor):
    return (a[0] * factor, a[1] * factor, a[2] * factor)


def dot(a, b):
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]


def cross(a, b):
    return (a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0])


def length(a):
    return math.sqrt(dot(a, a))


def unit(a):
    size = length(a)
    return times(a, 1 / size) if size else (0.0, 1.0, 0.0)


def mean(points):
    return tuple(sum(axis) / len(points) for axis in zip(*points))


def product(*factors):
    a = IDENTITY
    for b in factors:
        if a == IDENTITY:
            a = b
        elif b != IDENTITY:
            a = tuple(
                a[r] * b[c] + a[r + 1] * b[c + 4] + a[r + 2] * b[c + 8] + a[r + 3] * b[c + 12]
                for r in (0, 4, 8, 12)
                for c in range(4)
            )
    return a


def from_rows(x, y, z, origin=(0.0, 0.0, 0.0)):
    return tuple(map(float, (*x, 0, *y, 0, *z, 0, *origin, 1)))


def translation(offset):
    return from_rows((1, 0, 0), (0, 1, 0), (0, 0, 1), offset)


def scaling(scale):
    return from_rows((scale[0], 0, 0), (0, scale[1], 0), (0, 0, scale[2]))


def shearing(shear):
    return from_rows((1, 0, 0), (shear[0], 1, 0), (shear[1], shear[2], 1))


def _turn(axis, radians):
    i, j = (axis + 1) % 3, (axis + 2) % 3
    m = list(IDENTITY)
    m[4 * i + i] = m[4 * j + j] = math.cos(radians)
    m[4 * i + j] = math.sin(radians)
    m[4 * j + i] = -math.sin(radians)
    return tuple(m)


def rotation(radians, order=0):
    return product(*(_turn(axis, radians[axis]) for axis in ROTATE_ORDERS[order] if radians[axis]))


def vector_times(v, m):
    return tuple(v[0] * m[c] + v[1] * m[c + 4] + v[2] * m[c + 8] for c in range(3))


def point_times(p, m):
    return add(vector_times(p, m), m[12:15])


def normal_times(n, m):
    return unit(vector_times(n, transposed(inverse(m))))


def transposed(m):
    return tuple(m[4 * c + r] for r in range(4) for c in range(4))


def determinant(m):
    return dot(m[0:3], cross(m[4:7], m[8:11]))


def inverse(m):
    """Of an affine matrix. A singular one gives huge numbers instead of an error."""
    x, y, z = m[0:3], m[4:7], m[8:11]
    factor = 1 / (determinant(m) or 1e-100)
    linear = transposed(from_rows(*(times(cross(a, b), factor) for a, b in ((y, z), (z, x), (x, y)))))
    return (*linear[:12], *times(vector_times(m[12:15], linear), -1), 1.0)


def euler_angles(m, order=0):
    i, j, k = ROTATE_ORDERS[order]
    sign = 1 if order < 3 else -1
    angles = [0.0] * 3
    cosine = math.hypot(m[4 * i + i], m[4 * i + j])
    angles[j] = math.atan2(-sign * m[4 * i + k], cosine)
    if cosine > 1e-9:
        angles[i] = math.atan2(sign * m[4 * j + k], m[4 * k + k])
        angles[k] = math.atan2(sign * m[4 * i + j], m[4 * i + i])
    else:
        angles[i] = math.atan2(-sign * m[4 * k + j], m[4 * j + j])
    return tuple(angle + 0.0 for angle in angles)


def decompose(m):
    """Scale, shear and a rotation matrix. A mirror goes into the Z scale."""
    x = unit(m[0:3])
    y = unit(subtract(m[4:7], times(x, dot(m[4:7], x))))
    z = cross(x, y)
    scale = (length(m[0:3]), dot(m[4:7], y), dot(m[8:11], z))
    sy, sz = scale[1] or 1, scale[2] or 1
    return scale, (dot(m[4:7], x) / sy, dot(m[8:11], x) / sz, dot(m[8:11], y) / sz), from_rows(x, y, z)
