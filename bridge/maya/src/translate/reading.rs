//! Reads nodes on behalf of one entity, noting which it used and what could not be carried.

use std::collections::HashMap;

use glam::DMat4;
use sacbe_level::{Asset, AssetPath, Code, Diagnostic};

use crate::graph::Graph;
use crate::node_types::{Kind, attributes_of};
use crate::scene::{Attribute, Node, NodeKey, Passing};

/// What translating one entity leaves behind, besides the entity.
#[derive(Default)]
pub(crate) struct Notes {
    /// A change to any of these nodes means translating the entity again.
    pub(crate) nodes: Vec<NodeKey>,
    /// Likewise a change to any of these files, named as the scene names them.
    pub(crate) files: Vec<String>,
    pub(crate) assets: Vec<(String, Asset)>,
    pub(crate) diagnostics: Vec<Diagnostic>,
}

pub(crate) struct Reading<'a> {
    pub(crate) graph: &'a Graph,
    /// The DAG path of the entity.
    pub(crate) path: &'a [NodeKey],
    /// The index of the sample to read from whatever is keyed.
    pub(crate) sample: usize,
    /// Read in place of what is authored, for a pose.
    pub(crate) passing: Option<&'a HashMap<NodeKey, Passing>>,
    pub(crate) notes: Notes,
}

impl<'a> Reading<'a> {
    pub(crate) fn new(graph: &'a Graph, path: &'a [NodeKey]) -> Self {
        Self { graph, path, sample: 0, passing: None, notes: Notes::default() }
    }

    pub(crate) fn node(&mut self, key: NodeKey) -> Option<View<'a>> {
        if !self.notes.nodes.contains(&key) {
            self.notes.nodes.push(key);
        }
        let passing = self.passing.and_then(|all| all.get(&key));
        self.graph.node(key).map(|node| View { key, node, sample: self.sample, passing })
    }

    /// The node that feeds `plug`, and the attribute that it feeds it from. Curves only drive a number.
    pub(crate) fn source(&mut self, of: View<'a>, plug: &str) -> Option<(View<'a>, &'a str)> {
        let source = of.node.inputs.get(plug)?;
        let from = self.node(source.node).filter(|from| !from.node.node_type.starts_with("animCurve"))?;
        Some((from, &source.attribute))
    }

    pub(crate) fn report(&mut self, code: Code, on: View<'_>, field: &str, message: impl Into<String>) {
        let diagnostic = Diagnostic::new(code, message);
        self.add(on, if field.is_empty() { diagnostic } else { diagnostic.on_field(field) });
    }

    /// Names the node by its path, if it is this entity's transform or one of its shapes.
    pub(crate) fn add(&mut self, on: View<'_>, diagnostic: Diagnostic) {
        let name = match self.path.last() {
            Some(own) if *own == on.key => self.graph.path_text(self.path),
            Some(own) if on.node.parents.contains(&Some(*own)) => {
                self.graph.path_text(&[self.path, &[on.key]].concat())
            }
            _ => on.node.name.clone(),
        };
        let diagnostic = diagnostic.on_node(name);
        if !self.notes.diagnostics.contains(&diagnostic) {
            self.notes.diagnostics.push(diagnostic);
        }
    }

    pub(crate) fn use_asset(&mut self, name: String, asset: &Asset) -> AssetPath {
        if self.notes.assets.iter().all(|(used, _)| *used != name) {
            self.notes.assets.push((name.clone(), asset.clone()));
        }
        AssetPath(name)
    }
}

/// A node's attributes at one sample, with Maya's defaults for those that are absent.
#[derive(Clone, Copy)]
pub(crate) struct View<'a> {
    pub(crate) key: NodeKey,
    pub(crate) node: &'a Node,
    sample: usize,
    passing: Option<&'a Passing>,
}

impl<'a> View<'a> {
    pub(crate) fn get(self, name: &str) -> Option<&'a Attribute> {
        let sampled = self.node.samples.get(name).and_then(|samples| samples.get(self.sample));
        self.passing.and_then(|it| it.attributes.get(name)).or(sampled).or_else(|| self.node.attributes.get(name))
    }

    pub(crate) fn matrix(self) -> DMat4 {
        let sampled = self.node.matrices.get(self.sample).or(self.node.matrices.last()).copied();
        self.passing.and_then(|passing| passing.matrix).or(sampled).unwrap_or_default()
    }

    pub(crate) fn default_of(self, name: &str) -> Option<Kind> {
        attributes_of(&self.node.node_type, self.node.role()).find(|info| info.long == name).map(|info| info.kind)
    }

    /// A single number fills all `N` places. One that is not finite reads as the default; see [`Self::not_finite`].
    pub(crate) fn numbers<const N: usize>(self, name: &str) -> [f64; N] {
        let stored = match self.get(name) {
            Some(Attribute::Number(number)) => Some([*number; N]),
            Some(Attribute::Bool(flag)) => Some([f64::from(*flag); N]),
            Some(Attribute::Integer(whole)) => Some([*whole as f64; N]),
            Some(Attribute::Numbers(numbers)) => numbers.first_chunk().copied(),
            _ => None,
        };
        stored.filter(|numbers| numbers.iter().all(fits_f32)).unwrap_or_else(|| self.default_numbers(name))
    }

    pub(crate) fn default_numbers<const N: usize>(self, name: &str) -> [f64; N] {
        std::array::from_fn(|index| match self.default_of(name) {
            Some(Kind::Number(number) | Kind::Distance(number) | Kind::Angle(number)) => number,
            Some(Kind::Pair(pair)) => pair[index % 2],
            Some(Kind::Triple(triple) | Kind::Point(triple)) => triple[index % 3],
            _ => 0.0,
        })
    }

    pub(crate) fn number(self, name: &str) -> f64 {
        self.numbers::<1>(name)[0]
    }

    pub(crate) fn flag(self, name: &str) -> bool {
        self.number(name) != 0.0
    }

    pub(crate) fn text(self, name: &str) -> &'a str {
        match self.get(name) {
            Some(Attribute::Text(text)) => text,
            _ => "",
        }
    }

    /// Maya's own attributes that hold NaN, or a number too large for the engine.
    pub(crate) fn not_finite(self) -> impl Iterator<Item = &'a String> {
        let is_bad = |attribute: &Attribute| match attribute {
            Attribute::Number(number) => !fits_f32(number),
            Attribute::Numbers(numbers) => !numbers.iter().all(fits_f32),
            _ => false,
        };
        let bad = self.node.attributes.iter().filter(move |(_, attribute)| is_bad(attribute));
        bad.map(|(name, _)| name).filter(move |name| self.default_of(name).is_some())
    }
}

fn fits_f32(number: &f64) -> bool {
    (*number as f32).is_finite()
}
