//! The built-in gameplay components, and the playing of keyframed clips.
//!
//! Internal to Sacbe: games use the `sacbe` crate.

mod clips;
mod spinner;
#[cfg(test)]
mod tests;

use bevy_app::{App, FixedPreUpdate, FixedUpdate};
use bevy_ecs::component::Component;
use bevy_reflect::Reflect;
use sacbe_level::attributes::{Gizmo, Gizmos, Placeable};
use sacbe_world::RegisterComponent;

pub use spinner::Spinner;

/// Where the player starts: standing at the entity's origin, facing along its −Z.
#[derive(Component, Reflect, Clone, Copy, Debug, Default)]
#[reflect(@Gizmos::new([Gizmo::figure(1.75).color([0.2, 0.7, 1.0])]), @Placeable::new("Player Start"))]
pub struct PlayerStart;

/// Adds [`PlayerStart`] and [`Spinner`].
pub fn plugin(app: &mut App) {
    app.register_component::<PlayerStart>().register_component::<Spinner>().add_systems(FixedUpdate, spinner::spin);
}

/// Plays each `Clip`, before the step's gameplay so that systems see keyed values.
pub fn clip_plugin(app: &mut App) {
    app.add_systems(FixedPreUpdate, clips::play);
}
