//! Takes Sacbe out of the preferences that Maya has saved. They are in the system's encoding, so they stay bytes.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result};

use super::{children, name_of};

/// The first line of each command in `sacbe_maya/shelf.py`.
const BUTTON_MARK: &str = "# Sacbe shelf button";

/// For every version of Maya, and each of its languages.
pub(crate) fn forget_plugin(user_folder: &Path) -> Result<()> {
    let years = children(user_folder).into_iter().filter(|folder| name_of(folder).parse::<u16>().is_ok());
    for prefs in years.flat_map(|year| ["prefs", "ja_JP/prefs", "zh_CN/prefs"].map(|it| year.join(it))) {
        rewrite(&prefs.join("pluginPrefs.mel"), |text| Some(without_autoload(text)))?;
        rewrite(&prefs.join("shelves/shelf_Sacbe.mel"), without_our_buttons)?;
    }
    Ok(())
}

/// Removes the file if `edit` gives `None`.
fn rewrite(path: &Path, edit: impl Fn(&[u8]) -> Option<Vec<u8>>) -> Result<()> {
    if !path.is_file() {
        return Ok(());
    }
    let rewritten = fs::read(path).and_then(|before| match edit(&before) {
        None => fs::remove_file(path),
        Some(after) if after == before => Ok(()),
        Some(after) => {
            let real = dunce::canonicalize(path)?;
            let draft = real.with_extension("sacbe-draft");
            fs::write(&draft, after).and_then(|()| fs::rename(&draft, real))
        }
    });
    rewritten.with_context(|| format!("cannot take Sacbe out of {}", path.display()))
}

fn lines(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split_inclusive(|byte| *byte == b'\n')
}

fn has(text: &[u8], part: &str) -> bool {
    String::from_utf8_lossy(text).contains(part)
}

fn without_autoload(text: &[u8]) -> Vec<u8> {
    let is_ours = |line: &[u8]| has(line, "autoLoadPlugin") && has(line, r#"\"sacbe_plugin\""#);
    lines(text).filter(|line| !is_ours(line)).flatten().copied().collect()
}

/// `None` if the artist has put no button of their own on the shelf.
fn without_our_buttons(text: &[u8]) -> Option<Vec<u8>> {
    let (mut kept, mut statement) = (Vec::new(), Vec::new());
    for line in lines(text) {
        if line.trim_ascii() == b"shelfButton" {
            kept.append(&mut statement);
        }
        statement.extend(line);
        if line.trim_ascii() == b";" {
            if has(&statement, BUTTON_MARK) {
                statement.clear();
            }
            kept.append(&mut statement);
        }
    }
    kept.append(&mut statement);
    has(&kept, "shelfButton").then_some(kept)
}
