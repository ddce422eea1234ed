import math

import maya.api.OpenMaya as om
from maya import cmds


def node(name):
    return om.MSelectionList().add(name).getDependNode(0)


def path(name):
    return om.MSelectionList().add(name).getDagPath(0)


def plug(name):
    return om.MSelectionList().add(name).getPlug(0)


def world_points(name):
    return [tuple(point)[:3] for point in om.MFnMesh(path(name)).getPoints(om.MSpace.kWorld)]


def flat(points):
    return [axis for point in points for axis in point]


def triangles(mesh_path):
    mesh = om.MFnMesh(mesh_path)
    points = [tuple(point)[:3] for point in mesh.getPoints(om.MSpace.kWorld)]
    return list(zip(*[(points[vertex] for vertex in mesh.getTriangles()[1])] * 3))


def area(corners):
    a, b, c = (math.dist(corners[i - 1], corners[i]) for i in range(3))
    return math.sqrt(max(0, (a + b + c) * (b + c - a) * (a + c - b) * (a + b - c))) / 4


def shaders(name):
    shape = path(name).extendToShape()
    engines, indices = om.MFnMesh(shape).getConnectedShaders(shape.instanceNumber())
    return [om.MFnDependencyNode(engines[index]).name() if index >= 0 else None for index in indices]


def shading_group(name):
    return cmds.sets(name=name, renderable=True, empty=True)


def save_as(file):
    cmds.file(rename=str(file))
    cmds.file(save=True, type="mayaAscii")
    return file.read_text(encoding="utf-8")


def reopen(file):
    text = save_as(file)
    cmds.file(str(file), open=True)
    return text
