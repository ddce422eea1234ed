use glam::Vec2;
use serde_json::{Value, json};

use super::Export;
use crate::components::{AlphaMode, Material, Texture};
use crate::files::beside::image_type;
use crate::files::gltf::{EMISSIVE_STRENGTH, TEXTURE_TRANSFORM, UNLIT, WRAP_CODES};
use crate::value::round_floats_to_f32;

const FIELD: &str = "Mesh.shapes";

impl Export<'_> {
    /// The material as a mesh with that many UV sets can show it.
    pub(super) fn material(&mut self, material: &Material, uv_sets: usize) -> usize {
        let [red, green, blue] = material.base_color.to_array();
        let strength = material.emissive.to_array().into_iter().fold(1.0, f32::max);
        let mut unit = |value| self.clamped(FIELD, value, 0.0, 1.0);
        let mut json = json!({
            "name": material.name,
            "doubleSided": material.double_sided,
            "emissiveFactor": material.emissive.to_array().map(|part| unit(part / strength)),
            "pbrMetallicRoughness": {
                "baseColorFactor": ([red, green, blue, material.opacity].map(&mut unit)),
                "metallicFactor": unit(material.metallic),
                "roughnessFactor": unit(material.roughness),
            },
        });
        match material.alpha_mode {
            AlphaMode::Opaque => {}
            AlphaMode::Blend => json["alphaMode"] = "BLEND".into(),
            AlphaMode::Mask => {
                json["alphaMode"] = "MASK".into();
                json["alphaCutoff"] = material.alpha_cutoff.max(0.0).into();
            }
        }
        if material.unlit {
            json["extensions"][self.builder.using(UNLIT)] = json!({});
        } else if strength > 1.0 {
            json["extensions"][self.builder.using(EMISSIVE_STRENGTH)] = json!({"emissiveStrength": strength});
        }
        for (path, texture) in [
            ("pbrMetallicRoughness/baseColorTexture", &material.base_color_texture),
            ("pbrMetallicRoughness/metallicRoughnessTexture", &material.metallic_roughness_texture),
            ("normalTexture", &material.normal_texture),
            ("occlusionTexture", &material.occlusion_texture),
            ("emissiveTexture", &material.emissive_texture),
        ] {
            if let Some(info) = texture.as_ref().and_then(|texture| self.texture(texture, uv_sets)) {
                *path.split('/').fold(&mut json, |object, key| &mut object[key]) = info;
            }
        }
        if let Some(normals) = json.get_mut("normalTexture") {
            normals["scale"] = material.normal_scale.into();
        }
        round_floats_to_f32(&mut json);
        self.builder.share("materials", json)
    }

    fn texture(&mut self, texture: &Texture, uv_sets: usize) -> Option<Value> {
        let name = &texture.image.0;
        // An image that is missing has its diagnostic from the loader.
        let asset = self.loaded.asset(name)?;
        let Some(mime_type) = image_type(asset.bytes()) else {
            self.note(FIELD, format!("the texture {name:?} is left out: it is neither PNG nor JPEG"));
            return None;
        };
        if texture.uv_set as usize >= uv_sets {
            self.note(FIELD, format!("the texture {name:?} is left out: the mesh has no UV set {}", texture.uv_set));
            return None;
        }
        let image = json!({"bufferView": self.view_of(asset), "mimeType": mime_type});
        let code = |wrap| WRAP_CODES.iter().find(|(candidate, _)| *candidate == wrap).map(|(_, code)| code);
        let sampler = json!({"wrapS": code(texture.wrap_u), "wrapT": code(texture.wrap_v)});
        let pair =
            json!({"source": self.builder.share("images", image), "sampler": self.builder.share("samplers", sampler)});
        let mut info = json!({"index": self.builder.share("textures", pair), "texCoord": texture.uv_set});
        if (texture.offset, texture.rotation_rad, texture.scale) != (Vec2::ZERO, 0.0, Vec2::ONE) {
            info["extensions"][self.builder.using(TEXTURE_TRANSFORM)] =
                json!({"offset": texture.offset, "rotation": texture.rotation_rad, "scale": texture.scale});
        }
        Some(info)
    }
}
