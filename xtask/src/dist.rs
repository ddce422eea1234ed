use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::python::Python;
use crate::shell::{Run, cargo, target, viewer};
use crate::system;

pub(crate) fn dist(release: bool) -> Result<()> {
    system::require(&[])?;
    let python = Python::with(&["maturin"])?;
    let flag = release.then_some("--release");
    let dist = emptied(target().join("dist"))?;

    python.maturin("build").args(flag).arg("--out").arg(&dist).run()?;
    let wheel = fs::read_dir(&dist)?.next().context("maturin left no wheel")??.path();
    cargo("build -p sacbe --bin sacbe").args(flag).run()?;
    let viewer = viewer(if release { "release" } else { "debug" });
    copy_into(&viewer, &dist)?;

    let staging = emptied(target().join("maya-module"))?;
    let (unpacked, module) = (staging.join("wheel"), staging.join("sacbe"));
    python.module("zipfile").arg("--extract").args([&wheel, &unpacked]).run()?;
    for part in ["maya-plugin/plug-ins", "maya-plugin/scripts", "LICENSE-APACHE", "LICENSE-MIT"] {
        copy_into(part.as_ref(), &module)?;
    }
    copy_into(&unpacked.join("sacbe"), &module.join("scripts"))?;
    copy_into(&viewer, &module.join("bin"))?;
    let (version, os, arch) = (env!("CARGO_PKG_VERSION"), std::env::consts::OS, std::env::consts::ARCH);
    let zip = dist.join(format!("sacbe-maya-{version}-{os}-{arch}.zip"));
    python.module("zipfile").arg("--create").arg(zip).arg("maya-plugin/sacbe.mod").arg(module).run()?;

    for file in fs::read_dir(&dist)? {
        println!("{}", file?.path().display());
    }
    Ok(())
}

fn emptied(folder: PathBuf) -> Result<PathBuf> {
    if folder.exists() {
        fs::remove_dir_all(&folder).with_context(|| format!("cannot empty {}", folder.display()))?;
    }
    fs::create_dir_all(&folder)?;
    Ok(folder)
}

/// Copies a file or a whole folder, without Python's caches.
fn copy_into(source: &Path, folder: &Path) -> Result<()> {
    let name = source.file_name().unwrap_or_default();
    fs::create_dir_all(folder)?;
    if !source.is_dir() {
        fs::copy(source, folder.join(name)).with_context(|| format!("cannot copy {}", source.display()))?;
    } else if name != "__pycache__" {
        fs::read_dir(source)?.try_for_each(|entry| copy_into(&entry?.path(), &folder.join(name)))?;
    }
    Ok(())
}
