use std::fs;
use std::sync::Arc;

use sacbe_level::Code;

use super::{Attribute, HEADER, Scene, assert_mentions, assert_near, square};
use crate::ma::{ReadError, read};

/// Writes a project with these files in `scenes`, and reads the first.
fn project(files: &[(&str, &str)]) -> Result<Scene, ReadError> {
    let folder = tempfile::tempdir().unwrap();
    let scenes = folder.path().join("my gäme/scenes");
    fs::create_dir_all(&scenes).unwrap();
    for (name, text) in files {
        fs::write(scenes.join(name), if text.starts_with("FOR8") { (*text).into() } else { format!("{HEADER}{text}") })
            .unwrap();
    }
    read(&scenes.join(files[0].0))
}

fn reference(namespace: &str, path: &str) -> String {
    let flags = format!(r#"-ns "{namespace}" -rfn "{namespace}RN" -op "v=0;" -typ "mayaAscii""#);
    format!("file -rdi 1 {flags} \"{path}\";\nfile -r -dr 1 {flags} \"{path}\";\n")
}

fn prop() -> String {
    format!(
        r#"createNode transform -s -n persp; createNode camera -s -n perspShape -p persp;
        createNode transform -n box; setAttr ".tx" 5; addAttr -ln "sacbeEditorOnly" -at "bool"; {}
        createNode animCurveTL -n rise; setAttr ".ktv[0]" 1 7; createNode shadingEngine -n wood;
        select -ne :lambert1; setAttr ".c" 1 0 0;
        connectAttr "rise.o" "box.ty"; connectAttr "boxShape.iog" "wood.dsm" -na;"#,
        square("boxShape", "box")
    )
}

#[test]
fn repeated_references_have_their_own_nodes_and_share_their_mesh() {
    let level = reference("a", r"D:\\old\\Scenes\\PROP.MA")
        + &reference("b", "scenes/prop.ma{1}")
        + r#"createNode reference -n aRN; rename -uid "0123ABCD-0000-0000-0000-00000000000F";"#;
    let scene = project(&[("level.ma", &level), ("prop.ma", &prop())]).unwrap();
    assert_eq!(scene.sorted_names(), ["a:box", "a:boxShape", "a:wood", "b:box", "b:boxShape", "b:wood"]);
    assert_eq!(scene.named("a:box").reference_chain, ["0123ABCD-0000-0000-0000-00000000000F"]);
    assert_eq!(scene.named("b:box").reference_chain, ["bRN"]);
    let mesh = |name| scene.named(name).mesh.as_ref().unwrap();
    assert!(Arc::ptr_eq(mesh("a:boxShape"), mesh("b:boxShape")));
    assert_eq!((scene.referenced_files.len(), scene.problems.len()), (1, 0));
}

#[test]
fn edits_change_one_copy_in_the_units_of_the_file_that_holds_them() {
    let level = reference("a", "prop.ma")
        + &reference("b", "prop.ma")
        + r#"currentUnit -l meter; createNode transform -n shelf;
        createNode fosterParent -n aRNfosterParent1; createNode transform -n label -p aRNfosterParent1;
        createNode reference -n aRN; setAttr ".ed" -type "dataReferenceEdits" "aRN" "aRN" 0 "aRN" 12
            0 "|a:box" "|shelf" "-s -r "
            0 "|aRNfosterParent1|label" "|shelf|a:box" "-s -r "
            1 |shelf|a:box "sacbe_Crate" "sacbe_Crate" " -ci 1 -h 1 -dv 1 -at \"long\""
            2 "|shelf|a:box" "translateX" " -av -k 1 2"
            2 "|shelf|a:box|a:boxShape" "pnts[0]" " -type \"float3\" 0 0 -1"
            2 "|a:gone" "visibility" " 0"
            3 "a:rise.output" "|shelf|a:box.translateY" ""
            3 "|shelf|a:box|a:boxShape.instObjGroups" "a:wood.dagSetMembers" "-na"
            4 "|shelf|a:box" "sacbeEditorOnly" ""
            5 3 "aRN" "|shelf|a:box|a:boxShape.instObjGroups" "aRN.placeHolderList[1]" "a:wood.dsm"
            5 4 "aRN" "|shelf|a:box.translateZ" "aRN.placeHolderList[2]" ""
            7 "ignore" ":lightLinker1" 2 "a:wood.message" "|light.message" 0;
        createNode animCurveTL -n slide; setAttr ".ktv[0]" 1 3;
        connectAttr "aRN.phl[1]" ":initialShadingGroup.dsm" -na; connectAttr "slide.o" "aRN.phl[2]";"#;
    let scene = project(&[("level.ma", &level), ("prop.ma", &prop())]).unwrap();
    assert_near(scene.matrix("a:box").w_axis.truncate(), [200.0, 0.0, 300.0]);
    assert_near(scene.matrix("b:box").w_axis.truncate(), [5.0, 7.0, 0.0]);
    assert_eq!(scene.named("a:box").parents, [Some(scene.key("shelf"))]);
    assert_eq!(scene.named("label").parents, [Some(scene.key("a:box"))]);
    assert!(!scene.sorted_names().contains(&"aRNfosterParent1"));
    assert_eq!(scene.named("a:box").attributes, [("sacbe_Crate".to_owned(), Attribute::Integer(1))].into());
    let first_point = |name| scene.named(name).mesh.as_ref().unwrap().points[0];
    assert_eq!([first_point("a:boxShape"), first_point("b:boxShape")], [[0.0, 0.0, -100.0], [0.0; 3]]);
    assert_eq!(scene.names(&scene.named("a:boxShape").shading[0].groups), ["initialShadingGroup"]);
    assert_eq!(scene.named("lambert1").attributes, [].into());
    assert_mentions(&scene.problems[0].message, &["level.ma, line 15", "|a:gone"]);
}

#[test]
fn references_whose_names_clash_are_reported() {
    let level = r#"file -r -ns ":" -rfn "aRN" "prop.ma"; file -r -ns ":" -rfn "bRN" "prop.ma{1}";"#;
    let scene = project(&[("level.ma", level), ("prop.ma", &prop())]).unwrap();
    assert_eq!(scene.sorted_names(), ["box", "box", "boxShape", "boxShape", "wood", "wood"]);
    assert_mentions(&scene.problems[0].message, &["share a namespace", "box"]);
}

#[test]
fn nested_references_nest_namespaces_and_the_outermost_edit_wins() {
    let edits = |node: &str, group: &str, edits: [&str; 2]| {
        let [first, second] = edits;
        format!(r#"createNode reference -n {node}; setAttr ".ed" "{node}" "{group}" 2 {first} {second} "{node}" 0;"#)
    };
    let room =
        reference("in", "prop.ma") + &edits("inRN", "inRN", [r#"2 "|in:box" "tx" " 1""#, r#"2 "|in:box" "tz" " 2""#]);
    let link = r#"5 0 "outRN" "|out:in:box.translateY" "|out:in:box.scaleX" "outRN.placeHolderList[1]" "outRN.placeHolderList[2]" """#;
    let level = reference("out", "room.ma")
        + &edits("outRN", "out:inRN", [r#"2 "|out:in:box" "translateX" " 9""#, link])
        + r#"connectAttr "outRN.phl[1]" "outRN.phl[2]";"#;
    let scene = project(&[("level.ma", &level), ("room.ma", &room), ("prop.ma", &prop())]).unwrap();
    assert_near(scene.matrix("out:in:box").transform_point3([1.0, 0.0, 0.0].into()), [16.0, 7.0, 2.0]);
    assert_eq!(scene.named("out:in:box").reference_chain, ["outRN", "out:inRN"]);
}

#[test]
fn an_unloaded_reference_is_left_out_at_any_depth() {
    let level = format!(r#"file -rdi 2 -ns "in" -dr 1 -rfn "out:inRN" "prop.ma"; {}"#, reference("out", "room.ma"));
    let room = reference("in", "prop.ma") + "createNode transform -n floor;";
    let scene = project(&[("level.ma", &level), ("room.ma", &room), ("prop.ma", &prop())]).unwrap();
    assert_eq!(scene.sorted_names(), ["out:floor"]);
    assert_eq!(scene.problems.iter().map(|problem| problem.code).collect::<Vec<_>>(), [Code::NotCarried]);
}

#[test]
fn a_reference_that_cannot_be_read_costs_only_itself() {
    for (path, cause) in [("gone.ma", "not found"), ("tree.mb", "Maya Binary"), ("cut.ma", "cut.ma, line 3")] {
        let level = reference("a", path) + "createNode transform -n own;";
        let scene = project(&[("level.ma", &level), ("tree.mb", "FOR8"), ("cut.ma", "createNode tra")]).unwrap();
        let [problem] = &scene.problems[..] else { panic!("{:?}", scene.problems) };
        assert_eq!((problem.code, problem.node.as_deref()), (Code::MissingReference, Some("aRN")));
        assert_mentions(&problem.message, &["level.ma, line 4", path, cause]);
        assert_eq!(scene.sorted_names(), ["own"]);
    }
}

#[test]
fn a_cycle_gives_the_file_and_line_that_close_it() {
    let error = project(&[("a.ma", &reference("b", "b.ma")), ("b.ma", &reference("a", "a.ma"))]).unwrap_err();
    assert_mentions(&error.to_string(), &["b.ma, line 4", "a.ma", "cycle"]);
}

#[test]
fn references_that_multiply_are_refused() {
    let texts: Vec<_> = (0..12)
        .map(|level| {
            let references = (0..10).map(|copy| reference(&format!("c{copy}"), &format!("{}.ma", level + 1)));
            (format!("{level}.ma"), references.collect::<String>())
        })
        .collect();
    let files: Vec<_> = texts.iter().map(|(name, text)| (name.as_str(), text.as_str())).collect();
    assert_mentions(&project(&files).unwrap_err().cause, &["more than", "references"]);
}
