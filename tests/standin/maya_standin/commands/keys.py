"""Querying and editing the keys of a curve."""

from ..application import not_modelled
from ..graph import curves
from .registry import command, required_targets


def _curve(arguments):
    (item,) = required_targets(arguments)
    if not item.node.is_a("animCurveTU") or item.suffix:
        raise not_modelled("keys of anything but a unitless curve that is given by name")
    return item.node


@command("keyframe", "query/q edit/e index/in:any absolute/a valueChange/vc:num")
def keyframe(arguments, flags):
    curve = _curve(arguments)
    keys = curves.keys_of(curve)
    if "index" in flags:
        first, last = flags["index"]
        keys = keys[first : last + 1]
    if flags.query:
        return flags.one_of({"valueChange": [float(key.value) for key in keys] or None})
    for key in keys:
        curves.set_key(curve, key._replace(value=flags["valueChange"]))
    return 1


@command("keyTangent", "query/q outTangentType/ott:str")
def key_tangent(arguments, flags):
    if not flags.query:
        raise not_modelled("editing tangents")
    names = {number: name for name, number in curves.TANGENTS.items()}
    return flags.one_of({"outTangentType": [names[key.tangent_out] for key in curves.keys_of(_curve(arguments))]})
