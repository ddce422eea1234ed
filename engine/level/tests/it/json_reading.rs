use sacbe_level::{Code, LoadedLevel, MeshData};
use serde_json::json;

use crate::support::{Folder, LFS_POINTER, PNG, assert_same, component, id, level, places, square, yard};

const BY_HAND: &str = r#"{
  "entities": [
    {"components": {"Transform": {"translation": [0, 1, 0]}, "Door": {"key": 7}}, "parent": 7, "name": "portão"},
    {"id": 7, "name": "wall"}
  ],
  "version": 1.0, "format": "sacbe-level"
}"#;

fn with_entities(lines: &[&str]) -> LoadedLevel {
    let text = format!("{{\"format\": \"sacbe-level\", \"version\": 1, \"entities\": [\n{}\n]}}", lines.join(",\n"));
    Folder::new().open("level.json", text).unwrap()
}

#[test]
fn a_level_written_by_hand_reads_the_same_however_it_was_saved() {
    let text = BY_HAND.replace("\"key\": 7", "\"key\": \"7\"").replace("\"wall\"", "\"7\"");
    let expected =
        level(json!({"7": {}, "7/portão": {"Transform": {"translation": [0, 1, 0]}, "Door": {"key": "7"}}}), &[]);
    let windows = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let utf16 = |text: &str, bytes: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(bytes).collect::<Vec<_>>();
    let wide = [utf16(&windows, u16::to_le_bytes), utf16(&windows, u16::to_be_bytes), utf16(&text, u16::to_le_bytes)];
    for bytes in [text.into_bytes(), windows.into_bytes()].into_iter().chain(wide) {
        let read = Folder::new().open("LEVEL.JSON", bytes).unwrap();
        assert_same(&read, &expected);
        assert_eq!(read.diagnostics, []);
        assert_eq!(component(&read, "portão", "Transform")["scale"], json!([1.0, 1.0, 1.0]));
    }
}

#[test]
fn a_bad_value_is_kept_and_named() {
    let read = Folder::new().open("level.json", BY_HAND).unwrap();
    assert_eq!(places(&read.diagnostics), [(Code::BadValue, "|wall|portão")]);
    assert_eq!(component(&read, "portão", "Door")["key"], 7);
}

#[test]
fn a_broken_file_gives_its_name_line_and_cause() {
    let changed = |from: &str, to: &str| BY_HAND.replace(from, to).into_bytes();
    let windows_1252: Vec<_> = BY_HAND.chars().map(|character| character as u8).collect();
    for (bytes, expected) in [
        (changed("    {\"id\"", "<<<<<<< HEAD\n    {\"id\""), "level.json:4: a merge conflict marker"),
        (
            changed("\"id\": 7", "\"id\": 7, \"id\": 8"),
            "level.json:4: bad JSON at column 18: the key \"id\" appears twice",
        ),
        (changed("\"wall\"}", "\"wall\"},"), "level.json:5: bad JSON at column 3: trailing comma"),
        (changed("[0, 1, 0]", "[0, NaN, 0]"), "expected value, at `NaN, 0]"),
        (windows_1252, "level.json:3: the text is not UTF-8"),
        (changed("sacbe-level", "sacbe-schema"), "not a Sacbe level"),
        (changed("\"entities\"", "\"entitys\""), "needs \"entities\""),
        (b"[1, 2]".into(), "not a Sacbe level"),
        (Vec::new(), "level.json:1: the file is empty"),
    ] {
        let error = Folder::new().open("level.json", bytes).unwrap_err().to_string();
        assert!(error.contains(expected), "{error}");
    }
}

#[test]
fn a_bad_entity_is_reported_with_its_line_and_spares_the_others() {
    for (bad, count, expected) in [
        (r#"{"id": "a", "name": "copy"}"#, 3, "level.json:3: the id \"a\" is already that of \"a\""),
        (r#"{"id": "b", "parent": "nobody"}"#, 3, "level.json:3: its parent \"nobody\" does not exist"),
        (r#"{"id": "b", "componets": {}}"#, 3, "level.json:3: the key \"componets\" is ignored"),
        (r#"{"id": "b", "components": []}"#, 3, "level.json:3: \"components\" is not an object"),
        (r#"{"id": "b", "parent": "b"}"#, 3, "its own ancestor"),
        ("17", 2, "level.json:3: an entity must be an object"),
    ] {
        let read = with_entities(&[r#"{"id": "a"}"#, bad, r#"{"id": "z", "parent": "a"}"#]);
        assert_eq!((read.level.len(), read.level.path_of(id("z")).as_str()), (count, "|a|z"));
        assert!(matches!(&read.diagnostics[..], [only] if only.message.contains(expected)), "{:?}", read.diagnostics);
    }
}

#[test]
fn an_unknown_top_level_key_is_reported() {
    let read = Folder::new().open("a.json", r#"{"format": "sacbe-level", "version": 1, "entities": [], "asets": {}}"#);
    assert!(read.unwrap().diagnostics[0].message.contains("\"asets\" is ignored"));
}

#[test]
fn an_asset_is_what_its_file_holds_now() {
    let folder = Folder::new();
    folder.export("level.json", &yard(0.0, 1.0));
    folder.put(&folder.asset_path("level.json", "box"), square(5.0).to_glb());
    let read = folder.read("level.json").unwrap();
    assert_eq!(MeshData::from_glb(read.asset("box").unwrap().bytes()).unwrap(), square(5.0));
    assert_eq!(read.diagnostics, []);
}

#[test]
fn an_unusable_mesh_file_is_reported_on_the_entity_that_needs_it() {
    for (bytes, code, cause) in [(LFS_POINTER, Code::MissingFile, "git lfs pull"), ("glTF", Code::BadMesh, "cut off")] {
        let folder = Folder::new();
        folder.export("level.json", &yard(0.0, 1.0));
        folder.put(&folder.asset_path("level.json", "box"), bytes);
        let read = folder.read("level.json").unwrap();
        assert_eq!(places(&read.diagnostics), [(code, "|yard|crate")]);
        assert!(read.diagnostics[0].message.contains(cause));
    }
}

#[test]
fn asset_paths_reach_only_into_the_levels_folder() {
    let folder = Folder::new();
    folder.put("outside.png", PNG);
    folder.put("levels/art/inside.png", PNG);
    let read = |path: &str| {
        let document = json!({"format": "sacbe-level", "version": 1, "entities": [], "assets": {"a": {"path": path}}});
        folder.open("levels/level.json", document.to_string()).unwrap()
    };
    for path in ["art/inside.png", ".\\art\\inside.png"] {
        assert_eq!(read(path).asset("a").unwrap().bytes(), PNG);
    }
    let absolute = folder.path("outside.png");
    #[cfg(unix)]
    std::os::unix::fs::symlink(&absolute, folder.path("levels/link.png")).unwrap();
    let paths = ["../outside.png", "art\\..\\..\\outside.png", "C:outside.png", absolute.to_str().unwrap()];
    for read in paths.into_iter().chain(cfg!(unix).then_some("link.png")).map(read) {
        assert!(read.asset("a").is_none() && read.diagnostics[0].message.contains("outside the level's folder"));
    }
}
