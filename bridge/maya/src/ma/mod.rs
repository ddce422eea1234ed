//! The Maya ASCII reader. It plays Maya's part: it fills a [`Scene`] with what the plug-in would read through the API,
//! and reports what only Maya could work out. `docs/maya-ascii.md` lists both.
//!
//! Reading has three stages. `files` loads a scene and its references and cuts them into statements. `commands` replays
//! those into a `graph` whose values are still text. `assemble` evaluates what translation needs, and no more.

mod assemble;
mod attribute;
mod commands;
mod curve;
mod dag;
mod dynamic;
mod edits;
mod evaluate;
mod files;
mod graph;
mod limits;
mod mesh;
mod plug;
mod settings;
mod shading;
mod source;
#[cfg(test)]
mod tests;
mod transform;
mod units;
mod words;

use std::fmt;
use std::path::{Path, PathBuf};

use crate::scene::Scene;

/// Why a file cannot be read at all.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub struct ReadError {
    pub file: PathBuf,
    /// Counted from 1.
    pub line: Option<usize>,
    pub cause: String,
}

impl fmt::Display for ReadError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.line {
            Some(line) => write!(f, "{}, line {line}: {}", self.file.display(), self.cause),
            None => write!(f, "{}: {}", self.file.display(), self.cause),
        }
    }
}

/// Reads the scene at `path` with all that it references.
pub fn read(path: &Path) -> Result<Scene, ReadError> {
    let files = files::Files::open(path)?;
    let mut scene = assemble::scene(&commands::replay(&files)?)?;
    scene.settings.file = Some(path.into());
    Ok(scene)
}

/// Reads a scene that has no file. It touches no disk, so its references are missing.
pub fn read_bytes(bytes: &[u8]) -> Result<Scene, ReadError> {
    assemble::scene(&commands::replay(&files::Files::in_memory(bytes)?)?)
}
