//! Where the player begins. That is decided once, when the first level has arrived.

use bevy_ecs::prelude::*;
use glam::{Affine3A, Quat, Vec3};
use sacbe_gameplay::PlayerStart;
use sacbe_world::{LevelId, WorldTransform};

/// A place on the floor, and a heading. It is upright and life-size, whatever the entity's tilt and scale.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Standpoint {
    pub(super) floor: Vec3,
    /// Anticlockwise from above, from −Z.
    pub(super) yaw_rad: f32,
}

impl Standpoint {
    /// Of several `PlayerStart`s, always the same.
    pub(super) fn of_player_start(world: &mut World) -> Option<Self> {
        let mut starts = world.query_filtered::<(&WorldTransform, Option<&LevelId>), With<PlayerStart>>();
        let usable = starts.iter(world).filter(|(world_from_local, _)| world_from_local.0.is_finite());
        usable.min_by_key(|(_, id)| id.map(LevelId::get)).map(|(world_from_local, _)| Self::at(&world_from_local.0))
    }

    pub(super) fn at(world_from_local: &Affine3A) -> Self {
        let [back, up] = [Vec3::Z, Vec3::Y].map(|axis| world_from_local.transform_vector3(axis).normalize_or_zero());
        // Facing straight down, the top of the head shows the heading. Facing straight up, the chin does.
        let back = if back.y.abs() > 0.9999 { up * -back.y } else { back };
        Self { floor: world_from_local.translation.into(), yaw_rad: back.x.atan2(back.z) }
    }

    pub(super) fn rotation(&self) -> Quat {
        Quat::from_rotation_y(self.yaw_rad)
    }
}

#[cfg(test)]
mod tests {
    use std::f32::consts::FRAC_PI_2;

    use super::*;

    #[test]
    fn tilt_and_scale_leave_the_heading_alone() {
        for pitch_rad in [0.0, 0.7, -FRAC_PI_2, FRAC_PI_2] {
            let rotation = Quat::from_rotation_y(2.0) * Quat::from_rotation_x(pitch_rad);
            let start =
                Standpoint::at(&Affine3A::from_scale_rotation_translation(Vec3::splat(0.01), rotation, Vec3::X));
            assert!((start.yaw_rad - 2.0).abs() < 1e-4 && start.floor == Vec3::X, "{start:?} at {pitch_rad}");
        }
    }
}
