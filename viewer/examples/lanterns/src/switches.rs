//! Things that a visitor walks up to: buttons and signs.

use sacbe::prelude::*;

use crate::volumes::Visitors;

/// Remembers whether something was touched in the last step.
#[derive(Default)]
pub struct Switch(bool);

impl Switch {
    /// Whether the touch began in this step.
    fn begins(&mut self, is_touched: bool) -> bool {
        !std::mem::replace(&mut self.0, is_touched) && is_touched
    }

    /// Shows or hides `target` when a touch begins.
    pub fn update(&mut self, is_touched: bool, target: Option<Entity>, targets: &mut Query<&mut Visibility>) {
        if self.begins(is_touched)
            && let Some(mut target) = target.and_then(|target| targets.get_mut(target).ok())
        {
            target.visible = !target.visible;
        }
    }
}

fn is_visited(visitors: &Visitors, point: Vec3, reach_m: f32) -> bool {
    visitors.iter().any(|visitor| point.distance(visitor.0.translation.into()) <= reach_m)
}

/// Shows or hides its target when a visitor comes within reach of one of its pads.
#[derive(Component, Reflect)]
#[reflect(@Placeable::new("Button"), @Gizmos::new([Gizmo::range("reach").within("pads").at("offset").color([1.0, 0.3, 0.3])]))]
struct Button {
    pads: Vec<Pad>,
    target: Option<Entity>,
    #[reflect(ignore)]
    switch: Switch,
}

#[derive(Reflect)]
#[reflect(Default)]
struct Pad {
    #[reflect(@Unit("m"))]
    offset: Vec3,
    #[reflect(@0.0..=2.0, @Unit("m"))]
    reach: f32,
}

impl Default for Button {
    fn default() -> Self {
        Self { pads: vec![Pad::default()], target: None, switch: Switch::default() }
    }
}

impl Default for Pad {
    fn default() -> Self {
        Self { offset: Vec3::ZERO, reach: 0.25 }
    }
}

fn press(mut buttons: Query<(&mut Button, &WorldTransform)>, visitors: Visitors, mut targets: Query<&mut Visibility>) {
    for (mut button, place) in &mut buttons {
        let is_touched = |pad: &Pad| is_visited(&visitors, place.0.transform_point3(pad.offset), pad.reach);
        let (is_pressed, target) = (button.pads.iter().any(is_touched), button.target);
        button.switch.update(is_pressed, target, &mut targets);
    }
}

/// Prints its text when a visitor comes near enough to read it.
#[derive(Component, Reflect)]
#[reflect(@Placeable::new("Sign"), @Gizmos::new([Gizmo::cuboid_around_mesh(), Gizmo::range("legible_from")]))]
struct Sign {
    text: String,
    #[reflect(@0.0..=10.0, @Unit("m"))]
    legible_from: f32,
    #[reflect(ignore)]
    switch: Switch,
}

impl Default for Sign {
    fn default() -> Self {
        Self { text: "Mind the well".into(), legible_from: 1.5, switch: Switch::default() }
    }
}

fn read(mut signs: Query<(&mut Sign, &WorldTransform)>, visitors: Visitors) {
    for (mut sign, place) in &mut signs {
        let is_near = is_visited(&visitors, place.0.translation.into(), sign.legible_from);
        if sign.switch.begins(is_near) {
            println!("{}", sign.text);
        }
    }
}

pub fn plugin(app: &mut App) {
    app.register_component::<Button>().register_component::<Sign>().add_systems(FixedUpdate, (press, read));
}
