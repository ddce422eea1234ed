#[cfg(feature = "ecs")]
use bevy_reflect::std_traits::ReflectDefault;
use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::Color;
use crate::AssetPath;
#[cfg(feature = "ecs")]
use crate::attributes::Unit;

/// A surface, in glTF's metallic-roughness model. Each texture multiplies its factor.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ecs", derive(bevy_reflect::Reflect), reflect(Default))]
#[serde(default)]
pub struct Material {
    /// The Maya shader's name.
    pub name: String,
    pub base_color: Color,
    #[cfg_attr(feature = "ecs", reflect(@0.0..=1.0))]
    pub opacity: f32,
    /// sRGB colour, with opacity in alpha.
    pub base_color_texture: Option<Texture>,
    #[cfg_attr(feature = "ecs", reflect(@0.0..=1.0))]
    pub metallic: f32,
    #[cfg_attr(feature = "ecs", reflect(@0.0..=1.0))]
    pub roughness: f32,
    /// Roughness in green, metalness in blue.
    pub metallic_roughness_texture: Option<Texture>,
    /// Tangent-space normals, green up.
    pub normal_texture: Option<Texture>,
    pub normal_scale: f32,
    /// Ambient occlusion in red.
    pub occlusion_texture: Option<Texture>,
    /// May exceed 1.
    pub emissive: Color,
    /// sRGB colour.
    pub emissive_texture: Option<Texture>,
    pub alpha_mode: AlphaMode,
    /// With the `Mask` mode, what is less opaque than this is not drawn.
    #[cfg_attr(feature = "ecs", reflect(@0.0..=1.0))]
    pub alpha_cutoff: f32,
    pub double_sided: bool,
    /// Shows the base colour as it is, without lighting.
    pub unlit: bool,
}

impl Default for Material {
    fn default() -> Self {
        Self {
            name: String::new(),
            base_color: Color(0.4, 0.4, 0.4),
            opacity: 1.0,
            base_color_texture: None,
            metallic: 0.0,
            roughness: 1.0,
            metallic_roughness_texture: None,
            normal_texture: None,
            normal_scale: 1.0,
            occlusion_texture: None,
            emissive: Color::BLACK,
            emissive_texture: None,
            alpha_mode: AlphaMode::Opaque,
            alpha_cutoff: 0.5,
            double_sided: true,
            unlit: false,
        }
    }
}

impl Material {
    pub fn textures(&self) -> impl Iterator<Item = &Texture> {
        let slots = [
            &self.base_color_texture,
            &self.metallic_roughness_texture,
            &self.normal_texture,
            &self.occlusion_texture,
            &self.emissive_texture,
        ];
        slots.into_iter().flatten()
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "ecs", derive(bevy_reflect::Reflect))]
pub enum AlphaMode {
    #[default]
    Opaque,
    Mask,
    Blend,
}

/// An image on a surface. UVs are scaled, rotated and then offset, as in glTF's `KHR_texture_transform`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ecs", derive(bevy_reflect::Reflect), reflect(Default))]
#[serde(default)]
pub struct Texture {
    /// Holds PNG or JPEG data, whatever its name ends in.
    pub image: AssetPath,
    pub uv_set: u32,
    pub offset: Vec2,
    #[cfg_attr(feature = "ecs", reflect(@Unit("rad")))]
    pub rotation_rad: f32,
    pub scale: Vec2,
    pub wrap_u: Wrap,
    pub wrap_v: Wrap,
}

impl Default for Texture {
    fn default() -> Self {
        Self {
            image: AssetPath::default(),
            uv_set: 0,
            offset: Vec2::ZERO,
            rotation_rad: 0.0,
            scale: Vec2::ONE,
            wrap_u: Wrap::Repeat,
            wrap_v: Wrap::Repeat,
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "ecs", derive(bevy_reflect::Reflect))]
pub enum Wrap {
    #[default]
    Repeat,
    Mirror,
    Clamp,
}
