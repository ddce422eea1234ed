"""What a script is told when something is wrong, and that nothing else is lost."""

import array
import ctypes
import math
import os
import signal
import threading
import time

import pytest
import sacbe
from sacbe import _native
from viewer_process import PATIENCE_SECS, entity_named, run_python

needs_signals = pytest.mark.skipif(os.name == "nt", reason="Windows cannot stop a process with a signal")
NOWHERE = "00000000-0000-0000-0000-000000000001"


def names(link):
    return sorted(entity["name"] for entity in link.snapshot()["entities"])


def holding_itself():
    looped = []
    looped.append(looped)
    return looped


@pytest.mark.parametrize(
    ("component", "fields", "words"),
    [
        ("Transform", {"translation": "up"}, "Transform.translation: expected a list of 3 numbers"),
        ("Transform", {"translation": [1, 2]}, "Transform.translation: expected a list of 3 numbers"),
        ("Transform", {"translation": [0, math.nan, 0]}, "Transform.translation[1]: expected a finite number"),
        ("Transform", {"scale": [1e39, 1, 1]}, "Transform.scale: expected a finite number"),
        ("Transform", {"scale": [10**400, 1, 1]}, "Transform.scale[0]: OverflowError"),
        ("Transform", {"scale": {1, 2, 3}}, "Transform.scale: a set cannot be stored"),
        ("Transform", {"scale": b"abc"}, "Transform.scale: bytes cannot be stored"),
        ("Transform", {"scale": holding_itself()}, "holds itself"),
        ("Transform", {"rotation": [0, 0, 0, 0]}, "Transform.rotation: expected a rotation"),
        ("Transform", {"position": [0, 0, 0]}, "Transform.position: there is no such field"),
        ("Transform", {3: 4}, "Transform: the key 3 is not text"),
        ("Transform", [1, 2, 3], "Transform: expected an object of fields"),
        ("Spinner", {"speed": 721}, "Spinner.speed: 721 is above the maximum of 720"),
        ("Spinner", {"speed": True}, "Spinner.speed: expected a finite number"),
        ("Spinner", {"speed": None}, "Spinner.speed: expected a finite number"),
        ("Light", {"kind": "Laser"}, "Light.kind: expected one of"),
        ("Teleporter", {}, 'no component "Teleporter"'),
    ],
)
def test_a_bad_value_raises_at_the_call_naming_entity_component_and_field(link, component, fields, words):
    crate = link.spawn("crate")
    with pytest.raises(sacbe.Error) as setting:
        link.set(crate, component, fields)
    with pytest.raises(sacbe.Error) as spawning:
        link.spawn("barrel", components={component: fields})
    assert all(part in str(setting.value) for part in ['"crate"', crate, words])
    assert all(part in str(spawning.value) for part in ['"barrel"', words])
    assert link.snapshot()["entities"] == [{"id": crate, "name": "crate", "parent": None, "components": {}}]


def test_an_argument_of_the_wrong_type_is_a_sacbe_error(link):
    crate = link.spawn("crate")
    for call, words in [
        (lambda: link.spawn(7), "name must be text"),
        (lambda: link.spawn("lone \ud800"), "name must be text"),
        (lambda: link.spawn("it", components=["Transform"]), "components must be a dict"),
        (lambda: link.set(None, "Transform", {}), "id must be text"),
        (lambda: link.reparent(crate, 3), "id must be text"),
        (lambda: link.remove(crate, ["Light"]), "name must be text"),
        (lambda: link.flush(timeout=-1), "timeout must be"),
        (lambda: link.flush(timeout=math.nan), "timeout must be"),
        (lambda: sacbe.connect(7227), "URL must be text"),
    ]:
        with pytest.raises(sacbe.Error, match=words):
            call()


def test_bad_bulk_transforms_raise_at_the_call(link):
    ids = [link.spawn("first"), link.spawn("second")]
    row = [0, 0, 0, 0, 0, 0, 1, 1, 1, 1]
    for given, values, words in [
        (ids, array.array("f", row), "for each of 2 ids, found 10"),
        (ids, [row, row[:9]], "found 9 in row 1"),
        (ids, (ctypes.c_float * 2 * 10)(), "found 2 in row 0"),
        (ids, [*row, *row[:9], math.inf], '"second".*Transform.scale: expected a finite number'),
        (ids, bytes(80), '"first".*Transform.rotation'),
        (ids, [*row, *"0123456789"], "expected ten numbers"),
        (ids, None, "expected ten numbers"),
        (ids[0], row, "ids must be a sequence"),
    ]:
        with pytest.raises(sacbe.Error, match=words):
            link.set_transforms(given, values)
    assert entity_named(link.snapshot(), "first")["components"] == {}


@pytest.mark.parametrize(
    ("edit", "words"),
    [
        (lambda link, _: link.set(NOWHERE, "Spinner", {}), f"no entity {NOWHERE}.*Spinner"),
        (lambda link, _: link.set("before", "Spinner", {}), 'no entity "before"'),
        (lambda link, _: link.despawn(NOWHERE), f"no entity {NOWHERE}"),
        (lambda link, _: link.spawn("orphan", NOWHERE), f'parent {NOWHERE} of entity "orphan"'),
        (lambda link, it: link.reparent(it, it), '"before".*its own ancestor'),
        (lambda link, it: link.remove(it, "Spiner"), '"before".*Spiner'),
        (lambda link, it: link.set(it, "Mesh", {"shapes": [{"mesh": "a.glb"}]}), '"before".*Mesh.shapes.*"a.glb"'),
    ],
)
def test_what_only_the_viewer_can_refuse_raises_at_flush_and_costs_no_other_edit(link, edit, words):
    edit(link, link.spawn("before"))
    link.spawn("after")
    with pytest.raises(sacbe.Error, match=words):
        link.flush()
    link.flush()
    assert names(link) == ["after", "before"]


def test_leaving_the_block_reports_refusals_and_closes_the_link(viewer):
    with pytest.raises(sacbe.Error, match="no entity"), sacbe.connect(viewer.url) as link:
        link.despawn(NOWHERE)
    link.close()
    with pytest.raises(sacbe.Error, match="closed"):
        link.spawn("too late")


def test_an_exception_in_the_block_is_not_hidden_and_earlier_edits_are_kept(viewer, link):
    with pytest.raises(ZeroDivisionError), sacbe.connect(viewer.url) as failing:
        failing.despawn(NOWHERE)
        failing.spawn("kept")
        failing.spawn(str(1 / 0))
    assert names(link) == ["kept"]


def test_a_script_that_never_closes_its_link_loses_nothing_silently(viewer, link):
    script = "import sacbe, sys; link = sacbe.connect(sys.argv[1]); link.despawn('ghost')\n"
    ended = run_python("-c", script + "for n in range(300): link.spawn(str(n))", viewer.url)
    assert len(names(link)) == 300
    assert 'no entity "ghost"' in ended.stderr


def test_a_viewer_that_has_gone_is_named(viewer):
    link = sacbe.connect(viewer.url)
    viewer.kill()
    with pytest.raises(sacbe.Error, match="connection was lost"), link:
        link.spawn("lost")
    with pytest.raises(sacbe.Error, match=f"no viewer is listening at {viewer.url}"):
        sacbe.connect(viewer.url)
    viewer.start()
    with sacbe.connect(viewer.url) as link:
        assert names(link) == []


@needs_signals
def test_a_stopped_viewer_gives_a_timeout_and_then_catches_up(viewer, link):
    with viewer.frozen():
        link.spawn("patient")
        with pytest.raises(sacbe.Error, match="timed out"):
            link.flush(timeout=0.05)
        with pytest.raises(sacbe.Error, match="timed out"):
            sacbe.connect(viewer.url, timeout=0.05)
    link.flush(timeout=math.inf)
    assert names(link) == ["patient"]


@needs_signals
def test_a_wait_lets_other_threads_run_and_ends_on_ctrl_c(viewer, link):
    # A shell starts its background jobs with Ctrl-C ignored.
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with viewer.frozen():
            link.spawn("patient")
            threading.Timer(0.1, signal.raise_signal, [signal.SIGINT]).start()
            timeout_at = time.monotonic() + PATIENCE_SECS
            with pytest.raises(KeyboardInterrupt):
                link.flush(timeout=PATIENCE_SECS)
            assert time.monotonic() < timeout_at, "the interrupt came only once the wait had timed out"
    finally:
        signal.signal(signal.SIGINT, previous)
    assert names(link) == ["patient"]


def test_a_panic_becomes_a_sacbe_error():
    with pytest.raises(sacbe.Error, match=r"internal error.*the cause"):
        _native.panic_on_purpose("the cause")
