"""The statements that hold a baked mesh."""

import re
from collections import defaultdict

from ..application import scene
from ..geometry.mesh import Face, Mesh, index_range, sides
from .attribute_text import single_text, split_range
from .syntax import quote, wrapped

WIDTHS = {"vt": 3, "ed": 3, "n": 3, "uvsp": 2, "clsp": 4}
ARRAY = re.compile(r"vt|ed|n|fc|uvst\[\d+\]\.uvsp|clst|clst\[\d+\]\.(clsp|clsn|rprt)")
UNSET_NORMAL = 1e20


def _dense(rows, width):
    return [rows.get(index, (0.0,) * width) for index in range(max(rows, default=-1) + 1)]


def _uv_set_names(node):
    return {e.logical_index: node.values.get(e.child("uvsn").steps, "map1") for e in node.plug("uvSet").elements()} or {
        0: "map1"
    }


class MeshReader:
    def __init__(self):
        self.arrays = defaultdict(dict)
        self.face_words = []
        self.colour_names = {}

    def take(self, name, arguments):
        """False if the statement is not about geometry."""
        stem, indices = split_range(name)
        if not ARRAY.fullmatch(stem):
            return False
        owner, _, leaf = stem.rpartition(".")
        if arguments and leaf == "fc":
            self.face_words += arguments
        elif arguments and leaf == "clsn":
            self.colour_names[split_range(owner)[1][0]] = str(arguments[0])
        elif arguments and leaf in WIDTHS:
            width = len(arguments) // len(indices) if indices else WIDTHS[leaf]
            rows = zip(*[map(float, arguments)] * width)
            if leaf == "clsp":
                rows = (row if width == 4 else (*row, 1.0) if width == 3 else (0.0, 0.0, 0.0, *row) for row in rows)
            self.arrays[stem].update(zip(indices or range(len(arguments)), rows))
        return True

    def _faces(self, edges, uv_names):
        faces, stream = [], iter(self.face_words)
        for tag in stream:
            set_index = int(next(stream)) if tag in ("mu", "mc") else 0
            ids = [int(next(stream)) for _ in range(int(next(stream)))]
            if tag in ("f", "h"):
                loop = tuple(edges[e][0] if e >= 0 else edges[-e - 1][1] for e in ids)
                face = Face((), {}, {}) if tag == "f" else faces.pop()
                faces.append(face._replace(loops=(*face.loops, loop)))
            elif tag in ("mu", "mf", "mh") and ids:
                faces[-1].uvs.setdefault(uv_names.get(set_index, "map1"), []).extend(ids)
            elif tag == "mc" and ids:
                faces[-1].colours.setdefault(self.colour_names[set_index], []).extend(ids)
        return faces

    def finish(self, node, centimetres):
        uv_names = _uv_set_names(node)
        points = [(x * centimetres, y * centimetres, z * centimetres) for x, y, z in _dense(self.arrays["vt"], 3)]
        edges = [(int(a), int(b), bool(soft)) for a, b, soft in _dense(self.arrays["ed"], 3)]
        faces = self._faces(edges, uv_names)
        corners, normals = [vertex for face in faces for vertex in face.vertices], self.arrays["n"]
        if len(normals) == len(points) != len(corners):
            normals = {corner: normals[vertex] for corner, vertex in enumerate(corners) if vertex in normals}
        return Mesh(
            points,
            faces,
            edges,
            {name: _dense(self.arrays[f"uvst[{index}].uvsp"], 2) for index, name in uv_names.items()},
            {name: _dense(self.arrays[f"clst[{index}].clsp"], 4) for index, name in self.colour_names.items()},
            {corner: normal for corner, normal in normals.items() if normal[0] < UNSET_NORMAL / 2},
        )


def _chunks(name, rows, per_statement, type_flag, text):
    """Maya splits a long array over several statements, and may name its type only in the first."""
    if len(rows) > per_statement:
        yield f'setAttr -s {len(rows)} ".{name}";'
    for first in range(0, len(rows), per_statement):
        chunk = rows[first : first + per_statement]
        size = f"-s {len(rows)} " if len(rows) <= per_statement else ""
        span = index_range(first, first + len(chunk) - 1)
        yield f'setAttr {size}".{name}{span}" {"" if first else type_flag} {text(chunk)};'


def _array(name, rows, type_flag=""):
    def text(chunk):
        return wrapped([single_text(element) for row in chunk for element in row], 18)

    return _chunks(name, rows, 250 if "uvsp" in name else 166, type_flag, text)


def _face_lines(face, edge_ids, uv_slots, colour_slots):
    lines, start = [], 0
    for loop in face.loops:
        lines.append(["h" if start else "f", len(loop), *(edge_ids[side] for side in sides(loop))])
        for tag, sets, slots in (("mu", face.uvs, uv_slots), ("mc", face.colours, colour_slots)):
            lines += [
                [tag, slots[name], len(loop), *ids[start : start + len(loop)]]
                for name, ids in sets.items()
                if len(ids) > start
            ]
        start += len(loop)
    return "".join("\n\t\t" + " ".join(map(str, line)) for line in lines)


def mesh_statements(node):
    mesh = node.baked_mesh
    uv_slots = {name: index for index, name in _uv_set_names(node).items()}
    colour_slots = {name: index for index, name in enumerate(mesh.colour_sets)}
    for name, uvs in mesh.uv_sets.items():
        yield from _array(f"uvst[{uv_slots.setdefault(name, 0)}].uvsp", uvs, '-type "float2"')
    for name, colours in mesh.colour_sets.items():
        yield f'setAttr ".clst[{colour_slots[name]}].clsn" -type "string" {quote(name)};'
        yield from _array(f"clst[{colour_slots[name]}].clsp", colours)
    yield from _array("vt", [[scene().units.to_ui("floatLinear", axis) for axis in point] for point in mesh.points])
    yield from _array("ed", mesh.edges)
    if mesh.locked_normals:
        corners = range(sum(len(face.vertices) for face in mesh.faces))
        yield from _array("n", [mesh.locked_normals.get(c, (UNSET_NORMAL,) * 3) for c in corners], '-type "float3"')
    edge_ids = {(b, a): -index - 1 for index, (a, b, _) in enumerate(mesh.edges)}
    edge_ids.update({(a, b): index for index, (a, b, _) in enumerate(mesh.edges)})
    faces = [_face_lines(face, edge_ids, uv_slots, colour_slots) for face in mesh.faces]
    yield from _chunks("fc", faces, 500, '-type "polyFaces"', "".join)
