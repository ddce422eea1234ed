//! glTF 2.0: mesh assets and whole levels.

mod accessor;
mod builder;
mod document;
mod mesh_read;
mod mesh_write;
