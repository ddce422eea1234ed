#[cfg(feature = "ecs")]
use bevy_reflect::std_traits::ReflectDefault;
use serde::{Deserialize, Serialize};

#[cfg(feature = "ecs")]
use crate::attributes::Unit;

/// The keyframes of an entity. It plays, and loops, in play mode.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ecs", derive(bevy_ecs::component::Component, bevy_reflect::Reflect))]
#[serde(default)]
pub struct Clip {
    /// The length of Maya's playback range.
    #[cfg_attr(feature = "ecs", reflect(@Unit("s")))]
    pub duration_secs: f32,
    pub tracks: Vec<Track>,
}

/// The keys of one field. Between keys numbers blend linearly and rotations spherically; other fields hold.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ecs", derive(bevy_reflect::Reflect), reflect(Default))]
#[serde(default)]
pub struct Track {
    pub component: String,
    /// A top-level field of the component.
    pub field: String,
    /// Never decreasing, from 0. Two keys at one time make a step.
    #[cfg_attr(feature = "ecs", reflect(@Unit("s")))]
    pub times_secs: Vec<f32>,
    /// The field's numbers at each time, one key after another. A boolean is 0 or 1.
    pub values: Vec<f32>,
    /// For an enum: the variants that `values` index.
    pub labels: Vec<String>,
}
