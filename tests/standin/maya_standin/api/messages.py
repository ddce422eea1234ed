"""The message classes. Each callback gets its client data last, even when that is None."""

from collections.abc import Callable

from ..application import maya, not_modelled, scene
from ..graph import notify
from ..graph.nodes import is_valid
from .nodes import MDagPath, api_path
from .objects import MObject, unwrap, wrap
from .plugs import api_plug
from .strict import Strict
from .values import time_at

EVENTS = (
    "SelectionChanged",
    "timeChanged",
    "Undo",
    "Redo",
    "SceneOpened",
    "NewSceneOpened",
    "SceneSaved",
    "linearUnitChanged",
    "angularUnitChanged",
    "timeUnitChanged",
    "playbackRangeChanged",
    "workspaceChanged",
    "colorMgtWorkingSpaceChanged",
    "DragRelease",
)
_PAIRED = ("New", "Open", "Import", "Save", "Export", "CreateReference", "LoadReference", "UnloadReference")
_PAIRED += ("RemoveReference", "ImportReference")
SCENE_MESSAGES = [*(f"k{when}{event}" for event in _PAIRED for when in ("Before", "After")), "kMayaExiting"]
DAG_MESSAGES = ["kParentAdded", "kParentRemoved", "kChildAdded", "kChildRemoved", "kChildReordered"]
DAG_MESSAGES += ["kInstanceAdded", "kInstanceRemoved"]


def _listen(kind, subject, function, client_data, convert=lambda: ()):
    """`convert` turns what the scene sends into the callback's arguments, or into None to skip it."""

    def deliver(*sent):
        arguments = convert(*sent)
        if arguments is not None:
            function(*arguments, client_data)

    return maya().callbacks.add(kind, subject, deliver)


def _node(wrapped):
    return unwrap(wrapped, "kDependencyNode")


class MMessage(Strict):
    @staticmethod
    def removeCallback(callback_id: int):
        maya().callbacks.remove(callback_id)

    @staticmethod
    def removeCallbacks(ids):
        for callback_id in list(ids):
            MMessage.removeCallback(callback_id)


class MNodeMessage(MMessage):
    kConnectionMade, kConnectionBroken = notify.CONNECTION_MADE, notify.CONNECTION_BROKEN
    kAttributeEval, kAttributeSet = notify.ATTRIBUTE_EVAL, notify.ATTRIBUTE_SET
    kAttributeLocked, kAttributeUnlocked = notify.ATTRIBUTE_LOCKED, notify.ATTRIBUTE_UNLOCKED
    kAttributeAdded, kAttributeRemoved = notify.ATTRIBUTE_ADDED, notify.ATTRIBUTE_REMOVED
    kIncomingDirection, kOtherPlugSet = notify.INCOMING, notify.OTHER_PLUG_SET
    kAttributeRenamed, kAttributeArrayAdded, kAttributeArrayRemoved = 0x100, 0x1000, 0x2000

    @staticmethod
    def addAttributeChangedCallback(node: MObject, function: Callable, clientData=None):
        return _listen(
            "attributeChanged",
            _node(node),
            function,
            clientData,
            lambda message, plug, other: (message, api_plug(plug), api_plug(other)),
        )

    @staticmethod
    def addNodeDirtyPlugCallback(node: MObject, function: Callable, clientData=None):
        return _listen("dirtyPlug", _node(node), function, clientData, lambda plug: (wrap(plug.node), api_plug(plug)))

    @staticmethod
    def addNodeDirtyCallback(node: MObject, function: Callable, clientData=None):
        return _listen("dirty", _node(node), function, clientData, lambda: (node,))

    @staticmethod
    def addNameChangedCallback(node: MObject, function: Callable, clientData=None):
        subject = None if node.isNull() else _node(node)
        return _listen("nameChanged", subject, function, clientData, lambda renamed, old: (wrap(renamed), old))

    @staticmethod
    def addNodePreRemovalCallback(node: MObject, function: Callable, clientData=None):
        return _listen("preRemoval", _node(node), function, clientData, lambda: (node,))


def _child_and_parent(child, parent):
    above = next(iter(parent.paths()), None)
    paths = api_path(None if above is None else (*above, child)), api_path(above if is_valid(above) else None)
    return paths if maya().behaviour.dag_callbacks_child_first else paths[::-1]


def _dag_listener(only, function, client_data):
    def convert(message, child, parent):
        if only is None:
            return (DAG_MESSAGES.index(message), *_child_and_parent(child, parent))
        return _child_and_parent(child, parent) if message == only else None

    return _listen("dag", None, function, client_data, convert)


class MDagMessage(MMessage):
    kParentAdded, kParentRemoved, kChildAdded, kChildRemoved, kChildReordered, kInstanceAdded, kInstanceRemoved = range(
        7
    )
    kAll = 0x0FFFFFFF

    @staticmethod
    def addWorldMatrixModifiedCallback(path: MDagPath, function: Callable, clientData=None):
        return _listen("worldMatrix", path._node, function, clientData, lambda moved: (wrap(moved), MDagMessage.kAll))

    @staticmethod
    def addMatrixModifiedCallback(path: MDagPath, function: Callable, clientData=None):
        return _listen("matrix", path._node, function, clientData, lambda moved: (wrap(moved), MDagMessage.kAll))

    @staticmethod
    def addAllDagChangesCallback(function: Callable, clientData=None):
        return _dag_listener(None, function, clientData)

    @staticmethod
    def addParentAddedCallback(function: Callable, clientData=None):
        return _dag_listener("kParentAdded", function, clientData)

    @staticmethod
    def addParentRemovedCallback(function: Callable, clientData=None):
        return _dag_listener("kParentRemoved", function, clientData)


def _of_type(type_name):
    return lambda node: (wrap(node),) if type_name == "dependNode" or node.is_a(type_name) else None


class MDGMessage(MMessage):
    @staticmethod
    def addNodeAddedCallback(function: Callable, nodeType: str, clientData=None):
        return _listen("nodeAdded", None, function, clientData, _of_type(nodeType))

    @staticmethod
    def addNodeRemovedCallback(function: Callable, nodeType: str, clientData=None):
        return _listen("nodeRemoved", None, function, clientData, _of_type(nodeType))

    @staticmethod
    def addConnectionCallback(function: Callable, clientData=None):
        return _listen("connection", None, function, clientData, lambda a, b, made: (api_plug(a), api_plug(b), made))

    @staticmethod
    def addTimeChangeCallback(function: Callable, clientData=None):
        return _listen("timeChange", None, function, clientData, lambda seconds: (time_at(seconds),))

    @staticmethod
    def addForceUpdateCallback(function: Callable, clientData=None):
        return _listen("forceUpdate", None, function, clientData, lambda _: (time_at(scene().seconds),))


class MFileObject(Strict):
    def __init__(self, path: str = ""):
        self._path = path

    def resolvedFullName(self):
        return self._path


class MSceneMessage(MMessage):
    @staticmethod
    def addCallback(message: int, function: Callable, clientData=None):
        return _listen("scene", SCENE_MESSAGES[message], function, clientData)

    @staticmethod
    def addReferenceCallback(message: int, function: Callable, clientData=None):
        return _listen(
            "reference",
            SCENE_MESSAGES[message],
            function,
            clientData,
            lambda reference: (wrap(reference.node), MFileObject(reference.path)),
        )


for _number, _name in enumerate(SCENE_MESSAGES):
    setattr(MSceneMessage, _name, _number)


class MEventMessage(MMessage):
    @staticmethod
    def addEventCallback(name: str, function: Callable, clientData=None):
        if name not in EVENTS:
            raise not_modelled(f"the event {name!r}")
        return _listen("event", name, function, clientData)

    @staticmethod
    def getEventNames():
        return list(EVENTS)


class MModelMessage(MMessage):
    @staticmethod
    def addBeforeDuplicateCallback(function: Callable, clientData=None):
        return _listen("duplicate", "before", function, clientData)

    @staticmethod
    def addAfterDuplicateCallback(function: Callable, clientData=None):
        return _listen("duplicate", "after", function, clientData)


class MTimerMessage(MMessage):
    @staticmethod
    def addTimerCallback(period: (int, float), function: Callable, clientData=None):
        return _listen("timer", None, function, clientData, lambda: (float(period), 0.0))


class MUiMessage(MMessage):
    @staticmethod
    def add3dViewPostRenderMsgCallback(panel: str, function: Callable, clientData=None):
        if maya().batch or not panel.startswith("modelPanel"):
            raise RuntimeError("(kInvalidParameter): There is no such view")
        return _listen("postRender", panel, function, clientData, lambda: (panel,))
