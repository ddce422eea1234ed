use std::ops::Range;

use bytemuck::Pod;

use crate::Gpu;

/// An array on the GPU that grows to fit.
pub(crate) struct GrowingBuffer(wgpu::Buffer);

impl GrowingBuffer {
    const FIRST_SIZE_BYTES: u64 = 1024;

    pub(crate) fn new(gpu: &Gpu, usage: wgpu::BufferUsages) -> Self {
        Self::with_size(gpu, usage | wgpu::BufferUsages::COPY_DST, Self::FIRST_SIZE_BYTES)
    }

    fn with_size(gpu: &Gpu, usage: wgpu::BufferUsages, size: u64) -> Self {
        Self(gpu.device.create_buffer(&wgpu::BufferDescriptor { label: None, size, usage, mapped_at_creation: false }))
    }

    /// Makes the buffer equal `items`, given that only those in `changed` differ.
    pub(crate) fn update<T: Pod>(&mut self, gpu: &Gpu, items: &[T], mut changed: Range<usize>) {
        let needed = size_of_val(items) as u64;
        if needed > self.0.size() {
            *self = Self::with_size(gpu, self.0.usage(), needed.next_power_of_two());
            changed = 0..items.len();
        }
        if !changed.is_empty() {
            let offset = (changed.start * size_of::<T>()) as u64;
            gpu.queue.write_buffer(&self.0, offset, bytemuck::cast_slice(&items[changed]));
        }
    }

    pub(crate) fn replace<T: Pod>(&mut self, gpu: &Gpu, items: &[T]) {
        self.update(gpu, items, 0..items.len());
    }

    pub(crate) fn buffer(&self) -> &wgpu::Buffer {
        &self.0
    }
}
