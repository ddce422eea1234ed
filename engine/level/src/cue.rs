//! What an owner shows a viewer without editing the level. None of it is in a digest or a file.

use std::collections::BTreeMap;

use glam::{Mat4, Quat, Vec3};
use serde::{Deserialize, Serialize};

use crate::EntityId;
use crate::components::{Light, Transform};

/// How an entity looks at Maya's playhead, where that differs from how it is authored.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ecs", derive(bevy_ecs::component::Component))]
pub struct Pose {
    pub transform: Transform,
    pub visible: bool,
    /// For its `Mesh`, if it has one.
    pub residual: Mat4,
    pub light: Option<Light>,
}

/// Where to move a viewer's camera.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Look {
    /// Moves the window's camera, and the wearer of a headset.
    Jump(Viewpoint),
    /// Moves the window's camera alone: a wearer who was swung about would be sick.
    Follow(Viewpoint),
    /// Shows these entities and all below them. With none, the whole level.
    Frame(Vec<EntityId>),
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Viewpoint {
    pub position: Vec3,
    /// Of a camera that looks along −Z.
    pub rotation: Quat,
    /// How far ahead the point is that the camera tumbles around.
    pub pivot_m: f32,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Cue {
    /// Ends all earlier poses first.
    pub clear: bool,
    /// `None` ends an entity's pose.
    pub poses: BTreeMap<EntityId, Option<Pose>>,
    pub look: Option<Look>,
}
