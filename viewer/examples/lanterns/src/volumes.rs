//! Things that notice a [`Visitor`]: triggers that it enters, and sounds that it is within earshot of.

use sacbe::prelude::*;

use crate::switches::Switch;

/// Sets off triggers and buttons, hears sounds and reads signs. Key it to walk through the level.
#[derive(Component, Reflect, Default)]
#[reflect(@Gizmos::new([Gizmo::capsule(0.25, 1.75).at([0.0, 0.875, 0.0]).follows_scale(false)]))]
pub struct Visitor;

/// Where each visitor is.
pub type Visitors<'w, 's> = Query<'w, 's, &'static WorldTransform, With<Visitor>>;

/// The space that a trigger takes up.
#[derive(Component, Reflect, Default)]
#[reflect(@Gizmos::new([
    Gizmo::cuboid("size").within("shape.Box").color(ORANGE),
    Gizmo::sphere("radius").within("shape.Ball").color(ORANGE),
    Gizmo::capsule("radius", "height").within("shape.Capsule").color(ORANGE),
]))]
struct Volume {
    shape: Shape,
}

const ORANGE: [f64; 3] = [1.0, 0.5, 0.1];

#[derive(Reflect)]
enum Shape {
    Box { size: Vec3 },
    Ball { radius: f32 },
    Capsule { radius: f32, height: f32 },
}

impl Default for Shape {
    fn default() -> Self {
        Self::Box { size: Vec3::splat(2.0) }
    }
}

impl Shape {
    fn contains(&self, point: Vec3) -> bool {
        match *self {
            Self::Box { size } => point.abs().cmple(size / 2.0).all(),
            Self::Ball { radius } => point.length() <= radius,
            Self::Capsule { radius, height } => {
                let beyond_axis = (point.y.abs() - (height / 2.0 - radius).max(0.0)).max(0.0);
                point.with_y(beyond_axis).length() <= radius
            }
        }
    }
}

/// Shows or hides its target when a visitor enters its volume.
#[derive(Component, Reflect, Default)]
#[reflect(@Placeable::new("Trigger").with("Volume"))]
struct Trigger {
    target: Option<Entity>,
    #[reflect(ignore)]
    switch: Switch,
}

fn trigger(
    mut triggers: Query<(&mut Trigger, &Volume, &WorldTransform)>,
    visitors: Visitors,
    mut targets: Query<&mut Visibility>,
) {
    for (mut trigger, volume, place) in &mut triggers {
        let local_from_world = place.0.inverse();
        let is_inside = |visitor: &WorldTransform| {
            volume.shape.contains(local_from_world.transform_point3(visitor.0.translation.into()))
        };
        let target = trigger.target;
        trigger.switch.update(visitors.iter().any(is_inside), target, &mut targets);
    }
}

/// A sound, given as a caption: it is printed when a visitor comes within earshot.
#[derive(Component, Reflect)]
#[reflect(@Placeable::new("Sound"))]
#[reflect(@Gizmos::new([
    Gizmo::cone("loud_angle", "faint_angle", "range").aimed_at("aim").color([0.7, 0.5, 1.0]),
    Gizmo::range("near").color([0.7, 0.5, 1.0]),
]))]
struct Sound {
    caption: String,
    /// Within this distance it is loud in every direction.
    #[reflect(@0.0..=10.0, @Unit("m"))]
    near: f32,
    /// How far it carries within its cone.
    #[reflect(@0.0..=100.0, @Unit("m"))]
    range: f32,
    /// From its axis.
    #[reflect(@0.0..=180.0, @Unit("deg"))]
    loud_angle: f32,
    /// From its axis.
    #[reflect(@0.0..=180.0, @Unit("deg"))]
    faint_angle: f32,
    /// What it points at. Without one, it points along −Z.
    aim: Option<Entity>,
    #[reflect(ignore)]
    heard: Option<&'static str>,
}

impl Default for Sound {
    fn default() -> Self {
        let caption = "a bell".into();
        Self { caption, near: 1.0, range: 4.0, loud_angle: 15.0, faint_angle: 30.0, aim: None, heard: None }
    }
}

fn caption(mut sounds: Query<(&mut Sound, &WorldTransform)>, visitors: Visitors, places: Query<&WorldTransform>) {
    for (mut sound, place) in &mut sounds {
        let aim = sound.aim.and_then(|aim| places.get(aim).ok());
        let axis = aim.map_or(-place.0.matrix3.z_axis, |aim| aim.0.translation - place.0.translation);
        let reaches = |angle_deg: f32| {
            visitors.iter().map(|visitor| visitor.0.translation - place.0.translation).any(|offset| {
                let is_in_cone = offset.length() <= sound.range && offset.angle_between(axis).to_degrees() <= angle_deg;
                is_in_cone || offset.length() <= sound.near
            })
        };
        let levels = [(sound.loud_angle, "loud"), (sound.faint_angle, "faint")];
        let heard = levels.into_iter().find(|(angle_deg, _)| reaches(*angle_deg)).map(|(_, level)| level);
        if let Some(level) = heard.filter(|_| heard != sound.heard) {
            println!("[{}, {level}]", sound.caption);
        }
        sound.heard = heard;
    }
}

pub fn plugin(app: &mut App) {
    app.register_component::<Visitor>()
        .register_component::<Volume>()
        .register_component::<Trigger>()
        .register_component::<Sound>()
        .add_systems(FixedUpdate, (trigger, caption));
}
