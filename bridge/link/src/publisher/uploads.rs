//! The assets that one viewer has asked for. Small ones overtake large ones.

use std::collections::{BTreeSet, HashSet};

use sacbe_level::{Asset, AssetHash, AssetStore};
use tungstenite::Message;

use crate::binary::encode_chunk;
use crate::message::{ToViewer, encode};
use crate::{LinkError, limits};

const CHUNK_BYTES: usize = 64 << 10;
/// The most that can lie ahead of an edit, in the system's buffers and on the wire.
const WINDOW_BYTES: usize = 512 << 10;

pub(super) enum Upload {
    Chunk(Asset, std::ops::Range<usize>),
    Cancel(AssetHash),
}

impl Upload {
    pub(super) fn encode(self) -> Result<Message, LinkError> {
        match self {
            Self::Chunk(asset, range) => Ok(encode_chunk(&asset, range)),
            Self::Cancel(hash) => encode(&ToViewer::CancelAsset(hash)),
        }
    }
}

/// Holds hashes only, so an asset that the level stops naming is freed at once.
#[derive(Default)]
pub(super) struct Uploads {
    /// Asked for, and neither stored nor given up.
    owed: HashSet<AssetHash>,
    /// With their sizes.
    waiting: BTreeSet<(usize, AssetHash)>,
    /// With the bytes left of each. The last is being sent.
    open: Vec<(usize, AssetHash)>,
    bytes_in_flight: usize,
}

impl Uploads {
    pub(super) fn is_empty(&self) -> bool {
        self.owed.is_empty()
    }

    pub(super) fn request(&mut self, hashes: Vec<AssetHash>, store: &AssetStore) {
        for asset in hashes.into_iter().filter_map(|hash| store.get(hash)) {
            if self.owed.insert(asset.hash()) {
                self.waiting.insert((asset.bytes().len(), asset.hash()));
            }
        }
    }

    pub(super) fn chunk_arrived(&mut self, bytes: usize) {
        self.bytes_in_flight = self.bytes_in_flight.saturating_sub(bytes);
    }

    pub(super) fn stored(&mut self, hash: AssetHash) {
        self.owed.remove(&hash);
    }

    pub(super) fn next(&mut self, store: &AssetStore) -> Option<Upload> {
        if self.bytes_in_flight >= WINDOW_BYTES {
            return None;
        }
        let overtakes = |(size, _): &(usize, _)| self.open.last().is_none_or(|(left, _)| *size < left / 2);
        let starts = self.open.len() < limits::OPEN_ASSETS && self.waiting.first().is_some_and(overtakes);
        let (left, hash) = if starts { self.waiting.pop_first() } else { self.open.pop() }?;
        let Some(asset) = store.get(hash) else {
            self.owed.remove(&hash);
            return Some(Upload::Cancel(hash));
        };
        let (offset, length) = (asset.bytes().len() - left, left.min(CHUNK_BYTES));
        if left > length {
            self.open.push((left - length, hash));
        }
        self.bytes_in_flight += length;
        Some(Upload::Chunk(asset.clone(), offset..offset + length))
    }
}
