//! The files that a scene names, read once and again when they change.

use std::collections::{HashMap, HashSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use sacbe_level::{Asset, Code, Diagnostic};

use super::reading::Reading;
use super::shading::Images;
use crate::project::Project;
use crate::scene::Scene;

/// The largest file that a level can hold.
const MAX_BYTES: u64 = 1 << 30;

#[derive(Clone)]
pub(crate) struct File {
    /// Its name in the level.
    pub(crate) name: String,
    pub(crate) asset: Asset,
}

type Found = Result<File, Box<Diagnostic>>;

pub(crate) struct Files {
    project: Project,
    reference_folders: Vec<PathBuf>,
    /// By the path as the scene writes it.
    known: HashMap<String, (Option<Stamp>, Found)>,
    pub(crate) images: Images,
}

#[derive(PartialEq)]
struct Stamp {
    path: PathBuf,
    bytes: u64,
    modified: Option<SystemTime>,
}

impl Files {
    pub(crate) fn new(scene: &Scene) -> Self {
        let mut reference_folders: Vec<PathBuf> =
            scene.referenced_files.iter().filter_map(|file| Some(file.parent()?.into())).collect();
        reference_folders.sort();
        reference_folders.dedup();
        let project = Project::around(scene.settings.file.as_deref(), scene.settings.workspace.as_deref());
        Self { project, reference_folders, known: HashMap::new(), images: Images::default() }
    }

    /// The files that were found.
    pub(crate) fn paths(&self) -> impl Iterator<Item = &Path> {
        self.known.values().filter_map(|(stamp, _)| Some(stamp.as_ref()?.path.as_path()))
    }

    /// Forgets the files that changed, appeared or vanished, and returns them as the scene writes them.
    pub(crate) fn forget_changed(&mut self) -> HashSet<String> {
        let changed = self.known.iter().filter(|(written, (stamp, _))| self.stamp(written) != *stamp);
        let changed: HashSet<_> = changed.map(|(written, _)| written.clone()).collect();
        self.known.retain(|written, _| !changed.contains(written));
        changed
    }

    /// Frees all files but those in `used`, and the images made from them.
    pub(crate) fn retain(&mut self, used: &HashSet<&String>, is_asset: impl Fn(&str) -> bool) {
        self.known.retain(|written, _| used.contains(written));
        self.images.retain(is_asset);
    }

    fn stamp(&self, written: &str) -> Option<Stamp> {
        let near_a_reference = || self.reference_folders.iter().find_map(|dir| self.project.find(written, Some(dir)));
        let path = self.project.find(written, None).or_else(near_a_reference)?;
        let metadata = fs::metadata(&path).ok()?;
        Some(Stamp { path, bytes: metadata.len(), modified: metadata.modified().ok() })
    }

    fn read(&self, written: &str, stamp: Option<&Stamp>) -> Found {
        let stamp = stamp.ok_or_else(|| Diagnostic::new(Code::MissingFile, format!("{written} was not found")))?;
        let bad = |cause: &str| Box::new(Diagnostic::new(Code::BadFile, format!("{written} {cause}")));
        if stamp.bytes > MAX_BYTES {
            return Err(bad("is larger than 1 GiB"));
        }
        let bytes = fs::read(&stamp.path).map_err(|error| bad(&format!("cannot be read: {error}")))?;
        if bytes.starts_with(b"version https://git-lfs") {
            return Err(bad("is a Git LFS pointer").with_remedy("Run `git lfs pull`.").into());
        }
        let asset = Asset::new(bytes);
        let outside = || format!("external/{}/{}", asset.hash(), stamp.path.file_name().unwrap_or_default().display());
        Ok(File { name: self.project.relative_name(&stamp.path).unwrap_or_else(outside), asset })
    }
}

impl Reading<'_> {
    pub(crate) fn file(&mut self, files: &mut Files, written: &str) -> Found {
        if self.notes.files.iter().all(|used| used != written) {
            self.notes.files.push(written.into());
        }
        if let Some((_, known)) = files.known.get(written) {
            return known.clone();
        }
        let stamp = files.stamp(written);
        let file = files.read(written, stamp.as_ref());
        files.known.insert(written.into(), (stamp, file.clone()));
        file
    }
}
