"""The plug-in's calls, held against what Autodesk has published."""

import pytest
from call_check import problems_in
from published import ROOT

IMPORTS = "import functools, maya.cmds\nfrom maya import cmds\nfrom maya.api import OpenMaya as om\n"


def test_every_call_in_the_maya_module_is_one_that_maya_2023_has():
    files = sorted((ROOT / "maya-plugin").rglob("*.py"))
    assert ROOT / "maya-plugin/plug-ins/sacbe_plugin.py" in files
    found = [f"{file.relative_to(ROOT)}:{it}" for file in files for it in problems_in(file.read_bytes())]
    assert not found, "\n".join(found)


@pytest.mark.parametrize(
    ("source", "words"),
    [
        ("cmds.lss()", "no command lss"),
        ("maya.cmds.ls(selected=True)", "no flag selected"),
        ("import maya.cmds as mc\nmc.ls(sel=True)", "no flag sel"),
        ("from maya.cmds import ls\nls(sel=True)", "no flag sel"),
        ("cmds.addAttr(enforcingUniqueName=False)", "no flag enforcingUniqueName in Maya 2023"),
        ("cmds.undoInfo(query=True, openChunk=True)", "no query mode"),
        ("cmds.menuItem('a', e=True, subMenu=True)", "no edit mode"),
        ("cmds.ls(query=True)", "no flag query"),
        ("functools.partial(cmds.ls, sel=True)", "no flag sel"),
        ("cmds.ls(**{'long' if a else 'lung': True})", "no flag lung"),
        ("f = {'long': 1}\nf['lung'] = 1\ncmds.ls(**f)", "no flag lung"),
        ("f = {}\nf.update(lung=1)\ncmds.ls(**f)", "no flag lung"),
        ("f = {'lung': 1}\ng = {k: v for k, v in f.items() if v}\ncmds.ls(**g)", "no flag lung"),
        ("def run(**flags):\n cmds.ls(**flags)", "cannot be read"),
        ("def f():\n def run(**flags):\n  cmds.ls(**flags)\n run(lung=1)", "no flag lung"),
        ("def f():\n def run(**flags):\n  cmds.ls(**flags)\n return run", "cannot be read"),
        ("cmds.keyframe(query=True, relative=True)", "no query mode"),
        ("f = {}\nfill(f)\ncmds.ls(**f)", "cannot be read"),
        ("cmds.ls(**{name: True})", "cannot be read"),
        ("getattr(cmds, name)()", "passed on"),
        ("run = cmds.ls", "passed on"),
        ("om.MFnSpotLight()", "has no MFnSpotLight"),
        ("om.MFn.kMash", "has no kMash"),
        ("om.MFnMesh(path).numVertices()", "not a method"),
        ("def f(node: om.MObject):\n return 1 if node.isNull else 2", "is not called"),
        ("def f(plug: om.MPlug):\n plug.partialName(longNames=True)", "takes"),
        ("mesh = om.MFnMesh(path)\nmesh.getConnectedShaders()", "takes"),
        ("om.MTimerMessage.addTimerCallback(print)", "takes"),
    ],
)
def test_a_bad_call_is_caught(source, words):
    (problem,) = problems_in(IMPORTS + source)
    assert words in problem


def test_good_calls_pass():
    source = (
        "cmds.ls(sl=True, **({'long': True} if a else {}))\n"
        "cmds.optionVar(query='name')\n"
        "cmds.undoInfo(q=True, state=True)\n"
        "om.MFnMesh(path).getUVs(om.MFnMesh(path).name())\n"
        "cmds.keyframe('a.tx', edit=True, index=(1, 1), timeChange=2)\n"
        "om.MPlug().partialName(useLongNames=True)\n"
    )
    assert problems_in(IMPORTS + source) == []
