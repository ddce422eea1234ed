use std::io;
use std::path::{Path, PathBuf};

use crate::Diagnostic;

/// Why a file could not be read or written. Each message names the file and the cause.
#[derive(Debug, thiserror::Error)]
pub enum FileError {
    #[error("cannot read {}: {cause}", path.display())]
    Read { path: PathBuf, cause: io::Error },
    #[error("cannot write {}: {cause}", path.display())]
    Write { path: PathBuf, cause: io::Error },
    #[error("{}{}: {cause}", path.display(), line.map(|line| format!(":{line}")).unwrap_or_default())]
    Malformed { path: PathBuf, line: Option<usize>, cause: String },
    #[error("{}: the name must end in {expected}", path.display())]
    UnknownFormat { path: PathBuf, expected: &'static str },
    #[error("{} was not written, because geometry would be missing:{}", path.display(), list(diagnostics))]
    MissingGeometry { path: PathBuf, diagnostics: Vec<Diagnostic> },
    #[error("the export was cancelled, so {} is as it was", path.display())]
    Cancelled { path: PathBuf },
}

fn list(diagnostics: &[Diagnostic]) -> String {
    diagnostics.iter().map(|diagnostic| format!("\n  {diagnostic}")).collect()
}

/// What is wrong with some bytes, wherever they came from.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{}{cause}", line.map(|line| format!("line {line}: ")).unwrap_or_default())]
pub struct Malformed {
    pub line: Option<usize>,
    pub cause: String,
}

impl Malformed {
    pub(crate) fn new(cause: impl Into<String>) -> Self {
        Self { line: None, cause: cause.into() }
    }

    pub(crate) fn at(line: usize, cause: impl Into<String>) -> Self {
        Self { line: Some(line), cause: cause.into() }
    }

    pub(crate) fn in_file(self, path: &Path) -> FileError {
        FileError::Malformed { path: path.into(), line: self.line, cause: self.cause }
    }
}
