use sacbe_level::Code;

use super::*;

fn half_square() -> MeshData {
    MeshData { positions: square().positions.iter().map(|&[x, y, z]| [x / 2.0, y, z]).collect(), ..square() }
}

fn share_covered(studio: &mut Studio) -> f32 {
    red_patch(&studio.picture()).0 / (SIZE * SIZE) as f32
}

#[test]
fn an_object_keeps_its_mesh_and_place_until_the_next_mesh_has_loaded_and_then_frees_it() {
    let mut studio = Studio::new();
    studio.wall(unlit(RED));
    assert_eq!(share_covered(&mut studio), 1.0);

    studio.scene.set_asset("square", AssetState::Missing);
    studio.scene.set_asset("edited", AssetState::Awaited);
    studio.put(0, "edited", unlit(RED), ahead(2.0));
    assert_eq!((share_covered(&mut studio), studio.scene.is_complete()), (1.0, false));

    studio.mesh("edited", &half_square());
    assert_eq!((share_covered(&mut studio), studio.scene.is_complete()), (0.125, true));
    assert_eq!(studio.scene.resident_assets(), 1);

    studio.scene.remove_object(SceneKey(0));
    assert_eq!((share_covered(&mut studio), studio.scene.resident_assets()), (0.0, 0));
    assert_eq!(studio.scene.take_diagnostics(), []);
}

#[test]
fn new_bytes_under_an_old_name_reach_the_objects_that_use_it() {
    let mut studio = Studio::new();
    studio.wall(unlit(RED));
    assert_eq!(share_covered(&mut studio), 1.0);
    studio.mesh("square", &half_square());
    assert_eq!((share_covered(&mut studio), studio.scene.resident_assets()), (0.5, 1));
}

#[test]
fn a_new_object_does_not_wait_for_its_texture() {
    let mut studio = Studio::new();
    let texture = studio.texture("late", &RgbaImage::new(1, 1));
    studio.scene.set_asset("late", AssetState::Awaited);
    studio.wall(Material { base_color_texture: Some(texture), ..unlit(RED) });
    assert_color(studio.middle(), Vec3::X);
    studio.texture("late", &RgbaImage::new(1, 1));
    assert_color(studio.middle(), Vec3::ZERO);
}

#[test]
fn broken_and_missing_assets_are_named_once_and_the_rest_is_drawn() {
    let mut studio = Studio::new();
    studio.bytes("torn.glb", square().to_glb()[..40].to_vec());
    studio.bytes("torn.png", b"not an image".to_vec());
    let texture = Texture { image: AssetPath("torn.png".into()), ..Texture::default() };
    for _ in 0..2 {
        studio.wall(Material { base_color_texture: Some(texture.clone()), ..unlit(RED) });
        studio.put(1, "torn.glb", unlit(GREEN), ahead(0.5));
        studio.put(2, "absent.glb", unlit(GREEN), ahead(0.5));
        assert_color(studio.middle(), Vec3::X);
    }
    let mut found = studio.scene.take_diagnostics();
    found.sort();
    let found: Vec<_> = found.iter().map(|each| (each.code, each.message.split(' ').next().unwrap())).collect();
    assert_eq!(found, [(Code::MissingFile, "absent.glb"), (Code::BadFile, "torn.glb"), (Code::BadFile, "torn.png")]);
    assert!(studio.scene.is_complete());
}

#[test]
fn moving_and_hiding_change_the_picture_and_bounds_and_nothing_else_asks_for_a_frame() {
    let mut studio = Studio::new();
    studio.wall(unlit(RED));
    studio.picture();
    studio.mesh("square", &square());
    studio.scene.place_object(SceneKey(0), Some(ahead(1.0)));
    assert!(!studio.scene.update());

    studio.scene.place_object(SceneKey(0), Some(ahead(2.0)));
    assert!(studio.scene.update());
    assert_eq!(share_covered(&mut studio), 0.25);
    assert_eq!(studio.scene.bounds(), Some(crate::Bounds { min: vec3(-1.0, -1.0, -2.0), max: vec3(1.0, 1.0, -2.0) }));

    studio.scene.place_object(SceneKey(0), None);
    assert_eq!((share_covered(&mut studio), studio.scene.bounds()), (0.0, None));
}
