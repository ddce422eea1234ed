//! Replays the statements of a scene and its references into a [`Graph`]. Nothing in a file is ever run.

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};

use sacbe_level::{Code, Diagnostic};

use super::dynamic::Dynamic;
use super::files::{File, Files};
use super::graph::{Graph, Id, Input, Membership, Node, Origin, Set};
use super::words::Words;
use super::{ReadError, plug};

/// The nodes that Maya makes itself and that can matter to a level.
const BUILT_IN: [(&str, &str); 8] = [
    ("time1", "time"),
    ("lambert1", "lambert"),
    ("standardSurface1", "standardSurface"),
    ("openPBR_shader1", "openPBRSurface"),
    ("initialShadingGroup", "shadingEngine"),
    ("initialParticleSE", "shadingEngine"),
    ("defaultRenderGlobals", "renderGlobals"),
    ("defaultColorMgtGlobals", "colorManagementGlobals"),
];

pub(super) fn replay(files: &Files) -> Result<Graph<'_>, ReadError> {
    let mut graph = Graph::new(files);
    for (name, node_type) in BUILT_IN {
        graph.add(Node::new(node_type, name.into(), Origin::BuiltIn, 0, ""), None);
    }
    replay_scope(&mut graph, 0)?;
    connect_default_shader(&mut graph);
    Ok(graph)
}

fn replay_scope(graph: &mut Graph<'_>, scope: usize) -> Result<(), ReadError> {
    let files = graph.files;
    for &child in &files.scopes[scope].children {
        replay_scope(graph, child)?;
    }
    let file = &files.files[files.scopes[scope].file];
    let (edits, connections, placeholders, skipped) = Default::default();
    let mut replay = Replay { graph, scope, file, selected: None, edits, connections, placeholders, skipped };
    for statement in file.source.statements() {
        replay.statement(statement).map_err(|cause| file.source.error(statement, cause))?;
    }
    // Connections name nodes by the paths that edits give them, and reach referenced nodes through edits.
    replay.apply_edits()?;
    for (source, target) in std::mem::take(&mut replay.connections) {
        replay.connect(source, target);
    }
    for &child in &files.scopes[scope].children {
        graph.reference_nodes[child] = graph.find(scope, &files.scopes[child].reference_node).map(|(id, _)| id);
    }
    Ok(())
}

/// Files leave out the default shading group's shader unless it was changed.
fn connect_default_shader(graph: &mut Graph<'_>) {
    let by_version = match graph.maya_year {
        Some(2026..) => "openPBR_shader1",
        Some(2024..) => "standardSurface1",
        _ => "lambert1",
    };
    let preferred = graph.named("defaultRenderGlobals").and_then(|id| graph.named(&graph[id].text("dss")?));
    let Some(source) = preferred.or_else(|| graph.named(by_version)) else { return };
    for group in ["initialShadingGroup", "initialParticleSE"] {
        if let Some(group) = graph.named(group) {
            graph[group].inputs.insert(0, Input { plug: "ss", source, source_plug: "oc" });
        }
    }
}

/// One end of a connection.
#[derive(Clone)]
pub(super) struct End<'a> {
    pub node: Id,
    pub ancestors: Vec<Id>,
    pub plug: &'a str,
}

/// The state of reading one file into one scope.
pub(super) struct Replay<'g, 'a> {
    pub graph: &'g mut Graph<'a>,
    pub scope: usize,
    pub file: &'a File,
    selected: Option<Id>,
    /// The values of each reference node's `edits`.
    pub edits: Vec<&'a str>,
    pub connections: Vec<(&'a str, &'a str)>,
    /// The referenced plug for which each element of a `placeHolderList` stands.
    pub placeholders: HashMap<(Id, u64), &'a str>,
    skipped: HashSet<&'a str>,
}

impl<'a> Replay<'_, 'a> {
    fn statement(&mut self, statement: &'a str) -> Result<(), String> {
        let mut words = Words::new(statement);
        match words.next().map_or("", |word| word.raw) {
            "setAttr" => self.set_attr(words)?,
            "createNode" => self.create_node(statement, words)?,
            "rename" => self.rename(words)?,
            "addAttr" => {
                if let Some(id) = self.selected {
                    Dynamic::add(&mut self.graph[id], ["", ""], words)?;
                }
            }
            "connectAttr" => self.connections.push(two_plugs(words)?),
            "disconnectAttr" => {
                let (source, target) = two_plugs(words)?;
                self.connections.retain(|&pending| pending != (source, target));
                self.disconnect(source, target);
            }
            "select" => self.selected = words.last().and_then(|name| self.editable(name.raw)),
            "parent" => {
                let names: Vec<_> = words.filter(|word| word.flag().is_none()).map(|word| word.raw).collect();
                if let Err(name) = self.parent(&names, words) {
                    self.lacks(name)?;
                }
            }
            "fileInfo" if self.scope == 0 => {
                self.graph.file_info.extend(words.next().zip(words.next()).map(|(key, value)| (key.raw, value.text())));
            }
            "requires" if self.scope == 0 && words.next().is_some_and(|word| word.raw == "maya") => {
                self.graph.maya_year = words.next().and_then(|version| version.raw.get(..4)?.parse().ok());
            }
            "file" | "fileInfo" | "requires" | "currentUnit" | "relationship" | "lockNode" | "dataStructure"
            | "applyMetadata" | "addMetadata" | "instanceable" | "aliasAttr" => {}
            other => self.skip(other)?,
        }
        Ok(())
    }

    fn skip(&mut self, command: &'a str) -> Result<(), String> {
        let shown: String = command.chars().take(40).collect();
        if !command.starts_with(|c: char| c.is_ascii_alphabetic())
            || !command.chars().all(|c| c.is_ascii_alphanumeric())
        {
            return Err(format!("`{}` stands where a command should", shown.escape_debug()));
        }
        if self.skipped.insert(command) {
            let cause = format!("the command `{shown}` is not one that Maya writes, and was not run");
            let message = self.file.source.error(command, cause).to_string();
            self.graph.problems.push(Diagnostic::new(Code::NeedsMaya, message));
        }
        Ok(())
    }

    /// A name that leads nowhere is a fault of the file, unless it may be in a reference that is absent.
    fn lacks(&self, name: &str) -> Result<(), String> {
        if self.graph.files.is_partial { Ok(()) } else { Err(format!("there is no node named {name}")) }
    }

    /// The node at `path`, unless it is Maya's own and this file is a reference, which leaves those alone.
    fn editable(&self, path: &str) -> Option<Id> {
        let (id, _) = self.graph.find_moved(self.scope, path)?;
        (self.scope == 0 || self.graph[id].origin != Origin::BuiltIn).then_some(id)
    }

    fn create_node(&mut self, statement: &'a str, mut words: Words<'a>) -> Result<(), String> {
        let (mut node_type, mut name, mut parent_path, mut origin) = (None, None, None, Origin::Created);
        while let Some(word) = words.next() {
            match word.flag() {
                Some("n" | "name") => name = words.next().map(|word| word.raw),
                Some("p" | "parent") => parent_path = words.next().map(|word| word.text()),
                Some("s" | "shared") => origin = Origin::Shared,
                Some(_) => {}
                None if node_type.is_none() => node_type = Some(word.raw),
                None => return Err("createNode has too many arguments. Is a semicolon missing?".into()),
            }
        }
        let node_type = node_type.ok_or("createNode lacks a type")?;
        let name = match name {
            Some(name) => self.graph.full_name(self.scope, name),
            None => format!("{node_type}{}", self.graph.nodes.len()).into(),
        };
        // Scenes from other versions create what this one has built in.
        if let Some(id) = self.graph.named(&name).filter(|&id| self.graph[id].origin == Origin::BuiltIn)
            && self.graph[id].node_type == node_type
            && origin == Origin::Shared
        {
            self.selected = (self.scope == 0).then_some(id);
            return Ok(());
        }
        let mut parent = None;
        if let Some(path) = parent_path {
            let is_underworld = path.contains("->");
            parent = self.graph.find_moved(self.scope, &path).map(|(id, _)| id).filter(|_| !is_underworld);
            if parent.is_none() {
                if !is_underworld {
                    self.lacks(&path)?;
                }
                origin = Origin::Detached;
            }
        }
        if self.scope > 0 && origin == Origin::Created && parent.is_none() && node_type == "transform" {
            self.report_clash(statement, &name);
        }
        self.selected = Some(self.graph.add(Node::new(node_type, name, origin, self.scope, statement), parent));
        Ok(())
    }

    /// Maya renames a referenced root whose name is taken, and edits use the new name, which no file records.
    fn report_clash(&mut self, statement: &str, name: &str) {
        if self.graph.find(0, &format!("|{name}")).is_some_and(|(other, _)| self.graph[other].scope != self.scope) {
            let cause = format!("two references share a namespace and the name {name}, so their edits may go astray");
            let problem = Diagnostic::new(Code::NeedsMaya, self.file.source.error(statement, cause).to_string());
            self.graph.problems.push(problem.with_remedy("Give each reference its own namespace."));
        }
    }

    fn rename(&mut self, mut words: Words<'a>) -> Result<(), String> {
        let Some(first) = words.next() else { return Err("rename lacks a name".into()) };
        if !matches!(first.flag(), Some("uid" | "uuid")) {
            return Err("Maya does not write `rename` without -uid. Open the scene in Maya and save it".into());
        }
        let text = words.next().map_or("", |word| word.raw);
        let digits = || text.chars().filter(|&c| c != '-');
        let uuid = digits().try_fold(0_u128, |uuid, c| Some(uuid << 4 | u128::from(c.to_digit(16)?)));
        let uuid = uuid.filter(|_| digits().count() == 32).ok_or_else(|| format!("`{text}` is not a UUID"))?;
        if let Some(id) = self.selected {
            self.graph[id].uuid = Some(uuid);
        }
        Ok(())
    }

    fn set_attr(&mut self, mut words: Words<'a>) -> Result<(), String> {
        skip_set_flags(&mut words);
        let (path, plug) =
            words.next().and_then(|word| word.raw.split_once('.')).ok_or("setAttr names no attribute")?;
        skip_set_flags(&mut words);
        let Some(id) = (if path.is_empty() { self.selected } else { self.editable(path) }) else { return Ok(()) };
        if self.graph[id].node_type == "reference" && plug::root(plug) == "ed" {
            self.edits.push(words.rest());
        } else {
            self.set(id, plug, words.rest().into());
        }
        Ok(())
    }

    pub(super) fn set(&mut self, id: Id, plug: &'a str, values: Cow<'a, str>) {
        if !values.is_empty() {
            self.graph[id].sets.push(Set { plug, values, file: self.file });
        }
    }

    /// Runs `parent` on `names`, the last of which is the new parent. The error is a name that leads nowhere.
    pub(super) fn parent<'n>(&mut self, names: &[&'n str], flags: Words<'_>) -> Result<(), &'n str> {
        let has = |names: [&str; 2]| flags.into_iter().any(|word| word.flag().is_some_and(|f| names.contains(&f)));
        let (adds, removes) = (has(["add", "addObject"]), has(["rm", "removeObject"]));
        let find = |graph: &Graph<'_>, name: &'n str| graph.find_moved(self.scope, name).ok_or(name);
        if names.iter().any(|name| name.contains("->")) {
            return Ok(());
        }
        let (parent, children) = match names {
            [children @ .., ""] => (None, children),
            [children @ .., last] if !removes && !has(["w", "world"]) => (Some(find(self.graph, last)?.0), children),
            children => (None, children),
        };
        for name in children {
            let (child, ancestors) = find(self.graph, name)?;
            let old = ancestors.last().copied().or_else(|| self.graph[child].parents.first().copied().flatten());
            if adds {
                self.graph.add_parent(child, parent);
            } else {
                self.graph.replace_parent(child, old, (!removes).then_some(parent));
                if self.graph[child].parents.is_empty() {
                    self.graph[child].origin = Origin::Detached;
                }
            }
        }
        Ok(())
    }

    /// The plug that `written` means, through a placeholder if it is one.
    pub(super) fn end(&self, written: &'a str) -> Option<End<'a>> {
        let (path, plug) = written.split_once('.')?;
        let (node, ancestors) = self.graph.find_moved(self.scope, path)?;
        let Some([element]) = plug::matching(plug, ["phl"]) else { return Some(End { node, ancestors, plug }) };
        let (path, plug) = self.placeholders.get(&(node, element.index()))?.split_once('.')?;
        self.graph.find(self.scope, path).map(|(node, ancestors)| End { node, ancestors, plug })
    }

    fn connect(&mut self, written_source: &'a str, written_target: &'a str) {
        let Some(target) = self.end(written_target) else { return };
        let source = self.end(written_source).unwrap_or_else(|| {
            let (name, plug) = written_source.split_once('.').unwrap_or_default();
            // The name with its plug cannot be looked up, so it hides no real node.
            let node =
                Node::new("unknown", format!("{name}.{plug}").into(), Origin::Absent, self.scope, written_source);
            End { node: self.graph.add(node, None), ancestors: Vec::new(), plug }
        });
        if plug::root(source.plug) == "iog" {
            let membership = Membership { plug: source.plug, ancestors: source.ancestors, set: target.node };
            self.graph[source.node].memberships.push(membership);
        } else if plug::root(target.plug) == "iog" {
            if plug::matching(target.plug, ["iog", "og", "gid"]).is_some() {
                let group = Membership { plug: target.plug, ancestors: target.ancestors, set: source.node };
                self.graph[target.node].group_ids.push(group);
            }
        } else {
            let input = Input { plug: target.plug, source: source.node, source_plug: source.plug };
            self.graph[target.node].inputs.push(input);
        }
    }
}

/// Moves past the flags of `setAttr` that stand next.
pub(super) fn skip_set_flags(words: &mut Words<'_>) {
    while words.rest().starts_with('-')
        && let Some(flag) = words.peek().and_then(|word| word.flag())
    {
        words.nth(usize::from(!matches!(flag, "av" | "alteredValue" | "c" | "clamp")));
    }
}

fn two_plugs(words: Words<'_>) -> Result<(&str, &str), String> {
    let mut plugs = words.map(|word| word.raw).filter(|word| word.contains('.'));
    match (plugs.next(), plugs.next(), plugs.next()) {
        (Some(source), Some(target), None) => Ok((source, target)),
        _ => Err("a connection must name two attributes".into()),
    }
}
