use std::ops::Range;

/// The content of a mesh asset: counter-clockwise triangles, in metres, with glTF's conventions.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct MeshData {
    pub positions: Vec<[f32; 3]>,
    /// One for each position, of unit length.
    pub normals: Vec<[f32; 3]>,
    /// Empty, or one for each position: a unit vector and the bitangent's sign.
    pub tangents: Vec<[f32; 4]>,
    /// Each set has one pair for each position, with v = 0 at the top of the image.
    pub uv_sets: Vec<Vec<[f32; 2]>>,
    /// Empty, or one linear RGBA for each position, within 0 to 1.
    pub colors: Vec<[f32; 4]>,
    pub indices: Vec<u32>,
    /// The non-empty stretch of `indices` that each material draws.
    pub submeshes: Vec<Range<u32>>,
}
