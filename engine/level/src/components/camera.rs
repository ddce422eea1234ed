use glam::Vec3;
use serde::{Deserialize, Serialize};

#[cfg(feature = "ecs")]
use crate::attributes::Unit;

/// A camera that looks along the entity's −Z.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ecs", derive(bevy_ecs::component::Component, bevy_reflect::Reflect))]
#[serde(default)]
pub struct Camera {
    pub orthographic: bool,
    /// The whole angle from the bottom of the picture to its top.
    #[cfg_attr(feature = "ecs", reflect(@0.0..=180.0, @Unit("deg")))]
    pub vertical_fov_deg: f32,
    /// The width of the picture when orthographic.
    #[cfg_attr(feature = "ecs", reflect(@0.0.., @Unit("m")))]
    pub width_m: f32,
    /// Width over height.
    #[cfg_attr(feature = "ecs", reflect(@0.0..))]
    pub aspect_ratio: f32,
    #[cfg_attr(feature = "ecs", reflect(@0.0.., @Unit("m")))]
    pub near_m: f32,
    #[cfg_attr(feature = "ecs", reflect(@0.0.., @Unit("m")))]
    pub far_m: f32,
    /// Where the camera is in the entity's space, in metres.
    #[cfg_attr(feature = "ecs", reflect(@Unit("m")))]
    pub offset: Vec3,
}

impl Default for Camera {
    fn default() -> Self {
        Self {
            orthographic: false,
            vertical_fov_deg: 45.0,
            width_m: 10.0,
            aspect_ratio: 1.5,
            near_m: 0.05,
            far_m: 1000.0,
            offset: Vec3::ZERO,
        }
    }
}
