//! A scene's file and the tree of its references. Each file is loaded once, however often it is referenced.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use sacbe_level::{Code, Diagnostic};

use super::source::Source;
use super::units::Units;
use super::words::Words;
use super::{ReadError, limits, plug};
use crate::project::Project;

pub(super) struct File {
    pub source: Source,
    pub units: Units,
    /// The first two numbers of the versions of Maya and of its Arnold plug-in that wrote the file.
    maya_version: Option<[u32; 2]>,
    arnold_version: Option<[u32; 2]>,
    /// What each further reference to the file counts towards [`limits::REPEATED_STATEMENTS`].
    weight: OnceLock<usize>,
    references: Vec<Reference>,
    /// The reference nodes, nested ones included, that the file describes, and whether each is loaded.
    load_states: HashMap<String, bool>,
}

/// A `file -r` statement.
#[derive(Clone, Default)]
struct Reference {
    written_path: String,
    prefix: String,
    node: String,
    statement: usize,
}

/// One place where a file's nodes enter the scene. The first is the scene itself.
pub(super) struct Scope {
    pub file: usize,
    /// What goes before the names in the file: `outer:inner:`.
    pub prefix: String,
    /// The name of its reference node, as the file that references it writes it.
    pub reference_node: String,
    pub parent: Option<usize>,
    pub children: Vec<usize>,
}

#[derive(Default)]
pub(super) struct Files {
    pub files: Vec<File>,
    pub scopes: Vec<Scope>,
    pub problems: Vec<Diagnostic>,
    /// Whether some reference is missing or unloaded, so that names may lead nowhere.
    pub is_partial: bool,
}

impl Files {
    pub(super) fn open(path: &Path) -> Result<Self, ReadError> {
        Self::load(Source::open(path)?, Some(Project::around(Some(path), None)))
    }

    pub(super) fn in_memory(bytes: &[u8]) -> Result<Self, ReadError> {
        Self::load(Source::new(Path::new("scene.ma"), bytes.into())?, None)
    }

    fn load(source: Source, project: Option<Project>) -> Result<Self, ReadError> {
        let own_path = project.as_ref().and_then(|_| dunce::canonicalize(&source.path).ok());
        let mut search = Search { project, ..Search::default() };
        search.opened.extend(own_path.map(|path| (path, Ok(0))));
        let mut files = Self { files: vec![File::new(source)?], ..Self::default() };
        let (prefix, reference_node) = Default::default();
        files.scopes.push(Scope { file: 0, prefix, reference_node, parent: None, children: Vec::new() });
        files.load_references(0, &mut search)?;
        Ok(files)
    }

    /// `scope` and those around it, from the inside out.
    pub(super) fn scopes_around(&self, scope: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(scope), |&inner| self.scopes[inner].parent)
    }

    fn load_references(&mut self, scope: usize, search: &mut Search) -> Result<(), ReadError> {
        let holder = self.scopes[scope].file;
        for reference in self.files[holder].references.clone() {
            let error = |files: &Self, cause: String| {
                let source = &files.files[holder].source;
                source.error(source.statements().nth(reference.statement).unwrap_or_default(), cause)
            };
            search.references += 1;
            if search.references > limits::REFERENCES {
                return Err(error(self, format!("the scene has more than {} references", limits::REFERENCES)));
            }
            let node = format!("{}{}", self.scopes[scope].prefix, reference.node);
            let path = &reference.written_path;
            if !self.is_loaded(scope, &node) {
                let problem = Diagnostic::new(Code::NotCarried, format!("the reference to {path} is unloaded"));
                self.leave_out(problem.on_node(node).with_remedy("Load it in the Reference Editor if it is wanted."));
                continue;
            }
            let file = match search.open(path, holder, &mut self.files) {
                Ok(file) => file,
                Err(cause) => {
                    let message = error(self, cause).to_string();
                    self.leave_out(Diagnostic::new(Code::MissingReference, message).on_node(node));
                    continue;
                }
            };
            if self.scopes_around(scope).any(|outer| self.scopes[outer].file == file) {
                return Err(error(self, format!("the reference to {path} makes a cycle: that file leads to this one")));
            }
            if self.scopes_around(scope).count() > limits::REFERENCE_DEPTH {
                return Err(error(self, format!("references are nested more than {} deep", limits::REFERENCE_DEPTH)));
            }
            if !search.placed.insert(file) {
                search.repeated_statements += self.files[file].weight();
            }
            if search.repeated_statements > limits::REPEATED_STATEMENTS {
                let limit = limits::REPEATED_STATEMENTS;
                return Err(error(self, format!("repeated references add more than {limit} statements to the scene")));
            }
            let (child, prefix) = (self.scopes.len(), self.scopes[scope].prefix.clone() + &reference.prefix);
            if prefix.len() > limits::NAMESPACE_BYTES {
                return Err(error(self, format!("the namespace is longer than {} bytes", limits::NAMESPACE_BYTES)));
            }
            self.scopes[scope].children.push(child);
            let reference_node = reference.node.clone();
            self.scopes.push(Scope { file, prefix, reference_node, parent: Some(scope), children: Vec::new() });
            self.load_references(child, search)?;
        }
        Ok(())
    }

    fn leave_out(&mut self, problem: Diagnostic) {
        self.is_partial = true;
        self.problems.push(problem);
    }

    /// The outermost file that describes the reference decides.
    fn is_loaded(&self, scope: usize, node: &str) -> bool {
        let state = |outer: usize| {
            let Scope { file, prefix, .. } = &self.scopes[outer];
            self.files[*file].load_states.get(node.strip_prefix(prefix)?).copied()
        };
        self.scopes_around(scope).filter_map(state).last().unwrap_or(true)
    }
}

impl File {
    fn new(source: Source) -> Result<Self, ReadError> {
        let (mut units, mut references, mut load_states) = (Units::default(), Vec::new(), HashMap::new());
        let (mut maya_version, mut arnold_version) = (None, None);
        let is_wanted = |(_, text): &(usize, &str)| {
            text.starts_with("file") || text.starts_with("currentUnit") || text.starts_with("requires")
        };
        for (statement, text) in source.statements().enumerate().filter(is_wanted) {
            let mut words = Words::new(text);
            match words.next().map(|word| word.raw) {
                Some("currentUnit") => units.set(words).map_err(|cause| source.error(text, cause))?,
                Some("requires") => {
                    maya_version = required_version(words, "maya").or(maya_version);
                    arnold_version = required_version(words, "mtoa").or(arnold_version);
                }
                Some("file") => match file_statement(words, statement) {
                    (reference, None) => references.push(reference),
                    (reference, Some(is_loaded)) => drop(load_states.insert(reference.node, is_loaded)),
                },
                _ => {}
            }
        }
        Ok(Self { source, units, maya_version, arnold_version, weight: OnceLock::new(), references, load_states })
    }

    /// The default that the file leaves unwritten, where it is not today's. Standard Surface once had a base weight of
    /// 0.8 and a white base colour; Maya 2022 and MtoA 4.2 swapped them.
    pub(super) fn older_default(&self, node_type: &str, attribute: &str) -> Option<f64> {
        let is_older = match node_type {
            "standardSurface" => self.maya_version? < [2022, 0],
            "aiStandardSurface" => self.arnold_version? < [4, 2],
            _ => false,
        };
        match attribute {
            "base" if is_older => Some(0.8),
            "baseColor" if is_older => Some(1.0),
            _ => None,
        }
    }

    /// A long statement counts as several, unless it holds a mesh's arrays, which all copies share.
    fn weight(&self) -> usize {
        let is_shared = |statement: &str| {
            let name = statement.split_once("\".").map_or("", |(_, plug)| plug::root(plug));
            matches!(name, "vt" | "ed" | "fc" | "n" | "pt" | "uvst" | "clst")
        };
        let weight = |statement: &str| 1 + if is_shared(statement) { 0 } else { statement.len() / 256 };
        *self.weight.get_or_init(|| self.source.statements().map(weight).sum())
    }
}

/// The version that the arguments of `requires` give for `product`: `2018ff07` or `4.1.1`.
fn required_version(mut words: Words<'_>, product: &str) -> Option<[u32; 2]> {
    words.find(|word| word.raw == product)?;
    let mut numbers = words.next()?.raw.split(|c: char| !c.is_ascii_digit()).map(|digits| digits.parse::<u32>().ok());
    Some([numbers.next()??, numbers.next().flatten().unwrap_or(0)])
}

/// With the reference comes its load state if the statement only describes it, with `-rdi`. Maya writes `-dr 1` on
/// every `-r` statement, so there it tells nothing.
fn file_statement(mut words: Words<'_>, statement: usize) -> (Reference, Option<bool>) {
    let written_path = words.last().map(|word| word.text().into_owned()).unwrap_or_default();
    let mut reference = Reference { written_path, statement, ..Reference::default() };
    let (mut describes, mut is_deferred) = (false, false);
    while let Some(word) = words.next() {
        let value = words.peek().map_or("", |word| word.raw);
        match word.flag() {
            Some("rdi" | "referenceDepthInfo") => describes = true,
            Some("dr" | "deferReference") => is_deferred = words.double() != Some(0.0),
            Some("rfn" | "referenceNode") => reference.node = value.into(),
            Some("rpr" | "renamingPrefix") => reference.prefix = format!("{value}_"),
            Some("ns" | "namespace") if value != ":" => reference.prefix = format!("{}:", value.trim_matches(':')),
            _ => {}
        }
    }
    if reference.node.is_empty() {
        reference.node = format!("{}RN", reference.prefix.trim_end_matches([':', '_']));
    }
    (reference, describes.then_some(!is_deferred))
}

#[derive(Default)]
struct Search {
    project: Option<Project>,
    found: HashMap<(usize, String), Option<PathBuf>>,
    opened: HashMap<PathBuf, Result<usize, String>>,
    placed: HashSet<usize>,
    references: usize,
    repeated_statements: usize,
}

impl Search {
    /// The index in `files` of the file that `holder` names.
    fn open(&mut self, written: &str, holder: usize, files: &mut Vec<File>) -> Result<usize, String> {
        // A file referenced again carries a copy number: `tree.ma{2}`.
        let written =
            written.strip_suffix('}').and_then(|rest| rest.rsplit_once('{')).map_or(written, |(path, _)| path);
        let find = || self.project.as_ref()?.find(written, files[holder].source.path.parent());
        let path = self.found.entry((holder, written.into())).or_insert_with(find).clone();
        let path = path.ok_or_else(|| format!("the referenced file {written} was not found"))?;
        let open = |path: &PathBuf| {
            let file = Source::open(path).and_then(File::new);
            files.push(file.map_err(|error| format!("the reference cannot be loaded: {error}"))?);
            Ok(files.len() - 1)
        };
        self.opened.entry(path).or_insert_with_key(open).clone()
    }
}
