use sacbe_level::Code;

use super::{Attribute, Scene, assert_mentions, assert_near, scene};

/// Frames 0 to 8 of a transform `a` whose `plug` is driven by a curve with these statements.
fn keyed(curve_type: &str, statements: &str, plug: &str) -> Scene {
    scene(&format!(
        r#"createNode script -n sceneConfigurationScriptNode; setAttr ".b" "playbackOptions -min 0 -max 8";
        createNode transform -n a; addAttr -ln "sacbe_Lamp_power" -at "double";
        createNode {curve_type} -n curve; setAttr ".wgt" no; {statements}
        connectAttr "curve.o" "{plug}";"#
    ))
}

#[track_caller]
fn assert_frames(statements: &str, expected: [f64; 9]) {
    let scene = keyed("animCurveTL", statements, "a.tx");
    let frames: Vec<_> = scene.named("a").matrices.iter().map(|matrix| matrix.w_axis.x).collect();
    let is_near = frames.len() == 9 && frames.iter().zip(expected).all(|(a, b)| (a - b).abs() < 1e-6);
    assert!(is_near, "{frames:?} is not {expected:?}");
    assert_eq!(scene.named("a").problems, []);
}

#[test]
fn a_single_key_is_a_value_and_no_animation() {
    let scene = keyed("animCurveTA", r#"setAttr ".ktv[0]" 50 -90;"#, "a.rx");
    assert_eq!(scene.named("a").matrices.len(), 1);
    assert_near(scene.matrix("a").y_axis.truncate(), [0.0, 0.0, -1.0]);
}

#[test]
fn linear_and_stepped_keys() {
    let keys = r#"setAttr -s 3 ".ktv[0:2]" 1 0 3 4 7 2;"#;
    assert_frames(&format!(r#"{keys} setAttr ".tan" 2;"#), [0.0, 0.0, 2.0, 4.0, 3.5, 3.0, 2.5, 2.0, 2.0]);
    assert_frames(&format!(r#"{keys} setAttr ".kot[0:1]" 5 17;"#), [0.0, 0.0, 0.0, 4.0, 2.0, 2.0, 2.0, 2.0, 2.0]);
}

/// Halfway between keys, a cubic is their mean plus an eighth of the span times the difference of their slopes.
#[test]
fn smooth_keys_are_cubics_with_mayas_slopes() {
    let curve = |kind: u32| format!(r#"setAttr ".tan" {kind}; setAttr ".ktv[0:4]" 0 0 2 1 4 20 6 20.04 8 0;"#);
    let with_slopes = |slopes: [f64; 5]| {
        let keys = [0.0, 1.0, 20.0, 20.04, 0.0];
        let between = |key: usize| (keys[key] + keys[key + 1]) / 2.0 + (slopes[key] - slopes[key + 1]) / 4.0;
        std::array::from_fn(|frame| if frame % 2 == 0 { keys[frame / 2] } else { between(frame / 2) })
    };
    assert_frames(&curve(3), with_slopes([0.0; 5]));
    assert_frames(&curve(9), with_slopes([0.5, 5.0, 4.76, -5.0, -10.02]));
    assert_frames(&curve(10), with_slopes([0.5, 5.0, 0.0, 0.0, -10.02]));
    assert_frames(&curve(18), with_slopes([0.0, 1.5, 0.06, 0.0, 0.0]));
}

#[test]
fn fixed_tangents_are_in_seconds_and_weights_shape_time() {
    let fixed = r#"setAttr ".tan" 1; setAttr ".ktv[0:1]" 0 0 8 0; setAttr ".kox[0]" 0.5; setAttr ".koy[0]" 12;"#;
    assert_frames(fixed, std::array::from_fn(|frame| frame as f64 * (1.0 - frame as f64 / 8.0).powi(2)));
    // Handles of no length that lie flat give a straight line, where unweighted ones would ease.
    let weighted = r#"setAttr ".wgt" yes; setAttr ".tan" 1; setAttr ".ktv[0:1]" 0 0 8 16;
        setAttr ".kox[0]" 0; setAttr ".kix[1]" 0;"#;
    assert_frames(weighted, [0.0, 2.0, 4.0, 6.0, 8.0, 10.0, 12.0, 14.0, 16.0]);
}

#[test]
fn infinities_extend_a_curve_both_ways() {
    let curve = |mode| {
        format!(r#"setAttr ".tan" 2; setAttr ".ktv[0:1]" 3 0 5 2; setAttr ".pre" {mode}; setAttr ".pst" {mode};"#)
    };
    assert_frames(&curve(0), [0.0, 0.0, 0.0, 0.0, 1.0, 2.0, 2.0, 2.0, 2.0]);
    assert_frames(&curve(1), [-3.0, -2.0, -1.0, 0.0, 1.0, 2.0, 3.0, 4.0, 5.0]);
    assert_frames(&curve(3), [1.0, 0.0, 1.0, 0.0, 1.0, 2.0, 1.0, 0.0, 1.0]);
    assert_frames(&curve(4), [-3.0, -2.0, -1.0, 0.0, 1.0, 2.0, 3.0, 4.0, 5.0]);
    assert_frames(&curve(5), [1.0, 2.0, 1.0, 0.0, 1.0, 2.0, 1.0, 0.0, 1.0]);
}

#[test]
fn a_field_is_sampled_through_a_unit_conversion() {
    let statements = r#"setAttr ".tan" 2; setAttr ".ktv[0:1]" 0 1 8 9;
        createNode unitConversion -n convert; setAttr ".cf" 0.5; connectAttr "convert.o" "a.sacbe_Lamp_power";"#;
    let scene = keyed("animCurveTU", statements, "convert.i");
    assert_eq!(scene.value("a", "sacbe_Lamp_power"), &Attribute::Number(0.5));
    assert_eq!(scene.named("a").samples["sacbe_Lamp_power"][8], Attribute::Number(4.5));
}

#[test]
fn what_cannot_be_evaluated_exactly_needs_maya() {
    let keys = r#"setAttr ".ktv[0:1]" 0 0 8 90;"#;
    let cases = [
        ("animCurveUA", "", "animCurveUA"),
        ("animCurveTA", r#"setAttr ".roti" 4;"#, "quaternion"),
        ("animCurveTA", r#"setAttr ".tan" 6;"#, "tangent"),
        ("animCurveTA", r#"createNode animCurveTT -n warp; connectAttr "warp.o" "curve.i";"#, "curve"),
        ("animCurveTA", r#"setAttr "a.mrxe" yes;"#, "limits"),
    ];
    for (curve_type, statements, cause) in cases {
        assert_mentions(
            keyed(curve_type, &format!("{keys} {statements}"), "a.rx").problem("a", Code::NeedsMaya),
            &[cause],
        );
    }
}
