//! Where the active runtime's library is, by the rules of the OpenXR loader's specification.

use std::path::{Path, PathBuf};

const NEGOTIATE: &str = "xrNegotiateLoaderRuntimeInterface";

#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Manifest {
    pub(crate) library: PathBuf,
    pub(crate) negotiate_symbol: String,
}

impl Manifest {
    pub(crate) fn of_active_runtime() -> Result<Self, String> {
        let chosen = std::env::var_os("XR_RUNTIME_JSON").filter(|path| !path.is_empty()).map(PathBuf::from);
        let path = chosen.or_else(registered_path).ok_or("none is set as active")?;
        let unreadable = |error: std::io::Error| format!("{} cannot be read: {error}", path.display());
        // The active manifest is often a link, and its paths are relative to where it really is.
        let real_path = dunce::canonicalize(&path).map_err(unreadable)?;
        let text = std::fs::read_to_string(&real_path).map_err(unreadable)?;
        Self::parse(&text, &real_path).ok_or_else(|| format!("{} names no runtime library", path.display()))
    }

    fn parse(text: &str, path: &Path) -> Option<Self> {
        let manifest: serde_json::Value = serde_json::from_str(text.trim_start_matches('\u{feff}')).ok()?;
        let runtime = manifest.get("runtime")?;
        let library = runtime["library_path"].as_str()?;
        let is_for_system_search = !library.contains(['/', '\\']);
        Some(Self {
            library: if is_for_system_search { library.into() } else { path.parent()?.join(library) },
            negotiate_symbol: runtime["functions"][NEGOTIATE].as_str().unwrap_or(NEGOTIATE).into(),
        })
    }
}

#[cfg(windows)]
fn registered_path() -> Option<PathBuf> {
    let key = windows_registry::LOCAL_MACHINE.open(r"SOFTWARE\Khronos\OpenXR\1").ok()?;
    key.get_string("ActiveRuntime").ok().map(PathBuf::from)
}

#[cfg(not(windows))]
fn registered_path() -> Option<PathBuf> {
    use std::env::{home_dir, split_paths, var_os};

    let own = var_os("XDG_CONFIG_HOME").map(PathBuf::from).or_else(|| Some(home_dir()?.join(".config")));
    let shared = var_os("XDG_CONFIG_DIRS").unwrap_or_else(|| "/etc/xdg".into());
    let folders = own.into_iter().chain(split_paths(&shared)).chain(["/etc".into()]);
    folders.map(|folder| folder.join("openxr/1/active_runtime.json")).find(|path| path.exists())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(runtime: &str) -> Option<Manifest> {
        Manifest::parse(&format!("\u{feff}{{\"runtime\": {runtime}}}"), Path::new("/steam/steamxr.json"))
    }

    #[test]
    fn a_relative_library_is_beside_its_manifest_and_a_bare_name_is_left_to_the_system() {
        for (written, found) in [("bin/vr.so", "/steam/bin/vr.so"), ("/opt/vr.so", "/opt/vr.so"), ("vr.so", "vr.so")] {
            assert_eq!(parse(&format!(r#"{{"library_path": "{written}"}}"#)).unwrap().library, Path::new(found));
        }
        assert_eq!(parse("{}"), None);
    }

    #[test]
    fn a_manifest_may_rename_the_entry_point() {
        let renamed = r#"{"library_path": "vr.so", "functions": {"xrNegotiateLoaderRuntimeInterface": "hello"}}"#;
        assert_eq!(parse(renamed).unwrap().negotiate_symbol, "hello");
    }
}
