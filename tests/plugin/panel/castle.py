"""A game whose door has every type of field, as a programmer would declare it."""

from doors import field


def described(declared, doc, **hints):
    return {**declared, "doc": doc, **hints}


def fields(speed="speed", **speed_hints):
    stop = [
        described(field("angle", "f32", 45.0), "How far open.", min=0.0, max=180.0, unit="°"),
        described(field("wait", "f32", 1.0), "How long it rests there.", unit="s"),
    ]
    motions = [
        {"name": "Fixed", "doc": "It never moves."},
        {"name": "Swing", "fields": [described(field("limit", "f32", 90.0), "", min=0.0, max=180.0, unit="°")]},
        {"name": "Slide", "fields": [described(field("by", "vec3", [1.0, 0.0, 0.0]), "", unit="m")]},
    ]
    return [
        described(field("locked", "bool", False), "Needs a <b>key</b> & luck."),
        described(field(speed, "f32", 0.1), "How fast it opens.", min=0.0, max=4.0, unit="m/s", **speed_hints),
        described(field("uses", "int", 3, min=0, max=255), "How often it opens.", min=0.0, max=10.0),
        field("motion", "enum", "Fixed", variants=motions),
        field("sign", "text", ""),
        field("sound", "asset", ""),
        field("glow", "color", [1.0, 0.5, 0.25]),
        field("hinge", "vec3", [0.0, 1.0, 0.0]),
        field("rest_pose", "quat", [0.0, 0.0, 0.0, 1.0]),
        field("opened_by", "entity", None),
        described(field("close_after", "option", None, item={"kind": "f64"}), "", unit="s"),
        field("stops", "list", [], item={"kind": "struct", "fields": stop}),
        field("prices", "map", {}, item={"kind": "int", "min": 0, "max": 2**64 - 1}),
    ]
