//! The components of the game under test.

use std::collections::{BTreeMap, HashMap};
use std::time::Duration;

use bevy_app::App;
use bevy_ecs::prelude::*;
use bevy_reflect::prelude::*;
use glam::{DVec2, IVec3, Mat4, Quat, Vec2, Vec3, Vec3A, Vec4};
use sacbe_level::attributes::{GameOwned, RenamedFrom, Unit};
use sacbe_level::components::{Color, Transform};
use sacbe_level::{AssetPath, Edit};
use sacbe_world::{RegisterComponent, Stage};

/// Swings open
/// on its hinge.
#[derive(Component, Reflect, Debug, PartialEq)]
#[reflect(@RenamedFrom(&["Gate"]))]
pub(crate) struct Door {
    /// How fast it opens.
    #[reflect(@0.0..=10.0, @Unit("m/s"), @RenamedFrom(&["rate"]))]
    pub(crate) speed: f32,
    #[reflect(@GameOwned)]
    pub(crate) open_for: Duration,
    pub(crate) locked: bool,
    pub(crate) key: Option<Entity>,
    pub(crate) stops: Vec<Stop>,
}

impl Default for Door {
    fn default() -> Self {
        Self { speed: 0.1, open_for: Duration::ZERO, locked: false, key: None, stops: Vec::new() }
    }
}

#[derive(Reflect, Debug, PartialEq)]
#[reflect(Default)]
pub(crate) struct Stop {
    #[reflect(@GameOwned)]
    pub(crate) visits: u32,
    pub(crate) angle: f32,
    pub(crate) lamp: Entity,
}

impl Default for Stop {
    fn default() -> Self {
        Self { visits: 0, angle: 45.0, lamp: Entity::PLACEHOLDER }
    }
}

#[derive(Reflect, Debug, Default, PartialEq)]
pub(crate) enum Action {
    #[default]
    Wait,
    #[reflect(@RenamedFrom(&["Walk"]))]
    Move {
        to: Vec3,
        facing: Quat,
    },
    Follow(Entity, f32),
}

#[derive(Reflect, Debug, Default, PartialEq)]
pub(crate) struct Pair(pub(crate) u8, pub(crate) String);

#[derive(Component, Reflect, Debug, Default, PartialEq)]
pub(crate) struct Everything {
    pub(crate) flag: bool,
    pub(crate) signed: (i8, i16, i32, i64, i128, isize),
    pub(crate) unsigned: (u8, u16, u32, u64, u128, usize),
    pub(crate) floats: (f32, f64),
    pub(crate) r#type: String,
    pub(crate) vectors: (Vec2, Vec3, Vec3A, Vec4, IVec3, DVec2),
    pub(crate) rotation: Quat,
    pub(crate) matrix: Mat4,
    pub(crate) color: Color,
    pub(crate) sound: AssetPath,
    pub(crate) action: Action,
    pub(crate) plan: Vec<Action>,
    pub(crate) maybe: Option<Vec<f32>>,
    pub(crate) corners: [Vec2; 2],
    pub(crate) stops: BTreeMap<String, Stop>,
    pub(crate) counts: HashMap<String, Option<u8>>,
    pub(crate) pair: Pair,
    pub(crate) link: Option<Entity>,
}

#[derive(Component, Reflect, Default)]
#[require(Transform)]
pub(crate) struct Prop;

pub(crate) fn app() -> App {
    let mut app = sacbe_world::new_app();
    app.register_component::<Door>().register_component::<Everything>().register_component::<Prop>();
    app
}

pub(crate) fn stage(edits: impl IntoIterator<Item = Edit>) -> Stage {
    let mut stage = Stage::new(app(), "test").unwrap();
    stage.apply(edits).unwrap();
    stage
}
