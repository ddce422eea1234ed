use std::path::PathBuf;
use std::sync::Arc;

use pyo3::prelude::*;
use sacbe_level::components::BUILT_IN;
use sacbe_maya::project::Project;
use sacbe_maya::{fields, layout};

use crate::convert::{serialize, to_json};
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

    /// The components in a node's `fields::Attributes`, as `fields::Stored`.
    fn stored<'py>(&self, attributes: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyAny>> {
        guard(|| {
            let found = to_json(attributes).map_err(|cause| error(cause.describe("")))?;
            let found = found.as_object().ok_or_else(|| error("expected attributes by name"))?;
            serialize(attributes.py(), &fields::read(&self.0, found))
        })
    }

    /// How to store `value`, as a `fields::Write`. Paths below `project` become relative to it.
    fn to_write<'py>(
        &self,
        component: &str,
        field: &str,
        value: &Bound<'py, PyAny>,
        project: Option<PathBuf>,
        strict: bool,
    ) -> PyResult<Bound<'py, PyAny>> {
        guard(|| {
            let given = to_json(value).map_err(|cause| error(cause.describe(&format!("{component}.{field}"))))?;
            let project = project.map(|root| Project::around(None, Some(&root)));
            let write = fields::write(&self.0, project.as_ref(), (component, field), &given, strict);
            serialize(value.py(), &write.map_err(error)?)
        })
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
