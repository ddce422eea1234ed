//! The hierarchy: which nodes are transforms and shapes, which of them a scene includes, and how instances are numbered.

use std::collections::HashMap;

use super::graph::{Graph, Id, Node, Origin};
use super::{ReadError, limits};
use crate::node_types::Role;

/// Types that derive from `transform`, besides constraints and fields. Others show it by having children.
const TRANSFORM_TYPES: [&str; 17] = [
    "transform",
    "joint",
    "ikHandle",
    "ikEffector",
    "lodGroup",
    "place3dTexture",
    "fosterParent",
    "dagContainer",
    "assemblyReference",
    "assemblyDefinition",
    "hikIKEffector",
    "hikFKJoint",
    "pointEmitter",
    "fluidEmitter",
    "instancer",
    "nucleus",
    "unknownTransform",
];

pub(super) fn role_by_type(node: &Node<'_>) -> Role {
    let is_constraint = node.node_type.ends_with("Constraint") && node.node_type != "dynamicConstraint";
    if TRANSFORM_TYPES.contains(&node.node_type) || is_constraint || node.node_type.ends_with("Field") {
        Role::Transform
    } else if node.parents.is_empty() {
        Role::Other
    } else {
        Role::Shape
    }
}

#[derive(Clone, Copy)]
struct Place {
    role: Role,
    is_included: bool,
    paths: u64,
    depth: u32,
}

/// Maya numbers a node's instances parent by parent.
#[derive(Default)]
struct Instances {
    /// The number of the first instance under each parent, in the parents' order.
    firsts: Vec<u64>,
    first_by_parent: HashMap<Option<Id>, u64>,
}

pub(super) struct Dag {
    places: Vec<Place>,
    instanced: HashMap<Id, Instances>,
}

impl Dag {
    pub(super) fn new(graph: &Graph<'_>) -> Result<Self, ReadError> {
        let place = |node| Place { role: role_by_type(node), is_included: true, paths: 1, depth: 1 };
        let mut dag = Self { places: graph.nodes.iter().map(place).collect(), instanced: HashMap::new() };
        let mut children = vec![Vec::new(); graph.nodes.len()];
        for id in graph.ids() {
            for parent in graph[id].parents.iter().flatten() {
                children[parent.0 as usize].push(id);
            }
        }
        let mut parents_left: Vec<_> = graph.nodes.iter().map(|node| node.parents.iter().flatten().count()).collect();
        let mut ready: Vec<_> = graph.ids().filter(|id| parents_left[id.0 as usize] == 0).collect();
        let mut instances = 0;
        while let Some(id) = ready.pop() {
            let own_children = &children[id.0 as usize];
            let place = dag.place(graph, id, own_children);
            instances += place.paths - 1;
            if instances > limits::INSTANCES {
                return Err(graph.error(id, format!("the scene has more than {} instances", limits::INSTANCES)));
            }
            if place.depth > limits::DAG_DEPTH {
                return Err(graph.error(id, format!("the hierarchy is more than {} deep", limits::DAG_DEPTH)));
            }
            dag.places[id.0 as usize] = place;
            for child in own_children {
                parents_left[child.0 as usize] -= 1;
                ready.extend((parents_left[child.0 as usize] == 0).then_some(*child));
            }
        }
        match graph.ids().find(|id| parents_left[id.0 as usize] > 0) {
            Some(id) => Err(graph.error(id, format!("the parents of {} form a cycle", graph[id].name))),
            None => Ok(dag),
        }
    }

    /// The place of a node whose parents have theirs.
    fn place(&mut self, graph: &Graph<'_>, id: Id, children: &[Id]) -> Place {
        let node = &graph[id];
        let is_startup_camera = |id: Id| graph[id].origin == Origin::Shared && graph[id].node_type == "camera";
        let is_left_out = match node.origin {
            Origin::Detached | Origin::Absent => true,
            // A startup camera's transform stays if something else hangs from it.
            _ if !children.is_empty() => children.iter().all(|&child| is_startup_camera(child)),
            // Maya deletes a foster parent once the reference has taken its children.
            _ => is_startup_camera(id) || node.node_type == "fosterParent",
        };
        let role = if children.is_empty() { self.role(id) } else { Role::Transform };
        let mut place = Place { role, is_included: node.parents.is_empty(), paths: 0, depth: 1 };
        for parent in &node.parents {
            if node.parents.len() > 1 {
                let instances = self.instanced.entry(id).or_default();
                instances.firsts.push(place.paths);
                instances.first_by_parent.insert(*parent, place.paths);
            }
            let above = parent.map(|parent| self.places[parent.0 as usize]);
            place.paths += above.map_or(1, |above| above.paths);
            place.depth = place.depth.max(above.map_or(1, |above| above.depth + 1));
            place.is_included |= above.is_none_or(|above| above.is_included);
        }
        Place { is_included: place.is_included && !is_left_out, paths: place.paths.max(1), ..place }
    }

    pub(super) fn role(&self, id: Id) -> Role {
        self.places[id.0 as usize].role
    }

    pub(super) fn is_included(&self, id: Id) -> bool {
        self.places[id.0 as usize].is_included
    }

    pub(super) fn path_count(&self, id: Id) -> u64 {
        self.places[id.0 as usize].paths
    }

    /// The number of the first instance of `id` whose path ends in `ancestors`.
    pub(super) fn instance_number(&self, id: Id, ancestors: &[Id]) -> u64 {
        let children = ancestors.iter().skip(1).chain([&id]);
        let first = |(parent, child): (&Id, &Id)| self.instanced.get(child)?.first_by_parent.get(&Some(*parent));
        ancestors.iter().zip(children).filter_map(first).sum()
    }

    /// The transforms above an instance, from its root down.
    pub(super) fn instance_path(&self, graph: &Graph<'_>, mut id: Id, mut number: u64) -> Vec<Id> {
        let mut path = Vec::new();
        loop {
            let firsts = self.instanced.get(&id).map_or(&[0][..], |instances| &instances.firsts);
            let index = firsts.partition_point(|&first| first <= number).saturating_sub(1);
            let Some(&Some(parent)) = graph[id].parents.get(index) else { break };
            (id, number) = (parent, number - firsts[index]);
            path.push(parent);
        }
        path.reverse();
        path
    }
}
