//! The Maya-shaped input of translation: nodes with attribute values, connections, matrices and mesh arrays.
//!
//! Values are as Maya's API gives them: centimetres and radians, under long attribute names, at the start of the
//! playback range.

use std::collections::{BTreeMap, HashMap};
use std::path::PathBuf;
use std::sync::Arc;

use glam::DMat4;
use sacbe_level::Diagnostic;
use serde::{Deserialize, Serialize};

use crate::poly_mesh::PolyMesh;

/// Tells the nodes of one [`Scene`] apart. It is never stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct NodeKey(pub u64);

/// Every DAG node but the four startup cameras, and the nodes that those depend on.
#[derive(Clone, Debug, Default)]
pub struct Scene {
    pub settings: Settings,
    pub nodes: HashMap<NodeKey, Node>,
    /// What concerns no single node, such as a missing reference.
    pub problems: Vec<Diagnostic>,
    /// The files of all loaded references, nested ones included.
    pub referenced_files: Vec<PathBuf>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Settings {
    /// `None` until the scene is saved.
    pub file: Option<PathBuf>,
    /// The project that Maya has open. `None` outside Maya.
    pub workspace: Option<PathBuf>,
    pub z_up: bool,
    /// A factor on all distances, from `fileInfo "sacbeScale"`.
    pub scale: f64,
    /// The space of colour attributes, such as `ACEScg`. `None` without colour management.
    pub rendering_space: Option<String>,
    pub frames_per_second: f64,
    /// The first and last frame of the playback range.
    pub playback_range: [f64; 2],
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            file: None,
            workspace: None,
            z_up: false,
            scale: 1.0,
            rendering_space: None,
            frames_per_second: 24.0,
            playback_range: [1.0, 120.0],
        }
    }
}

impl Settings {
    /// The most frames that a clip holds.
    pub const MAX_SAMPLES: usize = 100_000;

    /// The frames at which whatever changes over time is sampled: one apart, from the start of the playback range.
    pub fn sample_frames(&self) -> impl ExactSizeIterator<Item = f64> + use<> {
        let [first, last] = self.playback_range;
        let count = ((last - first + 1e-6) as usize).saturating_add(1).min(Self::MAX_SAMPLES);
        (0..count).map(move |index| first + index as f64)
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Node {
    /// As `nodeType` gives it.
    pub node_type: String,
    /// With its namespace, without a path.
    pub name: String,
    /// `None` in files from before Maya 2016.
    pub uuid: Option<u128>,
    /// The reference nodes through which the node came into the scene, outermost first: each one's UUID in upper case
    /// with hyphens, or its name if it has none.
    pub reference_chain: Vec<String>,
    /// `None` is the world. Several make an instance. Empty for a node outside the DAG.
    pub parents: Vec<Option<NodeKey>>,
    /// Those that [`crate::node_types`] lists for the type, where an absent one has its default, and all top-level
    /// dynamic attributes whose names start with `sacbe`, where none may be absent.
    pub attributes: BTreeMap<String, Attribute>,
    /// The connections into those attributes, by the long name of the very plug: `color`, `colorR`, `uvSets[0]`.
    /// Connections that only drive a number, such as curves and constraints, may be left out.
    pub inputs: BTreeMap<String, Source>,
    /// For each of `attributes` that changes over time, its value at each of [`Settings::sample_frames`].
    pub samples: BTreeMap<String, Vec<Attribute>>,
    /// For any kind of transform, `matrix` times `offsetParentMatrix`: one, or one for each sample frame. Maya's sixteen
    /// numbers, taken as columns. Empty for all other nodes.
    pub matrices: Vec<DMat4>,
    /// A mesh shape's undeformed geometry. Intermediate shapes need none.
    pub mesh: Option<Arc<PolyMesh>>,
    /// A mesh shape's materials, for each of its instances.
    pub shading: Vec<Shading>,
    /// Set by the plug-in where it took something that only Maya can evaluate. The save-time cache keeps such nodes.
    pub evaluated: bool,
    /// What could not be read. Translation fills in the node's path, and reports them if the node is in the level.
    pub problems: Vec<Diagnostic>,
}

/// What a keyed node holds at the playhead, or while the artist drags it. It is never authored.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Passing {
    pub matrix: Option<DMat4>,
    /// Those that are driven.
    pub attributes: BTreeMap<String, Attribute>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Attribute {
    /// Every number and boolean, and the index of a built-in enum.
    Number(f64),
    /// A dynamic `bool`.
    Bool(bool),
    /// A dynamic `long`.
    Integer(i64),
    /// The children of a numeric compound.
    Numbers(Vec<f64>),
    /// A string, where unset is empty, or the label of a dynamic enum.
    Text(String),
    /// A dynamic `message` attribute, single or multi.
    Message,
}

/// The far end of a connection.
#[derive(Clone, Debug, PartialEq)]
pub struct Source {
    /// A startup camera's key is not among the scene's nodes; nor is that of a node whose reference is unloaded.
    pub node: NodeKey,
    /// Its long name: `outColor`, `outColorR`, `outAlpha`, `uvSet[1].uvSetName`. Only those of `file` and `mesh` nodes
    /// are looked at.
    pub attribute: String,
}

/// The materials of one instance of a mesh.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Shading {
    /// The transforms above this instance, from its root down. Empty stands for all instances not otherwise listed.
    pub path: Vec<NodeKey>,
    /// `shadingEngine` nodes.
    pub groups: Vec<NodeKey>,
    /// An index into `groups` for each face, or −1. Empty if the first group has all faces.
    pub face_groups: Vec<i32>,
}
