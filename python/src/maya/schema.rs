use std::path::PathBuf;
use std::sync::Arc;

use pyo3::prelude::*;
use sacbe_level::components::BUILT_IN;
use sacbe_maya::layout;
use sacbe_maya::project::Project;

use crate::convert::serialize;
use crate::error::{error, guard};

#[pyclass(module = "sacbe._native", frozen, eq)]
#[derive(PartialEq)]
pub(super) struct Schema(pub(super) Arc<sacbe_level::Schema>);

#[pymethods]
impl Schema {
    #[staticmethod]
    fn builtin() -> PyResult<Self> {
        guard(|| Ok(Self(sacbe_level::Schema::builtin().into())))
    }

    #[staticmethod]
    fn read(path: PathBuf) -> PyResult<Self> {
        guard(|| sacbe_level::Schema::read(&path).map(|schema| Self(schema.into())).map_err(error))
    }

    fn write(&self, path: PathBuf) -> PyResult<bool> {
        guard(|| self.0.write(&path).map_err(error))
    }

    #[getter]
    fn game(&self) -> &str {
        &self.0.game
    }

    /// Those that an artist can add, by name, each in the form of `Link.schema`.
    fn components<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        let added_by_hand = self.0.components.iter().filter(|(name, _)| !BUILT_IN.contains(&name.as_str()));
        guard(|| serialize(py, &added_by_hand.collect::<std::collections::BTreeMap<_, _>>()))
    }

    /// The attributes that store `component`, as `layout::AttributePlan`s.
    fn plan<'py>(&self, py: Python<'py>, component: &str) -> PyResult<Bound<'py, PyAny>> {
        let unknown = || error(format!("the game {:?} has no component {component:?}", self.0.game));
        guard(|| {
            serialize(
                py,
                &layout::plan(component, self.0.components.get(component).ok_or_else(unknown)?).map_err(error)?,
            )
        })
    }
}

/// The folder of the Maya project that a scene belongs to.
#[pyfunction]
pub(super) fn project_root(scene_file: Option<PathBuf>, workspace: Option<PathBuf>) -> PyResult<PathBuf> {
    guard(|| Ok(Project::around(scene_file.as_deref(), workspace.as_deref()).root))
}
