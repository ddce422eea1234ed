use bevy_ecs::prelude::*;
use bevy_reflect::Reflect;
use glam::{Quat, Vec3};
use sacbe_level::attributes::{Gizmo, Gizmos, Unit};
use sacbe_level::components::Transform;
use sacbe_world::PlayTime;

/// Turns the entity about its pivot in play mode.
#[derive(Component, Reflect, Clone, Copy, Debug)]
#[reflect(@Gizmos::new([Gizmo::arrow(1.0).along("axis").color([1.0, 0.4, 0.8])]))]
#[require(Transform)]
pub struct Spinner {
    /// In the entity's own space. Its length does not matter.
    pub axis: Vec3,
    /// Degrees per second, anticlockwise when the axis points at you.
    #[reflect(@-720.0..=720.0, @Unit("deg/s"))]
    pub speed: f32,
}

impl Default for Spinner {
    fn default() -> Self {
        Self { axis: Vec3::Y, speed: 90.0 }
    }
}

pub(crate) fn spin(time: Res<PlayTime>, mut spinners: Query<(&Spinner, &mut Transform)>) {
    for (spinner, mut transform) in &mut spinners {
        if let Some(axis) = spinner.axis.try_normalize().filter(|_| spinner.speed != 0.0) {
            let turn = Quat::from_axis_angle(axis, spinner.speed.to_radians() * time.step_secs());
            transform.rotation = (transform.rotation * turn).normalize();
        }
    }
}
