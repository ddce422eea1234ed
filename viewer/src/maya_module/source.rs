//! A module to install: zipped, or already unpacked.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use flate2::read::DeflateDecoder;
use rawzip::{CompressionMethod, FileReader, ZipArchive, ZipArchiveEntryWayfinder};

use super::manifest::{self, Manifest};

pub(crate) struct Source {
    pub(crate) manifest: Manifest,
    files: Files,
}

enum Files {
    Folder(PathBuf),
    Zip { archive: ZipArchive<FileReader>, entries: BTreeMap<String, (ZipArchiveEntryWayfinder, CompressionMethod)> },
}

impl Source {
    /// The module that this program lies in, else the zip of its own version beside it.
    pub(crate) fn near_program() -> Result<PathBuf> {
        let program = std::env::current_exe().and_then(dunce::canonicalize).context("cannot find this program")?;
        if let Some(folder) = program.ancestors().nth(2).filter(|folder| folder.join(manifest::FILE).is_file()) {
            return Ok(folder.into());
        }
        let zip = program.with_file_name(format!("sacbe-maya-{}-{}.zip", super::VERSION, super::platform()));
        ensure!(
            zip.is_file(),
            "there is no Maya module to install: {} does not exist. Name one with --from ZIP; `cargo xtask dist` \
             builds it",
            zip.display()
        );
        Ok(zip)
    }

    pub(crate) fn open(path: &Path) -> Result<Self> {
        if path.is_dir() {
            return Ok(Self { manifest: Manifest::of_folder(path)?, files: Files::Folder(path.into()) });
        }
        let mut buffer = vec![0; rawzip::RECOMMENDED_BUFFER_SIZE];
        let archive = ZipArchive::from_file(File::open(path)?, &mut buffer).context("it is not a whole zip file")?;
        let (mut listing, mut entries) = (archive.entries(&mut buffer), BTreeMap::new());
        while let Some(entry) = listing.next_entry()? {
            let name = String::from_utf8_lossy(entry.file_path().as_bytes()).into_owned();
            manifest::stays_inside(name.strip_suffix('/').unwrap_or(&name))?;
            // Below `sacbe/VERSION-BUILD/`.
            if let Some((_, name)) = name.strip_prefix("sacbe/").and_then(|name| name.split_once('/')) {
                entries.insert(name.to_owned(), (entry.wayfinder(), entry.compression_method()));
            }
        }
        let files = Files::Zip { archive, entries };
        let manifest = files.open(manifest::FILE).context("it is not Sacbe's Maya module")?;
        let manifest = Manifest::read(manifest)?;
        Ok(Self { manifest, files })
    }

    /// Writes what the manifest lists, always as plain files, so that no link in an archive is ever made or followed.
    pub(super) fn unpack(&self, folder: &Path) -> Result<()> {
        for (name, fingerprint) in &self.manifest.files {
            let reader = self.files.open(name).with_context(|| format!("cannot read {name}"))?;
            let file = create(folder, name).with_context(|| format!("cannot write {name}"))?;
            fingerprint.copy_checked(name, reader, file)?;
        }
        Ok(fs::write(folder.join(manifest::FILE), serde_json::to_vec_pretty(&self.manifest)?)?)
    }
}

impl Files {
    fn open(&self, name: &str) -> Result<Box<dyn Read + '_>> {
        Ok(match self {
            Self::Folder(folder) => Box::new(File::open(folder.join(name))?),
            Self::Zip { archive, entries } => {
                let (place, method) = *entries.get(name).with_context(|| format!("it has no {name}"))?;
                let stored = archive.get_entry(place)?.reader();
                match method {
                    CompressionMethod::STORE => Box::new(stored),
                    CompressionMethod::DEFLATE => Box::new(DeflateDecoder::new(stored)),
                    other => bail!("it is compressed with {other:?}, and only Deflate is read"),
                }
            }
        })
    }
}

fn create(folder: &Path, name: &str) -> std::io::Result<File> {
    let path = folder.join(name);
    fs::create_dir_all(path.parent().unwrap_or(folder))?;
    let mut options = File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, if manifest::is_program(name) { 0o777 } else { 0o666 });
    options.write(true).create_new(true).open(path)
}
