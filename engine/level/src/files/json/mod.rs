//! Engine JSON: one document, with its assets in a folder beside it.

mod asset_folder;
mod read;
mod write;

pub(super) use read::read;
pub(super) use write::write;
