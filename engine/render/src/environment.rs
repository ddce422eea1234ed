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
            zenith: Color(0.16, 0.33, 0.68),
            horizon: Color(0.66, 0.74, 0.82),
            nadir: Color(0.17, 0.175, 0.19),
            ambient_from_above: Color(0.62, 0.67, 0.76),
            ambient_from_below: Color(0.24, 0.22, 0.20),
            ambient_share_when_lit: 0.6,
            default_sun_lux: 2.2,
        }
    }
}

/// `Sky` in `frame.wgsl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct SkyUniform([Vec4; 5]);

impl Environment {
    /// High, and unequal on X and Z so that the sides of a box differ.
    pub(crate) const TOWARD_DEFAULT_SUN: Vec3 = vec3(0.32, 0.77, 0.552);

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
