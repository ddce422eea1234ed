//! Materials on the GPU. Those that look alike are one, whatever their names, and each is freed with its last user.

use std::collections::HashMap;
use std::sync::{Arc, Weak};

use bytemuck::{Pod, Zeroable};
use glam::{Vec3, Vec4};
use sacbe_level::AssetHash;
use sacbe_level::components::{AlphaMode, Material, Texture, Wrap};
use wgpu::BindingResource;
use wgpu::util::{BufferInitDescriptor, DeviceExt};

use crate::Gpu;
use crate::assets::{Handle, Kind};
use crate::layouts::{Layouts, TEXTURE_SLOTS, bind};

/// The loaded image of each slot.
pub(super) type Images = [Option<Handle>; TEXTURE_SLOTS];

pub(super) fn texture_slots(material: &Material) -> [(Option<&Texture>, Kind); TEXTURE_SLOTS] {
    [
        (material.base_color_texture.as_ref(), Kind::ColorImage),
        (material.metallic_roughness_texture.as_ref(), Kind::DataImage),
        (material.normal_texture.as_ref(), Kind::DataImage),
        (material.occlusion_texture.as_ref(), Kind::DataImage),
        (material.emissive_texture.as_ref(), Kind::ColorImage),
    ]
}

/// What of a material is compiled into its pipeline.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Shading {
    pub(crate) blended: bool,
    pub(crate) masked: bool,
    pub(crate) textured: bool,
    pub(crate) double_sided: bool,
}

pub(crate) struct GpuMaterial {
    /// Never used twice.
    pub(crate) id: u64,
    pub(crate) shading: Shading,
    pub(crate) bindings: wgpu::BindGroup,
    _images: Images,
}

/// `TextureSlot` in `surface.wgsl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct SlotUniform {
    to_u: Vec3,
    uv_set: u32,
    to_v: Vec3,
    present: u32,
}

impl From<&Texture> for SlotUniform {
    fn from(Texture { offset, rotation_rad, scale, uv_set, .. }: &Texture) -> Self {
        let (sin, cos) = rotation_rad.sin_cos();
        Self {
            to_u: Vec3::new(cos * scale.x, sin * scale.y, offset.x),
            to_v: Vec3::new(-sin * scale.x, cos * scale.y, offset.y),
            uv_set: *uv_set,
            present: 1,
        }
    }
}

/// `Material` in `surface.wgsl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct MaterialUniform {
    base_color: Vec4,
    emissive: [f32; 3],
    unlit: u32,
    metallic: f32,
    roughness: f32,
    normal_scale: f32,
    alpha_cutoff: f32,
    slots: [SlotUniform; TEXTURE_SLOTS],
}

#[derive(PartialEq, Eq, Hash)]
struct Look {
    uniform: Vec<u8>,
    shading: Shading,
    textures: [Option<(AssetHash, [Wrap; 2])>; TEXTURE_SLOTS],
}

impl Look {
    fn of(material: &Material, images: &Images) -> Self {
        let slots = texture_slots(material);
        let used: [_; TEXTURE_SLOTS] = std::array::from_fn(|slot| slots[slot].0.zip(images[slot].as_ref()));
        let uniform = MaterialUniform {
            base_color: Vec3::from(material.base_color.to_array()).extend(material.opacity),
            emissive: material.emissive.to_array(),
            unlit: material.unlit.into(),
            metallic: material.metallic,
            roughness: material.roughness,
            normal_scale: material.normal_scale,
            alpha_cutoff: material.alpha_cutoff,
            slots: used.map(|slot| slot.map_or(SlotUniform::zeroed(), |(texture, _)| texture.into())),
        };
        Self {
            uniform: bytemuck::bytes_of(&uniform).to_vec(),
            shading: Shading {
                blended: material.alpha_mode == AlphaMode::Blend,
                masked: material.alpha_mode == AlphaMode::Mask,
                textured: used.iter().any(Option::is_some),
                double_sided: material.double_sided,
            },
            textures: used.map(|slot| slot.map(|(texture, image)| (image.hash, [texture.wrap_u, texture.wrap_v]))),
        }
    }
}

pub(super) struct Materials {
    gpu: Gpu,
    layouts: Layouts,
    by_look: HashMap<Look, Weak<GpuMaterial>>,
    samplers: HashMap<[Wrap; 2], wgpu::Sampler>,
    /// Bound to empty slots, and never sampled.
    no_image: wgpu::TextureView,
    next_id: u64,
}

impl Materials {
    pub(super) fn new(gpu: &Gpu) -> Self {
        let (format, usage) = (wgpu::TextureFormat::Rgba8Unorm, wgpu::TextureUsages::TEXTURE_BINDING);
        let no_image = gpu.device.create_texture(&Gpu::texture_descriptor(glam::UVec2::ONE, 1, format, usage));
        Self {
            gpu: gpu.clone(),
            layouts: Layouts::new(gpu),
            by_look: HashMap::new(),
            samplers: HashMap::new(),
            no_image: no_image.create_view(&Default::default()),
            next_id: 0,
        }
    }

    pub(super) fn get(&mut self, material: &Material, images: &Images) -> Arc<GpuMaterial> {
        let look = Look::of(material, images);
        if let Some(existing) = self.by_look.get(&look).and_then(Weak::upgrade) {
            return existing;
        }
        self.next_id += 1;
        let bindings = self.bind(&look, images);
        let made = Arc::new(GpuMaterial { id: self.next_id, shading: look.shading, bindings, _images: images.clone() });
        self.by_look.insert(look, Arc::downgrade(&made));
        made
    }

    pub(super) fn forget_freed(&mut self) {
        self.by_look.retain(|_, material| material.strong_count() > 0);
    }

    fn bind(&mut self, look: &Look, images: &Images) -> wgpu::BindGroup {
        let samplers = look.textures.map(|slot| self.sampler(slot.map(|(_, wraps)| wraps).unwrap_or_default()));
        let uniform = BufferInitDescriptor { label: None, contents: &look.uniform, usage: wgpu::BufferUsages::UNIFORM };
        let uniform = self.gpu.device.create_buffer_init(&uniform);
        let slots = images.iter().zip(&samplers).flat_map(|(image, sampler)| {
            let image = image.as_ref().and_then(|image| image.image()).unwrap_or(&self.no_image);
            [BindingResource::TextureView(image), BindingResource::Sampler(sampler)]
        });
        bind(&self.gpu, &self.layouts.material, std::iter::once(uniform.as_entire_binding()).chain(slots))
    }

    fn sampler(&mut self, wraps: [Wrap; 2]) -> wgpu::Sampler {
        let [address_mode_u, address_mode_v] = wraps.map(|wrap| match wrap {
            Wrap::Repeat => wgpu::AddressMode::Repeat,
            Wrap::Mirror => wgpu::AddressMode::MirrorRepeat,
            Wrap::Clamp => wgpu::AddressMode::ClampToEdge,
        });
        let descriptor = wgpu::SamplerDescriptor {
            address_mode_u,
            address_mode_v,
            mag_filter: wgpu::FilterMode::Linear,
            min_filter: wgpu::FilterMode::Linear,
            mipmap_filter: wgpu::MipmapFilterMode::Linear,
            ..Default::default()
        };
        self.samplers.entry(wraps).or_insert_with(|| self.gpu.device.create_sampler(&descriptor)).clone()
    }
}
