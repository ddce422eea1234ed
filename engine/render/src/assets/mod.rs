//! Meshes and images on the GPU, found by name and shared by hash. Each is freed with its last [`Handle`].

mod image;
mod loader;
mod mesh;

use std::collections::{HashMap, HashSet};
use std::sync::{Arc, OnceLock, Weak};

use sacbe_level::{Asset, AssetHash, Code, Diagnostic};

use self::loader::{Finished, Job, Loader};
pub(crate) use self::mesh::{GpuMesh, Vertex};
use crate::Gpu;

/// What an asset's name stands for.
#[derive(Clone, Debug)]
pub enum AssetState {
    /// The level has no such asset.
    Missing,
    /// The level names it, and its bytes are on their way.
    Awaited,
    Ready(Asset),
}

impl PartialEq for AssetState {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Ready(this), Self::Ready(other)) => this.hash() == other.hash(),
            _ => std::mem::discriminant(self) == std::mem::discriminant(other),
        }
    }
}

/// What bytes are to be read as.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Kind {
    Mesh,
    ColorImage,
    DataImage,
}

enum Content {
    Mesh(GpuMesh),
    Image(wgpu::TextureView),
    Broken,
}

/// An asset that is loaded, or being loaded.
pub(crate) struct Slot {
    pub(crate) hash: AssetHash,
    content: OnceLock<Content>,
}

pub(crate) type Handle = Arc<Slot>;

impl Slot {
    pub(crate) fn is_loading(&self) -> bool {
        self.content.get().is_none()
    }

    pub(crate) fn mesh(&self) -> Option<&GpuMesh> {
        if let Content::Mesh(mesh) = self.content.get()? { Some(mesh) } else { None }
    }

    pub(crate) fn image(&self) -> Option<&wgpu::TextureView> {
        if let Content::Image(image) = self.content.get()? { Some(image) } else { None }
    }
}

pub(crate) enum Request {
    /// There is nothing to wait for, and nothing to draw.
    Missing,
    Awaited,
    Held(Handle),
}

pub(crate) struct Assets {
    gpu: Gpu,
    loader: Loader,
    /// Never holds [`AssetState::Missing`].
    names: HashMap<String, AssetState>,
    slots: HashMap<(AssetHash, Kind), Weak<Slot>>,
    jobs_running: usize,
    reported_missing: HashSet<String>,
    pub(crate) diagnostics: Vec<Diagnostic>,
}

impl Assets {
    pub(crate) fn new(gpu: &Gpu, on_loaded: impl Fn() + Send + Sync + 'static) -> Self {
        Self {
            gpu: gpu.clone(),
            loader: Loader::start(gpu, on_loaded),
            names: HashMap::new(),
            slots: HashMap::new(),
            jobs_running: 0,
            reported_missing: HashSet::new(),
            diagnostics: Vec::new(),
        }
    }

    /// Returns whether the name's meaning changed.
    pub(crate) fn set(&mut self, name: &str, state: AssetState) -> bool {
        if *self.names.get(name).unwrap_or(&AssetState::Missing) == state {
            return false;
        }
        self.reported_missing.remove(name);
        match state {
            AssetState::Missing => self.names.remove(name),
            state => self.names.insert(name.into(), state),
        };
        true
    }

    /// Starts to load the asset, unless a handle to it is still held.
    pub(crate) fn request(&mut self, name: &str, kind: Kind) -> Request {
        let asset = match self.names.get(name) {
            Some(AssetState::Ready(asset)) => asset,
            Some(AssetState::Awaited) => return Request::Awaited,
            Some(AssetState::Missing) | None => {
                if !name.is_empty() && self.reported_missing.insert(name.into()) {
                    let message = format!("{name} is not drawn: the level has no such asset");
                    self.diagnostics.push(Diagnostic::new(Code::MissingFile, message));
                }
                return Request::Missing;
            }
        };
        let slot = self.slots.entry((asset.hash(), kind)).or_default();
        Request::Held(slot.upgrade().unwrap_or_else(|| {
            let handle = Arc::new(Slot { hash: asset.hash(), content: OnceLock::new() });
            *slot = Arc::downgrade(&handle);
            self.loader.start_job(Job { name: name.into(), asset: asset.clone(), kind, slot: slot.clone() });
            self.jobs_running += 1;
            handle
        }))
    }

    /// Takes in what the loader has finished, or with `wait` all that it has been given. Returns whether there was any.
    pub(crate) fn receive(&mut self, wait: bool) -> bool {
        let running_before = self.jobs_running;
        while self.jobs_running > 0
            && let Some(Finished { job, result }) = self.loader.next_finished(wait)
        {
            self.jobs_running -= 1;
            let (Some(slot), Some(result)) = (job.slot.upgrade(), result) else { continue };
            let content = match result {
                Ok((content, commands)) => {
                    if commands.is_some() {
                        self.gpu.queue.submit(commands);
                    }
                    content
                }
                Err(cause) => {
                    let message = format!("{} is not drawn: {cause}", job.name);
                    self.diagnostics.push(Diagnostic::new(Code::BadFile, message));
                    Content::Broken
                }
            };
            slot.content.get_or_init(|| content);
        }
        self.jobs_running != running_before
    }

    pub(crate) fn is_loading(&self) -> bool {
        self.jobs_running > 0
    }

    pub(crate) fn forget_freed(&mut self) {
        self.slots.retain(|_, slot| slot.strong_count() > 0);
    }

    pub(crate) fn resident_count(&self) -> usize {
        self.slots.values().filter(|slot| slot.strong_count() > 0).count()
    }
}
