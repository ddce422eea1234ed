//! The Maya module on disk. This is the only installer: the file that is dropped into Maya, and Sacbe > Uninstall, run
//! the module's own copy of this program.
//!
//! ```text
//! modules/sacbe.mod               names the current folder, and is replaced in one step
//! modules/sacbe/0.1.0-1f2e3d4c/   never changed once it is there, since a running Maya may be using it
//! ```

mod manifest;
mod preferences;
mod source;
mod store;

use std::env;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

pub(crate) use self::manifest::Manifest;
pub(crate) use self::preferences::forget_plugin;
pub(crate) use self::source::Source;
pub(crate) use self::store::Store;

pub(crate) const VERSION: &str = env!("CARGO_PKG_VERSION");

fn platform() -> String {
    format!("{}-{}", env::consts::OS, env::consts::ARCH)
}

/// Maya's user folder, which all its versions share: `chosen`, else where Maya would look.
pub(crate) fn user_folder(chosen: Option<&Path>) -> Result<PathBuf> {
    let named = || env::var_os("MAYA_APP_DIR").filter(|path| !path.is_empty()).map(PathBuf::from);
    let folder = chosen.map(PathBuf::from).or_else(named).or_else(usual_user_folder);
    Ok(std::path::absolute(folder.context("cannot find Maya's user folder: set MAYA_APP_DIR to it")?)?)
}

/// Documents is often not in the home folder: OneDrive and administrators move it.
#[cfg(windows)]
fn usual_user_folder() -> Option<PathBuf> {
    Some(dirs::document_dir()?.join("maya"))
}

#[cfg(not(windows))]
fn usual_user_folder() -> Option<PathBuf> {
    Some(env::home_dir()?.join(if cfg!(target_os = "macos") { "Library/Preferences/Autodesk/maya" } else { "maya" }))
}

/// What a folder holds, in order. Nothing if it cannot be listed.
pub(crate) fn children(folder: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<_> = folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path()).collect();
    paths.sort();
    paths
}

pub(crate) fn name_of(path: &Path) -> &str {
    path.file_name().and_then(|name| name.to_str()).unwrap_or_default()
}
