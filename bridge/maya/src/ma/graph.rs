//! The nodes of a scene as its statements leave them. Values stay text until something needs them.

use std::borrow::Cow;
use std::collections::HashMap;
use std::ops::{Index, IndexMut};

use sacbe_level::Diagnostic;

use super::dynamic::Dynamic;
use super::files::{File, Files};
use super::words::Words;
use super::{ReadError, plug};
use crate::scene::NodeKey;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Id(pub u32);

impl Id {
    pub(super) fn key(self) -> NodeKey {
        NodeKey(self.0.into())
    }
}

/// A `setAttr` statement or edit.
pub(super) struct Set<'a> {
    /// Always a slice of the file that holds the statement.
    pub plug: &'a str,
    pub values: Cow<'a, str>,
    pub file: &'a File,
}

impl Set<'_> {
    pub(super) fn words(&self) -> Words<'_> {
        Words::new(&self.values)
    }

    /// A message that gives the file and the line that `words` has reached.
    pub(super) fn fault(&self, words: &Words<'_>, cause: impl AsRef<str>) -> String {
        let source = &self.file.source;
        let place = if source.holds(words.here()) { words.here() } else { self.plug };
        source.error(place, format!("in .{}, {}", self.plug, cause.as_ref())).to_string()
    }
}

/// A connection, held by the node that it leads into.
#[derive(Clone, Copy)]
pub(super) struct Input<'a> {
    pub plug: &'a str,
    pub source: Id,
    pub source_plug: &'a str,
}

/// A connection from a shape's `instObjGroups` to a set, held by the shape.
pub(super) struct Membership<'a> {
    pub plug: &'a str,
    /// The nodes above the shape, as far as the statement names them.
    pub ancestors: Vec<Id>,
    pub set: Id,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Origin {
    #[default]
    Created,
    /// `createNode -s`, as the startup cameras are.
    Shared,
    /// Maya makes it before it reads a file.
    BuiltIn,
    /// Below a shape, or below a node that is absent.
    Detached,
    /// Named by a connection, but in no file that was loaded.
    Absent,
}

#[derive(Default)]
pub(super) struct Node<'a> {
    pub node_type: &'a str,
    pub name: Cow<'a, str>,
    pub uuid: Option<u128>,
    pub scope: usize,
    pub origin: Origin,
    /// The statement that made the node.
    pub statement: &'a str,
    /// Empty until the node is known to be in the DAG. `None` is the world.
    pub parents: Vec<Option<Id>>,
    pub sets: Vec<Set<'a>>,
    pub dynamic: Vec<Dynamic>,
    pub inputs: Vec<Input<'a>>,
    /// The `gid` inputs of `instObjGroups`, where `set` is the `groupId` node.
    pub group_ids: Vec<Membership<'a>>,
    pub memberships: Vec<Membership<'a>>,
    /// The node made before this one that has the same name.
    namesake: Option<Id>,
    name_number: u32,
}

impl<'a> Node<'a> {
    pub(super) fn new(
        node_type: &'a str,
        name: Cow<'a, str>,
        origin: Origin,
        scope: usize,
        statement: &'a str,
    ) -> Self {
        Self { node_type, name, origin, scope, statement, ..Self::default() }
    }

    /// The last statement that sets the attribute with this short name.
    pub(super) fn set(&self, short: &str) -> Option<&Set<'a>> {
        self.sets.iter().rfind(|set| plug::matching(set.plug, [short]).is_some())
    }

    pub(super) fn number(&self, short: &str) -> Option<f64> {
        self.set(short)?.words().double()
    }

    pub(super) fn text(&self, short: &str) -> Option<Cow<'_, str>> {
        Some(self.set(short)?.words().next()?.text())
    }

    /// The UV set that a history node makes or edits. Its long name has another short one on a mesh.
    pub(super) fn uv_set_name(&self) -> Option<Cow<'_, str>> {
        self.text("uvs").or_else(|| self.text("uvsn"))
    }

    pub(super) fn input(&self, short: &str) -> Option<&Input<'a>> {
        self.inputs.iter().rfind(|input| plug::matching(input.plug, [short]).is_some())
    }

    /// The node as messages name it.
    pub(super) fn describe(&self) -> String {
        match self.origin {
            Origin::Absent => format!("{} (which is not in the scene)", self.name),
            _ => format!("{} ({})", self.name, self.node_type),
        }
    }
}

pub(super) struct Graph<'a> {
    pub files: &'a Files,
    pub nodes: Vec<Node<'a>>,
    /// The reference node of each scope.
    pub reference_nodes: Vec<Option<Id>>,
    /// The top file's `fileInfo` pairs.
    pub file_info: HashMap<&'a str, Cow<'a, str>>,
    /// The year in the top file's `requires maya`.
    pub maya_year: Option<u32>,
    pub problems: Vec<Diagnostic>,
    /// Each name's number, and the last node to take it.
    names: HashMap<Cow<'a, str>, (u32, Id)>,
    children: HashMap<(Option<Id>, u32), Id>,
}

impl<'a> Graph<'a> {
    pub(super) fn new(files: &'a Files) -> Self {
        Self {
            files,
            nodes: Vec::new(),
            reference_nodes: vec![None; files.scopes.len()],
            file_info: HashMap::new(),
            maya_year: None,
            problems: files.problems.clone(),
            names: HashMap::new(),
            children: HashMap::new(),
        }
    }

    pub(super) fn ids(&self) -> impl Iterator<Item = Id> + use<> {
        (0..self.nodes.len() as u32).map(Id)
    }

    /// An error at the statement that made a node.
    pub(super) fn error(&self, id: Id, cause: String) -> ReadError {
        self.files.files[self.files.scopes[self[id].scope].file].source.error(self[id].statement, cause)
    }

    pub(super) fn add(&mut self, node: Node<'a>, parent: Option<Id>) -> Id {
        let (id, unused_number) = (Id(self.nodes.len() as u32), self.names.len() as u32);
        let (name_number, last) = self.names.entry(node.name.clone()).or_insert((unused_number, id));
        let (name_number, namesake) = (*name_number, Some(std::mem::replace(last, id)).filter(|&other| other != id));
        self.nodes.push(Node { namesake, name_number, parents: parent.map(Some).into_iter().collect(), ..node });
        self.children.insert((parent, name_number), id);
        id
    }

    pub(super) fn add_parent(&mut self, child: Id, parent: Option<Id>) {
        if self[child].parents.is_empty() {
            self[child].parents.push(None);
        }
        if self.children.insert((parent, self[child].name_number), child) != Some(child) {
            self[child].parents.push(parent);
        }
    }

    /// Puts `new` in the place of `old` among the parents of `child`, or takes `old` away.
    pub(super) fn replace_parent(&mut self, child: Id, old: Option<Id>, new: Option<Option<Id>>) {
        let name = self[child].name_number;
        if self.children.get(&(old, name)) == Some(&child) {
            self.children.remove(&(old, name));
        }
        let place = self[child].parents.iter().position(|&parent| parent == old);
        let new = new.filter(|&parent| self.children.insert((parent, name), child) != Some(child));
        let replaced = place.map_or(0..0, |place| place..place + 1);
        self[child].parents.splice(replaced, new);
    }

    /// The name in the scene of a node that the file of `scope` calls `name`.
    pub(super) fn full_name<'n>(&self, scope: usize, name: &'n str) -> Cow<'n, str> {
        match (name.strip_prefix(':'), self.files.scopes[scope].prefix.as_str()) {
            (Some(absolute), _) => absolute.into(),
            (None, "") => name.into(),
            (None, prefix) => format!("{prefix}{name}").into(),
        }
    }

    fn name_entry(&self, scope: usize, name: &str) -> Option<(u32, Id)> {
        self.names.get(self.full_name(scope, name).as_ref()).copied()
    }

    /// The node at `path`, and the nodes that the path names above it. Where two files share a namespace, a name means
    /// the node made last, which is that of the file being read.
    pub(super) fn find(&self, scope: usize, path: &str) -> Option<(Id, Vec<Id>)> {
        let child = |parent, name| self.children.get(&(parent, self.name_entry(scope, name)?.0)).copied();
        let mut names = path.trim_start_matches('|').split('|');
        let first = names.next()?;
        let descend = |mut node: Id| {
            let mut ancestors = Vec::new();
            for name in names.clone() {
                ancestors.push(node);
                node = child(Some(node), name)?;
            }
            Some((node, ancestors))
        };
        if path.starts_with('|') {
            return descend(child(None, first)?);
        }
        std::iter::successors(Some(self.name_entry(scope, first)?.1), |&id| self[id].namesake).find_map(descend)
    }

    /// As [`Self::find`], but a node whose name is unique is also found by a path that a reference edit has changed.
    pub(super) fn find_moved(&self, scope: usize, path: &str) -> Option<(Id, Vec<Id>)> {
        self.find(scope, path).or_else(|| {
            let (_, id) = self.name_entry(scope, path.rsplit('|').next()?)?;
            self[id].namesake.is_none().then(|| (id, Vec::new()))
        })
    }

    /// The node with this name in the root namespace.
    pub(super) fn named(&self, name: &str) -> Option<Id> {
        self.names.get(name).map(|&(_, id)| id)
    }
}

impl<'a> Index<Id> for Graph<'a> {
    type Output = Node<'a>;

    fn index(&self, id: Id) -> &Node<'a> {
        &self.nodes[id.0 as usize]
    }
}

impl IndexMut<Id> for Graph<'_> {
    fn index_mut(&mut self, id: Id) -> &mut Self::Output {
        &mut self.nodes[id.0 as usize]
    }
}
