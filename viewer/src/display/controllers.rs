//! The models of the tracked controllers: blue for the left hand, orange for the right.

use std::f32::consts::TAU;

use glam::{Affine3A, Vec2, Vec3};
use sacbe_level::components::{Color, Material, Shape};
use sacbe_level::{Asset, AssetPath, MeshData};
use sacbe_render::{AssetState, Scene, SceneKey};

/// No file's name holds a NUL, so no level's asset can take its place.
const MESH_NAME: &str = "\0controller";
const KEYS: [SceneKey; 2] = [SceneKey(1 << 64), SceneKey((1 << 64) + 1)];
const COLORS: [Color; 2] = [Color(0.02, 0.2, 0.9), Color(0.9, 0.25, 0.02)];

/// Radius and z in metres, from the thumb's end of the grip to the little finger's.
const OUTLINE: [[f32; 2]; 10] = [
    [0.0, -0.062],
    [0.022, -0.061],
    [0.028, -0.056],
    [0.028, -0.046],
    [0.019, -0.03],
    [0.017, -0.015],
    [0.018, 0.02],
    [0.016, 0.05],
    [0.01, 0.06],
    [0.0, 0.062],
];
const SIDES: u32 = 20;

/// Adds both, hidden.
pub(super) fn add(scene: &mut Scene) {
    scene.set_asset(MESH_NAME, AssetState::Ready(Asset::new(mesh().to_glb())));
    for (key, base_color) in KEYS.into_iter().zip(COLORS) {
        // They glow a little, to be found in a dark level.
        let emissive = base_color.to_array().map(|channel| channel * 0.2).into();
        let materials = vec![Material { base_color, emissive, roughness: 0.5, ..Material::default() }];
        scene.set_object(key, &[Shape { mesh: AssetPath(MESH_NAME.into()), materials, visible: true }], None);
    }
}

/// Left, then right. `None` hides one.
pub(super) fn place(scene: &mut Scene, world_from_grips: [Option<Affine3A>; 2]) {
    KEYS.into_iter().zip(world_from_grips).for_each(|(key, world_from_grip)| scene.place_object(key, world_from_grip));
}

/// The outline, turned around Z.
fn mesh() -> MeshData {
    let mut mesh = MeshData::default();
    let outline = OUTLINE.map(Vec2::from);
    for (ring, point) in outline.iter().enumerate() {
        let along = (outline[(ring + 1).min(outline.len() - 1)] - outline[ring.saturating_sub(1)]).normalize();
        for side in 0..SIDES {
            let outward = Vec2::from_angle(TAU * side as f32 / SIDES as f32);
            mesh.positions.push((outward * point.x).extend(point.y).into());
            mesh.normals.push(Vec3::from((outward * along.y, -along.x)).into());
        }
    }
    for corner in 0..(OUTLINE.len() as u32 - 1) * SIDES {
        let next = corner - corner % SIDES + (corner + 1) % SIDES;
        mesh.indices.extend([corner, next, next + SIDES, corner, next + SIDES, corner + SIDES]);
    }
    mesh.submeshes.push(0..mesh.indices.len() as u32);
    mesh
}
