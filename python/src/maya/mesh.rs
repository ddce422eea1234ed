//! `MFnMesh`'s arrays as a [`PolyMesh`]. Whatever does not fit stays out of range, and translation reports the mesh.

use std::collections::HashMap;

use bytemuck::Pod;
use pyo3::prelude::*;
use pyo3::types::PyBytes;
use sacbe_maya::poly_mesh::{CornerValues, PolyMesh, UNMAPPED, UvSet};

/// The bytes of an `array.array` of 32-bit numbers. The stable ABI has no buffers before Python 3.11.
#[derive(FromPyObject)]
pub(super) struct Words<'py>(Bound<'py, PyBytes>);

impl Words<'_> {
    pub(super) fn to_vec<T: Pod>(&self) -> Vec<T> {
        bytemuck::pod_collect_to_vec(self.0.as_bytes())
    }
}

#[derive(FromPyObject)]
pub(super) struct MeshRecord<'py> {
    points: Words<'py>,
    face_corners: Words<'py>,
    corner_points: Words<'py>,
    face_triangles: Words<'py>,
    triangle_points: Words<'py>,
    normals: Words<'py>,
    normal_ids: Words<'py>,
    /// The set's index, its us and vs, each face's number of UVs, and their ids.
    uv_sets: Vec<(u32, Words<'py>, Words<'py>, Words<'py>, Words<'py>)>,
    colors: Option<Words<'py>>,
}

impl MeshRecord<'_> {
    pub(super) fn into_poly_mesh(self) -> PolyMesh {
        let face_corners: Vec<u32> = self.face_corners.to_vec();
        let (corner_points, face_triangles) = (self.corner_points.to_vec(), self.face_triangles.to_vec());
        let uv_set = |(index, us, vs, counts, ids): &(u32, Words<'_>, Words<'_>, Words<'_>, Words<'_>)| {
            let values = us.to_vec().into_iter().zip(vs.to_vec()).map(|(u, v)| [u, v]).collect();
            UvSet {
                index: *index,
                uvs: CornerValues { values, ids: corner_uvs(&face_corners, &counts.to_vec(), ids.to_vec()) },
            }
        };
        PolyMesh {
            points: self.points.to_vec(),
            triangle_corners: triangle_corners(
                &face_corners,
                &corner_points,
                &face_triangles,
                self.triangle_points.to_vec(),
            ),
            normals: CornerValues { values: self.normals.to_vec(), ids: self.normal_ids.to_vec() },
            uv_sets: self.uv_sets.iter().map(uv_set).collect(),
            colors: self.colors.and_then(|colors| corner_colors(colors.to_vec())),
            corner_points,
            face_triangles,
        }
    }
}

/// Maya gives triangles as vertices; normals and UVs belong to corners.
fn triangle_corners(
    face_corners: &[u32],
    corner_points: &[u32],
    face_triangles: &[u32],
    mut triangles: Vec<u32>,
) -> Vec<u32> {
    let mut corners = (0..).zip(corner_points);
    let mut slots = triangles.iter_mut();
    let mut corner_of_point = HashMap::new();
    for (corner_count, triangle_count) in face_corners.iter().zip(face_triangles) {
        corner_of_point.clear();
        corner_of_point.shrink_to(16);
        corner_of_point.extend(corners.by_ref().take(*corner_count as usize).map(|(corner, point)| (*point, corner)));
        for slot in slots.by_ref().take(*triangle_count as usize * 3) {
            *slot = corner_of_point.get(slot).copied().unwrap_or(UNMAPPED);
        }
    }
    triangles
}

/// Maya lists UV ids for mapped faces only.
fn corner_uvs(face_corners: &[u32], face_uvs: &[u32], ids: Vec<u32>) -> Vec<u32> {
    let mut ids = ids.into_iter();
    let mut all = Vec::new();
    for (corners, uvs) in face_corners.iter().zip(face_uvs) {
        let end = all.len() + *corners as usize;
        all.extend(ids.by_ref().take(*uvs as usize));
        all.resize(end, UNMAPPED);
    }
    all
}

/// Maya gives a corner without a colour as −1 throughout.
fn corner_colors(values: Vec<[f32; 4]>) -> Option<CornerValues<[f32; 4]>> {
    let id = |(corner, color): (u32, &[f32; 4])| if color[..3] == [-1.0; 3] { UNMAPPED } else { corner };
    let ids: Vec<_> = (0..).zip(&values).map(id).collect();
    ids.iter().any(|id| *id != UNMAPPED).then_some(CornerValues { values, ids })
}
