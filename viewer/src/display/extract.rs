//! Copies what has changed in the ECS world and the asset table into the renderer's scene.

use std::collections::BTreeSet;

use bevy_ecs::prelude::*;
use bevy_ecs::system::{SystemParam, SystemState};
use glam::Affine3A;
use sacbe_level::Pose;
use sacbe_level::components::{Light, Mesh};
use sacbe_render::{AssetState, Scene, SceneKey};
use sacbe_world::{WorldTransform, WorldVisibility};

use crate::host::Content;
use crate::viewer::Viewer;

type Placed<T> = (Entity, Ref<'static, T>, &'static WorldTransform, &'static WorldVisibility, Option<&'static Pose>);
type Touched<T> = Or<(Changed<T>, Changed<WorldTransform>, Changed<WorldVisibility>, Changed<Pose>)>;

#[derive(SystemParam)]
struct Changes<'w, 's> {
    meshes: Query<'w, 's, Placed<Mesh>, Touched<Mesh>>,
    lights: Query<'w, 's, Placed<Light>, Touched<Light>>,
    all_meshes: Query<'w, 's, Placed<Mesh>>,
    all_lights: Query<'w, 's, Placed<Light>>,
    removed_poses: RemovedComponents<'w, 's, Pose>,
    removed_meshes: RemovedComponents<'w, 's, Mesh>,
    removed_lights: RemovedComponents<'w, 's, Light>,
}

/// Feeds one scene, and begins by giving it everything. It must run after every tick, or it misses removals.
pub(super) struct Extractor {
    changes: SystemState<Changes<'static, 'static>>,
    asset_names: BTreeSet<String>,
    /// The content's asset revision, and whether it had an owner, when the scene was last told of assets.
    assets_as_of: Option<(u64, bool)>,
}

impl Extractor {
    pub(super) fn new(world: &mut World) -> Self {
        Self { changes: SystemState::new(world), asset_names: BTreeSet::new(), assets_as_of: None }
    }

    pub(super) fn extract(&mut self, viewer: &Viewer, scene: &mut Scene) -> anyhow::Result<()> {
        let (content, has_owner) = (&viewer.content, viewer.has_owner());
        let now = Some((content.asset_revision, has_owner));
        if std::mem::replace(&mut self.assets_as_of, now) != now {
            self.extract_assets(content, has_owner, scene);
        }

        let mut changes = self.changes.get(content.stage.world())?;
        changes.removed_meshes.read().for_each(|entity| scene.remove_object(key(entity)));
        changes.removed_lights.read().for_each(|entity| scene.remove_light(key(entity)));
        let unposed: Vec<_> = changes.removed_poses.read().collect();
        let meshes = changes.meshes.iter().chain(unposed.iter().filter_map(|it| changes.all_meshes.get(*it).ok()));
        for (entity, mesh, world_from_local, visible, pose) in meshes {
            let residual = pose.map_or(mesh.residual, |pose| pose.residual);
            let world_from_mesh = visible.0.then(|| world_from_local.0 * Affine3A::from_mat4(residual));
            if mesh.is_changed() {
                scene.set_object(key(entity), &mesh.shapes, world_from_mesh);
            } else {
                scene.place_object(key(entity), world_from_mesh);
            }
        }
        let lights = changes.lights.iter().chain(unposed.iter().filter_map(|it| changes.all_lights.get(*it).ok()));
        for (entity, light, world_from_local, visible, pose) in lights {
            if visible.0 {
                scene.set_light(key(entity), &pose.and_then(|pose| pose.light).unwrap_or(*light), world_from_local.0);
            } else {
                scene.remove_light(key(entity));
            }
        }
        Ok(())
    }

    fn extract_assets(&mut self, content: &Content, has_owner: bool, scene: &mut Scene) {
        let table = content.stage.level().assets();
        for name in self.asset_names.extract_if(.., |name| !table.contains_key(name)) {
            scene.set_asset(&name, AssetState::Missing);
        }
        // Only an owner sends bytes after their name, so without one there is nothing to wait for.
        let absent = if has_owner { AssetState::Awaited } else { AssetState::Missing };
        for (name, hash) in table {
            scene.set_asset(name, content.assets.get(*hash).cloned().map_or(absent.clone(), AssetState::Ready));
            if !self.asset_names.contains(name) {
                self.asset_names.insert(name.clone());
            }
        }
    }
}

/// Keys from 2⁶⁴ up are left for what is drawn without being in the world.
pub(super) fn key(entity: Entity) -> SceneKey {
    SceneKey(entity.to_bits().into())
}
