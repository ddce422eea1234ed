use bytemuck::{Pod, Zeroable};
use glam::{Vec3, Vec4, vec3};
use sacbe_level::components::Color;

/// The sky, and the light that it gives. Colours are radiances: an ambient of 1 shows a white surface as white.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Environment {
    pub zenith: Color,
    pub horizon: Color,
    pub nadir: Color,
    pub ambient_from_above: Color,
    pub ambient_from_below: Color,
    /// The share of the ambient light that is left once the level has lights of its own.
    pub ambient_share_when_lit: f32,
    /// The sun that shines while the level has no lights.
    pub default_sun_lux: f32,
}

impl Default for Environment {
    fn default() -> Self {
        Self {
            zenith: Color(0.14, 0.32, 0.72),
            horizon: Color(0.62, 0.73, 0.85),
            nadir: Color(0.085, 0.105, 0.145),
            ambient_from_above: Color(0.46, 0.52, 0.64),
            ambient_from_below: Color(0.2, 0.185, 0.17),
            ambient_share_when_lit: 0.7,
            default_sun_lux: 2.7,
        }
    }
}

/// `Sky` in `frame.wgsl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct SkyUniform([Vec4; 5]);

impl Environment {
    /// High, and unequal on X and Z so that the sides of a box differ.
    pub(crate) const TOWARD_DEFAULT_SUN: Vec3 = vec3(0.16, 0.78, 0.605);
    pub(crate) const DEFAULT_SUN_TINT: Vec3 = vec3(1.0, 0.95, 0.85);

    /// `level_ambient` is the radiance of the level's ambient lights, or `None` if it has no lights of any kind.
    pub(crate) fn uniform(&self, level_ambient: Option<Vec3>) -> SkyUniform {
        let radiance = |color: Color| Vec3::from(color.to_array());
        let ambient = |color| match level_ambient {
            Some(added) => radiance(color) * self.ambient_share_when_lit + added,
            None => radiance(color),
        };
        let [zenith, horizon, nadir] = [self.zenith, self.horizon, self.nadir].map(radiance);
        let colors = [zenith, horizon, nadir, ambient(self.ambient_from_above), ambient(self.ambient_from_below)];
        SkyUniform(colors.map(|color| color.extend(0.0)))
    }
}
