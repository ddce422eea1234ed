"""The value of a plug, in internal units, at the current time or context."""

from ..application import not_modelled, scene
from .attributes import NUMBERS
from .nodes import overlap

_computers = {}


def computes(*type_names):
    """Registers the function that gives a node type's computed plugs."""

    def register(function):
        _computers.update(dict.fromkeys(type_names, function))
        return function

    return register


def now():
    return scene().seconds if scene().context_seconds is None else scene().context_seconds


def cached(key, make):
    cache, key = scene().cache, (key, scene().context_seconds)
    if key not in cache:
        cache[key] = make()
    return cache[key]


def mark_evaluated(node, key):
    """Lets callbacks fire again. Evaluating in another context does not."""
    if node.dirty and scene().context_seconds is None:
        if isinstance(key, str):
            node.dirty.discard(key)
        else:
            node.dirty -= {steps for steps in node.dirty if not isinstance(steps, str) and overlap(steps, key)}


def value(plug):
    node, attribute = plug.node, plug.attribute
    mark_evaluated(node, plug.steps)
    if attribute.children:
        return tuple(value(child) for child in plug.children())
    if attribute.kind == "opaque":
        raise not_modelled(f"the value of {node.type.name}.{plug.text()}")
    if plug.steps in node.held and scene().context_seconds is None:
        return node.held[plug.steps]
    driver = plug.driver()
    if driver:
        return _converted(value(driver), driver.attribute, attribute)
    if attribute.computed:
        for type_name in reversed(node.type.lineage):
            if type_name in _computers and (attribute.kind == "matrix") == (type_name == "dagNode"):
                return _computers[type_name](plug)
        raise not_modelled(f"evaluating {node.type.name} nodes such as {node.name}")
    return node.values.get(plug.steps, attribute.default)


def _converted(incoming, source, target):
    if source.kind == "time" and target.kind != "time" and target.kind in NUMBERS:
        incoming = scene().units.to_ui("time", incoming)
    return target.coerce(incoming)


def get(node, name):
    return value(node.plug(name))


@computes("time")
def _time(_plug):
    return now()


@computes("unitConversion")
def _unit_conversion(plug):
    return get(plug.node, "input") * get(plug.node, "conversionFactor")
