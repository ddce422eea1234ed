//! The threads that decode assets and stage them for the GPU.
//!
//! They never submit: an OpenXR runtime shares the Vulkan queue, which only one thread may use at a time.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::sync::{Arc, Mutex, Weak};
use std::thread::{self, JoinHandle};

use sacbe_level::Asset;

use super::image::ImageUploader;
use super::{Content, GpuMesh, Kind, Slot};
use crate::Gpu;
use crate::layouts::Layouts;

const MAX_THREADS: usize = 4;

pub(super) struct Job {
    pub(super) name: String,
    pub(super) asset: Asset,
    pub(super) kind: Kind,
    pub(super) slot: Weak<Slot>,
}

/// An asset, and the commands to submit before it is used.
type Staged = (Content, Option<wgpu::CommandBuffer>);

pub(super) struct Finished {
    pub(super) job: Job,
    /// `None` if the asset was no longer wanted when its turn came.
    pub(super) result: Option<Result<Staged, String>>,
}

pub(super) struct Loader {
    jobs: Sender<Job>,
    finished: Receiver<Finished>,
    threads: Vec<JoinHandle<()>>,
}

impl Loader {
    pub(super) fn start(gpu: &Gpu, on_finished: impl Fn() + Send + Sync + 'static) -> Self {
        let (jobs, waiting) = channel();
        let (results, finished) = channel();
        let worker = Arc::new(Worker {
            gpu: gpu.clone(),
            layouts: Layouts::new(gpu),
            images: ImageUploader::new(gpu),
            waiting: Mutex::new(waiting),
            results,
            on_finished: Box::new(on_finished),
        });
        let count = thread::available_parallelism().map_or(1, |cores| cores.get() / 2).clamp(1, MAX_THREADS);
        let threads = std::iter::repeat_n(worker, count).map(|worker| thread::spawn(move || worker.run())).collect();
        Self { jobs, finished, threads }
    }

    pub(super) fn start_job(&self, job: Job) {
        // Cannot fail: the threads catch panics, and end only when this is dropped.
        self.jobs.send(job).ok();
    }

    pub(super) fn next_finished(&self, wait: bool) -> Option<Finished> {
        if wait { self.finished.recv().ok() } else { self.finished.try_recv().ok() }
    }
}

impl Drop for Loader {
    /// A thread that is still inside the graphics driver when the process exits can crash it.
    fn drop(&mut self) {
        (self.jobs, self.finished) = (channel().0, channel().1);
        for thread in self.threads.drain(..) {
            thread.join().ok();
        }
    }
}

struct Worker {
    gpu: Gpu,
    layouts: Layouts,
    images: ImageUploader,
    waiting: Mutex<Receiver<Job>>,
    results: Sender<Finished>,
    on_finished: Box<dyn Fn() + Send + Sync>,
}

impl Worker {
    fn run(&self) {
        while let Some(job) = self.next_job() {
            let result = (job.slot.strong_count() > 0).then(|| self.load_guarded(&job));
            if self.results.send(Finished { job, result }).is_err() {
                return;
            }
            (self.on_finished)();
        }
    }

    fn next_job(&self) -> Option<Job> {
        self.waiting.lock().ok()?.recv().ok()
    }

    /// Keeps a decoder's panic, or the device's refusal, to the one asset that caused it.
    fn load_guarded(&self, job: &Job) -> Result<Staged, String> {
        let filters = [wgpu::ErrorFilter::OutOfMemory, wgpu::ErrorFilter::Validation];
        let [memory, validation] = filters.map(|filter| self.gpu.device.push_error_scope(filter));
        let loaded = catch_unwind(AssertUnwindSafe(|| self.load(job)));
        let [invalid, out_of_memory] = [validation, memory].map(|scope| pollster::block_on(scope.pop()));
        match out_of_memory.or(invalid) {
            Some(error) => Err(format!("the graphics card refused it: {error}")),
            None => loaded.unwrap_or_else(|_| Err("its decoder failed".into())),
        }
    }

    fn load(&self, job: &Job) -> Result<Staged, String> {
        let format = match job.kind {
            Kind::Mesh => {
                return Ok((Content::Mesh(GpuMesh::load(&self.gpu, &self.layouts, job.asset.bytes())?), None));
            }
            Kind::ColorImage => wgpu::TextureFormat::Rgba8UnormSrgb,
            Kind::DataImage => wgpu::TextureFormat::Rgba8Unorm,
        };
        let (image, mipmaps) = self.images.load(job.asset.bytes(), format).map_err(|error| error.to_string())?;
        Ok((Content::Image(image), Some(mipmaps)))
    }
}
