use glam::Vec3;
use sacbe_level::Code;

use super::{assert_mentions, assert_near, object, scene, square};
use crate::poly_mesh::UNMAPPED;

/// Two squares that meet at a right angle along edge 1: one faces +Z, the other +X.
fn corner(smooth: u8, extra: &str) -> super::Scene {
    object(&format!(
        r#"setAttr ".vt[0:2]" 0 0 0 1 0 0 1 1 0; setAttr ".vt[3:5]" 0 1 0 1 0 -1 1 1 -1;
        setAttr ".ed[0:6]" 0 1 0 1 2 {smooth} 2 3 0 3 0 0 1 4 0 4 5 0 5 2 0;
        setAttr -s 2 ".fc"; setAttr ".fc[0]" -type "polyFaces" f 4 0 1 2 3; setAttr ".fc[1]" f 4 4 5 6 -2 {extra};"#
    ))
}

/// One flat face from loops of XY points: its outline, then its holes.
pub(super) fn flat_face(loops: &[Vec<[f32; 2]>]) -> super::Scene {
    let (mut points, mut edges, mut face, mut count) = (String::new(), String::new(), String::new(), 0);
    for (index, ring) in loops.iter().enumerate() {
        face += &format!(" {} {}", if index == 0 { "f" } else { "h" }, ring.len());
        for (place, [x, y]) in ring.iter().enumerate() {
            points += &format!(" {x} {y} 0");
            edges += &format!(" {} {} 0", count + place, count + (place + 1) % ring.len());
            face += &format!(" {}", count + place);
        }
        count += ring.len();
    }
    let last = count - 1;
    object(&format!(r#"setAttr ".vt[0:{last}]"{points}; setAttr ".ed[0:{last}]"{edges}; setAttr ".fc[0]"{face};"#))
}

#[track_caller]
pub(super) fn assert_covers(scene: &super::Scene, triangles: usize, area: f32) {
    let areas: Vec<_> = scene.shape().triangles().map(|[a, b, c]| (b - a).cross(c - a).z / 2.0).collect();
    assert_eq!(areas.len(), triangles);
    assert!(areas.iter().all(|&area| area > -1e-5), "a triangle is turned over: {areas:?}");
    assert!((areas.iter().sum::<f32>() - area).abs() < 1e-4 * area, "{areas:?} do not add up to {area}");
}

#[test]
fn concave_faces_are_covered_exactly() {
    let mut dart = vec![[0.0, 0.0], [4.0, 1.0], [0.0, 2.0], [3.0, 1.0]];
    for _ in 0..4 {
        dart.rotate_left(1);
        assert_covers(&flat_face(&[dart.clone()]), 2, 1.0);
    }
    let ell = vec![[2.0, 0.0], [2.0, 1.0], [1.0, 1.0], [1.0, 2.0], [0.0, 2.0], [0.0, 0.0]];
    assert_covers(&flat_face(&[ell]), 4, 3.0);
}

#[test]
fn holes_stay_open_and_corners_in_line_are_kept() {
    let outline = vec![[0.0, 0.0], [1.0, 0.0], [2.0, 0.0], [4.0, 0.0], [4.0, 4.0], [0.0, 4.0], [0.0, 2.0]];
    let hole = vec![[1.0, 1.0], [1.0, 2.0], [1.0, 3.0], [3.0, 3.0], [3.0, 1.0]];
    let scene = flat_face(&[outline, hole]);
    assert_covers(&scene, 12, 12.0);
    assert!((0..12).all(|corner| scene.shape().triangle_corners.contains(&corner)));
}

#[test]
fn only_soft_edges_blend_normals() {
    let (hard, soft) = (corner(0, ""), corner(1, ""));
    assert_near(hard.shape().normal(1), [0.0, 0.0, 1.0]);
    assert_near(hard.shape().normal(4), [1.0, 0.0, 0.0]);
    assert_near(soft.shape().normal(0), [0.0, 0.0, 1.0]);
    for corner in [1, 2, 4, 7] {
        assert_near(soft.shape().normal(corner), [0.5_f64.sqrt(), 0.0, 0.5_f64.sqrt()]);
    }
}

#[test]
fn locked_normals_are_by_corner_or_by_vertex() {
    let unset = "1e+020 1e+020 1e+020 ";
    let by_corner = corner(0, &format!(r#"; setAttr ".n[0:7]" -type "float3" {unset} 0 2 0 {}"#, unset.repeat(6)));
    let by_vertex = corner(0, &format!(r#"; setAttr ".n[0:5]" -type "float3" {unset} 0 2 0 {}"#, unset.repeat(4)));
    assert_eq!([0, 1, 4].map(|corner| by_corner.shape().normal(corner)), [Vec3::Z, Vec3::Y, Vec3::X]);
    assert_eq!([0, 1, 4].map(|corner| by_vertex.shape().normal(corner)), [Vec3::Z, Vec3::Y, Vec3::Y]);
    assert_mentions(
        corner(0, r#"; setAttr ".n[1]" 0 1 0"#).problem("shape", Code::MeshDetailLost),
        &["locked normals"],
    );
}

#[test]
fn tweaks_are_added_in_the_files_unit() {
    let scene = scene(&format!(
        r#"currentUnit -l meter; createNode transform -n a; {}
        setAttr ".pt[1:2]" -type "float3" 1 0 0 9 9 9; setAttr ".pt[2]" 0 0 2; setAttr ".pt[3].py" 1;
        setAttr ".pt[4000000000]" 1 1 1;"#,
        square("shape", "a")
    ));
    assert_eq!(scene.shape().points, [[0.0; 3], [200.0, 0.0, 0.0], [100.0, 100.0, 200.0], [0.0, 200.0, 0.0]]);
}

#[test]
fn uv_sets_and_the_current_colour_set_may_leave_corners_out() {
    let scene = corner(
        0,
        r#"mu 3 4 1 0 0 1 mc 0 4 0 0 0 0 mc 1 4 1 -1 0 -1;
        setAttr ".uvst[0].uvsn" -type "string" "map1"; setAttr ".uvst[3].uvsp[0:1]" -type "float2" 0 0.5 1 0.25;
        setAttr ".clst[0].clsn" -type "string" "old"; setAttr ".clst[0].clsp[0]" 1 1 1 1;
        setAttr ".clst[1].clsn" -type "string" "new"; setAttr ".clst[1].rprt" 3; setAttr ".clst[1].clsp[0:1]" 1 0 0 0 1 0;
        setAttr ".ccls" -type "string" "new""#,
    );
    let ([set], Some(colors)) = (&scene.shape().uv_sets[..], &scene.shape().colors) else { panic!() };
    assert_eq!((set.index, &set.uvs.values[..]), (3, &[[0.0, 0.5], [1.0, 0.25]][..]));
    assert_eq!(set.uvs.ids, [UNMAPPED, UNMAPPED, UNMAPPED, UNMAPPED, 1, 0, 0, 1]);
    assert_eq!(colors.values, [[1.0, 0.0, 0.0, 1.0], [0.0, 1.0, 0.0, 1.0]]);
    assert_eq!(colors.ids[3..], [UNMAPPED, 1, UNMAPPED, 0, UNMAPPED]);
}

#[test]
fn faces_take_materials_from_shading_groups_only() {
    let scene = corner(
        0,
        r#"; setAttr ".iog[0].og[0].gcl" -type "componentList" 2 "f[1]" "f[7:9]";
        setAttr ".iog[0].og[1].gcl" -type "componentList" 1 "f[0]";
        createNode shadingEngine -n red; createNode objectSet -n selection;
        connectAttr "shape.iog.og[0]" "red.dsm" -na; connectAttr "shape.iog.og[1]" "selection.dsm" -na"#,
    );
    let [shading] = &scene.named("shape").shading[..] else { panic!() };
    assert_eq!((scene.names(&shading.groups), &shading.face_groups[..]), (vec!["red"], &[-1, 0][..]));
}

#[test]
fn an_empty_mesh_is_no_fault_and_an_intermediate_one_is_not_built() {
    assert_eq!(object("").shape().face_triangles, [0; 0]);
    assert_eq!(object("").named("shape").problems, []);
    assert_eq!(corner(0, r#"; setAttr ".io" yes"#).named("shape").mesh, None);
}

#[test]
fn a_bad_index_costs_only_its_mesh_and_gives_the_line() {
    let cases = [
        ("2 3 0 3 0 0", "2 3 0\n3 4 0", "line 7", "vertex index 4"),
        ("f 4 0 1 2 3", "f 4 0 1 2 -9", "line 7", "edge index 8"),
        ("mu 0 4 0 1 2 3", "\n\nmu 0 4 0 1 2 77", "line 9", "UV index 77"),
        ("f 4 0 1 2 3", "f 4 0 2 1 3", "line 7", "do not join up"),
        ("f 4 0", "f 99999999999 0", "line 7", "99999999999 edges"),
        (".vt[0:3]", ".vt[0:4]", "line 5", "numbers are missing"),
        (".vt[0:3]", ".vt[0:4000000000]", "line 5", "out of range"),
        (".fc[0]", ".fc[0:1]", "line 7", "range"),
        ("1 1 0 0 1 0;", "1 1 0 0 nan 0;", "line 5", "not finite"),
    ];
    for (good, bad, line, cause) in cases {
        let broken = square("bad", "a").replace(good, bad);
        let scene = scene(&format!("createNode transform -n a; {broken} {}", square("shape", "a")));
        assert_mentions(scene.problem("bad", Code::BadMesh), &["scene.ma", line, cause]);
        assert_eq!((&scene.named("bad").mesh, scene.shape().triangles().count()), (&None, 2));
    }
}
