"""`sacbe maya install` and `uninstall`."""

import os
import shutil
import sys
import zipfile

import pytest
from cli_support import fails, succeeds
from modules_support import (
    SMALL_FILES,
    contents,
    current,
    posix_only,
    rezipped,
    small_module,
    versions,
    with_manifest,
)
from viewer_process import PROGRAM

pytestmark = pytest.mark.usefixtures("user_folder")


def install(module, *arguments, **options):
    return succeeds("maya", "install", "--from", module, *arguments, **options)


def program_in(folder):
    folder.mkdir(parents=True, exist_ok=True)
    try:
        os.link(PROGRAM, folder / PROGRAM.name)
    except OSError:
        shutil.copy(PROGRAM, folder)
    return folder / PROGRAM.name


def test_the_module_is_unpacked_with_an_executable_viewer(tmp_path, user_folder):
    assert "next time that it starts" in install(small_module(tmp_path)).stdout
    installed = contents(current(user_folder))
    assert installed.pop("module.json") and installed == SMALL_FILES
    assert os.access(current(user_folder) / "bin/sacbe", os.X_OK)
    assert sorted(os.listdir(user_folder / "modules")) == ["sacbe", "sacbe.mod"]


@pytest.mark.skipif(sys.platform != "linux", reason="Windows' Documents folder cannot be moved for one process")
def test_to_comes_before_the_variable_and_the_variable_before_the_home_folder(tmp_path, user_folder, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    install(small_module(tmp_path), "--to", tmp_path / "chosen")
    assert versions(tmp_path / "chosen") == ["0.0.1"] and not user_folder.exists()
    monkeypatch.delenv("MAYA_APP_DIR")
    install(small_module(tmp_path))
    assert versions(tmp_path / "home/maya") == ["0.0.1"]


def test_the_module_is_found_beside_the_program_or_around_it(tmp_path, user_folder):
    program = program_in(tmp_path / "dist")
    fails("maya", "install", program=program, saying=["no Maya module", "--from"])
    version = succeeds("--version").stdout.split()[1]
    small_module(program.parent, version)
    succeeds("maya", "install", program=program)
    assert versions(user_folder) == [version]

    with zipfile.ZipFile(small_module(tmp_path, "7.0.0", {"scripts/a.py": b"a"})) as archive:
        archive.extractall(tmp_path / "unzipped")
    succeeds("maya", "install", program=program_in(current_of_zip(tmp_path / "unzipped") / "bin"))
    assert versions(user_folder) == ["7.0.0"]


def current_of_zip(folder):
    return folder / (folder / "sacbe.mod").read_text().split()[-1]


def test_an_upgrade_removes_the_old_version_and_installing_again_mends_damage(tmp_path, user_folder):
    install(small_module(tmp_path))
    newer = small_module(tmp_path, "0.0.2")
    install(newer)
    (current(user_folder) / "bin/sacbe").write_bytes(b"A VIEWER")
    install(newer)
    assert versions(user_folder) == ["0.0.2"]
    assert (current(user_folder) / "bin/sacbe").read_bytes() == b"a viewer"


def cut_short(module):
    module.write_bytes(module.read_bytes()[:-40])


def with_entry(name):
    return lambda module: rezipped(module, lambda entries: entries.update({name: b"x"}))


def with_listed(name, size=0):
    return lambda module: with_manifest(module, files={name: {"bytes": size, "crc32": 0}})


def with_changed_file(module):
    rezipped(module, lambda entries: entries.update({name: b"x" for name in entries if name.endswith(".py")}))


@pytest.mark.parametrize(
    ("spoil", "words"),
    [
        (cut_short, "not a whole zip"),
        (lambda module: module.unlink(), "cannot install"),
        (lambda module: rezipped(module, dict.clear), "not Sacbe's Maya module"),
        (with_changed_file, "sacbe_plugin.py is damaged"),
        (lambda module: with_manifest(module, platform="plan9-mips"), "it is for plan9-mips"),
        (lambda module: with_manifest(module, version=2), "format that this program does not know"),
        (lambda module: with_manifest(module, sacbe="../../1.0"), "no proper version"),
        (with_entry("sacbe/../../outside"), "outside the module's folder"),
        *[(with_listed(name), "outside the module") for name in ("../x", "/x", "C:x", "..\\x", "a/.. /x")],
        (with_listed("absent"), "it has no absent"),
        (with_listed("bin/sacbe", 1 << 40), "over the limit"),
    ],
)
def test_a_bad_module_is_refused_and_the_old_one_stays(tmp_path, user_folder, spoil, words):
    install(small_module(tmp_path))
    module = small_module(tmp_path, "0.0.2")
    spoil(module)
    before = contents(tmp_path)
    fails("maya", "install", "--from", module, saying=[words])
    assert contents(tmp_path) == before and versions(user_folder) == ["0.0.1"]


@posix_only
def test_a_full_disk_leaves_the_old_version(tmp_path, user_folder):
    import resource
    import signal

    def fill_disk():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))

    install(small_module(tmp_path))
    module, before = small_module(tmp_path, "0.0.2"), contents(user_folder)
    fails("maya", "install", "--from", module, saying=["cannot write plug-ins/"], preexec_fn=fill_disk)
    assert contents(user_folder) == before


def test_a_module_description_of_someone_elses_is_kept(tmp_path, user_folder):
    (user_folder / "modules").mkdir(parents=True)
    (user_folder / "modules/sacbe.mod").write_text("+ sacbe 1.0 ../my checkout\n")
    before = contents(user_folder)
    fails("maya", "install", "--from", small_module(tmp_path), saying=["my checkout", "did not install"])
    fails("maya", "uninstall", saying=["did not install"])
    assert contents(user_folder) == before


def test_uninstalling_removes_only_what_is_sacbes(tmp_path, user_folder):
    autoload = b'evalDeferred("autoLoadPlugin(\\"%s\\", \\"%s.py\\", \\"%s\\")");\r\n'
    theirs = {
        "modules/other.mod": b"+ other 1 ./other\n",
        "modules/sacbe/my notes/a.txt": b"mine",
        "2024/prefs/pluginPrefs.mel": autoload % (b"C:/Jos\xe9", b"my_sacbe_plugin", b"my_sacbe_plugin"),
        "2024/prefs/shelves/shelf_Custom.mel": b"mine",
    }
    for name, content in theirs.items():
        (user_folder / name).parent.mkdir(parents=True, exist_ok=True)
        (user_folder / name).write_bytes(content)
    install(small_module(tmp_path))
    with (user_folder / "2024/prefs/pluginPrefs.mel").open("ab") as prefs:
        prefs.write(autoload % (b"", b"sacbe_plugin", b"sacbe_plugin"))
    assert "Removed Sacbe" in succeeds("maya", "uninstall").stdout
    assert contents(user_folder) == theirs
    assert "not installed" in succeeds("maya", "uninstall").stdout
