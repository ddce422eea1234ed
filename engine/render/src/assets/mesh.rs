use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use glam::Vec3;
use sacbe_level::MeshData;
use wgpu::BufferUsages;
use wgpu::util::{BufferInitDescriptor, DeviceExt};

use crate::layouts::{Layouts, bind};
use crate::{Bounds, Gpu};

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Vertex {
    position: [f32; 3],
    normal: [f32; 3],
    /// Zero where the mesh has none.
    tangent: [i16; 4],
    color: [u16; 4],
}

impl Vertex {
    pub(crate) const LAYOUT: wgpu::VertexBufferLayout<'static> = wgpu::VertexBufferLayout {
        array_stride: size_of::<Self>() as u64,
        step_mode: wgpu::VertexStepMode::Vertex,
        attributes: &wgpu::vertex_attr_array![0 => Float32x3, 1 => Float32x3, 2 => Snorm16x4, 3 => Unorm16x4],
    };

    fn of(mesh: &MeshData, index: usize) -> Self {
        let signed = |tangent: &[f32; 4]| tangent.map(|value| (value * f32::from(i16::MAX)).round() as i16);
        let unsigned = |color: &[f32; 4]| color.map(|value| (value * f32::from(u16::MAX)).round() as u16);
        Self {
            position: mesh.positions[index],
            normal: mesh.normals[index],
            tangent: mesh.tangents.get(index).map_or([0; 4], signed),
            color: mesh.colors.get(index).map_or([u16::MAX; 4], unsigned),
        }
    }
}

pub(crate) struct Submesh {
    pub(crate) indices: Range<u32>,
    pub(crate) bounds: Bounds,
}

pub(crate) struct GpuMesh {
    pub(crate) vertices: wgpu::Buffer,
    pub(crate) indices: wgpu::Buffer,
    /// Apart from the vertices, so that a material can choose among any number of sets.
    pub(crate) uv_sets: wgpu::BindGroup,
    pub(crate) submeshes: Vec<Submesh>,
}

impl GpuMesh {
    pub(super) fn load(gpu: &Gpu, layouts: &Layouts, glb: &[u8]) -> Result<Self, String> {
        let mesh = MeshData::from_glb(glb).map_err(|error| error.to_string())?;
        let vertices: Vec<_> = (0..mesh.positions.len()).map(|index| Vertex::of(&mesh, index)).collect();
        let limit = gpu.device.limits().max_buffer_size;
        let upload = |contents: &[u8], usage| match contents.len() as u64 {
            size if size > limit => Err(format!("it needs {size} bytes in one buffer, and the limit is {limit}")),
            _ => Ok(gpu.device.create_buffer_init(&BufferInitDescriptor { label: None, contents, usage })),
        };
        let uv_sets = upload(&pack_uv_sets(&mesh), BufferUsages::STORAGE)?;
        Ok(Self {
            vertices: upload(bytemuck::cast_slice(&vertices), BufferUsages::VERTEX)?,
            indices: upload(bytemuck::cast_slice(&mesh.indices), BufferUsages::INDEX)?,
            uv_sets: bind(gpu, &layouts.mesh, [uv_sets.as_entire_binding()]),
            submeshes: mesh.submeshes.iter().filter_map(|range| submesh(&mesh, range.clone())).collect(),
        })
    }
}

fn submesh(mesh: &MeshData, indices: Range<u32>) -> Option<Submesh> {
    let corners = &mesh.indices[indices.start as usize..indices.end as usize];
    let bounds = Bounds::around(corners.iter().map(|&index| Vec3::from(mesh.positions[index as usize])))?;
    Some(Submesh { indices, bounds })
}

/// `UvSets` in `surface.wgsl`.
fn pack_uv_sets(mesh: &MeshData) -> Vec<u8> {
    let mut bytes = bytemuck::bytes_of(&[mesh.uv_sets.len() as u32, mesh.positions.len() as u32]).to_vec();
    for set in &mesh.uv_sets {
        bytes.extend_from_slice(bytemuck::cast_slice(set));
    }
    // A shader's array cannot be empty.
    bytes.extend_from_slice(bytemuck::bytes_of(&[0.0_f32; 2]));
    bytes
}
