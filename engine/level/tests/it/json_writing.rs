use std::fs;
use std::time::SystemTime;

use sacbe_level::{Code, Diagnostic, Schema, Value, files};
use serde_json::json;

use crate::support::{FORMATS, Folder, assert_same, id, level, schema, yard};

#[test]
fn the_document_has_one_line_for_each_entity_and_component() {
    let (folder, loaded) = (Folder::new(), level(json!({"crate": {"Transform": {"translation": [0, 0.1, 0]}}}), &[]));
    folder.export("new/folder/level.json", &loaded);
    let expected = r#"{
  "format": "sacbe-level",
  "version": 1,
  "assets": {},
  "entities": [
    {"id": "ID", "name": "crate", "parent": null, "components": {
      "Transform": {"rotation": [0.0, 0.0, 0.0, 1.0], "scale": [1.0, 1.0, 1.0], "translation": [0.0, 0.1, 0.0]}
    }}
  ]
}
"#
    .replace("ID", &id("crate").to_string());
    assert_eq!(folder.text("new/folder/level.json"), expected);
    assert_eq!(loaded.level.to_json_value(), serde_json::from_str::<Value>(&expected).unwrap());
}

#[test]
fn moving_one_object_changes_one_line_and_no_asset() {
    let folder = Folder::new();
    folder.export("a.json", &yard(0.0, 1.0));
    let mesh = folder.path(&folder.asset_path("a.json", "box"));
    fs::File::options().write(true).open(&mesh).unwrap().set_modified(SystemTime::UNIX_EPOCH).unwrap();
    folder.export("b.json", &yard(2.5, 1.0));
    let (before, after) = (folder.text("a.json"), folder.text("b.json"));
    assert_eq!(before.lines().zip(after.lines()).filter(|(old, new)| old != new).count(), 1);
    assert_eq!(fs::metadata(mesh).unwrap().modified().unwrap(), SystemTime::UNIX_EPOCH);
}

#[test]
fn an_assets_path_comes_from_its_content_and_not_its_name() {
    let (folder, loaded, name) = (Folder::new(), yard(0.0, 1.0), "../creak: é.tga");
    folder.export("level.json", &loaded);
    assert_eq!(folder.asset_path("level.json", name), format!("sacbe-assets/{}.png", loaded.level.assets()[name]));
}

#[test]
fn only_this_levels_own_stale_assets_are_removed() {
    let folder = Folder::new();
    let export = |name, side_m| {
        folder.export(name, &yard(0.0, side_m));
        folder.asset_path(name, "box")
    };
    let of_a_deleted_level = export("deleted.json", 9.0);
    fs::remove_file(folder.path("deleted.json")).unwrap();
    let in_a_copy = export("level.json", 1.0);
    folder.put("copy.JSON", format!("<<<<<<< HEAD\n{}", folder.text("level.json")));
    let edited = export("level.json", 2.0);
    folder.put(&edited, "an artist's work");
    let stale = export("level.json", 3.0);
    let current = export("level.json", 4.0);
    let exist = [of_a_deleted_level, in_a_copy, edited, current, stale].map(|path| folder.path(&path).exists());
    assert_eq!(exist, [true, true, true, true, false]);
    assert_eq!(folder.contents().len(), 7);
}

#[test]
fn levels_exported_at_once_keep_the_assets_that_they_share() {
    let folder = Folder::new();
    std::thread::scope(|scope| {
        for (offset, name) in ["a.json", "b.json"].into_iter().enumerate() {
            let folder = &folder;
            scope.spawn(move || {
                (0..30).for_each(|step| drop(folder.export(name, &yard(0.0, [1.0, 2.0][(step + offset) % 2]))))
            });
        }
    });
    assert_same(&folder.read("a.json").unwrap(), &yard(0.0, 2.0));
    assert_same(&folder.read("b.json").unwrap(), &yard(0.0, 1.0));
}

#[test]
fn a_locked_target_is_refused_and_its_folder_stays_as_it_was() {
    for name in FORMATS {
        let folder = Folder::new();
        folder.export(name, &yard(0.0, 1.0));
        let before = folder.contents();
        let mut permissions = fs::metadata(folder.path(name)).unwrap().permissions();
        permissions.set_readonly(true);
        fs::set_permissions(folder.path(name), permissions).unwrap();
        let error = files::write(&folder.path(name), &yard(0.0, 2.0), &schema(), false).unwrap_err().to_string();
        assert!(error.contains(name) && error.contains("read-only"), "{error}");
        assert!(folder.contents() == before);
    }
}

#[test]
fn missing_geometry_is_refused_by_name_unless_allowed() {
    let (mut reported, mut without_bytes) = (yard(0.0, 2.0), yard(0.0, 2.0));
    reported.diagnostics.push(Diagnostic::new(Code::MissingMesh, "it has history").on_node("|yard|crate"));
    without_bytes.assets.remove(without_bytes.level.assets()["box"]);
    for (name, loaded) in FORMATS.into_iter().flat_map(|name| [(name, &reported), (name, &without_bytes)]) {
        let folder = Folder::new();
        folder.export(name, &yard(0.0, 1.0));
        let before = folder.contents();
        let error = files::write(&folder.path(name), loaded, &schema(), false).unwrap_err();
        assert!(error.to_string().contains("|yard|crate"), "{error}");
        assert!(folder.contents() == before);
        folder.export(name, loaded);
        assert_same(&folder.read(name).unwrap(), loaded);
    }
}

#[cfg(unix)]
#[test]
fn writing_keeps_links_and_permissions() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let folder = Folder::new();
    let mode = |name| fs::metadata(folder.path(name)).unwrap().permissions().mode() & 0o777;
    folder.put("real", "old");
    files::write_atomically(&folder.path("new"), b"").unwrap();
    assert_eq!(mode("new"), mode("real"));
    fs::set_permissions(folder.path("real"), fs::Permissions::from_mode(0o660)).unwrap();
    symlink(folder.path("real"), folder.path("link")).unwrap();
    files::write_atomically(&folder.path("link"), b"new").unwrap();
    assert_eq!((folder.text("real").as_str(), mode("real")), ("new", 0o660));
}

#[test]
fn a_schema_file_is_written_only_when_the_schema_changes() {
    let folder = Folder::new();
    let path = folder.path("sacbe.schema.json");
    folder.put("sacbe.schema.json", format!("\u{feff}{}", schema().to_json().replace('\n', "\r\n")));
    assert!(!schema().write(&path).unwrap());
    assert!(Schema::builtin().write(&path).unwrap());
    assert_eq!(Schema::read(&path).unwrap(), Schema::builtin());
}
