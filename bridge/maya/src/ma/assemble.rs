//! Turns the graph into a [`Scene`]: the DAG, and the nodes that its attributes depend on.

use std::collections::HashMap;

use sacbe_level::{Code, Diagnostic};

use super::attribute::{Attr, Part, WIDTH};
use super::dag::Dag;
use super::dynamic::{Dynamic, DynamicKind, enum_fields};
use super::evaluate::{Evaluator, Track};
use super::graph::{Graph, Id, Input};
use super::{ReadError, mesh, plug, settings, transform};
use crate::node_types::{AttributeInfo, Kind, Role, attributes_of};
use crate::scene::{Attribute, Node, Scene, Source};

pub(super) fn scene(graph: &Graph<'_>) -> Result<Scene, ReadError> {
    let dag = Dag::new(graph)?;
    let mut problems = graph.problems.clone();
    let settings = settings::read(graph, &mut problems);
    let evaluator = Evaluator::new(graph, &dag, &settings);
    let mut wanted: Vec<_> = graph.ids().filter(|&id| dag.role(id) != Role::Other && dag.is_included(id)).collect();
    let mut shapes = mesh::read_shapes(&evaluator, &wanted);
    let (chains, ik_joints) = (reference_chains(graph), transform::ik_joints(graph));
    let mut nodes = HashMap::with_capacity(wanted.len() + 64);
    // The save-time cache can assign any of these to a mesh that the reader declined.
    wanted.extend(graph.ids().filter(|&id| graph[id].node_type == "shadingEngine"));
    wanted.reverse();
    while let Some(id) = wanted.pop() {
        if !dag.is_included(id) || nodes.contains_key(&id.key()) {
            continue;
        }
        let mut node = NodeReader::read(&evaluator, id);
        node.reference_chain = chains[graph[id].scope].clone();
        node.problems.extend(ik_joints.get(&id).map(|&handle| evaluator.needs_maya(handle, "rotate")));
        if let Some(shape) = shapes.remove(&id) {
            (node.mesh, node.shading) = (shape.mesh, shape.shading);
            node.problems.extend(shape.problems);
        }
        node.problems.sort();
        node.problems.dedup();
        let groups = node.shading.iter().flat_map(|shading| &shading.groups);
        wanted.extend(node.inputs.values().map(|source| &source.node).chain(groups).map(|key| Id(key.0 as u32)));
        nodes.insert(id.key(), node);
    }
    let referenced_files = graph.files.files[1..].iter().map(|file| file.source.path.clone()).collect();
    Ok(Scene { settings, nodes, problems, referenced_files })
}

/// Each scope's [`Node::reference_chain`].
fn reference_chains(graph: &Graph<'_>) -> Vec<Vec<String>> {
    let mut chains = vec![Vec::new(); graph.files.scopes.len()];
    for (index, scope) in graph.files.scopes.iter().enumerate() {
        let Some(parent) = scope.parent else { continue };
        let link = match graph.reference_nodes[index].and_then(|id| graph[id].uuid) {
            Some(uuid) => {
                let digits = format!("{uuid:032X}");
                [0..8, 8..12, 12..16, 16..20, 20..32].map(|range| &digits[range]).join("-")
            }
            None => graph.full_name(parent, &scope.reference_node).into_owned(),
        };
        chains[index] = chains[parent].iter().cloned().chain([link]).collect();
    }
    chains
}

/// Whether nodes of this type exist to animate numbers, as opposed to being part of a shading network.
fn drives_numbers(node_type: &str) -> bool {
    let others = ["expression", "unitConversion", "pairBlend", "blendWeighted", "character", "mute", "time"];
    node_type.starts_with("anim") || node_type.ends_with("Constraint") || others.contains(&node_type)
}

struct NodeReader<'e, 'g, 'a> {
    evaluator: &'e Evaluator<'g, 'a>,
    id: Id,
    node: Node,
}

impl<'a> NodeReader<'_, '_, 'a> {
    fn read(evaluator: &Evaluator<'_, 'a>, id: Id) -> Node {
        let (raw, role) = (&evaluator.graph[id], evaluator.dag.role(id));
        let is_included = |parent: &&Option<Id>| parent.is_none_or(|parent| evaluator.dag.is_included(parent));
        let mut node = Node {
            node_type: raw.node_type.into(),
            name: raw.name.to_string(),
            uuid: raw.uuid,
            parents: raw.parents.iter().filter(is_included).map(|parent| parent.map(Id::key)).collect(),
            ..Node::default()
        };
        if role == Role::Transform {
            node.matrices = transform::matrices(evaluator, id, &mut node.problems);
            node.parents.extend(raw.parents.is_empty().then_some(None));
        }
        let mut reader = NodeReader { evaluator, id, node };
        for info in attributes_of(raw.node_type, role) {
            reader.built_in(info);
        }
        for dynamic in raw.dynamic.iter().filter(|dynamic| !dynamic.is_child && dynamic.long.starts_with("sacbe")) {
            reader.dynamic(dynamic);
        }
        reader.node
    }

    fn built_in(&mut self, info: &AttributeInfo) {
        let raw = &self.evaluator.graph[self.id];
        // Some types, such as StingrayPBS, declare their attributes in the file, defaults included.
        let declared = raw.dynamic.iter().find(|dynamic| dynamic.long == info.long);
        let mut attr = declared.map_or_else(|| Attr::built_in(info), Attr::dynamic);
        let files = self.evaluator.graph.files;
        let older_default = files.files[files.scopes[raw.scope].file].older_default(raw.node_type, info.long);
        if let Some(default) = older_default {
            attr.default = [default; WIDTH];
        }
        match info.kind {
            Kind::Input => self.connections(&attr),
            Kind::Text(_) => self.text(&attr, false),
            _ => {
                let track = self.evaluator.track(self.id, &attr, &mut self.node.problems);
                let takes_textures = self.evaluator.dag.role(self.id) == Role::Other || info.long == "color";
                for &(part, input, driver) in &track.unfollowed {
                    if takes_textures && !drives_numbers(self.evaluator.graph[input.source].node_type) {
                        self.connect(attr.long_name(part), &input);
                    } else {
                        self.node.problems.push(self.evaluator.needs_maya(driver, attr.long));
                    }
                }
                if !track.is_default || declared.is_some() || older_default.is_some() {
                    self.values(&attr, &track, |values| match attr.width() {
                        1 if info.long.ends_with("isibility") => Attribute::Number(f64::from(values[0] != 0.0)),
                        1 => Attribute::Number(values[0]),
                        width => Attribute::Numbers(values[..width].into()),
                    });
                }
            }
        }
    }

    fn dynamic(&mut self, dynamic: &Dynamic) {
        let attr = Attr::dynamic(dynamic);
        match &dynamic.kind {
            DynamicKind::Text => return self.text(&attr, true),
            DynamicKind::Message => {
                self.node.attributes.insert(attr.long.into(), Attribute::Message);
                return self.connections(&attr);
            }
            DynamicKind::Other | DynamicKind::Compound if !(1..=WIDTH).contains(&dynamic.children.len()) => {
                let problem = Diagnostic::new(Code::BadValue, "this type of attribute cannot hold a component's field");
                return self.node.problems.push(problem.on_field(attr.long));
            }
            _ => {}
        }
        let track = self.evaluator.driven(self.id, &attr, &mut self.node.problems);
        self.values(&attr, &track, |values| match &dynamic.kind {
            DynamicKind::Bool => Attribute::Bool(values[0] != 0.0),
            DynamicKind::Integer => Attribute::Integer(values[0].round() as i64),
            // An index without a label stays a number, which translation refuses by name.
            DynamicKind::Enum(labels) => enum_fields(labels)
                .find(|&(_, value)| value == values[0].round() as i64)
                .map_or(Attribute::Number(values[0]), |(label, _)| Attribute::Text(label.into())),
            DynamicKind::Number(_) => Attribute::Number(values[0]),
            _ => Attribute::Numbers(values[..attr.width()].into()),
        });
    }

    fn values(&mut self, attr: &Attr<'_>, track: &Track<'_>, convert: impl Fn([f64; WIDTH]) -> Attribute) {
        let samples = self.evaluator.sample(track.is_keyed(), &mut self.node.problems, |_, at| convert(track.at(at)));
        self.node.attributes.insert(attr.long.into(), samples[0].clone());
        if samples.len() > 1 {
            self.node.samples.insert(attr.long.into(), samples);
        }
    }

    fn text(&mut self, attr: &Attr<'_>, is_required: bool) {
        let raw = &self.evaluator.graph[self.id];
        let set = raw.sets.iter().rfind(|set| attr.part(set.plug).is_some());
        if set.is_some() || is_required {
            let text = set.and_then(|set| set.words().next()).map(|word| word.text().into_owned());
            self.node.attributes.insert(attr.long.into(), Attribute::Text(text.unwrap_or_default()));
        }
        if let Some(input) = raw.inputs.iter().find(|input| attr.part(input.plug).is_some()) {
            self.node.problems.push(self.evaluator.needs_maya(input.source, attr.long));
        }
    }

    /// Records the connections into `attr`, its children and its elements.
    fn connections(&mut self, attr: &Attr<'_>) {
        for input in &self.evaluator.graph[self.id].inputs {
            let (name, element) = input.plug.split_at(input.plug.find('[').unwrap_or(input.plug.len()));
            match attr.part(name) {
                Some(Part::Whole) => self.connect(format!("{}{element}", attr.long), input),
                Some(part) => self.connect(attr.long_name(part), input),
                None => {}
            }
        }
    }

    fn connect(&mut self, plug: String, input: &Input<'_>) {
        let attribute = plug::long_output(self.evaluator.graph[input.source].node_type, input.source_plug);
        self.node.inputs.insert(plug, Source { node: input.source.key(), attribute });
    }
}
