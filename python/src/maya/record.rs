//! The plug-in's records, in `sacbe_maya/scene/records.py`, as translation's input.

use std::collections::BTreeMap;
use std::path::PathBuf;

use glam::DMat4;
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyFloat, PyInt, PyString};
use sacbe_level::{Diagnostic, EntityId};
use sacbe_maya::scene::{Attribute, Node, NodeKey, Passing, Settings, Shading, Source};

use super::mesh::{MeshRecord, Words};
use crate::error::error;

#[derive(FromPyObject)]
pub(super) struct NodeRecord<'py> {
    node_type: String,
    name: String,
    uuid: String,
    reference_chain: Vec<String>,
    parents: Vec<Option<u64>>,
    attributes: BTreeMap<String, Bound<'py, PyAny>>,
    inputs: BTreeMap<String, (u64, String)>,
    samples: BTreeMap<String, Vec<Bound<'py, PyAny>>>,
    matrices: Vec<[f64; 16]>,
    mesh: Option<MeshRecord<'py>>,
    shading: Vec<(Vec<u64>, Vec<u64>, Words<'py>)>,
    evaluated: bool,
    problems: Vec<(String, String)>,
}

impl NodeRecord<'_> {
    pub(super) fn into_node(self) -> PyResult<Node> {
        let keys = |keys: Vec<u64>| keys.into_iter().map(NodeKey).collect();
        let mut node = Node {
            node_type: self.node_type,
            name: self.name,
            uuid: EntityId::parse(&self.uuid).map(|uuid| uuid.0),
            reference_chain: self.reference_chain,
            parents: self.parents.into_iter().map(|parent| parent.map(NodeKey)).collect(),
            matrices: self.matrices.iter().map(DMat4::from_cols_array).collect(),
            mesh: self.mesh.map(|mesh| mesh.into_poly_mesh().into()),
            evaluated: self.evaluated,
            problems: diagnostics(self.problems)?,
            ..Node::default()
        };
        for (name, value) in self.attributes {
            node.attributes.insert(name, attribute(&value)?);
        }
        for (plug, (key, attribute)) in self.inputs {
            node.inputs.insert(plug, Source { node: NodeKey(key), attribute });
        }
        // Something upstream is keyed, but that need not reach every attribute.
        for (name, values) in self.samples {
            let values: Vec<_> = values.iter().map(attribute).collect::<PyResult<_>>()?;
            node.samples.extend(varies(&values).then_some((name, values)));
        }
        if !varies(&node.matrices) {
            node.matrices.truncate(1);
        }
        for (path, groups, faces) in self.shading {
            node.shading.push(Shading { path: keys(path), groups: keys(groups), face_groups: faces.to_vec() });
        }
        Ok(node)
    }
}

/// A matrix, if the node has one, and its driven attributes.
#[derive(FromPyObject)]
pub(super) struct PassingRecord<'py>(Option<[f64; 16]>, BTreeMap<String, Bound<'py, PyAny>>);

impl PassingRecord<'_> {
    pub(super) fn into_passing(self) -> PyResult<Passing> {
        let attributes = self.1.into_iter().map(|(name, value)| Ok((name, attribute(&value)?)));
        Ok(Passing {
            matrix: self.0.as_ref().map(DMat4::from_cols_array),
            attributes: attributes.collect::<PyResult<_>>()?,
        })
    }
}

fn varies<T: PartialEq>(samples: &[T]) -> bool {
    samples.windows(2).any(|pair| pair[0] != pair[1])
}

fn attribute(value: &Bound<'_, PyAny>) -> PyResult<Attribute> {
    Ok(match () {
        () if value.is_instance_of::<PyFloat>() => Attribute::Number(value.extract()?),
        () if value.is_instance_of::<PyBool>() => Attribute::Bool(value.extract()?),
        () if value.is_instance_of::<PyInt>() => Attribute::Integer(value.extract()?),
        () if value.is_instance_of::<PyString>() => Attribute::Text(value.cast::<PyString>()?.to_string_lossy().into()),
        () if value.is_none() => Attribute::Message,
        () => Attribute::Numbers(value.extract()?),
    })
}

fn diagnostics(problems: Vec<(String, String)>) -> PyResult<Vec<Diagnostic>> {
    let diagnostic = |(code, message): (String, String)| {
        Ok(Diagnostic::new(serde_json::from_value(code.into()).map_err(error)?, message))
    };
    problems.into_iter().map(diagnostic).collect()
}

#[derive(FromPyObject)]
pub(super) struct SurroundingsRecord {
    file: Option<PathBuf>,
    workspace: Option<PathBuf>,
    z_up: bool,
    scale: f64,
    rendering_space: Option<String>,
    frames_per_second: f64,
    playback_range: [f64; 2],
    referenced_files: Vec<PathBuf>,
    problems: Vec<(String, String)>,
}

/// All of a scene but its nodes.
#[derive(Clone, Default)]
pub(super) struct Surroundings {
    pub(super) settings: Settings,
    pub(super) referenced_files: Vec<PathBuf>,
    pub(super) problems: Vec<Diagnostic>,
}

impl SurroundingsRecord {
    pub(super) fn into_surroundings(self) -> PyResult<Surroundings> {
        let Self { file, workspace, z_up, scale, rendering_space, frames_per_second, playback_range, .. } = self;
        Ok(Surroundings {
            settings: Settings { file, workspace, z_up, scale, rendering_space, frames_per_second, playback_range },
            referenced_files: self.referenced_files,
            problems: diagnostics(self.problems)?,
        })
    }
}
