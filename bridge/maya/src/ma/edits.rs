//! Reference edits: the changes that a scene makes to the nodes of the files that it references.
//!
//! An edit whose node is gone from the referenced file does nothing, as in Maya, and is reported.

use sacbe_level::{Code, Diagnostic};

use super::attribute::Attr;
use super::commands::{Replay, skip_set_flags};
use super::dynamic::Dynamic;
use super::graph::Node;
use super::words::{Word, Words};
use super::{ReadError, dag, plug};

const PARENT: usize = 0;
const ADD_ATTR: usize = 1;
const SET_ATTR: usize = 2;
const DISCONNECT: usize = 3;
const DELETE_ATTR: usize = 4;
const CONNECT: usize = 5;
const RELATIONSHIP: usize = 7;

struct Edit<'a> {
    code: usize,
    arguments: Vec<Word<'a>>,
}

/// After the reference node's name come groups: a name, a count, and that many edits, each a code and its arguments.
/// The error is the text that does not fit.
fn parse<'a>(text: &'a str, edits: &mut Vec<Edit<'a>>) -> Result<(), &'a str> {
    let count = |words: &mut Words<'a>| words.next().and_then(Word::count).ok_or(words.here());
    let mut words = Words::new(text);
    words.next();
    while words.next().is_some() {
        for edits_left in (0..count(&mut words)?).rev() {
            let code = count(&mut words)?;
            if code == RELATIONSHIP {
                words.nth(1);
                let members = count(&mut words)?;
                words.nth(members);
                continue;
            }
            if code == CONNECT {
                count(&mut words)?;
            }
            let mut arguments = Vec::new();
            loop {
                let mut ahead = words;
                let Some(word) = ahead.next().filter(|word| word.count().is_none()) else { break };
                let names_next_group = edits_left == 0 && ahead.peek().is_some_and(|next| next.count().is_some());
                if names_next_group {
                    break;
                }
                arguments.push(word);
                words = ahead;
            }
            edits.push(Edit { code, arguments });
        }
    }
    Ok(())
}

impl<'a> Replay<'_, 'a> {
    pub(super) fn apply_edits(&mut self) -> Result<(), ReadError> {
        let source = &self.file.source;
        let mut edits = Vec::new();
        for text in std::mem::take(&mut self.edits) {
            parse(text, &mut edits).map_err(|place| source.error(place, "the reference edits are malformed"))?;
        }
        // Other edits name nodes by where they end up.
        edits.sort_by_key(|edit| edit.code != PARENT);
        let mut failed = Vec::new();
        for edit in edits {
            let path = edit.arguments.first().map_or("", |word| word.raw);
            self.apply(&edit).map_err(|cause| source.error(path, cause))?;
            let is_of_dag = path.starts_with('|') && !path.contains("->");
            if matches!(edit.code, ADD_ATTR | SET_ATTR) && is_of_dag && self.graph.find(self.scope, path).is_none() {
                failed.push(path);
            }
        }
        if let Some(path) = failed.first().filter(|_| !self.graph.files.is_partial) {
            let cause = format!("{} reference edits, such as one to {path}, name nodes that are gone", failed.len());
            let problem = Diagnostic::new(Code::NotCarried, source.error(path, cause).to_string());
            self.graph.problems.push(problem.with_remedy("Redo or remove them in the Reference Editor."));
        }
        Ok(())
    }

    fn apply(&mut self, edit: &Edit<'a>) -> Result<(), String> {
        let node = edit.arguments.first().and_then(|path| self.graph.find(self.scope, &path.text())).map(|(id, _)| id);
        match (edit.code, edit.arguments.as_slice()) {
            (PARENT, [child, parent, flags]) => {
                self.parent(&[&child.text(), &parent.text()], Words::new(&flags.text())).ok();
            }
            (ADD_ATTR, [_, long, short, flags]) => {
                // Maya refuses to add an attribute that the referenced file has since gained.
                if let Some(id) = node.filter(|&id| !self.graph[id].dynamic.iter().any(|old| old.is_named(long.raw))) {
                    Dynamic::add(&mut self.graph[id], [long.raw, short.raw], Words::new(&flags.text()))?;
                }
            }
            (SET_ATTR, [_, plug, arguments]) => {
                let arguments = arguments.text();
                let mut words = Words::new(&arguments);
                skip_set_flags(&mut words);
                if let Some(id) = node {
                    self.set(id, plug.raw, words.rest().to_owned().into());
                }
            }
            (DISCONNECT, [source, target, ..]) => self.disconnect(source.raw, target.raw),
            (DELETE_ATTR, [_, name, ..]) => {
                if let Some(id) = node {
                    Dynamic::delete(&mut self.graph[id], name.raw);
                }
            }
            (CONNECT, [_, plugs @ ..]) => self.note_placeholders(plugs),
            (PARENT..=CONNECT, _) => return Err("a reference edit has the wrong number of arguments".into()),
            _ => {}
        }
        Ok(())
    }

    /// `words` are one or two referenced plugs, then their placeholders. The file connects the placeholders.
    fn note_placeholders(&mut self, words: &[Word<'a>]) {
        let placeholder = |word: &Word<'a>| {
            let (path, plug) = word.raw.split_once('.')?;
            let [element] = plug::matching(plug, ["phl"])?;
            Some((self.graph.find(self.scope, path)?.0, element.index()))
        };
        let plugs: Vec<_> = words.iter().take_while(|word| placeholder(word).is_none()).map(|word| word.raw).collect();
        let placeholders: Vec<_> = words[plugs.len()..].iter().map_while(placeholder).collect();
        match plugs[..] {
            [source, target, ..] if placeholders.len() < 2 => self.connections.push((source, target)),
            _ => self.placeholders.extend(placeholders.into_iter().zip(plugs)),
        }
    }

    pub(super) fn disconnect(&mut self, source: &'a str, target: &'a str) {
        let (Some(source), Some(target)) = (self.end(source), self.end(target)) else { return };
        // Either statement may name more of the path than the other.
        let is_same_instance = |a: &[_], b: &[_]| a.iter().rev().zip(b.iter().rev()).all(|(a, b)| a == b);
        if plug::root(source.plug) == "iog" {
            self.graph[source.node].memberships.retain(|old| {
                let is_same_plug = plug::steps(old.plug).eq(plug::steps(source.plug));
                !(old.set == target.node && is_same_plug && is_same_instance(&old.ancestors, &source.ancestors))
            });
        } else {
            let node = &mut self.graph[target.node];
            let mut inputs = std::mem::take(&mut node.inputs);
            inputs.retain(|old| !(old.source == source.node && is_same_plug(node, old.plug, target.plug)));
            node.inputs = inputs;
        }
    }
}

fn is_same_plug(node: &Node<'_>, a: &str, b: &str) -> bool {
    let identify = |plug| Attr::find(node, dag::role_by_type(node), plug).map(|(attr, part)| (attr.long, part));
    plug::steps(a).eq(plug::steps(b)) || identify(a).is_some_and(|found| Some(found) == identify(b))
}
