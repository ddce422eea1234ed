//! A window to draw into.

use std::time::Duration;

use anyhow::{Context, Result};
use glam::UVec2;
use sacbe_render::Gpu;
use wgpu::CurrentSurfaceTexture as Current;
use winit::event::WindowEvent;

use super::window_events::WindowEvents;

/// How soon to try again to draw a window that gave no image.
const RETRY_INTERVAL: Duration = Duration::from_millis(100);

/// Whether showing a frame waits for the monitor.
#[derive(Clone, Copy)]
pub(super) enum Pacing {
    Monitor,
    Free,
}

pub(super) struct Window {
    gpu: Gpu,
    surface: wgpu::Surface<'static>,
    events: WindowEvents,
    config: wgpu::SurfaceConfiguration,
    is_configured: bool,
    /// Zero while minimised.
    size: UVec2,
    title: String,
    /// Whether what the window shows is out of date.
    pub(super) is_stale: bool,
}

impl Window {
    pub(super) fn new(
        gpu: &Gpu,
        events: WindowEvents,
        surface: wgpu::Surface<'static>,
        pacing: Pacing,
    ) -> Result<Self> {
        let config = surface.get_default_config(&gpu.adapter, 1, 1);
        let format = surface.get_capabilities(&gpu.adapter).formats.into_iter().find(wgpu::TextureFormat::is_srgb);
        let Some((config, format)) = config.zip(format) else {
            events.window.set_visible(false);
            return None.with_context(|| format!("{} cannot show sRGB pictures in it", gpu.adapter.get_info().name));
        };
        let mut window = Self {
            gpu: gpu.clone(),
            surface,
            size: <[u32; 2]>::from(events.window.inner_size()).into(),
            events,
            config: wgpu::SurfaceConfiguration { format, ..config },
            is_configured: false,
            title: String::new(),
            is_stale: true,
        };
        window.set_pacing(pacing);
        Ok(window)
    }

    pub(super) fn set_pacing(&mut self, pacing: Pacing) {
        self.config.present_mode = match pacing {
            Pacing::Monitor => wgpu::PresentMode::AutoVsync,
            Pacing::Free => wgpu::PresentMode::AutoNoVsync,
        };
        self.is_configured = false;
    }

    /// In pixels. `None` while minimised.
    pub(super) fn size(&self) -> Option<UVec2> {
        let limit = UVec2::splat(self.gpu.device.limits().max_texture_dimension_2d);
        (self.size.min_element() > 0).then(|| self.size.min(limit))
    }

    pub(super) fn format(&self) -> wgpu::TextureFormat {
        self.config.format
    }

    pub(super) fn set_title(&mut self, title: String) {
        if self.title != title {
            self.events.window.set_title(&title);
            self.title = title;
        }
    }

    pub(super) fn take_events(&mut self) -> Vec<WindowEvent> {
        let events = self.events.take();
        for event in &events {
            if let WindowEvent::Resized(size) = event {
                (self.size, self.is_configured) = (UVec2::new(size.width, size.height), false);
            }
            self.is_stale |= matches!(event, WindowEvent::Resized(_) | WindowEvent::RedrawRequested);
        }
        events
    }

    /// How long the frame loop may sleep, if the window sets a limit.
    pub(super) fn patience(&self) -> Option<Duration> {
        self.events.poll_interval().or((self.is_stale && self.size().is_some()).then_some(RETRY_INTERVAL))
    }

    /// Has `draw` fill the window, unless it cannot be drawn now.
    pub(super) fn show(&mut self, draw: impl FnOnce(&wgpu::Texture)) {
        let Some(size) = self.size() else { return };
        if !std::mem::replace(&mut self.is_configured, true) {
            (self.config.width, self.config.height) = size.into();
            self.surface.configure(&self.gpu.device, &self.config);
        }
        match self.surface.get_current_texture() {
            Current::Success(image) | Current::Suboptimal(image) => {
                draw(&image.texture);
                self.gpu.queue.present(image);
                self.is_stale = false;
            }
            Current::Timeout | Current::Occluded => {}
            Current::Outdated | Current::Lost | Current::Validation => self.is_configured = false,
        }
    }
}
