"""Packs the Maya module as a zip, and as one file to drag into Maya. `cargo xtask dist` and the tests run this."""

import argparse
import base64
import hashlib
import json
import stat
import zipfile
import zlib
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PLUGIN = ROOT / "maya-plugin"
# A multiple of three, so that each line decodes alone.
BYTES_PER_LINE = 3 * 1024


def module_files(viewer: Path, package: Path) -> dict[str, bytes]:
    """By their names in the module's folder. `package` is the `sacbe` package, with its extension."""
    paths = {f"bin/sacbe{viewer.suffix}": viewer, **{it.name: it for it in ROOT.glob("LICENSE-*")}}
    folders = {**{name: PLUGIN / name for name in ("plug-ins", "scripts", "icons")}, "scripts/sacbe": package}
    for name, folder in folders.items():
        for path in folder.rglob("*"):
            if path.is_file() and "__pycache__" not in path.relative_to(folder).parts:
                paths[f"{name}/{path.relative_to(folder).as_posix()}"] = path
    return {name: paths[name].read_bytes() for name in sorted(paths)}


def write_zip(files: dict[str, bytes], version: str, platform: str, out: Path, compress: bool = True) -> Path:
    listed = {name: {"bytes": len(content), "crc32": zlib.crc32(content)} for name, content in files.items()}
    build = hashlib.sha256(json.dumps([platform, listed]).encode()).hexdigest()[:8]
    manifest = {"format": "sacbe-maya-module", "version": 1, "sacbe": version, "build": build, "platform": platform}
    folder = f"sacbe/{version}-{build}"
    entries = {
        "sacbe.mod": f"+ sacbe {version} ./{folder}\n".encode(),
        f"{folder}/module.json": json.dumps({**manifest, "files": listed}, indent=2).encode(),
        **{f"{folder}/{name}": content for name, content in files.items()},
    }
    path = out / f"sacbe-maya-{version}-{platform}.zip"
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in entries.items():
            entry = zipfile.ZipInfo(name)
            entry.external_attr = (stat.S_IFREG | (0o755 if name.startswith(f"{folder}/bin/") else 0o644)) << 16
            archive.writestr(entry, content, zipfile.ZIP_DEFLATED if compress else zipfile.ZIP_STORED)
    return path


def write_installer(module: Path) -> Path:
    """Maya imports a dropped file by its name, so that is an identifier, and no other build has it."""
    zipped = module.read_bytes()
    name = f"install-{module.stem}-{zlib.crc32(zipped):08x}"
    path = module.with_name("".join(letter if letter.isalnum() else "_" for letter in name) + ".py")
    with path.open("wb") as installer:
        installer.write((PLUGIN / "installer.py").read_bytes() + b"\n\n")
        for start in range(0, len(zipped), BYTES_PER_LINE):
            installer.write(b"#:" + base64.b64encode(zipped[start : start + BYTES_PER_LINE]) + b"\n")
    return path


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    for flag, kind in {"version": str, "platform": str, "viewer": Path, "package": Path, "out": Path}.items():
        parser.add_argument(f"--{flag}", type=kind, required=True)
    given = parser.parse_args()
    write_installer(write_zip(module_files(given.viewer, given.package), given.version, given.platform, given.out))
