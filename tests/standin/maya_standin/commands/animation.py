"""Time, keys and constraints."""

from .. import matrices as mx
from ..application import maya, not_modelled, scene
from ..graph import curves, names, notify
from ..graph.attributes import INTEGERS, NUMBERS, dynamic_attribute
from ..graph.evaluate import get, value
from .registry import command, listed, required_targets

PLAYBACK = {"minTime": "min", "maxTime": "max", "animationStartTime": "ast", "animationEndTime": "aet"}
CURVE_TYPES = {"doubleLinear": "animCurveTL", "floatLinear": "animCurveTL", "doubleAngle": "animCurveTA"}


@command("currentTime", "query/q edit/e update/u", undoable=False)
def current_time(arguments, flags):
    if not flags.get("update", True):
        raise not_modelled("changing time without updating")
    if not flags.query:
        notify.change_time(scene().units.to_internal("time", arguments[0]))
    return scene().units.to_ui("time", scene().seconds)


@command("playbackOptions", "query/q edit/e " + " ".join(f"{long}/{short}:num" for long, short in PLAYBACK.items()))
def playback_options(_arguments, flags):
    current, old = scene(), scene().playback
    if flags.query:
        return flags.one_of({long: current.units.to_ui("time", old[short]) for long, short in PLAYBACK.items()})
    new = {
        s: current.units.to_internal("time", flags[long]) if long in flags else old[s] for long, s in PLAYBACK.items()
    }
    new.update(ast=min(new["ast"], new["min"]), aet=max(new["aet"], new["max"]))

    def apply(playback):
        current.playback = playback
        maya().callbacks.send("event", "playbackRangeChanged")

    return current.perform(lambda: apply(new), lambda: apply(old))


def _key(plug, flags):
    attribute, units, driver = plug.attribute, scene().units, plug.driver()
    if driver and not driver.node.is_a("animCurve"):
        raise not_modelled("keying an attribute that something else drives")
    level = units.to_internal(attribute.kind, flags.value) if "value" in flags else value(plug)
    name = f"{plug.node.name.rpartition(':')[2]}_{attribute.name}"
    curve = driver.node if driver else scene().create(CURVE_TYPES.get(attribute.kind, "animCurveTU"), name)
    stepped = attribute.kind in ("bool", *INTEGERS)
    tangents = flags.inTangentType or "auto", flags.outTangentType or ("step" if stepped else "auto")
    seconds = units.to_internal("time", flags.time) if "time" in flags else scene().seconds
    curves.set_key(curve, curves.Key(seconds, level, *(curves.TANGENTS[tangent] for tangent in tangents)))
    if not driver:
        scene().connect(curve.plug("output"), plug)


@command("setKeyframe", "attribute/at:strs time/t:num value/v:num inTangentType/itt:str outTangentType/ott:str")
def set_keyframe(arguments, flags):
    plugs = []
    for item in required_targets(arguments):
        keyable = [a.name for a in item.node.attributes() if a.keyable and not a.children and not a.multi]
        for name in listed(item.suffix or flags.attribute) or keyable:
            plugs += names.find_plug(item._replace(suffix=name).name(long=True)).leaves()
    plugs = [plug for plug in plugs if plug.attribute.kind in NUMBERS and not plug.state("lock")]
    for plug in plugs:
        _key(plug, flags)
    return len(plugs)


@command("pointConstraint", "name/n:str maintainOffset/mo weight/w:num")
def point_constraint(arguments, flags):
    *goals, follower = (item.node for item in required_targets(arguments))
    if any(leaf.driver() for leaf in follower.plug("translate").leaves()):
        raise not_modelled("constraining an attribute that is already driven")
    node = scene().create("pointConstraint", flags.name or f"{follower.name}_pointConstraint#", follower)
    for index, goal in enumerate(goals):
        weight = {"longName": f"{goal.name.rpartition(':')[2]}W{index}", "shortName": f"w{index}", "keyable": True}
        scene().add_attribute(node, dynamic_attribute({**weight, "defaultValue": 1}))
        scene().set(node.plug(f"w{index}"), flags.get("weight", 1))
        scene().connect(node.plug(f"w{index}"), node.plug(f"tg[{index}].tw"))
        for source, target in (("t", "tt"), ("rp", "trp"), ("rpt", "trt"), ("pm[0]", "tpm")):
            scene().connect(goal.plug(source), node.plug(f"tg[{index}].{target}"))
    for source, target in (("pim[0]", "cpim"), ("rp", "crp"), ("rpt", "crt")):
        scene().connect(follower.plug(source), node.plug(target))
    if flags.maintainOffset:
        scene().set(node.plug("offset"), mx.subtract(get(follower, "t"), get(node, "constraintTranslate")))
    for axis in "xyz":
        scene().connect(node.plug(f"ct{axis}"), follower.plug(f"t{axis}"))
    return [names.node_name(node)]
