use glam::UVec2;
use openxr as xr;
use sacbe_render::Gpu;

use crate::XrError;
use crate::error::Doing;
use crate::vulkan::Images;

/// The images that the runtime lends for drawing, each with a layer for either eye.
pub(crate) struct Swapchain {
    gpu: Gpu,
    images: Images,
    size: UVec2,
}

impl Swapchain {
    pub(crate) fn new(gpu: &Gpu, session: &xr::Session<xr::Vulkan>, size: UVec2) -> Result<Self, XrError> {
        Ok(Self { gpu: gpu.clone(), images: Images::new(gpu, session, size)?, size })
    }

    /// Borrows the next image for the length of `draw`.
    pub(crate) fn with_image<T>(&mut self, draw: impl FnOnce(&wgpu::Texture) -> T) -> Result<T, XrError> {
        let Images { textures, swapchain } = &mut self.images;
        let index = swapchain.acquire_image().doing("lend an image")?;
        swapchain.wait_image(xr::Duration::INFINITE).doing("free an image")?;
        let texture = textures.get(index as usize).ok_or(XrError::Unsupported("an image that it promised"))?;
        let drawn = draw(texture);

        // OpenXR takes images back as colour attachments only, and a copy leaves them in another layout.
        let mut encoder = self.gpu.device.create_command_encoder(&Default::default());
        let transition = wgpu::TextureTransition { texture, selector: None, state: wgpu::TextureUses::COLOR_TARGET };
        encoder.transition_resources(std::iter::empty(), std::iter::once(transition));
        self.gpu.queue.submit([encoder.finish()]);
        swapchain.release_image().doing("take an image back")?;
        Ok(drawn)
    }

    pub(crate) fn layer_of(&self, eye: u32) -> xr::SwapchainSubImage<'_, xr::Vulkan> {
        let extent = xr::Extent2Di { width: self.size.x as i32, height: self.size.y as i32 };
        let whole = xr::Rect2Di { offset: xr::Offset2Di::default(), extent };
        xr::SwapchainSubImage::new().swapchain(&self.images.swapchain).image_array_index(eye).image_rect(whole)
    }
}

impl Drop for Swapchain {
    fn drop(&mut self) {
        // The runtime is about to free the images. A device that has failed is not using them either.
        self.gpu.finish().ok();
    }
}
