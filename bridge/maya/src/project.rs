//! The Maya project around a scene, and the search for the files that a scene names.

use std::fs;
use std::path::{Component, Path, PathBuf};

/// The name of the game's schema in the project's folder.
pub const SCHEMA_FILE: &str = "sacbe.schema.json";

/// Where Maya's default project keeps the files that scenes name.
const USUAL_FOLDERS: [&str; 7] = ["sourceimages", "scenes", "assets", "images", "textures", "sound", "data"];

#[derive(Clone, Debug, PartialEq)]
pub struct Project {
    pub root: PathBuf,
    /// Searched in this order.
    folders: Vec<PathBuf>,
}

impl Project {
    /// The project of `scene`: the nearest folder above it that has a `workspace.mel` or a schema, else the parent of
    /// its `scenes` folder, else its own folder.
    ///
    /// `workspace`, the project that Maya has open, is the root only for a scene that was never saved. A build machine
    /// does not know it, and must arrive at the same names.
    pub fn around(scene: Option<&Path>, workspace: Option<&Path>) -> Self {
        let scene = scene.map(absolute);
        let workspace = workspace.map(absolute);
        let folder = scene.as_deref().and_then(Path::parent);
        let above = || folder.into_iter().flat_map(Path::ancestors);
        let marked = above().find(|dir| ["workspace.mel", SCHEMA_FILE].iter().any(|name| dir.join(name).is_file()));
        let by_layout = || folder.filter(|dir| dir.ends_with("scenes"))?.parent();
        let root = marked.or_else(by_layout).or(folder).or(workspace.as_deref()).unwrap_or(Path::new("."));
        let mut folders = vec![root];
        folders.extend(folder);
        folders.extend(workspace.as_deref());
        if !root.join("workspace.mel").is_file() {
            // Outside a real project, art often lies in a folder beside the scene's own.
            folders.extend(above().skip(1).take(2));
        }
        Self { root: root.into(), folders: folders.into_iter().map(PathBuf::from).collect() }
    }

    /// The file that `written` means. It may be relative to the project, hold environment variables, or be an absolute
    /// path from another machine: then the longest tail of it that exists in the project wins, whatever its case.
    ///
    /// `beside` is the folder of the referenced file that names it, if any.
    pub fn find(&self, written: &str, beside: Option<&Path>) -> Option<PathBuf> {
        let written = expand_variables(written).replace('\\', "/");
        if Path::new(&written).is_absolute() && Path::new(&written).is_file() {
            return Some(absolute(Path::new(&written)));
        }
        let is_name = |part: &&str| !matches!(*part, "" | ".") && !part.contains(':');
        let parts: Vec<_> = written.split('/').filter(is_name).collect();
        let folders = || self.folders.iter().map(PathBuf::as_path).chain(beside);
        let by_tail = (0..parts.len()).find_map(|skip| folders().find_map(|dir| file_below(dir, &parts[skip..])));
        let name = parts.last()?;
        let by_name = || folders().find_map(|dir| USUAL_FOLDERS.iter().find_map(|sub| file_below(dir, &[sub, name])));
        by_tail.or_else(by_name).map(|path| absolute(&path))
    }

    /// What a level calls the file at `path`, if it is in the project.
    pub fn relative_name(&self, path: &Path) -> Option<String> {
        let parts = path.strip_prefix(&self.root).ok()?.components().map(|part| match part {
            Component::Normal(name) => name.to_str(),
            _ => None,
        });
        Some(parts.collect::<Option<Vec<_>>>()?.join("/"))
    }
}

pub(crate) fn absolute(path: &Path) -> PathBuf {
    dunce::canonicalize(path).or_else(|_| std::path::absolute(path)).unwrap_or_else(|_| path.into())
}

/// Ignores case where the exact name is absent, since most scenes are made on Windows.
fn file_below(folder: &Path, parts: &[&str]) -> Option<PathBuf> {
    let step = |folder: PathBuf, part: &&str| {
        Some(folder.join(part)).filter(|exact| exact.exists()).or_else(|| {
            let wanted = part.to_lowercase();
            let entries = fs::read_dir(&folder).ok()?.flatten();
            entries.filter(|entry| entry.file_name().to_string_lossy().to_lowercase() == wanted).map(|e| e.path()).min()
        })
    };
    parts.iter().try_fold(folder.to_path_buf(), step).filter(|path| path.is_file())
}

/// Expands `$NAME`, `${NAME}` and `%NAME%` where they make up a whole folder name.
fn expand_variables(written: &str) -> String {
    let expand = |part: &str| {
        let dollar = part.strip_prefix('$').map(|name| name.trim_start_matches('{').trim_end_matches('}'));
        let name = dollar.or_else(|| part.strip_prefix('%')?.strip_suffix('%'));
        name.and_then(|name| std::env::var(name).ok()).unwrap_or_else(|| part.into())
    };
    written.split(['/', '\\']).map(expand).collect::<Vec<_>>().join("/")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn stale_paths_are_found_again_in_the_project() {
        let folder = tempfile::tempdir().unwrap();
        for file in ["workspace.mel", "scenes/act1/a.ma", "sourceimages/wood.png", "sourceimages/old/wood.png"] {
            fs::create_dir_all(folder.path().join(file).parent().unwrap()).unwrap();
            fs::write(folder.path().join(file), "").unwrap();
        }
        let project = Project::around(Some(&folder.path().join("scenes/act1/a.ma")), None);
        let name = |written| project.relative_name(&project.find(written, None)?);
        assert_eq!(name("sourceimages/wood.png").unwrap(), "sourceimages/wood.png");
        assert_eq!(name(r"C:\Work\Game\SourceImages\Old\Wood.PNG").unwrap(), "sourceimages/old/wood.png");
        assert_eq!(name("$UNSET_ART_ROOT/wood.png").unwrap(), "sourceimages/wood.png");
        assert_eq!(name("D:/elsewhere/stone.png"), None);
        assert_eq!(name(""), None);
    }
}
