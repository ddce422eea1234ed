//! What is ready to draw: placements on the GPU, and batches of the placements that share a mesh and a material.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::{Affine3A, Mat4, Vec4};
use sacbe_level::AssetHash;

use super::materials::{GpuMaterial, Shading};
use crate::assets::Handle;
use crate::buffer::GrowingBuffer;
use crate::{Bounds, Gpu};

/// Changed placements that are fewer than this apart go up in one copy.
const UPLOAD_GAP: usize = 64;

/// A submesh with its material.
#[derive(Clone)]
pub(crate) struct Part {
    pub(crate) mesh: Handle,
    pub(crate) submesh: usize,
    pub(crate) material: Arc<GpuMaterial>,
    pub(super) local_bounds: Bounds,
}

/// Sorts so that the dearest state changes least often.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct BatchKey {
    shading: Shading,
    mirrored: bool,
    material: u64,
    mesh: AssetHash,
    submesh: usize,
}

pub(crate) struct Batch {
    pub(crate) part: Part,
    pub(crate) mirrored: bool,
    /// The world bounds of the part at each placement.
    pub(crate) members: BTreeMap<u32, Bounds>,
}

pub(crate) struct Instances {
    batches: BTreeMap<BatchKey, Batch>,
    /// The rows of each `world_from_mesh`.
    placements: Vec<[Vec4; 3]>,
    free_placements: Vec<u32>,
    changed_placements: Vec<usize>,
    changed: bool,
    pub(crate) buffer: GrowingBuffer,
}

fn batch_key(part: &Part, world_from_mesh: &Affine3A) -> BatchKey {
    BatchKey {
        shading: part.material.shading,
        mirrored: world_from_mesh.matrix3.determinant() < 0.0,
        material: part.material.id,
        mesh: part.mesh.hash,
        submesh: part.submesh,
    }
}

impl Instances {
    pub(super) fn new(gpu: &Gpu) -> Self {
        Self {
            batches: BTreeMap::new(),
            placements: Vec::new(),
            free_placements: Vec::new(),
            changed_placements: Vec::new(),
            changed: false,
            buffer: GrowingBuffer::new(gpu, wgpu::BufferUsages::STORAGE),
        }
    }

    pub(crate) fn batches(&self) -> impl Iterator<Item = &Batch> {
        self.batches.values()
    }

    pub(super) fn allocate(&mut self) -> u32 {
        self.free_placements.pop().unwrap_or_else(|| {
            self.placements.push(Default::default());
            self.placements.len() as u32 - 1
        })
    }

    pub(super) fn free(&mut self, placement: u32) {
        self.free_placements.push(placement);
    }

    pub(super) fn show(&mut self, placement: u32, parts: &[Part], world_from_mesh: &Affine3A) {
        let rows = Mat4::from(*world_from_mesh).transpose();
        self.placements[placement as usize] = [rows.x_axis, rows.y_axis, rows.z_axis];
        self.changed_placements.push(placement as usize);
        for part in parts {
            let key = batch_key(part, world_from_mesh);
            let new_batch = || Batch { part: part.clone(), mirrored: key.mirrored, members: BTreeMap::new() };
            let bounds = part.local_bounds.transformed(world_from_mesh);
            self.batches.entry(key).or_insert_with(new_batch).members.insert(placement, bounds);
            self.changed = true;
        }
    }

    /// Undoes [`Instances::show`], given the same arguments.
    pub(super) fn hide(&mut self, placement: u32, parts: &[Part], world_from_mesh: &Affine3A) {
        for key in parts.iter().map(|part| batch_key(part, world_from_mesh)) {
            if let Some(batch) = self.batches.get_mut(&key) {
                batch.members.remove(&placement);
                if batch.members.is_empty() {
                    self.batches.remove(&key);
                }
                self.changed = true;
            }
        }
    }

    /// Returns whether anything that is drawn had changed.
    pub(super) fn upload(&mut self, gpu: &Gpu) -> bool {
        self.changed_placements.sort_unstable();
        for run in self.changed_placements.chunk_by(|before, after| after - before < UPLOAD_GAP) {
            self.buffer.update(gpu, &self.placements, run[0]..run[run.len() - 1] + 1);
        }
        self.changed_placements.clear();
        std::mem::take(&mut self.changed)
    }
}
