use std::env;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::{Finding, Status};
use crate::maya_module::{Manifest, Store, VERSION, children, name_of, user_folder};

const SUPPORTED_YEARS: RangeInclusive<u16> = 2023..=2027;
const INSTALL: &str = "Run `sacbe maya install`, or drag the installer into Maya";

/// Never an error, since levels are viewed and exported without Maya.
pub(super) fn installations() -> Finding {
    let named = env::var_os("MAYA_LOCATION").map(PathBuf::from);
    let mut found: Vec<_> = named.into_iter().chain(usual_folders()).filter_map(|it| installation(&it)).collect();
    found.sort();
    found.dedup();
    let describe = |(year, folder): &(Option<u16>, PathBuf)| match year {
        Some(year) => format!("Maya {year} in {}", folder.display()),
        None => format!("Maya, of a version that its folder does not name, in {}", folder.display()),
    };
    let listed = found.iter().map(describe).collect::<Vec<_>>().join("; ");
    let supported = format!("Sacbe is written for Maya {} to {}", SUPPORTED_YEARS.start(), SUPPORTED_YEARS.end());
    if found.is_empty() {
        let remedy = "If it is installed somewhere else, set MAYA_LOCATION to its folder";
        Status::Warning.saying("found no Maya in the usual places").remedy(remedy)
    } else if found.iter().any(|(year, _)| year.is_some_and(|year| SUPPORTED_YEARS.contains(&year))) {
        Status::Ok.saying(listed)
    } else {
        Status::Warning.saying(listed).remedy(supported)
    }
}

/// The year and the folder, if Maya's program is there. On macOS `MAYA_LOCATION` points inside the application.
fn installation(path: &Path) -> Option<(Option<u16>, PathBuf)> {
    let folder = if path.ends_with("Maya.app/Contents") { path.ancestors().nth(2)? } else { path };
    let folder = dunce::canonicalize(folder).ok()?;
    let year = name_of(&folder).split(|it: char| !it.is_ascii_digit()).find(|digits| digits.len() == 4);
    let year = year.and_then(|digits| digits.parse().ok());
    let programs = ["bin/maya.exe", "bin/maya", "bin/maya.bin", "Maya.app/Contents/MacOS/Maya"];
    programs.iter().any(|program| folder.join(program).is_file()).then_some((year, folder))
}

#[cfg(not(windows))]
fn usual_folders() -> Vec<PathBuf> {
    children(if cfg!(target_os = "macos") { "/Applications/Autodesk" } else { "/usr/autodesk" }.as_ref())
}

#[cfg(windows)]
fn usual_folders() -> Vec<PathBuf> {
    let registered = (2018..2040).filter_map(|year| {
        let key = windows_registry::LOCAL_MACHINE.open(format!(r"SOFTWARE\Autodesk\Maya\{year}\Setup\InstallPath"));
        key.ok()?.get_string("MAYA_INSTALL_LOCATION").ok().map(PathBuf::from)
    });
    let programs = env::var_os("ProgramFiles").map(|folder| children(&Path::new(&folder).join("Autodesk")));
    registered.chain(programs.unwrap_or_default()).collect()
}

pub(super) fn module() -> Finding {
    installed_module().unwrap_or_else(|error| Status::Error.saying(format!("{error:#}")).remedy(INSTALL))
}

fn installed_module() -> Result<Finding> {
    let user_folder = user_folder(None)?;
    let store = Store::in_user_folder(&user_folder);
    if !store.mod_file.exists() {
        return Ok(Status::Warning.saying(format!("not installed in {}", user_folder.display())).remedy(INSTALL));
    }
    let folder = store.current()?.with_context(|| format!("{} names no module", store.mod_file.display()))?;
    let version = Manifest::of_folder(&folder).and_then(|manifest| manifest.verify(&folder).map(|()| manifest.sacbe));
    let version = version.with_context(|| folder.display().to_string())?;
    let described = format!("Sacbe {version} in {}, with every file intact", folder.display());
    Ok(match version == VERSION {
        true => Status::Ok.saying(described),
        false => Status::Warning
            .saying(format!("{described}, but this program is {VERSION}"))
            .remedy("Upgrade the older of the two: `sacbe maya install` installs this program's module"),
    })
}
