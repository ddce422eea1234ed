//! The components that Maya's own nodes become. Their doc comments are the tooltips that artists see.

mod camera;
mod clip;
mod light;
mod material;
mod mesh;
mod transform;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;

pub use camera::Camera;
pub use clip::{Clip, Track};
pub use light::{Decay, Light, LightKind};
pub use material::{AlphaMode, Material, Texture, Wrap};
pub use mesh::{Mesh, Shape};
pub use transform::{Transform, Visibility};

/// A component that translation produces, so that it is needed as a Rust type where there is no reflection.
pub trait BuiltIn: Serialize + DeserializeOwned {
    const NAME: &str;

    /// The canonical value, given a canonical rotation. Every float of a built-in component is an `f32`.
    fn to_value(&self) -> Value {
        let mut value = serde_json::to_value(self).unwrap_or_default();
        crate::value::round_floats_to_f32(&mut value);
        value
    }
}

macro_rules! built_in {
    ($($component:ident),*) => {
        $(impl BuiltIn for $component {
            const NAME: &str = stringify!($component);
        })*

        /// The components that come from Maya's nodes, and so are not offered in its menus.
        pub const BUILT_IN: &[&str] = &[$(stringify!($component)),*];
    };
}

built_in!(Camera, Clip, Light, Mesh, Transform, Visibility);

/// A colour in linear Rec.709, written `[r, g, b]`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ecs", derive(bevy_reflect::Reflect))]
pub struct Color(pub f32, pub f32, pub f32);

impl Color {
    pub const BLACK: Self = Self(0.0, 0.0, 0.0);
    pub const WHITE: Self = Self(1.0, 1.0, 1.0);

    pub fn to_array(self) -> [f32; 3] {
        [self.0, self.1, self.2]
    }
}

impl From<[f32; 3]> for Color {
    fn from([red, green, blue]: [f32; 3]) -> Self {
        Self(red, green, blue)
    }
}
