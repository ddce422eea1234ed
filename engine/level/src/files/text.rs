//! JSON text, as editors save it and as Sacbe writes it.

use std::borrow::Cow;
use std::fmt;

use serde::de::{self, Deserialize, Deserializer, MapAccess, SeqAccess, Visitor};
use serde_json::{Map, Value};

use super::Malformed;

pub(super) const LFS_POINTER: &str = "a Git LFS pointer, not the file itself: run `git lfs pull`";

pub(super) fn is_lfs_pointer(bytes: &[u8]) -> bool {
    bytes.starts_with(b"version https://git-lfs.github.com/spec/")
}

/// Decodes UTF-8, or the UTF-16 of Notepad and PowerShell.
pub(super) fn decode(bytes: &[u8]) -> Result<Cow<'_, str>, Malformed> {
    match bytes {
        [0xff, 0xfe, rest @ ..] => decode_utf16(rest, u16::from_le_bytes),
        [0xfe, 0xff, rest @ ..] => decode_utf16(rest, u16::from_be_bytes),
        [1..=0x7f, 0, ..] => decode_utf16(bytes, u16::from_le_bytes),
        [0, 1..=0x7f, ..] => decode_utf16(bytes, u16::from_be_bytes),
        [0xef, 0xbb, 0xbf, rest @ ..] | rest => str::from_utf8(rest).map(Cow::from).map_err(|error| {
            let cause = match error.error_len() {
                Some(_) => "the text is not UTF-8: save it as UTF-8",
                None => CUT_OFF,
            };
            Malformed::at(line_at(rest, error.valid_up_to()), cause)
        }),
    }
}

const CUT_OFF: &str = "the file is cut off, or a bracket or quote is not closed";

fn decode_utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Result<Cow<'_, str>, Malformed> {
    let (pairs, rest) = bytes.as_chunks();
    let mut text = String::with_capacity(pairs.len());
    let broken = |text: &str, cause| Malformed::at(line_at(text.as_bytes(), text.len()), cause);
    for character in char::decode_utf16(pairs.iter().copied().map(unit)) {
        text.push(character.map_err(|_| broken(&text, "the text is not valid UTF-16"))?);
    }
    if rest.is_empty() { Ok(text.into()) } else { Err(broken(&text, CUT_OFF)) }
}

pub(super) fn line_at(bytes: &[u8], offset: usize) -> usize {
    1 + bytes.iter().take(offset).filter(|byte| **byte == b'\n').count()
}

/// Parses JSON. A repeated key is an error, since one of its values would be lost.
pub(super) fn parse(text: &str) -> Result<Value, Malformed> {
    let text = text.trim_start_matches('\u{feff}');
    serde_json::from_str(text).map(|Unique(value)| value).map_err(|error| explain(text, &error))
}

fn explain(text: &str, error: &serde_json::Error) -> Malformed {
    let is_marker = |line: &str| ["<<<<<<<", "=======", ">>>>>>>"].iter().any(|marker| line.starts_with(marker));
    if is_lfs_pointer(text.as_bytes()) {
        Malformed::at(1, format!("this is {LFS_POINTER}"))
    } else if text.trim().is_empty() {
        Malformed::at(1, "the file is empty")
    } else if let Some(index) = text.lines().position(is_marker) {
        Malformed::at(index + 1, "a merge conflict marker: finish the merge, or export again")
    } else if error.is_eof() {
        Malformed::at(error.line(), CUT_OFF)
    } else {
        let message = error.to_string();
        let cause = message.rsplit_once(" at line ").map_or(message.as_str(), |(cause, _)| cause);
        let line = text.lines().nth(error.line().saturating_sub(1)).unwrap_or_default();
        let rest = &line[line.floor_char_boundary(error.column().saturating_sub(1))..];
        let found: String = rest.chars().take(20).collect();
        Malformed::at(error.line(), format!("bad JSON at column {}: {cause}, at `{found}`", error.column()))
    }
}

struct Unique(Value);

impl<'de> Deserialize<'de> for Unique {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(UniqueVisitor).map(Self)
    }
}

struct UniqueVisitor;

macro_rules! visit_scalars {
    ($($method:ident $scalar:ty),*) => {
        $(fn $method<E>(self, scalar: $scalar) -> Result<Value, E> {
            Ok(scalar.into())
        })*
    };
}

impl<'de> Visitor<'de> for UniqueVisitor {
    type Value = Value;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("JSON")
    }

    visit_scalars!(visit_bool bool, visit_i64 i64, visit_u64 u64, visit_f64 f64, visit_str &str);

    fn visit_unit<E>(self) -> Result<Value, E> {
        Ok(Value::Null)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Value, A::Error> {
        std::iter::from_fn(|| items.next_element().transpose()).map(|item| item.map(|Unique(value)| value)).collect()
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<Value, A::Error> {
        let mut fields = Map::new();
        while let Some(key) = entries.next_key::<String>()? {
            if fields.contains_key(&key) {
                return Err(de::Error::custom(format!("the key {key:?} appears twice")));
            }
            fields.insert(key, entries.next_value::<Unique>()?.0);
        }
        Ok(fields.into())
    }
}

/// Appends `value` on one line. Keys are sorted even if a game turns on serde_json's `preserve_order`.
pub(super) fn push_value(out: &mut Vec<u8>, value: &Value) {
    match value {
        Value::Array(items) => push_list(out, "[", ", ", "]", items, push_value),
        Value::Object(fields) => {
            let mut sorted: Vec<_> = fields.iter().collect();
            sorted.sort_by_key(|(key, _)| *key);
            push_list(out, "{", ", ", "}", sorted, |out, (key, value)| push_entry(out, key, value));
        }
        scalar => push_scalar(out, scalar),
    }
}

pub(super) fn push_entry(out: &mut Vec<u8>, key: &str, value: &Value) {
    push_scalar(out, key);
    out.extend(b": ");
    push_value(out, value);
}

pub(super) fn push_scalar(out: &mut Vec<u8>, scalar: &(impl serde::Serialize + ?Sized)) {
    // Neither a scalar nor a vector can fail.
    let _ = serde_json::to_writer(out, scalar);
}

pub(super) fn push_list<T>(
    out: &mut Vec<u8>,
    open: &str,
    between: &str,
    close: &str,
    items: impl IntoIterator<Item = T>,
    mut push_item: impl FnMut(&mut Vec<u8>, T),
) {
    let mut items = items.into_iter();
    let Some(first) = items.next() else {
        return out.extend([open.trim(), close.trim()].concat().bytes());
    };
    out.extend(open.as_bytes());
    push_item(out, first);
    for item in items {
        out.extend(between.as_bytes());
        push_item(out, item);
    }
    out.extend(close.as_bytes());
}
