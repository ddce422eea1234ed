use std::sync::OnceLock;

use wgpu::TextureUsages;

use crate::{Blitter, Gpu};

pub(super) struct ImageUploader {
    gpu: Gpu,
    /// For linear and sRGB formats. Each averages linear values.
    halvers: [OnceLock<Blitter>; 2],
}

impl ImageUploader {
    pub(super) fn new(gpu: &Gpu) -> Self {
        Self { gpu: gpu.clone(), halvers: Default::default() }
    }

    /// The texture, and the commands that fill its mipmaps. An image too large for the device is scaled down.
    pub(super) fn load(
        &self,
        bytes: &[u8],
        format: wgpu::TextureFormat,
    ) -> image::ImageResult<(wgpu::TextureView, wgpu::CommandBuffer)> {
        let Gpu { device, queue, .. } = &self.gpu;
        let mut image = image::load_from_memory(bytes)?;
        let limit = device.limits().max_texture_dimension_2d;
        if image.width().max(image.height()) > limit {
            image = image.thumbnail(limit, limit);
        }
        let pixels = image.into_rgba8();
        let size = glam::UVec2::from(pixels.dimensions());
        let usage = TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_DST | TextureUsages::RENDER_ATTACHMENT;
        let texture = device.create_texture(&wgpu::TextureDescriptor {
            mip_level_count: size.max_element().max(1).ilog2() + 1,
            ..Gpu::texture_descriptor(size, 1, format, usage)
        });
        let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(size.x * 4), ..Default::default() };
        queue.write_texture(texture.as_image_copy(), &pixels, layout, texture.size());
        Ok((texture.create_view(&Default::default()), self.fill_mipmaps(&texture)))
    }

    fn fill_mipmaps(&self, texture: &wgpu::Texture) -> wgpu::CommandBuffer {
        let (device, format) = (&self.gpu.device, texture.format());
        let halver = self.halvers[usize::from(format.is_srgb())].get_or_init(|| Blitter::new(&self.gpu, format));
        let level = |base_mip_level| {
            let descriptor =
                wgpu::TextureViewDescriptor { base_mip_level, mip_level_count: Some(1), ..Default::default() };
            texture.create_view(&descriptor)
        };
        let mut encoder = device.create_command_encoder(&Default::default());
        for smaller in 1..texture.mip_level_count() {
            halver.blit(&mut encoder, &level(smaller - 1), &level(smaller));
        }
        encoder.finish()
    }
}
