use glam::DVec3;
use pyo3::prelude::*;
use sacbe_maya::scene::{NodeKey, Settings};
use sacbe_maya::translate;

use super::record::NodeRecord;
use super::schema::Schema;
use crate::error::guard;

type Point = (f64, f64, f64);
/// A colour, and two points for each line.
type Lines = ((f32, f32, f32), Vec<Point>);

#[pyclass(module = "sacbe._native")]
pub(super) struct GizmoScene(translate::GizmoScene);

#[pymethods]
impl GizmoScene {
    #[new]
    fn new(schema: &Schema, z_up: bool, scale: f64) -> PyResult<Self> {
        guard(|| {
            Ok(Self(translate::GizmoScene::new(Settings { z_up, scale, ..Settings::default() }, schema.0.clone())))
        })
    }

    fn set_node(&mut self, key: u64, record: Option<NodeRecord<'_>>, bounds: Option<[[f64; 3]; 2]>) -> PyResult<()> {
        guard(|| {
            let node = record.map(NodeRecord::into_node).transpose()?;
            self.0.set_node(NodeKey(key), node, bounds.map(|corners| corners.map(DVec3::from)));
            Ok(())
        })
    }

    /// The entity's origin and lines, in Maya's world.
    fn draw(&self, path: Vec<u64>) -> PyResult<Option<(Point, Vec<Lines>)>> {
        let path: Vec<_> = path.into_iter().map(NodeKey).collect();
        guard(|| {
            Ok(self.0.draw(&path).map(|(origin, drawings)| {
                let points = |lines: Vec<[DVec3; 2]>| lines.into_iter().flatten().map(Point::from).collect();
                (origin.into(), drawings.into_iter().map(|it| (it.color.into(), points(it.lines))).collect())
            }))
        })
    }
}
