//! A headset standing in the level.

use glam::Affine3A;
use image::RgbImage;
use sacbe_render::{Gpu, RenderError, Renderer, Scene, View, read_picture};
use sacbe_xr::{FrameTurn, Headset, XrError};

use super::controllers;
use super::mirror::Mirror;
use super::start::Standpoint;
use super::window::Window;

pub(super) struct Vr {
    pub(super) headset: Headset,
    /// Where the origin of the play area is.
    pub(super) standpoint: Standpoint,
    gpu: Gpu,
    mirror: Option<Mirror>,
}

/// A frame that the headset showed.
pub(super) struct Shown {
    /// In the world.
    pub(super) eyes: [View; 2],
    pub(super) picture: Option<Result<RgbImage, RenderError>>,
}

impl Vr {
    pub(super) fn new(headset: Headset, scene: &mut Scene, window: Option<&Window>) -> Self {
        controllers::add(scene);
        let gpu = headset.gpu().clone();
        let mirror = window.map(|window| Mirror::new(&gpu, window));
        Self { headset, standpoint: Standpoint::default(), gpu, mirror }
    }

    /// Gives `None` if the runtime wanted no picture.
    pub(super) fn draw(
        &mut self,
        turn: FrameTurn,
        scene: &mut Scene,
        renderer: &mut Renderer,
        window: Option<&mut Window>,
        keep_picture: bool,
    ) -> Result<Option<Shown>, XrError> {
        let rotation = self.standpoint.rotation();
        let world_from_area = Affine3A::from_rotation_translation(rotation, self.standpoint.floor);
        let mut mirror = self.mirror.as_mut().zip(window);
        let shown = self.headset.draw(turn, |frame| {
            controllers::place(scene, frame.grips.map(|grip| Some(world_from_area * grip?.parent_from_local())));
            scene.upload();
            let eyes = frame.eyes.map(|eye| View {
                position: world_from_area.transform_point3(eye.position),
                rotation: rotation * eye.rotation,
                ..eye
            });
            renderer.draw(scene, &eyes, frame.target);
            if let Some((mirror, window)) = &mut mirror
                && let Some(size) = window.size()
            {
                mirror.capture(frame.target, size);
            }
            // Out of the scene between frames, so that they are never framed or left hanging in the window.
            controllers::place(scene, [None, None]);
            Shown { eyes, picture: keep_picture.then(|| read_picture(&self.gpu, frame.target)) }
        })?;
        if let Some((mirror, window)) = mirror {
            mirror.show(window);
        }
        Ok(shown)
    }
}
