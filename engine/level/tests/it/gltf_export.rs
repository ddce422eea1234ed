//! What other programs see in an export, here through the gltf crate.

use std::f32::consts::FRAC_PI_4;

use glam::{Mat4, Vec3};
use gltf::animation::util::ReadOutputs;
use gltf::{Gltf, Node};
use sacbe_level::components::{Camera, Clip, Light, Mesh, Transform};
use sacbe_level::{Code, Diagnostic, LoadedLevel};
use serde_json::json;

use crate::random::Random;
use crate::support::{Folder, PNG, component, edit_glb, id, level, mesh, places, square, yard};

fn export(entities: serde_json::Value) -> (Gltf, Vec<Diagnostic>) {
    let folder = Folder::new();
    let notes = folder.export("level.glb", &level(entities, &[("m", &square(1.0).to_glb()), ("wood.tga", PNG)]));
    (Gltf::from_slice(&folder.bytes("level.glb")).unwrap(), notes)
}

/// Each node of the scene, with its place in the world.
fn placed(gltf: &Gltf) -> Vec<(Node<'_>, Mat4)> {
    let mut pending: Vec<_> = gltf.default_scene().unwrap().nodes().map(|root| (root, Mat4::IDENTITY)).collect();
    let mut found = Vec::new();
    while let Some((node, world_from_parent)) = pending.pop() {
        let world_from_node = world_from_parent * Mat4::from_cols_array_2d(&node.transform().matrix());
        pending.extend(node.children().map(|child| (child, world_from_node)));
        found.push((node, world_from_node));
    }
    found
}

#[test]
fn visible_entities_are_named_nodes_and_instances_share_a_mesh() {
    let (gltf, notes) = export(json!({
        "left": {"Mesh": mesh("m"), "Door": {"speed": 2}},
        "right": {"Mesh": {"shapes": [{"mesh": "m"}, {"mesh": "m", "visible": false}]}},
        "hidden": {"Visibility": {"visible": false}},
        "hidden/below": {"Mesh": mesh("m")},
    }));
    let mut nodes: Vec<_> = gltf.nodes().map(|node| (node.name().unwrap(), node.mesh().unwrap().index())).collect();
    nodes.sort();
    assert_eq!((nodes, notes), (vec![("left", 0), ("right", 0)], vec![]));
    let left = gltf.nodes().find(|node| node.name() == Some("left")).unwrap();
    let extras: serde_json::Value = serde_json::from_str(left.extras().as_ref().unwrap().get()).unwrap();
    assert_eq!(extras["sacbe"]["components"]["Door"]["speed"], 2.0);
}

#[test]
fn a_mesh_is_stored_once() {
    let (gltf, _) = export(json!({"a": {"Mesh": mesh("m")}}));
    assert!(gltf.blob.unwrap().len() < square(1.0).to_glb().len() + PNG.len() + 4);
}

#[test]
fn geometry_stays_in_place_under_any_residual() {
    let mut random = Random(5);
    for round in 0..150 {
        let mut columns = [(); 4].map(|()| Vec3::from([(); 3].map(|()| random.float() as f32)));
        // Flattened to a plane, a line and a point.
        (0..(round % 8_usize).saturating_sub(4)).for_each(|axis| columns[axis] = columns[2] * [2.0, 0.0, 0.0][axis]);
        let residual = Mat4::from(glam::Affine3A::from_cols_array_2d(&columns.map(Into::into)));
        let moved = json!({"translation": [1, 2, 3]});
        let (gltf, _) =
            export(json!({"a": {"Transform": moved, "Mesh": {"shapes": [{"mesh": "m"}], "residual": residual}}}));
        let (_, world_from_mesh) = placed(&gltf).into_iter().find(|(node, _)| node.mesh().is_some()).unwrap();
        let expected = Mat4::from_translation(Vec3::new(1.0, 2.0, 3.0)) * residual;
        assert!(world_from_mesh.abs_diff_eq(expected, 1e-5), "{world_from_mesh} is not {expected}");
    }
}

fn furnished() -> serde_json::Value {
    let texture = json!({"image": "wood.tga", "scale": [4, 2], "offset": [0.5, 0], "wrap_v": "Mirror"});
    let material = json!({
        "name": "wood", "base_color": [1, 0.5, 0], "opacity": 0.25, "alpha_mode": "Blend", "emissive": [4, 2, 0],
        "base_color_texture": texture, "normal_texture": texture, "normal_scale": 2,
    });
    let track = json!({"component": "Transform", "field": "translation", "times_secs": [0, 1, 1], "values": [0, 0, 0, 1, 0, 0, 5, 0, 0]});
    json!({
        "crate": {"Mesh": {"shapes": [{"mesh": "m", "materials": [material, {}]}]}, "Clip": {"duration_secs": 2, "tracks": [track]}},
        "lamp": {"Light": {"kind": "Spot", "color": [2, 1, 0], "intensity": 5, "outer_angle_deg": 45, "offset": [0, 3, 0]}},
        "eye": {"Camera": {"orthographic": true, "width_m": 8, "aspect_ratio": 2}},
    })
}

#[test]
fn materials_lights_cameras_and_clips_are_plain_gltf() {
    let (gltf, notes) = export(furnished());
    assert_eq!(notes, []);
    let material = gltf.materials().find(|material| material.name() == Some("wood")).unwrap();
    let texture = material.pbr_metallic_roughness().base_color_texture().unwrap();
    assert_eq!(material.pbr_metallic_roughness().base_color_factor(), [1.0, 0.5, 0.0, 0.25]);
    assert_eq!((material.emissive_factor(), material.emissive_strength()), ([1.0, 0.5, 0.0], Some(4.0)));
    assert_eq!(texture.texture_transform().unwrap().scale(), [4.0, 2.0]);
    assert_eq!(texture.texture().sampler().wrap_t(), gltf::texture::WrappingMode::MirroredRepeat);

    let (light, place) = placed(&gltf).into_iter().find_map(|(node, place)| Some((node.light()?, place))).unwrap();
    assert_eq!((light.color(), light.intensity(), place.w_axis.y), ([1.0, 0.5, 0.0], 10.0, 3.0));
    let gltf::khr_lights_punctual::Kind::Spot { outer_cone_angle, .. } = light.kind() else { panic!() };
    assert!((outer_cone_angle - FRAC_PI_4).abs() < 1e-5);

    let camera = gltf.cameras().next().unwrap();
    assert!(
        matches!(camera.projection(), gltf::camera::Projection::Orthographic(it) if (it.xmag(), it.ymag()) == (4.0, 2.0))
    );

    let channel = gltf.animations().next().unwrap().channels().next().unwrap();
    let reader = channel.reader(|_| gltf.blob.as_deref());
    let Some(ReadOutputs::Translations(keys)) = reader.read_outputs() else { panic!() };
    assert_eq!(reader.read_inputs().unwrap().collect::<Vec<_>>(), [0.0, 1.0, 1.000_001, 2.0]);
    assert_eq!(keys.map(|[x, ..]| x).collect::<Vec<_>>(), [0.0, 1.0, 5.0, 5.0]);
}

#[test]
fn what_plain_gltf_cannot_show_is_reported() {
    let textured = json!({"base_color_texture": {"image": "wood.tga", "uv_set": 1}});
    let (_, notes) = export(json!({
        "a": {"Light": {"kind": "Ambient"}},
        "b": {"Light": {"decay": "None"}},
        "c": {"Mesh": {"shapes": [{"mesh": "m", "materials": [textured]}]}},
        "d": {"Mesh": {"shapes": [{"mesh": "m", "materials": [{"base_color": [2, 0, 0]}]}]}},
        "e": {"Clip": {"tracks": [{"component": "Door", "field": "speed", "times_secs": [0], "values": [1]}]}},
    }));
    assert_eq!(places(&notes), ["|a", "|b", "|c", "|d", "|e"].map(|node| (Code::NotCarried, node)));
}

fn after_another_program(loaded: &LoadedLevel, edit: impl FnOnce(&mut Vec<serde_json::Value>)) -> LoadedLevel {
    let folder = Folder::new();
    folder.export("level.glb", loaded);
    let edited = edit_glb(&folder.bytes("level.glb"), |json| edit(json["nodes"].as_array_mut().unwrap()));
    folder.open("level.glb", edited).unwrap()
}

#[test]
fn a_node_moved_by_another_program_wins_over_its_extras() {
    let read = after_another_program(&yard(0.0, 1.0), |nodes| {
        nodes.iter_mut().find(|node| node["name"] == "crate").unwrap()["translation"] = json!([7, 0, 0]);
    });
    assert_eq!(read.level.get(id("crate")).unwrap().get::<Transform>().unwrap().translation, Vec3::X * 7.0);
    assert_eq!(component(&read, "gate", "Door")["key"], id("crate").to_string());
    assert_eq!(read.asset("../creak: é.tga").unwrap().bytes(), PNG);
    assert!(matches!(&read.diagnostics[..], [only] if only.message.contains("changed since Sacbe wrote it")));
}

#[test]
fn without_its_extras_an_export_still_reads_as_what_it_showed() {
    let loaded = level(furnished(), &[("m", &square(1.0).to_glb()), ("wood.tga", PNG)]);
    let read = after_another_program(&loaded, |nodes| nodes.iter_mut().for_each(|node| node["extras"] = json!({})));
    let find = |name: &str| read.level.iter().find(|(_, entity)| entity.name == name).unwrap().1;
    let mut materials = find("crate").get::<Mesh>().unwrap().shapes.remove(0).materials;
    let wood = &mut materials[0];
    for texture in [&mut wood.base_color_texture, &mut wood.normal_texture].into_iter().flatten() {
        assert_eq!(read.asset(&std::mem::replace(&mut texture.image.0, "wood.tga".into())).unwrap().bytes(), PNG);
    }
    assert_eq!(materials, loaded.level.get(id("crate")).unwrap().get::<Mesh>().unwrap().shapes[0].materials);
    assert_eq!(find("eye").get::<Camera>(), loaded.level.get(id("eye")).unwrap().get::<Camera>());
    assert_eq!(find("crate").get::<Clip>().unwrap().duration_secs, 2.0);
    let light = read.level.iter().find_map(|(_, entity)| entity.get::<Light>()).unwrap();
    assert!(light.intensity == 10.0 && (light.outer_angle_deg - 45.0).abs() < 1e-3);
}
