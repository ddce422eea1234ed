use gltf::json::Index;
use gltf::json::extensions::scene::khr_lights_punctual::Type;

use super::Import;
use crate::Code;
use crate::components::{Camera, Light, LightKind};
use crate::files::gltf::document::known;

impl Import<'_> {
    pub(super) fn light(&mut self, index: usize) -> Result<Light, String> {
        let lights = self.gltf.root.extensions.as_ref().and_then(|extensions| extensions.khr_lights_punctual.as_ref());
        let source = lights.and_then(|it| it.lights.get(index)).ok_or_else(|| format!("there is no light {index}"))?;
        if source.range.is_some() {
            self.report(Code::NotCarried, "its light's range is ignored");
        }
        let kind = match known(&source.type_, "a light's type")? {
            Type::Directional => LightKind::Directional,
            Type::Point => LightKind::Point,
            Type::Spot => LightKind::Spot,
        };
        let mut light = Light { kind, color: source.color.into(), intensity: source.intensity, ..Light::default() };
        if let Some(spot) = &source.spot {
            light.inner_angle_deg = spot.inner_cone_angle.to_degrees();
            light.outer_angle_deg = spot.outer_cone_angle.to_degrees();
        }
        Ok(light)
    }

    pub(super) fn camera(&self, index: Index<gltf::json::Camera>) -> Result<Camera, String> {
        let (source, default) = (self.gltf.get(index)?, Camera::default());
        match (&source.perspective, &source.orthographic) {
            (Some(lens), _) => Ok(Camera {
                vertical_fov_deg: lens.yfov.to_degrees(),
                aspect_ratio: lens.aspect_ratio.unwrap_or(default.aspect_ratio),
                near_m: lens.znear,
                far_m: lens.zfar.unwrap_or(default.far_m),
                ..default
            }),
            (_, Some(lens)) => Ok(Camera {
                orthographic: true,
                width_m: lens.xmag * 2.0,
                aspect_ratio: lens.xmag / lens.ymag,
                near_m: lens.znear,
                far_m: lens.zfar,
                ..default
            }),
            _ => Err(format!("camera {index} is neither perspective nor orthographic")),
        }
    }
}
