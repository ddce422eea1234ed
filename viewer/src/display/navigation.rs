//! Mouse and keys: Maya's Alt-drags, and flying while the right button is held.

use std::collections::HashSet;
use std::time::Instant;

use glam::{UVec2, Vec2, Vec3};
use sacbe_render::Scene;
use winit::event::{KeyEvent, MouseButton, MouseScrollDelta, WindowEvent};
use winit::keyboard::{Key, KeyCode, ModifiersState, PhysicalKey};

use super::camera::Camera;

const TUMBLE_RAD_PER_PIXEL: f32 = 0.4_f32.to_radians();
const LOOK_RAD_PER_PIXEL: f32 = 0.2_f32.to_radians();
/// The drag that halves the distance to the pivot.
const DOLLY_HALVING_PIXELS: f32 = 200.0;
const WHEEL_FACTOR: f32 = 1.2;
const PIXELS_PER_NOTCH: f32 = 40.0;
const SECS_TO_CROSS_LEVEL: f32 = 6.0;
const EMPTY_LEVEL_RADIUS_M: f32 = 10.0;
const SHIFT_SPEED_FACTOR: f32 = 4.0;
/// After a longer stall, flight resumes where it was.
const LONGEST_STEP_SECS: f32 = 0.25;

/// By their place on the keyboard, whatever its layout. Y is the world's up.
const FLIGHT_KEYS: [(KeyCode, Vec3); 6] = [
    (KeyCode::KeyW, Vec3::NEG_Z),
    (KeyCode::KeyS, Vec3::Z),
    (KeyCode::KeyA, Vec3::NEG_X),
    (KeyCode::KeyD, Vec3::X),
    (KeyCode::KeyQ, Vec3::NEG_Y),
    (KeyCode::KeyE, Vec3::Y),
];

/// What an event asks for, besides a move of the camera.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Command {
    PlayOrStop,
    Quit,
}

#[derive(Clone, Copy, PartialEq)]
enum Drag {
    Tumble,
    Track,
    Dolly,
    Fly { base_speed_m_per_sec: f32 },
}

#[derive(Default)]
pub(super) struct Navigation {
    modifiers: ModifiersState,
    cursor: Option<Vec2>,
    drag: Option<(MouseButton, Drag)>,
    held: HashSet<KeyCode>,
    /// How far the wheel has been turned in flight.
    speed_notches: f32,
    last_step: Option<Instant>,
}

impl Navigation {
    pub(super) fn handle(
        &mut self,
        event: &WindowEvent,
        camera: &mut Camera,
        scene: &Scene,
        size: UVec2,
    ) -> Option<Command> {
        match event {
            WindowEvent::CloseRequested => return Some(Command::Quit),
            // Releases go to whichever window has the focus now.
            WindowEvent::Focused(false) => (self.drag, self.held) = Default::default(),
            WindowEvent::ModifiersChanged(modifiers) => self.modifiers = modifiers.state(),
            WindowEvent::MouseInput { state, button, .. } if state.is_pressed() => self.press(*button, scene),
            WindowEvent::MouseInput { button, .. } => drop(self.drag.take_if(|(held, _)| held == button)),
            WindowEvent::CursorMoved { position, .. } => {
                let cursor = Vec2::new(position.x as f32, position.y as f32);
                self.drag_by(cursor - self.cursor.unwrap_or(cursor), camera, size);
                self.cursor = Some(cursor);
            }
            WindowEvent::MouseWheel { delta, .. } => self.scroll(*delta, camera),
            WindowEvent::KeyboardInput { event, is_synthetic: false, .. } => {
                return self.key(event, camera, scene, size);
            }
            _ => {}
        }
        None
    }

    /// Moves the camera for the time that flight keys have been held. Returns whether any still is.
    pub(super) fn fly(&mut self, camera: &mut Camera) -> bool {
        let held = FLIGHT_KEYS.iter().filter(|(key, _)| self.held.contains(key));
        let direction = held.map(|(_, direction)| direction).sum::<Vec3>().try_normalize();
        let (Some(direction), Some((_, Drag::Fly { base_speed_m_per_sec }))) = (direction, self.drag) else {
            self.last_step = None;
            return false;
        };
        let now = Instant::now();
        let secs = self.last_step.replace(now).map_or(0.0, |last| (now - last).as_secs_f32().min(LONGEST_STEP_SECS));
        let boost = if self.modifiers.shift_key() { SHIFT_SPEED_FACTOR } else { 1.0 };
        let offset_m = direction * base_speed_m_per_sec * WHEEL_FACTOR.powf(self.speed_notches) * boost * secs;
        camera.fly(offset_m.with_y(0.0));
        camera.rise(offset_m.y);
        true
    }

    fn press(&mut self, button: MouseButton, scene: &Scene) {
        let drag = match (button, self.modifiers.alt_key()) {
            (MouseButton::Left, true) => Drag::Tumble,
            (MouseButton::Middle, true) => Drag::Track,
            (MouseButton::Right, true) => Drag::Dolly,
            (MouseButton::Right, false) => {
                let radius_m = scene.bounds().map_or(EMPTY_LEVEL_RADIUS_M, |bounds| bounds.radius());
                Drag::Fly { base_speed_m_per_sec: 2.0 * radius_m / SECS_TO_CROSS_LEVEL }
            }
            _ => return,
        };
        self.drag = Some((button, drag));
    }

    fn drag_by(&self, pixels: Vec2, camera: &mut Camera, size: UVec2) {
        match self.drag {
            Some((_, Drag::Tumble)) => camera.tumble(pixels * TUMBLE_RAD_PER_PIXEL),
            Some((_, Drag::Track)) => camera.track(pixels, size),
            Some((_, Drag::Dolly)) => camera.dolly(0.5_f32.powf(pixels.element_sum() / DOLLY_HALVING_PIXELS)),
            Some((_, Drag::Fly { .. })) => camera.look(pixels * LOOK_RAD_PER_PIXEL),
            None => {}
        }
    }

    fn scroll(&mut self, delta: MouseScrollDelta, camera: &mut Camera) {
        let notches = match delta {
            MouseScrollDelta::LineDelta(_, lines) => lines,
            MouseScrollDelta::PixelDelta(pixels) => pixels.y as f32 / PIXELS_PER_NOTCH,
        };
        if self.is_flying() {
            self.speed_notches = (self.speed_notches + notches).clamp(-40.0, 40.0);
        } else {
            camera.dolly(WHEEL_FACTOR.powf(-notches));
        }
    }

    fn key(&mut self, event: &KeyEvent, camera: &mut Camera, scene: &Scene, size: UVec2) -> Option<Command> {
        let is_down = event.state.is_pressed();
        if let PhysicalKey::Code(code) = event.physical_key {
            _ = if is_down { self.held.insert(code) } else { self.held.remove(&code) };
        }
        if !is_down || event.repeat {
            return None;
        }
        // On a layout without Latin letters, the key's place decides.
        let letter = match &event.logical_key {
            Key::Character(text) if text.is_ascii() => text.to_ascii_lowercase(),
            _ if event.physical_key == KeyCode::KeyP => "p".into(),
            _ if event.physical_key == KeyCode::KeyF || event.physical_key == KeyCode::KeyA => "f".into(),
            _ => return None,
        };
        if matches!(letter.as_str(), "a" | "f") && !self.is_flying() {
            camera.frame(scene.bounds()?, size);
        }
        (letter == "p").then_some(Command::PlayOrStop)
    }

    fn is_flying(&self) -> bool {
        matches!(self.drag, Some((_, Drag::Fly { .. })))
    }
}
