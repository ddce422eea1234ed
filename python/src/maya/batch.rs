use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};

use pyo3::prelude::*;
use sacbe_level::files::{self, FileError};
use sacbe_maya::cache;
use sacbe_maya::scene::{Node, NodeKey, Passing, Scene};
use sacbe_maya::translate::Translator;

use super::record::{NodeRecord, PassingRecord, Surroundings, SurroundingsRecord};
use super::schema::Schema;
use crate::convert::serialize;
use crate::error::{Error, error, guard};

pyo3::create_exception!(sacbe_maya, MissingGeometry, Error, "An export was refused because it would lack geometry.");
pyo3::create_exception!(sacbe_maya, Cancelled, Error, "An export was cancelled. The earlier one is whole.");

/// Lets the main thread cancel an export that another runs.
#[pyclass(module = "sacbe._native", frozen)]
#[derive(Default)]
pub(super) struct Cancellation(AtomicBool);

#[pymethods]
impl Cancellation {
    #[new]
    fn new() -> Self {
        Self::default()
    }

    fn request(&self) {
        self.0.store(true, Ordering::Relaxed);
    }
}

/// What the plug-in has read from Maya: a whole scene, or the latest state of what changed. Using it empties it.
#[pyclass(module = "sacbe._native")]
#[derive(Default)]
pub(super) struct SceneBatch {
    pub(super) surroundings: Option<Surroundings>,
    pub(super) nodes: HashMap<NodeKey, Option<Node>>,
    pub(super) passing: HashMap<NodeKey, Option<Passing>>,
}

#[pymethods]
impl SceneBatch {
    #[new]
    fn new() -> Self {
        Self::default()
    }

    fn set_surroundings(&mut self, record: SurroundingsRecord) -> PyResult<()> {
        guard(|| record.into_surroundings().map(|surroundings| self.surroundings = Some(surroundings)))
    }

    /// `None` removes the node.
    fn set_node(&mut self, key: u64, record: Option<NodeRecord<'_>>) -> PyResult<()> {
        guard(|| record.map(NodeRecord::into_node).transpose().map(|node| _ = self.nodes.insert(NodeKey(key), node)))
    }

    /// `None` once the node is no longer keyed.
    fn set_passing(&mut self, key: u64, record: Option<PassingRecord<'_>>) -> PyResult<()> {
        guard(|| {
            record.map(PassingRecord::into_passing).transpose().map(|it| _ = self.passing.insert(NodeKey(key), it))
        })
    }

    /// Writes the scene as a level file, and returns its diagnostics.
    #[pyo3(signature = (path, schema, allow_missing, cancellation=None))]
    fn export<'py>(
        &mut self,
        py: Python<'py>,
        path: PathBuf,
        schema: &Schema,
        allow_missing: bool,
        cancellation: Option<&Cancellation>,
    ) -> PyResult<Bound<'py, PyAny>> {
        let (scene, schema) = (self.take_scene(), &schema.0);
        let export = || {
            let (level, _) = Translator::translate(scene, schema.clone()).map_err(error)?;
            let is_cancelled = || cancellation.is_some_and(|it| it.0.load(Ordering::Relaxed));
            let written = files::write_unless(&path, &level, schema, allow_missing, &is_cancelled);
            let of_format = written.map_err(|cause| match cause {
                FileError::MissingGeometry { .. } => MissingGeometry::new_err(cause.to_string()),
                FileError::Cancelled { .. } => Cancelled::new_err(cause.to_string()),
                _ => error(cause),
            })?;
            PyResult::Ok([sacbe_level::check(&level, schema), of_format].concat())
        };
        guard(|| serialize(py, &py.detach(export)?))
    }

    /// The diagnostics that an export would give.
    fn check<'py>(&mut self, py: Python<'py>, schema: &Schema) -> PyResult<Bound<'py, PyAny>> {
        let (scene, schema) = (self.take_scene(), &schema.0);
        let check =
            || Translator::translate(scene, schema.clone()).map(|(level, _)| sacbe_level::check(&level, schema));
        guard(|| serialize(py, &py.detach(check).map_err(error)?))
    }

    fn write_cache(&mut self, py: Python<'_>, scene_file: PathBuf) -> PyResult<()> {
        let scene = self.take_scene();
        guard(|| py.detach(|| cache::write(&scene, &scene_file)).map_err(error))
    }
}

impl SceneBatch {
    fn take_scene(&mut self) -> Scene {
        let Self { surroundings, nodes, .. } = std::mem::take(self);
        let Surroundings { settings, referenced_files, problems } = surroundings.unwrap_or_default();
        let nodes = nodes.into_iter().filter_map(|(key, node)| Some((key, node?))).collect();
        Scene { settings, nodes, problems, referenced_files }
    }
}
