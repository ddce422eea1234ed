//! Assembles a .glb.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use serde_json::{Value, json};

use crate::files::text::push_value;

pub(super) const VERTEX_BUFFER: u32 = 34962;
pub(super) const INDEX_BUFFER: u32 = 34963;
const FLOAT: u32 = 5126;

#[derive(Default)]
pub(super) struct Builder {
    lists: BTreeMap<&'static str, Vec<Value>>,
    shared: HashMap<(&'static str, String), usize>,
    extensions: BTreeSet<&'static str>,
    binary: Vec<u8>,
}

impl Builder {
    /// Adds to one of the document's lists, and returns the item's index.
    pub(super) fn push(&mut self, list: &'static str, item: Value) -> usize {
        let list = self.lists.entry(list).or_default();
        list.push(item);
        list.len() - 1
    }

    /// Like [`Self::push`], but an equal item that was shared earlier is used again.
    pub(super) fn share(&mut self, list: &'static str, item: Value) -> usize {
        let key = (list, item.to_string());
        let index = self.shared.get(&key).copied().unwrap_or_else(|| self.push(list, item));
        *self.shared.entry(key).or_insert(index)
    }

    pub(super) fn item_mut(&mut self, list: &'static str, index: usize) -> &mut Value {
        &mut self.lists.entry(list).or_default()[index]
    }

    /// Declares the extension, and returns its name.
    pub(super) fn using(&mut self, extension: &'static str) -> &'static str {
        self.extensions.insert(extension);
        extension
    }

    pub(super) fn binary(&self) -> &[u8] {
        &self.binary
    }

    /// A buffer view, which may not be empty.
    pub(super) fn view(&mut self, bytes: &[u8], target: Option<u32>) -> usize {
        let start = self.binary.len();
        self.binary.extend_from_slice(bytes);
        self.view_since(start, target)
    }

    /// A buffer view of all that was added from the offset `start` on.
    pub(super) fn view_since(&mut self, start: usize, target: Option<u32>) -> usize {
        let mut view = json!({"buffer": 0, "byteOffset": start, "byteLength": self.binary.len() - start});
        if let Some(target) = target {
            view["target"] = target.into();
        }
        self.binary.resize(self.binary.len().next_multiple_of(4), 0);
        self.push("bufferViews", view)
    }

    /// An accessor with a view of its own. glTF wants `bounded` of positions and key times.
    pub(super) fn floats<const N: usize>(&mut self, items: &[[f32; N]], target: Option<u32>, bounded: bool) -> usize {
        let view = self.view(bytemuck::cast_slice(items.as_flattened()), target);
        let kind = if N == 1 { "SCALAR".into() } else { format!("VEC{N}") };
        let mut accessor = json!({"bufferView": view, "componentType": FLOAT, "count": items.len(), "type": kind});
        if bounded {
            let (mut min, mut max) = ([f32::MAX; N], [f32::MIN; N]);
            for item in items {
                for axis in 0..N {
                    min[axis] = min[axis].min(item[axis]);
                    max[axis] = max[axis].max(item[axis]);
                }
            }
            accessor["min"] = min.as_slice().into();
            accessor["max"] = max.as_slice().into();
        }
        self.push("accessors", accessor)
    }

    /// The document so far, and its buffer.
    pub(super) fn finish(mut self) -> (Value, Vec<u8>) {
        if !self.binary.is_empty() {
            self.push("buffers", json!({"byteLength": self.binary.len()}));
        }
        let mut document = Value::from_iter(self.lists);
        document["asset"] = json!({"generator": "Sacbe", "version": "2.0"});
        if document.get("scenes").is_some() {
            document["scene"] = 0.into();
        }
        if !self.extensions.is_empty() {
            document["extensionsUsed"] = self.extensions.into_iter().collect();
        }
        (document, self.binary)
    }
}

/// The binary container. Its lengths are 32 bits, so a caller that may exceed them must check the result's.
pub(super) fn to_container(document: &Value, binary: &[u8]) -> Vec<u8> {
    let mut json = Vec::new();
    push_value(&mut json, document);
    json.resize(json.len().next_multiple_of(4), b' ');
    let chunks = [(b"JSON", json.as_slice()), (b"BIN\0", binary)].into_iter().filter(|(_, data)| !data.is_empty());
    let length = 12 + chunks.clone().map(|(_, data)| 8 + data.len()).sum::<usize>();
    let mut bytes = Vec::with_capacity(length);
    bytes.extend([*b"glTF", 2_u32.to_le_bytes(), (length as u32).to_le_bytes()].as_flattened());
    for (kind, data) in chunks {
        bytes.extend([(data.len() as u32).to_le_bytes(), *kind].as_flattened());
        bytes.extend_from_slice(data);
    }
    bytes
}
