use std::f32::consts::PI;

use sacbe_level::Code;

use super::{Scene, assert_mentions, assert_near, object};

/// A shape whose history is these nodes, each a type and its statements, from the source on. They are named n0, n1, …
fn chain(nodes: &[(&str, &str)], after: &str) -> Scene {
    let mut text = String::new();
    let mut output = String::new();
    for (index, (node_type, statements)) in nodes.iter().enumerate() {
        let (input, next_output) = match *node_type {
            "skinCluster" | "tweak" => ("ip[1].ig", "og[1]"),
            "groupParts" | "transformGeometry" => ("ig", "og"),
            _ => ("ip", "out"),
        };
        text += &format!("createNode {node_type} -n n{index}; {statements}");
        if index > 0 {
            text += &format!(r#"connectAttr "{output}" "n{index}.{input}";"#);
        }
        output = format!("n{index}.{next_output}");
    }
    object(&format!(r#"{text} connectAttr "{output}" "shape.i"; {after}"#))
}

const CUBE: (&str, &str) = ("polyCube", r#"setAttr ".cuv" 4;"#);

fn volume(scene: &Scene) -> f32 {
    scene.shape().triangles().map(|[a, b, c]| a.dot(b.cross(c)) / 6.0).sum()
}

/// The numbers are those of a cube whose history Maya deleted.
#[test]
fn a_cube_is_numbered_as_in_maya() {
    let scene = chain(&[CUBE], "");
    let cube = scene.shape();
    assert_eq!(
        cube.points[..5],
        [[-1, -1, 1], [1, -1, 1], [-1, 1, 1], [1, 1, 1], [-1, 1, -1]].map(|p| p.map(|v| v as f32 / 2.0))
    );
    assert_eq!(cube.corner_points, [0, 1, 3, 2, 2, 3, 5, 4, 4, 5, 7, 6, 6, 7, 1, 0, 1, 7, 5, 3, 6, 0, 2, 4]);
    assert_eq!(cube.uv_sets[0].uvs.ids, [0, 1, 3, 2, 2, 3, 5, 4, 4, 5, 7, 6, 6, 7, 9, 8, 1, 10, 11, 3, 12, 0, 2, 13]);
    assert_eq!(
        cube.uv_sets[0].uvs.values[9..],
        [[0.625, 1.0], [0.875, 0.0], [0.875, 0.25], [0.125, 0.0], [0.125, 0.25]]
    );
    assert_near(cube.normal(16), [1.0, 0.0, 0.0]);
    assert_eq!(scene.named("shape").problems, []);
}

#[test]
fn the_ends_of_a_divided_cube_are_numbered_as_in_maya() {
    let scene = chain(&[("polyCube", r#"setAttr ".sw" 2; setAttr ".sh" 2; setAttr ".sd" 2; setAttr ".cuv" 4;"#)], "");
    assert_eq!(scene.shape().corner_points[64..72], [23, 20, 17, 24, 2, 23, 24, 5]);
    assert_eq!(scene.shape().uv_sets[0].uvs.ids[64..72], [28, 27, 29, 30, 2, 28, 30, 5]);
    assert_eq!(scene.shape().corner_points[80..88], [18, 21, 25, 15, 21, 0, 3, 25]);
}

#[test]
fn closed_primitives_face_outwards_and_enclose_their_volume() {
    let fine = r#"setAttr ".sa" 100; setAttr ".sh" 50;"#;
    let cases = [
        ("polyCube", r#"setAttr ".w" 2; setAttr ".h" 3; setAttr ".d" 4; setAttr ".sh" 3; setAttr ".sd" 4;"#, 24.0),
        ("polySphere", fine, 4.0 / 3.0 * PI),
        ("polyTorus", fine, PI * PI / 2.0),
        ("polyCylinder", r#"setAttr ".sa" 4; setAttr ".sh" 3;"#, 4.0),
        ("polyCylinder", r#"setAttr ".sa" 4; setAttr ".sc" 1; setAttr ".ax" 0 0 1;"#, 4.0),
        ("polyCone", r#"setAttr ".sa" 4; setAttr ".h" 3;"#, 2.0),
        ("polyCone", r#"setAttr ".sa" 4; setAttr ".h" 3; setAttr ".sc" 1; setAttr ".hbl" -1;"#, 2.0),
    ];
    for (node_type, statements, expected) in cases {
        let volume = volume(&chain(&[(node_type, statements)], ""));
        assert!((volume / expected - 1.0).abs() < 0.005, "{node_type} {statements} encloses {volume}");
    }
}

#[test]
fn primitive_sizes_are_in_the_files_unit_and_defaults_in_centimetres() {
    let scene = chain(&[("polyCube", r#"setAttr ".w" 2; setAttr ".hbl" -1;"#)], "currentUnit -l meter;");
    assert_eq!(scene.shape().points[0], [-100.0, 0.0, 0.5]);
}

#[test]
fn tweaks_and_frozen_transforms_apply_in_order() {
    let double = r#"setAttr ".txf" -type "matrix" 2 0 0 0 0 2 0 0 0 0 2 0 0 10 0 1;"#;
    let nodes = [CUBE, ("polyTweak", r#"setAttr ".tk[1]" -type "float3" 1 0 0;"#), ("transformGeometry", double)];
    let scene = chain(&nodes, r#"setAttr "shape.pt[1]" -type "float3" 0 0 5;"#);
    assert_eq!(scene.shape().points[..2], [[-1.0, 9.0, 1.0], [3.0, 9.0, 6.0]]);
}

#[test]
fn whole_mesh_softening_reversing_and_uv_tweaks_are_exact() {
    let soften = ("polySoftEdge", r#"setAttr ".ics" -type "componentList" 1 "e[*]"; setAttr ".a" 180;"#);
    let reverse = ("polyNormal", r#"setAttr ".ics" -type "componentList" 1 "f[*]";"#);
    let scene = chain(&[CUBE, soften, reverse, ("polyTweakUV", r#"setAttr ".uvtk[1]" -type "float2" 0.125 1;"#)], "");
    assert_near(scene.shape().normal(0), [1.0, 1.0, -1.0].map(|part| part / 3.0_f64.sqrt()));
    assert!((volume(&scene) + 1.0).abs() < 1e-5);
    assert_eq!(scene.shape().uv_sets[0].uvs.values[1], [0.75, 1.0]);
    assert_eq!(scene.named("shape").problems, []);
}

#[test]
fn nodes_that_leave_positions_alone_say_what_is_lost() {
    for (node_type, lost) in [("polyAutoProj", "UVs"), ("polySoftEdge", "normals"), ("polyColorPerVertex", "colours")] {
        let scene = chain(&[CUBE, (node_type, "")], "");
        assert_mentions(scene.problem("shape", Code::MeshDetailLost), &[lost, "n1", node_type]);
        assert_eq!(scene.shape().triangles().count(), 12);
    }
    assert_mentions(chain(&[CUBE], r#"setAttr "shape.dsm" 2;"#).problem("shape", Code::MeshDetailLost), &["smooth"]);
}

#[test]
fn a_skinned_mesh_is_undeformed_and_says_so() {
    let scene = chain(&[CUBE, ("groupParts", ""), ("tweak", ""), ("skinCluster", "")], "");
    assert_mentions(scene.problem("shape", Code::DeformerIgnored), &["skinning is not carried", "n3"]);
    assert_eq!(scene.shape(), chain(&[CUBE], "").shape());
}

#[test]
fn group_parts_give_faces_their_materials() {
    let parts = |list: &str| format!(r#"setAttr ".ic" -type "componentList" 1 "{list}";"#);
    let (all, some) = (parts("f[*]") + r#"setAttr ".irc" -type "componentList" 1 "f[2:3]";"#, parts("f[2]"));
    let links = r#"createNode groupId -n id0; createNode groupId -n id1; createNode shadingEngine -n red;
        connectAttr "id0.id" "n1.gi"; connectAttr "id0.id" "shape.iog.og[0].gid";
        connectAttr "id1.id" "n2.gi"; connectAttr "id1.id" "shape.iog.og[4].gid";
        connectAttr "shape.iog.og[4]" "red.dsm" -na; connectAttr "shape.iog.og[0]" ":initialShadingGroup.dsm" -na;"#;
    let scene = chain(&[CUBE, ("groupParts", &all), ("groupParts", &some)], links);
    let shading = &scene.named("shape").shading[0];
    assert_eq!(scene.names(&shading.groups), ["red", "initialShadingGroup"]);
    assert_eq!(shading.face_groups, [1, 1, 0, -1, 1, 1]);
}

#[test]
fn other_history_is_declined_by_name_and_keeps_its_material() {
    let material = r#"connectAttr "shape.iog" ":initialShadingGroup.dsm" -na;"#;
    let cases: [(&[_], _); 8] = [
        (&[CUBE, ("polyExtrudeFace", ""), ("polyTweak", "")], ["n1", "polyExtrudeFace"]),
        (&[("polyPipe", "")], ["n0", "polyPipe"]),
        (&[("polyTweak", "")], ["n0", "polyTweak"]),
        (&[("polyTweak", r#"connectAttr "n1.out" "n0.ip";"#), ("polyTweak", "")], ["cycle", "polyTweak"]),
        (&[("polyCylinder", r#"setAttr ".rcp" yes;"#)], ["n0", "roundCap"]),
        (&[("polySphere", r#"setAttr ".ax" 1 1 0;"#)], ["n0", "axis"]),
        (&[("polyPlane", r#"setAttr ".sw" 100000; setAttr ".sh" 100000;"#)], ["more than", "faces"]),
        (&[("polyCube", r#"createNode expression -n e; connectAttr "e.out[0]" "n0.w";"#)], ["width", "expression"]),
    ];
    for (nodes, words) in cases {
        let scene = chain(nodes, material);
        assert_mentions(scene.problem("shape", Code::MissingMesh), &words);
        assert_eq!(scene.named("shape").mesh, None);
        assert_eq!(scene.names(&scene.named("shape").shading[0].groups), ["initialShadingGroup"]);
    }
    assert_mentions(object(r#"connectAttr "gone.out" "shape.i";"#).problem("shape", Code::MissingMesh), &["gone"]);
}

#[test]
fn history_saved_with_full_attribute_names_is_applied() {
    let double = r#"setAttr ".transform" -type "matrix" 2 0 0 0 0 2 0 0 0 0 2 0 0 10 0 1;"#;
    assert_eq!(chain(&[CUBE, ("transformGeometry", double)], "").shape().points[0], [-1.0, 9.0, 1.0]);
    let inverted = chain(&[CUBE, ("transformGeometry", double)], r#"setAttr "n1.invertTransform" yes;"#);
    assert_eq!(inverted.shape().points[0], [-0.25, -5.25, 0.25]);
    let reversed = chain(&[CUBE, ("transformGeometry", r#"setAttr ".reverseNormals" yes;"#)], "");
    assert!((volume(&reversed) + 1.0).abs() < 1e-5);

    let soften = r#"setAttr ".inputComponents" -type "componentList" 1 "e[*]"; setAttr ".angle" 180;"#;
    assert_eq!(chain(&[CUBE, ("polySoftEdge", soften)], "").named("shape").problems, []);
    let conform = r#"setAttr ".inputComponents" -type "componentList" 1 "f[*]"; setAttr ".normalMode" 2;"#;
    assert!((volume(&chain(&[CUBE, ("polyNormal", conform)], "")) - 1.0).abs() < 1e-5);
    let other_set = r#"setAttr ".uvTweak[1]" -type "float2" 1 1; setAttr ".uvSetName" -type "string" "lightmap";"#;
    assert_eq!(chain(&[CUBE, ("polyTweakUV", other_set)], "").shape().uv_sets[0].uvs.values[1], [0.625, 0.0]);
}
