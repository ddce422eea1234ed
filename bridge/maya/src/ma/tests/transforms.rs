use glam::DVec3;
use sacbe_level::Code;

use super::{Attribute, assert_mentions, assert_near, scene, square};

/// Where a transform with these statements puts `point`.
fn moved(node_type: &str, statements: &str, point: [f64; 3]) -> DVec3 {
    scene(&format!("createNode {node_type} -n a; {statements}")).matrix("a").transform_point3(point.into())
}

#[test]
fn rotation_and_scale_turn_about_their_pivots() {
    let turned = r#"setAttr ".r" -type "double3" 0 0 90; setAttr ".rp" -type "double3" 1 0 0; setAttr ".tz" 5;"#;
    assert_near(moved("transform", turned, [1.0, 0.0, 0.0]), [1.0, 0.0, 5.0]);
    assert_near(moved("transform", turned, [3.0, 0.0, 0.0]), [1.0, 2.0, 5.0]);
    let scaled = r#"setAttr ".s" 2 2 -2; setAttr ".sp" 1 1 1; setAttr ".spt" 10 0 0; setAttr ".rpt" 0 100 0;"#;
    assert_near(moved("transform", scaled, [2.0, 1.0, 2.0]), [13.0, 101.0, -1.0]);
}

#[test]
fn each_rotate_order_turns_about_its_first_letter_first() {
    // Quarter turns send (x, y, z) to (x, -z, y) about X, (z, y, -x) about Y and (-y, x, z) about Z.
    let expected = [[3, 2, -1], [-2, 1, 3], [1, -3, 2], [2, 1, -3], [-1, 3, 2], [3, -2, 1]];
    for (order, expected) in expected.into_iter().enumerate() {
        let statements = format!(r#"setAttr ".r" 90 90 90; setAttr ".ro" {order};"#);
        assert_near(moved("transform", &statements, [1.0, 2.0, 3.0]), expected.map(f64::from));
    }
}

#[test]
fn scale_comes_before_shear_and_rotate_axis_before_rotation() {
    assert_near(moved("transform", r#"setAttr ".sh" 1 0 0; setAttr ".sy" 2;"#, [0.0, 1.0, 0.0]), [2.0, 2.0, 0.0]);
    assert_near(moved("transform", r#"setAttr ".shxz" 2; setAttr ".shearYZ" 3;"#, [0.0, 0.0, 1.0]), [2.0, 3.0, 1.0]);
    assert_near(moved("transform", r#"setAttr ".rax" 90; setAttr ".ry" 90;"#, [0.0, 1.0, 0.0]), [1.0, 0.0, 0.0]);
}

#[test]
fn a_joint_is_oriented_and_undoes_its_parents_scale() {
    let rig = |extra: &str| {
        scene(&format!(
            r#"createNode joint -n hip; setAttr ".s" 2 4 2;
            createNode joint -n knee -p hip; setAttr ".t" 0 1 0; setAttr ".jo" 0 0 90; setAttr ".rx" 90; {extra}
            connectAttr "hip.s" "knee.is";"#
        ))
        .matrix("knee")
    };
    assert_near(rig("").transform_point3([1.0, 1.0, 0.0].into()), [0.0, 1.25, 0.5]);
    assert_near(rig(r#"setAttr ".ssc" no;"#).transform_point3([1.0, 1.0, 0.0].into()), [0.0, 2.0, 1.0]);
}

#[test]
fn values_are_in_the_files_units_but_matrices_are_in_centimetres() {
    let scene = scene(
        r#"currentUnit -l foot -a radian -t ntsc;
        createNode transform -n a; setAttr ".t" 1 0 0; setAttr ".rz" 1.5707963267949; setAttr ".rp" 0 0 2;
        setAttr ".opm" -type "matrix" 1 0 0 0 0 1 0 0 0 0 1 0 0 7 0 1;"#,
    );
    assert_near(scene.matrix("a").transform_point3(DVec3::X), [30.48, 8.0, 0.0]);
    assert_eq!(scene.value("a", "rotatePivot"), &Attribute::Numbers(vec![0.0, 0.0, 60.96]));
    assert_eq!(scene.settings.frames_per_second, 30.0);
}

#[test]
fn offset_parent_matrix_follows_other_transforms_and_nothing_else() {
    let scene = scene(
        r#"createNode transform -n root; setAttr ".tx" 1;
        createNode transform -n driver -p root; setAttr ".ty" 2;
        createNode transform -n by_world; createNode transform -n by_local; createNode transform -n by_utility;
        createNode transform -n by_itself; createNode multMatrix -n product;
        connectAttr "driver.wm" "by_world.opm"; connectAttr "driver.m" "by_local.opm";
        connectAttr "product.o" "by_utility.opm"; connectAttr "by_itself.wm" "by_itself.opm";"#,
    );
    assert_near(scene.matrix("by_world").w_axis.truncate(), [1.0, 2.0, 0.0]);
    assert_near(scene.matrix("by_local").w_axis.truncate(), [0.0, 2.0, 0.0]);
    assert_mentions(scene.problem("by_utility", Code::NeedsMaya), &["product", "multMatrix"]);
    scene.problem("by_itself", Code::NeedsMaya);
}

#[test]
fn constraints_and_ik_are_reported_and_leave_the_stored_value() {
    let scene = scene(
        r#"createNode transform -n a; setAttr ".t" 1 2 3; createNode pointConstraint -n pin -p a;
        createNode joint -n pelvis; createNode joint -n hip -p pelvis; createNode joint -n knee -p hip;
        createNode ikEffector -n tip -p knee; createNode ikHandle -n foot;
        connectAttr "pin.ctx" "a.tx"; connectAttr "hip.msg" "foot.hsj"; connectAttr "tip.hp" "foot.hee";"#,
    );
    assert_near(scene.matrix("a").w_axis.truncate(), [1.0, 2.0, 3.0]);
    assert_mentions(scene.problem("a", Code::NeedsMaya), &["pin", "pointConstraint"]);
    assert_eq!(scene.named("a").problems[0].field.as_deref(), Some("translate"));
    assert_mentions(scene.problem("hip", Code::NeedsMaya), &["foot"]);
    assert_mentions(scene.problem("knee", Code::NeedsMaya), &["foot"]);
    assert_eq!(scene.named("pelvis").problems, []);
}

#[test]
fn paths_tell_namesakes_apart() {
    let scene = scene(
        r#"createNode transform -n left; createNode transform -n hand -p left;
        createNode transform -n right; createNode transform -n hand -p right;
        createNode transform -n ring -p "|left|hand"; createNode transform -n watch -p "left|hand";"#,
    );
    for name in ["ring", "watch"] {
        let hand = &scene.nodes[&scene.named(name).parents[0].unwrap()];
        assert_eq!(hand.parents, [Some(scene.key("left"))]);
    }
}

#[test]
fn each_nested_instance_has_its_own_material() {
    let scene = scene(&format!(
        r#"createNode transform -n a; createNode transform -n inner -p a; {}
        createNode transform -n b; createNode transform -n c;
        parent -s -nc -r -add "|a|inner" "b"; parent -s -nc -r -add "|a|inner|shape" "c";
        createNode shadingEngine -n red; createNode shadingEngine -n blue;
        connectAttr "|b|inner|shape.iog" "red.dsm" -na; connectAttr "shape.iog[2]" "blue.dsm" -na;
        connectAttr "|a|inner|shape.iog" ":initialShadingGroup.dsm" -na;"#,
        square("shape", "inner")
    ));
    assert_eq!(scene.named("inner").parents, [Some(scene.key("a")), Some(scene.key("b"))]);
    let shading = scene.named("shape").shading.iter();
    let described: Vec<_> =
        shading.map(|it| [scene.names(&it.path), scene.names(&it.groups)].concat().join(" ")).collect();
    assert_eq!(described, ["a inner initialShadingGroup", "b inner red", "c blue"]);
}

#[test]
fn startup_cameras_and_the_underworld_are_left_out() {
    let scene = scene(
        r#"createNode transform -s -n persp; createNode camera -s -n perspShape -p persp;
        createNode transform -n plane -p "perspShape->"; createNode imagePlane -n planeShape -p plane;
        createNode transform -n shot; createNode camera -n shotShape -p shot;
        createNode transform -s -n top; createNode camera -s -n topShape -p top; createNode transform -n lamp -p top;"#,
    );
    assert_eq!(scene.sorted_names(), ["lamp", "shot", "shotShape", "top"]);
}

#[test]
fn the_up_axis_comes_from_the_plug_ins_note_or_else_the_cameras() {
    let cameras = |top: i32, others: i32| {
        let camera = |(name, degrees)| format!(r#"createNode transform -s -n {name}; setAttr ".r" {degrees} 0 0;"#);
        [("top", top), ("front", others), ("side", others)].map(camera).concat()
    };
    assert!(scene(&cameras(0, 90)).settings.z_up);
    assert!(!scene(&cameras(-90, 0)).settings.z_up);
    assert!(!scene(&cameras(0, 0)).settings.z_up);
    assert!(!scene("").settings.z_up);
    assert!(!scene(&format!(r#"fileInfo "sacbeUpAxis" "y"; {}"#, cameras(0, 90))).settings.z_up);
}
