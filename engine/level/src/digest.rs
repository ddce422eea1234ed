use serde_json::Value;
use xxhash_rust::xxh3::xxh3_64;

use crate::{AssetHash, Entity, EntityId};

/// Sums of the hashes of a level's entities and asset names, in buckets.
///
/// Sums can be kept up one edit at a time, and two ends that differ need only compare the buckets that differ. The
/// hashes are part of the protocol.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Digest {
    buckets: Box<[u64; Self::BUCKETS]>,
}

impl Default for Digest {
    fn default() -> Self {
        Self { buckets: Box::new([0; Self::BUCKETS]) }
    }
}

impl Digest {
    pub const BUCKETS: usize = 1024;

    pub fn buckets(&self) -> &[u64; Self::BUCKETS] {
        &self.buckets
    }

    pub fn total(&self) -> u64 {
        self.buckets.iter().fold(0, |total, bucket| total.wrapping_add(*bucket))
    }

    pub fn bucket_of_entity(id: EntityId) -> usize {
        (id.0 % Self::BUCKETS as u128) as usize
    }

    pub fn bucket_of_asset(name: &str) -> usize {
        (xxh3_64(name.as_bytes()) % Self::BUCKETS as u64) as usize
    }

    pub fn hash_entity(id: EntityId, entity: &Entity) -> u64 {
        let mut bytes = Vec::with_capacity(512);
        bytes.extend(id.0.to_le_bytes());
        put_text(&mut bytes, &entity.name);
        bytes.push(entity.parent.is_some().into());
        bytes.extend(entity.parent.map_or(0, |parent| parent.0).to_le_bytes());
        put_fields(&mut bytes, entity.components.iter());
        xxh3_64(&bytes)
    }

    pub(crate) fn hash_asset(name: &str, hash: AssetHash) -> u64 {
        xxh3_64(&[&hash.0.to_le_bytes(), name.as_bytes()].concat())
    }

    pub(crate) fn replace(&mut self, bucket: usize, old: Option<u64>, new: Option<u64>) {
        let sum = &mut self.buckets[bucket];
        *sum = sum.wrapping_sub(old.unwrap_or(0)).wrapping_add(new.unwrap_or(0));
    }
}

fn put_tagged(bytes: &mut Vec<u8>, tag: u8, word: u64) {
    bytes.push(tag);
    bytes.extend(word.to_le_bytes());
}

fn put_text(bytes: &mut Vec<u8>, text: &str) {
    put_tagged(bytes, b's', text.len() as u64);
    bytes.extend(text.as_bytes());
}

fn put_fields<'a>(bytes: &mut Vec<u8>, fields: impl ExactSizeIterator<Item = (&'a String, &'a Value)>) {
    put_tagged(bytes, b'{', fields.len() as u64);
    // A game's other dependencies may turn on serde_json's `preserve_order`.
    let mut fields: Vec<_> = fields.collect();
    fields.sort_by_key(|(name, _)| *name);
    for (name, value) in fields {
        put_text(bytes, name);
        put_value(bytes, value);
    }
}

fn put_value(bytes: &mut Vec<u8>, value: &Value) {
    match value {
        Value::Null => bytes.push(b'n'),
        Value::Bool(flag) => bytes.push(if *flag { b't' } else { b'f' }),
        Value::Number(number) => match (number.as_u64(), number.as_i64()) {
            (Some(whole), _) => put_tagged(bytes, b'+', whole),
            (_, Some(negative)) => put_tagged(bytes, b'-', negative.unsigned_abs()),
            _ => put_tagged(bytes, b'.', (number.as_f64().unwrap_or_default() + 0.0).to_bits()),
        },
        Value::String(text) => put_text(bytes, text),
        Value::Array(items) => {
            put_tagged(bytes, b'[', items.len() as u64);
            items.iter().for_each(|item| put_value(bytes, item));
        }
        Value::Object(fields) => put_fields(bytes, fields.iter()),
    }
}
