"""Exports that run out of room. The kernel's limit on file size fails a write midway, as a full disk does."""

import json
import signal

import pytest
from cli_support import fails, succeeds

resource = pytest.importorskip("resource", reason="Windows has no limit on file size to set")

LIMIT_BYTES = 64 * 1024


def limit_file_size():
    signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
    resource.setrlimit(resource.RLIMIT_FSIZE, (LIMIT_BYTES, LIMIT_BYTES))


def write_source(folder, name, *contents):
    folder.mkdir()
    for index, content in enumerate(contents):
        (folder / f"{index}.bin").write_bytes(content)
    assets = {f"asset{index}": {"path": f"{index}.bin"} for index in range(len(contents))}
    document = {"format": "sacbe-level", "version": 1, "assets": assets, "entities": [{"name": name}]}
    (folder / "level.json").write_text(json.dumps(document), encoding="utf-8")
    return folder / "level.json"


@pytest.mark.parametrize("extension", ["json", "sacbe", "glb"])
@pytest.mark.parametrize("too_large", ["level", "asset"])
def test_running_out_of_room_leaves_the_earlier_export_and_nothing_else(tmp_path, extension, too_large):
    target = tmp_path / "out" / f"level.{extension}"
    succeeds("export", write_source(tmp_path / "old", "old", b"old"), "-o", target)
    before = {path: path.is_file() and path.read_bytes() for path in target.parent.rglob("*")}
    name, content = ("n" * LIMIT_BYTES, b"small") if too_large == "level" else ("new", bytes(LIMIT_BYTES + 1))
    source = write_source(tmp_path / "new", name, b"fits", content)

    fails("export", source, "-o", target, saying=["cannot write", "too large"], preexec_fn=limit_file_size)

    assert {path: path.is_file() and path.read_bytes() for path in target.parent.rglob("*")} == before
