//! The installed versions, and `sacbe.mod`, which tells Maya the current one.

use std::fs::{self, File, TryLockError};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use super::manifest::{self, Manifest};
use super::{Source, children, name_of};

/// Begins the name of whatever is half written or half removed.
const SCRATCH: &str = ".scratch-";
const LOCK: &str = ".lock";

pub(crate) struct Store {
    pub(crate) mod_file: PathBuf,
    /// Also holds all scratch files, since Maya reads any file in `modules` itself as a module description.
    versions: PathBuf,
}

impl Store {
    pub(crate) fn in_user_folder(user_folder: &Path) -> Self {
        let modules = user_folder.join("modules");
        Self { mod_file: modules.join("sacbe.mod"), versions: modules.join("sacbe") }
    }

    /// The folder that Maya will load at its next start, if `sacbe.mod` names one.
    pub(crate) fn current(&self) -> Result<Option<PathBuf>> {
        let bytes = match fs::read(&self.mod_file) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
            read => read.with_context(|| format!("cannot read {}", self.mod_file.display()))?,
        };
        let text = String::from_utf8_lossy(&bytes);
        let header = text.trim_start_matches('\u{feff}').lines().find(|line| line.starts_with('+'));
        let path = header.and_then(|line| line.split_once(" sacbe ")?.1.trim_start().split_once(' '));
        Ok(path.map(|(_version, path)| self.mod_file.with_file_name(path.trim()).components().collect()))
    }

    /// Someone who points `sacbe.mod` at a folder of their own keeps that file.
    fn ensure_ours(&self) -> Result<()> {
        if let Some(folder) = self.current()?.filter(|folder| folder.parent() != Some(&self.versions)) {
            let (file, folder) = (self.mod_file.display(), folder.display());
            bail!("{file} names {folder}, which Sacbe did not install: move that file away first");
        }
        Ok(())
    }

    /// Gives the new folder. Until the last step, Maya sees only what it saw before.
    pub(crate) fn install(&self, source: &Source) -> Result<PathBuf> {
        self.ensure_ours()?;
        let _turn = self.take_turn()?;
        let folder = self.place(source)?;
        let draft = self.versions.join(format!("{SCRATCH}mod"));
        fs::write(&draft, format!("+ sacbe {} ./sacbe/{}\n", source.manifest.sacbe, name_of(&folder)))
            .and_then(|()| fs::rename(&draft, &self.mod_file))
            .with_context(|| format!("cannot write {}", self.mod_file.display()))?;
        Ok(folder)
    }

    fn place(&self, source: &Source) -> Result<PathBuf> {
        let name = source.manifest.folder_name();
        let (mut folder, mut copy) = (self.versions.join(&name), 1);
        // A damaged copy may be in use, so it is replaced as any old version is.
        while folder.exists() {
            if Manifest::of_folder(&folder).is_ok_and(|it| it == source.manifest && it.verify(&folder).is_ok()) {
                return Ok(folder);
            }
            copy += 1;
            folder = self.versions.join(format!("{name}_{copy}"));
        }
        let scratch = tempfile::Builder::new().prefix(SCRATCH).tempdir_in(&self.versions)?;
        let unpacked = scratch.path().join("module");
        fs::create_dir(&unpacked)?;
        source.unpack(&unpacked)?;
        rename_patiently(&unpacked, &folder).with_context(|| format!("cannot make {}", folder.display()))?;
        Ok(folder)
    }

    /// Tells whether a module was installed. Its files go with [`Store::remove_unused`].
    pub(crate) fn deactivate(&self) -> Result<bool> {
        self.ensure_ours()?;
        match fs::remove_file(&self.mod_file) {
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(false),
            removed => removed.map(|()| true).with_context(|| format!("cannot remove {}", self.mod_file.display())),
        }
    }

    /// Removes all but the current version, and gives the folders that had to stay.
    pub(crate) fn remove_unused(&self) -> Result<Vec<PathBuf>> {
        if !self.versions.is_dir() {
            return Ok(Vec::new());
        }
        let turn = self.take_turn()?;
        let current = self.current()?;
        let mut kept = children(&self.versions);
        kept.retain(|path| match name_of(path) {
            name if name.starts_with(SCRATCH) => fs::remove_dir_all(path).or_else(|_| fs::remove_file(path)).is_err(),
            name if manifest::is_folder_name(name) && Some(path) != current.as_ref() => self.remove(path).is_err(),
            _ => false,
        });
        drop(turn);
        if current.is_none() {
            // This fails, as it should, if anything else is in there.
            _ = fs::remove_file(self.versions.join(LOCK)).and_then(|()| fs::remove_dir(&self.versions));
        }
        Ok(kept)
    }

    /// Whole or not at all, since a running Maya may yet import from it. The plug-in keeps the manifest open: on
    /// Windows that stops the renaming, and elsewhere it holds a lock on it.
    fn remove(&self, folder: &Path) -> Result<()> {
        if let Ok(manifest) = File::options().read(true).write(true).open(folder.join(manifest::FILE)) {
            ensure!(!matches!(manifest.try_lock(), Err(TryLockError::WouldBlock)), "it is in use");
        }
        let doomed = self.versions.join(format!("{SCRATCH}{}", name_of(folder)));
        fs::rename(folder, &doomed)?;
        Ok(fs::remove_dir_all(doomed)?)
    }

    /// Waits for another installer, so that neither removes the other's work. Some file systems have no locks.
    fn take_turn(&self) -> Result<File> {
        let lock = fs::create_dir_all(&self.versions).and_then(|()| File::create(self.versions.join(LOCK)));
        let lock = lock.with_context(|| format!("cannot write in {}", self.versions.display()))?;
        _ = lock.lock();
        Ok(lock)
    }
}

/// On Windows a virus scanner holds new programs open for a moment, which stops their folder from being renamed.
fn rename_patiently(from: &Path, to: &Path) -> io::Result<()> {
    for _ in 0..40 {
        match fs::rename(from, to) {
            Err(error) if cfg!(windows) && error.kind() == ErrorKind::PermissionDenied => {
                std::thread::sleep(std::time::Duration::from_millis(250));
            }
            renamed => return renamed,
        }
    }
    fs::rename(from, to)
}
