//! Levels on disk. `docs/level-formats.md` describes each format.

mod atomic;
mod beside;
mod error;
mod gltf;
mod json;
mod migrate;
mod schema_file;
mod text;
mod unchecked;

use std::path::Path;

pub use atomic::write_atomically;
pub use error::{FileError, Malformed};

use crate::{Diagnostic, LoadedLevel, Schema, check};

/// Reads a level in the format that its extension names.
///
/// Its entities are conformed to `schema`. What is wrong with one entity or asset is a diagnostic, not an error.
pub fn read(path: &Path, schema: &Schema) -> Result<LoadedLevel, FileError> {
    let read = match extension_of(path).as_str() {
        "json" => json::read,
        _ => return Err(FileError::UnknownFormat { path: path.into(), expected: ".json" }),
    };
    read(path)?.settle(schema).map_err(|cause| cause.in_file(path))
}

/// Writes a level in the format that its extension names, and returns what that format could not hold.
///
/// On any error an earlier export is intact. Missing geometry is an error unless `allow_missing`.
pub fn write(
    path: &Path,
    loaded: &LoadedLevel,
    _schema: &Schema,
    allow_missing: bool,
) -> Result<Vec<Diagnostic>, FileError> {
    let write = match extension_of(path).as_str() {
        "json" => json::write,
        _ => return Err(FileError::UnknownFormat { path: path.into(), expected: ".json" }),
    };
    if !allow_missing {
        let diagnostics = check::missing_geometry(loaded);
        if !diagnostics.is_empty() {
            return Err(FileError::MissingGeometry { path: path.into(), diagnostics });
        }
    }
    write(path, loaded)?;
    Ok(Vec::new())
}

fn extension_of(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_ascii_lowercase()
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

fn read_bytes(path: &Path) -> Result<Vec<u8>, FileError> {
    std::fs::read(path).map_err(|cause| FileError::Read { path: path.into(), cause })
}
