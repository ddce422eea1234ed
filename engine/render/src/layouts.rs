//! The bind groups that the shaders declare, in order of group number.

use wgpu::{BindingResource, BindingType, BufferBindingType};

use crate::Gpu;

/// A material's textures: base colour, metallic-roughness, normal, occlusion and emissive.
pub(crate) const TEXTURE_SLOTS: usize = 5;

#[derive(Clone)]
pub(crate) struct Layouts {
    pub(crate) frame: wgpu::BindGroupLayout,
    pub(crate) material: wgpu::BindGroupLayout,
    pub(crate) mesh: wgpu::BindGroupLayout,
}

impl Layouts {
    /// wgpu shares equal layouts, so the results of two calls are interchangeable.
    pub(crate) fn new(gpu: &Gpu) -> Self {
        let buffer = |ty| BindingType::Buffer { ty, has_dynamic_offset: false, min_binding_size: None };
        let uniform = buffer(BufferBindingType::Uniform);
        let storage = buffer(BufferBindingType::Storage { read_only: true });
        let texture = BindingType::Texture {
            sample_type: wgpu::TextureSampleType::Float { filterable: true },
            view_dimension: wgpu::TextureViewDimension::D2,
            multisampled: false,
        };
        let slots = [[texture, BindingType::Sampler(wgpu::SamplerBindingType::Filtering)]; TEXTURE_SLOTS];
        Self {
            frame: layout(gpu, &[uniform, storage, storage]),
            material: layout(gpu, &[&[uniform], slots.as_flattened()].concat()),
            mesh: layout(gpu, &[storage]),
        }
    }
}

fn layout(gpu: &Gpu, types: &[BindingType]) -> wgpu::BindGroupLayout {
    let visibility = wgpu::ShaderStages::VERTEX_FRAGMENT;
    let entry = |(binding, &ty)| wgpu::BindGroupLayoutEntry { binding, visibility, ty, count: None };
    let entries: Vec<_> = (0..).zip(types).map(entry).collect();
    gpu.device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries: &entries })
}

/// Binds `resources` in order, from binding 0.
pub(crate) fn bind<'a>(
    gpu: &Gpu,
    layout: &wgpu::BindGroupLayout,
    resources: impl IntoIterator<Item = BindingResource<'a>>,
) -> wgpu::BindGroup {
    let entry = |(binding, resource)| wgpu::BindGroupEntry { binding, resource };
    let entries: Vec<_> = (0..).zip(resources).map(entry).collect();
    gpu.device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries: &entries })
}
