//! A polygon mesh, in the arrays that `MFnMesh` gives.

/// In a list of ids: the corner has no value.
pub const UNMAPPED: u32 = u32::MAX;

/// A corner is one vertex of one face; corners are numbered through all faces, holes included.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct PolyMesh {
    /// In object space and centimetres, tweaks included.
    pub points: Vec<[f32; 3]>,
    /// Each corner's index into `points`.
    pub corner_points: Vec<u32>,
    /// For each face, the number of its triangles.
    pub face_triangles: Vec<u32>,
    /// Three corners for each triangle, face after face.
    pub triangle_corners: Vec<u32>,
    pub normals: CornerValues<[f32; 3]>,
    /// In order of index. Sets without UVs may be left out.
    pub uv_sets: Vec<UvSet>,
    /// The current colour set.
    pub colors: Option<CornerValues<[f32; 4]>>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct CornerValues<T> {
    pub values: Vec<T>,
    /// Each corner's index into `values`, or [`UNMAPPED`].
    pub ids: Vec<u32>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct UvSet {
    /// The `k` of `uvSet[k]`.
    pub index: u32,
    /// With v = 0 at the bottom of the image.
    pub uvs: CornerValues<[f32; 2]>,
}
