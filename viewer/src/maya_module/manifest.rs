//! `module.json`, which `xtask/package_module.py` writes: what a module is for, and every file in it.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, BufReader, Read, Write};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

pub(super) const FILE: &str = "module.json";
const MOST_MANIFEST_BYTES: u64 = 4 << 20;
const MOST_MODULE_BYTES: u64 = 4 << 30;

#[derive(Debug, PartialEq, Deserialize, Serialize)]
pub(crate) struct Manifest {
    format: String,
    version: u32,
    /// Sacbe's version.
    pub(crate) sacbe: String,
    /// Eight hexadecimal digits that tell two builds of one version apart.
    build: String,
    platform: String,
    pub(super) files: BTreeMap<String, Fingerprint>,
}

#[derive(Debug, PartialEq, Deserialize, Serialize)]
pub(super) struct Fingerprint {
    bytes: u64,
    crc32: u32,
}

impl Manifest {
    pub(crate) fn of_folder(folder: &Path) -> Result<Self> {
        Self::read(File::open(folder.join(FILE)).with_context(|| format!("cannot read its {FILE}"))?)
    }

    /// Refuses a module that could not be installed here.
    pub(super) fn read(reader: impl Read) -> Result<Self> {
        let manifest: Self = serde_json::from_reader(BufReader::new(reader.take(MOST_MANIFEST_BYTES)))
            .with_context(|| format!("its {FILE} is damaged"))?;
        ensure!(
            manifest.format == "sacbe-maya-module" && manifest.version == 1,
            "its {FILE} has a format that this program does not know: use the sacbe that came with it"
        );
        let here = super::platform();
        ensure!(manifest.platform == here, "it is for {}, and this is {here}", manifest.platform);
        ensure!(is_folder_name(&manifest.folder_name()), "its {FILE} has no proper version and build");
        manifest.files.keys().try_for_each(|name| stays_inside(name))?;
        let bytes = manifest.files.values().fold(0, |sum: u64, file| sum.saturating_add(file.bytes));
        ensure!(bytes <= MOST_MODULE_BYTES, "it would unpack to {bytes} bytes, over the limit of {MOST_MODULE_BYTES}");
        Ok(manifest)
    }

    pub(super) fn folder_name(&self) -> String {
        format!("{}-{}", self.sacbe, self.build)
    }

    /// Fails on the first file that is missing or changed.
    pub(crate) fn verify(&self, folder: &Path) -> Result<()> {
        self.files.iter().try_for_each(|(name, fingerprint)| {
            let file = File::open(folder.join(name)).with_context(|| format!("cannot read {name}"))?;
            #[cfg(unix)]
            ensure!(
                !is_program(name) || std::os::unix::fs::MetadataExt::mode(&file.metadata()?) & 0o111 != 0,
                "{name} is not executable"
            );
            fingerprint.copy_checked(name, file, io::sink())
        })
    }
}

impl Fingerprint {
    pub(super) fn copy_checked(&self, name: &str, reader: impl Read, mut writer: impl Write) -> Result<()> {
        let (mut reader, mut buffer) = (reader.take(self.bytes + 1), vec![0; 1 << 20]);
        let (mut bytes, mut hasher) = (0, crc32fast::Hasher::new());
        while let count @ 1.. = reader.read(&mut buffer).with_context(|| format!("cannot read {name}"))? {
            hasher.update(&buffer[..count]);
            bytes += count as u64;
            writer.write_all(&buffer[..count]).with_context(|| format!("cannot write {name}"))?;
        }
        ensure!(*self == Self { bytes, crc32: hasher.finalize() }, "{name} is damaged or has been changed");
        Ok(())
    }
}

#[cfg(unix)]
pub(super) fn is_program(name: &str) -> bool {
    name.starts_with("bin/")
}

/// By the rules of every system at once. Windows drops the dots and spaces that end a name.
pub(super) fn stays_inside(name: &str) -> Result<()> {
    let is_plain = |part: &str| !part.is_empty() && !part.ends_with(['.', ' ']) && !part.contains(['\\', ':', '\0']);
    ensure!(name.split('/').all(is_plain), "its entry {name:?} would lie outside the module's folder");
    Ok(())
}

/// `VERSION-BUILD`, with `_2` and so on for a second copy. No other folder is ever removed.
pub(super) fn is_folder_name(name: &str) -> bool {
    let (name, copy) = name.split_once('_').unwrap_or((name, "1"));
    name.rsplit_once('-').is_some_and(|(version, build)| {
        version.starts_with(|letter: char| letter.is_ascii_digit())
            && version.contains('.')
            && version.chars().all(|letter| letter.is_ascii_alphanumeric() || ".-+".contains(letter))
            && build.len() == 8
            && build.chars().all(|letter| letter.is_ascii_hexdigit())
            && copy.parse::<u32>().is_ok()
    })
}
