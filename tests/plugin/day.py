"""What a designer does in a day, as steps to take in random order. Maya or Sacbe may refuse any of them."""

import math

import sacbe_maya
from levels import save_as
from live_scene import key, shade
from maya import cmds
from maya.api import OpenMaya as om
from PIL import Image
from test_components import door_fields, write_schema

STEPS = {}
STARTUP_CAMERAS = ("|persp", "|top", "|front", "|side")
CENTIMETRES = {"cm": 1, "m": 100, "in": 2.54}
#: Beyond this, nothing more is copied. Nested instances would double the scene at each step.
MOST_PATHS = 70


class NothingToDo(Exception):
    """The scene has nothing that the step applies to."""


def step(weight):
    def register(function):
        STEPS[function] = weight
        return function

    return register


def is_instanced(path):
    return om.MSelectionList().add(path).getDagPath(0).isInstanced()


class Day:
    def __init__(self, random, project):
        self.random, self.project = random, project
        self.picked = []
        self.made = 0
        #: The name that the game now has for one field.
        self.counter = "uses"
        self.texture = project / "wood.png"
        self.prop = None

    def prepare(self):
        """Leaves a door, with its frame, in a file to reference, and a few things in the scene."""
        write_schema(self.project, door_fields())
        save_texture(self)
        cmds.group(cmds.polyCube(name="leaf", ch=False)[0], cmds.polyCube(name="frame")[0], name="doorway")
        sacbe_maya.add_component("Door", "leaf")
        sacbe_maya.set_field("Door", "frame", "frame", "leaf")
        self.prop = str(save_as(self.project / "scenes/door.ma"))
        save_as(self.project / "scenes/saved.ma")
        for first in (create, create, light, reference):
            first(self)
        cmds.playbackOptions(minTime=1, maxTime=5)

    def pick(self, choices):
        if not choices:
            raise NothingToDo
        self.picked.append(self.random.choice(choices))
        return self.picked[-1]

    def name(self, stem):
        self.made += 1
        return f"{stem}{self.made}"

    def vector(self, low, high, unit=1):
        return [self.random.uniform(low, high) / unit for _ in range(3)]

    def offset(self):
        return self.vector(-40, 40, CENTIMETRES[cmds.currentUnit(query=True, linear=True)])

    def paths(self, kind):
        found = cmds.ls(dag=True, allPaths=True, long=True, type=kind) or []
        out_of_reach = (*STARTUP_CAMERAS, "|sacbeGizmos")
        return [path for path in found if not path.startswith(out_of_reach) and "fosterParent" not in path]

    def transform(self, movable=False):
        """A constraint's goal stays at the top, where it cannot come to depend on its follower."""
        left_out = ("Constraint", "goal") if movable else ("Constraint",)
        return self.pick([path for path in self.paths("transform") if not any(word in path for word in left_out)])

    def own_transform(self):
        """One with no referenced node above or below it."""
        node = self.transform(movable=True)
        if any(":" in path for path in self.paths("transform") if f"{path}|".startswith(f"{node}|")):
            raise NothingToDo
        return node

    def meshes(self):
        shown = [path for path in self.paths("mesh") if not cmds.getAttr(f"{path}.intermediateObject")]
        return [path for path in shown if 0 < cmds.polyEvaluate(path, face=True) < 100]

    def face(self):
        mesh = self.pick(self.meshes())
        return f"{mesh}.f[{self.pick(range(cmds.polyEvaluate(mesh, face=True)))}]"

    def door(self):
        return self.pick([path for path in self.paths("transform") if cmds.objExists(f"{path}.sacbe_Door")])

    def history(self):
        return {"constructionHistory": self.pick([True, False])}

    def require_room(self):
        if len(self.paths("transform")) > MOST_PATHS:
            raise NothingToDo


@step(6)
def create(day):
    width, height, depth = (abs(size) + 0.1 for size in day.offset())
    node = cmds.polyCube(name=day.name("box"), width=width, height=height, depth=depth, **day.history())[0]
    cmds.move(*day.offset(), node)


@step(3)
def delete(day):
    cmds.delete(day.transform())


@step(2)
def rename(day):
    cmds.rename(day.transform(movable=True), day.pick(["crate", day.name("thing")]))


@step(4)
def reparent(day):
    node = day.transform(movable=True)
    if day.pick([True, True, False]):
        parent = day.transform()
        involved = [parent, *(path for path in day.paths("dagNode") if f"{path}|".startswith(f"{node}|"))]
        # The stand-in cannot save instances above or below a referenced node.
        if any(":" in path for path in involved) and any(map(is_instanced, involved)):
            raise NothingToDo
        cmds.parent(node, parent, relative=True)
    else:
        cmds.parent(node, world=True, relative=True)


@step(2)
def group(day):
    cmds.group(day.transform(movable=True), name=day.name("set"))


@step(2)
def instance(day):
    day.require_room()
    cmds.move(*day.offset(), cmds.instance(day.own_transform(), name=day.name("copy")))


@step(2)
def duplicate(day):
    day.require_room()
    cmds.duplicate(day.transform(), name=day.name("twin"), inputConnections=False)


@step(6)
def transform(day):
    turn = day.vector(-3, 3, 1 if cmds.currentUnit(query=True, angle=True) == "rad" else math.pi / 180)
    scale = [size * day.random.choice([1, 1, 1, -1]) for size in day.vector(0.7, 1.4)]
    values = {"translate": day.offset(), "rotate": turn, "scale": scale, "shear": day.vector(-0.3, 0.3)}
    values |= {"rotateOrder": [day.random.randrange(6)], "inheritsTransform": [day.random.random() < 0.7]}
    attribute = day.pick(list(values))
    cmds.setAttr(f"{day.transform()}.{attribute}", *values[attribute])


@step(1)
def offset_parent_matrix(day):
    matrix = [0.6, 0.8, 0, 0, -0.8, 0.6, 0, 0, 0, 0, 1, 0, *day.vector(-20, 20), 1]
    cmds.setAttr(f"{day.transform()}.offsetParentMatrix", matrix, type="matrix")


@step(2)
def pivot(day):
    cmds.xform(day.transform(), pivots=day.offset())


@step(2)
def freeze(day):
    cmds.makeIdentity(day.own_transform(), apply=True)


@step(2)
def move_vertices(day):
    cmds.move(*day.offset(), day.face(), relative=True, objectSpace=True)


@step(2)
def extrude(day):
    cmds.polyExtrudeFacet(day.face(), translate=day.offset(), **day.history())


@step(1)
def delete_face(day):
    cmds.delete(day.face())


@step(1)
def mirror(day):
    cmds.polyMirrorFace(day.pick(day.meshes()), axis=day.pick(range(3)), mergeMode=0, mirrorAxis=1, **day.history())


@step(2)
def combine(day):
    cmds.polyUnite(day.pick(day.meshes()), day.pick(day.meshes()), **day.history())


@step(2)
def separate(day):
    cmds.polySeparate(day.pick([it for it in day.meshes() if cmds.polyEvaluate(it, face=True) >= 12]), **day.history())


@step(1)
def delete_history(day):
    cmds.delete(day.own_transform(), constructionHistory=True)


@step(1)
def edit_history(day):
    cmds.setAttr(f"{day.pick(cmds.ls(type='polyCube'))}.width", abs(day.offset()[0]) + 0.1)


@step(1)
def smooth(day):
    mesh = day.pick(day.meshes())
    cmds.setAttr(f"{mesh}.smoothLevel", 1)
    cmds.setAttr(f"{mesh}.displaySmoothMesh", day.pick([0, 2]))


@step(3)
def assign_material(day):
    members = day.face() if day.pick([True, False]) else day.pick(day.meshes())
    if day.pick([True, False]):
        shade(members, day.vector(0, 1), day.pick(["lambert", "standardSurface"]))
    else:
        cmds.sets(members, edit=True, forceElement=day.pick(cmds.ls(type="shadingEngine")))


@step(2)
def edit_material(day):
    shader = day.pick([it for it in cmds.ls(type="lambert") if it != "lambert1"])
    if day.pick([True, False]):
        cmds.setAttr(f"{shader}.diffuse", day.random.random())
    else:
        file = cmds.shadingNode("file", asTexture=True)
        cmds.setAttr(f"{file}.fileTextureName", str(day.texture), type="string")
        cmds.connectAttr(f"{file}.outColor", f"{shader}.color", force=True)


@step(1)
def save_texture(day):
    Image.new("RGB", (2, 2), tuple(int(part) for part in day.vector(0, 255))).save(day.texture)


@step(1)
def light(day):
    day.pick([cmds.spotLight, cmds.pointLight, cmds.directionalLight])(name=day.name("lamp"))


@step(1)
def edit_light(day):
    cmds.setAttr(f"{day.pick(day.paths('light'))}.intensity", day.random.uniform(0, 3))


@step(2)
def layer(day):
    layers = [it for it in cmds.ls(type="displayLayer") if "defaultLayer" not in it]
    chosen = day.pick([*layers, None]) or cmds.createDisplayLayer(name=day.name("layer"), empty=True)
    cmds.editDisplayLayerMembers(chosen, day.transform(), noRecurse=True)
    cmds.setAttr(f"{chosen}.visibility", day.pick([True, False]))


@step(1)
def hide(day):
    cmds.setAttr(f"{day.transform()}.visibility", day.pick([True, False]))


@step(1)
def editor_only(day):
    sacbe_maya.set_editor_only(day.pick([True, False]), day.transform())


@step(3)
def set_keys(day):
    attribute = day.pick(["translateX", "translateY", "sacbe_Door_speed"])
    node = day.door() if "Door" in attribute else day.transform()
    frames = day.random.sample(range(1, 7), day.pick([1, 2]))
    key(node, attribute, *zip(frames, day.offset()), tangent=day.pick(["linear", "step", "flat"]))


@step(1)
def playback_range(day):
    cmds.playbackOptions(minTime=day.pick([1, 2]), maxTime=day.pick([4, 6]))


@step(1)
def constrain(day):
    follower, goal = day.transform(movable=True), cmds.spaceLocator(name=day.name("goal"))[0]
    cmds.move(*day.offset(), goal)
    cmds.pointConstraint(goal, follower)


@step(3)
def add_component(day):
    sacbe_maya.add_component(day.pick(["Door", "Door", "Spinner"]), [day.transform(), day.transform()])


@step(1)
def remove_component(day):
    sacbe_maya.remove_component("Door", day.door())


@step(6)
def set_field(day):
    number, (x, y, z) = day.random.randrange(1000), day.vector(0, 1)
    values = {
        "locked": number % 2 == 0,
        "speed": x,
        day.counter: -number,
        "coins": 2**31 + number,
        "seed": 2**63 + number,
    }
    values |= {"sign": f'Año "{number}";\n\\', "sound": "wood.png", "size": [x, y], "axis": [x, y, z]}
    values |= {"tint": [x, y, z], "turn": [0, 0.6, 0, 0.8], "mode": day.random.choice(["Swing", "Slide"])}
    values |= {"frame": day.transform(), "keys": [day.transform(), day.transform()]}
    values |= {"delay": x if number % 2 else None, "tags": {f"tag {number}": True}}
    field = day.pick([*values, "frame", "keys"])
    sacbe_maya.set_field("Door", field, values[field], day.door())


@step(1)
def change_schema(day):
    modes = day.random.sample(["Swing", "Slide", "Lift"], 3)
    fields = door_fields(modes, speed=day.pick([0.1, 2.0]))
    day.counter = day.pick([day.counter, "visits"])
    if day.counter == "visits":
        fields = [it | {"name": "visits", "renamed_from": ["uses"]} if it["name"] == "uses" else it for it in fields]
    write_schema(day.project, fields)
    if day.pick([True, False]):
        sacbe_maya.apply_migration()


@step(2)
def copy_and_paste(day):
    sacbe_maya.copy_components(day.door())
    sacbe_maya.paste_components(day.transform())


@step(1)
def place(day):
    sacbe_maya.place(day.pick(sacbe_maya.placeables()))


@step(1)
def use_a_preset(day):
    sacbe_maya.save_preset("heavy door", day.door(), overwrite=True)
    sacbe_maya.apply_preset("heavy door", day.transform())


@step(1)
def reference(day):
    day.require_room()
    cmds.file(day.prop, reference=True, namespace=day.name("door"))


@step(2)
def change_reference(day):
    node = day.pick(cmds.ls(type="reference"))
    action = day.pick(["loadReference", "loadReference", "unloadReference", "removeReference"])
    cmds.file(**({action: True, "referenceNode": node} if action == "removeReference" else {action: node}))


@step(1)
def import_file(day):
    day.require_room()
    cmds.file(day.prop, i=True)


@step(1)
def units(day):
    cmds.currentUnit(linear=day.pick(list(CENTIMETRES)), angle=day.pick(["deg", "rad"]))


@step(1)
def save(day):
    if day.pick([True, False]):
        cmds.file(save=True)
    else:
        cmds.autoSave(perform=True)


@step(1)
def reopen(day):
    if day.pick([True, True, False]):
        cmds.file(save=True)
    cmds.file(cmds.file(query=True, sceneName=True), open=True, force=True)
    cmds.playbackOptions(minTime=1, maxTime=5)
