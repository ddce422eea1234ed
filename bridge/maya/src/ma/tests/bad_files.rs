use super::{Attribute, HEADER, assert_mentions, square};
use crate::ma::{read, read_bytes};

/// A whole file as Maya writes it, with a node of this name.
pub(super) fn saved_by_maya(codeset: &str, name: &str) -> String {
    let shape = square("shape", name);
    format!(
        "//Maya ASCII 2023 scene\n//Name: a.ma\n//Last modified: Mon, Jan 01, 2024 10:00:00 AM\n//Codeset: {codeset}\n\
         requires maya \"2023\";\ncreateNode transform -n \"{name}\";\n\
         \taddAttr -ln \"sacbe_Sign_text\" -dt \"string\";\n\tsetAttr \".sacbe_Sign_text\" -type \"string\" \"{name}\";\n\
         {shape}\nconnectAttr \"|{name}|shape.iog\" \":initialShadingGroup.dsm\" -na;\n// End of a.ma\n"
    )
}

#[test]
fn every_way_of_saving_a_scene_reads_the_same() {
    // In the last three, a character's second byte is a backslash, and another's is a bar.
    let cases = [
        ("1252", encoding_rs::WINDOWS_1252, "Tocón"),
        ("932", encoding_rs::SHIFT_JIS, "ポ表"),
        ("936", encoding_rs::GBK, "億乗"),
        ("950", encoding_rs::BIG5, "四功"),
    ];
    for (codeset, encoding, name) in cases {
        let clean = read_bytes(saved_by_maya("UTF-8", name).as_bytes()).unwrap();
        assert_eq!(clean.value(name, "sacbe_Sign_text"), &Attribute::Text(name.into()));
        assert_eq!(clean.named("shape").shading.len(), 1);
        let text = saved_by_maya(codeset, name);
        let variants = [
            encoding.encode(&text).0.into_owned(),
            encoding.encode(&text.replace('\n', "\r\n")).0.into_owned(),
            format!("\u{feff}{text}").into_bytes(),
            format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
            text.replace(" 1 1 0 ", " 1 /* a; \"note */ 1 // another;\n 0 ").into_bytes(),
            text.trim_end().into(),
        ];
        for (index, bytes) in variants.iter().enumerate() {
            assert_eq!(read_bytes(bytes).unwrap().nodes, clean.nodes, "variant {index} of codeset {codeset}");
        }
    }
}

#[test]
fn a_large_file_is_read_whole() {
    let folder = tempfile::tempdir().unwrap();
    let name = "0123456789".repeat(50_000);
    std::fs::write(folder.path().join("LARGE.MA"), saved_by_maya("UTF-8", &name)).unwrap();
    let scene = read(&folder.path().join("LARGE.MA")).unwrap();
    assert!(scene.value(&name, "sacbe_Sign_text") == &Attribute::Text(name.clone()));
    assert_eq!(scene.named("shape").shading.len(), 1);
}

#[test]
fn a_file_cut_anywhere_is_refused_with_a_line() {
    let text = saved_by_maya("UTF-8", "a");
    for length in "//Maya".len()..text.find("// End of").unwrap() + "// End o".len() {
        let error = read_bytes(&text.as_bytes()[..length]).unwrap_err();
        assert_mentions(&error.cause, &["cut off"]);
        assert!(error.line.is_some_and(|line| line <= text[..length].lines().count()), "{error}");
    }
}

#[test]
fn what_is_not_a_whole_scene_gives_its_line_and_cause() {
    let after_header = |text: &str| format!("{HEADER}{text}");
    let cases = [
        (after_header("createNode transform -n a;\n<<<<<<< HEAD\n=======\n>>>>>>> main\n"), Some(4), "merge-conflict"),
        ("version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 9\n".into(), Some(1), "git lfs pull"),
        ("FOR4\0\0\0\0Maya".into(), None, "save it as Maya ASCII"),
        ("<html>".into(), Some(1), "not a Maya ASCII scene"),
        (String::new(), Some(1), "empty"),
        (after_header("\ncreateNode mesh -n a -p gone;"), Some(4), "no node named gone"),
        (after_header("createNode transform -n a\ncreateNode transform -n b;"), Some(3), "semicolon"),
        (after_header("currentUnit -l cubit;"), Some(3), "cubit"),
        (after_header("createNode transform -n a;\n1 2 3;"), Some(4), "where a command should"),
        (after_header("createNode transform -n a; createNode transform -n b -p a; parent -add a b;"), Some(3), "cycle"),
    ];
    for (text, line, cause) in cases {
        let error = read_bytes(text.as_bytes()).unwrap_err();
        assert_mentions(&error.to_string(), &["scene.ma", cause]);
        assert_eq!(error.line, line, "{error}");
    }
    assert_mentions(&read("no such folder/a.ma".as_ref()).unwrap_err().to_string(), &["a.ma", "cannot be read"]);
}

#[test]
fn a_command_that_maya_does_not_write_is_reported() {
    let scene = super::scene("createNode transform -n a;\nmove 1 2 3;");
    assert_mentions(&scene.problems[0].message, &["line 4", "`move`"]);
}

#[test]
fn hierarchies_past_the_limits_are_refused() {
    let nested = |count: usize, level: fn(usize, usize) -> String| {
        let levels: String = (0..count).map(|index| level(index, index + 1)).collect();
        read_bytes(format!("{HEADER}createNode transform -n n0;{levels}").as_bytes()).unwrap_err().cause
    };
    assert_mentions(&nested(2000, |a, b| format!("createNode transform -n n{b} -p n{a};")), &["deep"]);
    let doubling = |a, b| {
        format!("createNode transform -n n{b} -p n{a}; createNode transform -n m{a} -p n{a}; parent -add n{b} m{a};")
    };
    assert_mentions(&nested(80, doubling), &["instances"]);
}
