//! From Maya's colour spaces to linear Rec.709.

use glam::{DMat3, DVec3};
use sacbe_level::components::Color;

use crate::scene::Settings;

/// The primaries of a linear colour space.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) enum Gamut {
    #[default]
    Rec709,
    AcesCg,
    Aces2065,
    Rec2020,
    P3,
}

impl Gamut {
    /// The linear space that Maya or an OCIO configuration calls `name`.
    pub(crate) fn named(name: &str) -> Option<Self> {
        let name = simplified(name);
        let has = |parts: &[&str]| parts.iter().any(|part| name.contains(part));
        match () {
            () if has(&["acescg", "linap1"]) => Some(Self::AcesCg),
            () if has(&["aces2065", "linap0"]) => Some(Self::Aces2065),
            () if !has(&["lin"]) => None,
            () if has(&["2020"]) => Some(Self::Rec2020),
            () if has(&["p3"]) => Some(Self::P3),
            () if has(&["709", "srgb"]) || name == "linear" => Some(Self::Rec709),
            () => None,
        }
    }

    /// That of the scene's colour attributes. One that is unknown is reported with the scene.
    pub(crate) fn of(settings: &Settings) -> Self {
        settings.rendering_space.as_deref().and_then(Self::named).unwrap_or_default()
    }

    /// Colours outside Rec.709 lose their negative parts.
    pub(crate) fn to_rec709(self, color: DVec3) -> DVec3 {
        // Rows, with Bradford adaptation where the white point differs.
        let rows = match self {
            _ if color.min_element() == color.max_element() => return color.max(DVec3::ZERO),
            Self::Rec709 => return color.max(DVec3::ZERO),
            Self::AcesCg => {
                [[1.705051, -0.621792, -0.083259], [-0.130256, 1.140804, -0.010548], [-0.024003, -0.128969, 1.152972]]
            }
            Self::Aces2065 => {
                [[2.521686, -1.134131, -0.387555], [-0.276480, 1.372719, -0.096239], [-0.015378, -0.152975, 1.168353]]
            }
            Self::Rec2020 => {
                [[1.660491, -0.587641, -0.072850], [-0.124550, 1.132899, -0.008349], [-0.018151, -0.100579, 1.118730]]
            }
            Self::P3 => [[1.224940, -0.224940, 0.0], [-0.042057, 1.042057, 0.0], [-0.019638, -0.078636, 1.098274]],
        };
        (DMat3::from_cols_array_2d(&rows).transpose() * color).max(DVec3::ZERO)
    }
}

/// Lower-case letters and digits, since spellings vary: `sRGB - Texture`, `srgb_tx`.
pub(crate) fn simplified(name: &str) -> String {
    name.chars().filter(char::is_ascii_alphanumeric).map(|c| c.to_ascii_lowercase()).collect()
}

pub(crate) fn engine_color(rec709: DVec3) -> Color {
    rec709.to_array().map(single).into()
}

/// Rounds to 32 bits by way of six digits. Maya keeps colours and light settings as `f32` and writes them with six to
/// eight, so this is where the plug-in and a saved file agree.
pub(crate) fn single(value: f64) -> f32 {
    let unit = 10_f64.powi(5 - value.abs().max(1e-9).log10().floor() as i32);
    (((value * unit).round() / unit) as f32).clamp(f32::MIN, f32::MAX)
}

pub(crate) fn srgb_to_linear(encoded: f64) -> f64 {
    if encoded <= 0.04045 { encoded / 12.92 } else { ((encoded + 0.055) / 1.055).powf(2.4) }
}

pub(crate) fn linear_to_srgb(linear: f64) -> f64 {
    if linear <= 0.003_130_8 { linear * 12.92 } else { 1.055 * linear.powf(1.0 / 2.4) - 0.055 }
}
