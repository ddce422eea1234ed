//! A cached mesh: a signature, then arrays of 32-bit little-endian words, each after its length in bytes.

use bytemuck::Pod;

use crate::poly_mesh::{CornerValues, PolyMesh, UvSet};

/// The zero byte makes git treat the file as binary, and leave its line ends alone.
const SIGNATURE: &[u8] = b"\0sacbe mesh\0";

const _: () = assert!(cfg!(target_endian = "little"));

pub(super) fn encode(mesh: &PolyMesh) -> Vec<u8> {
    fn put<T: Pod>(bytes: &mut Vec<u8>, items: &[T]) {
        bytes.extend((size_of_val(items) as u64).to_le_bytes());
        bytes.extend_from_slice(bytemuck::cast_slice(items));
    }
    fn put_corners<T: Pod>(bytes: &mut Vec<u8>, corners: &CornerValues<T>) {
        put(bytes, &corners.values);
        put(bytes, &corners.ids);
    }
    let mut bytes = SIGNATURE.to_vec();
    put(&mut bytes, &mesh.points);
    for words in [&mesh.corner_points, &mesh.face_triangles, &mesh.triangle_corners] {
        put(&mut bytes, words);
    }
    put_corners(&mut bytes, &mesh.normals);
    put(&mut bytes, &mesh.uv_sets.iter().map(|set| set.index).collect::<Vec<_>>());
    mesh.uv_sets.iter().for_each(|set| put_corners(&mut bytes, &set.uvs));
    mesh.colors.iter().for_each(|colors| put_corners(&mut bytes, colors));
    bytes
}

pub(super) fn decode(bytes: &[u8]) -> Option<PolyMesh> {
    let mut rest = Arrays(bytes.strip_prefix(SIGNATURE)?);
    Some(PolyMesh {
        points: rest.take()?,
        corner_points: rest.take()?,
        face_triangles: rest.take()?,
        triangle_corners: rest.take()?,
        normals: rest.corners()?,
        uv_sets: rest
            .take()?
            .into_iter()
            .map(|index| Some(UvSet { index, uvs: rest.corners()? }))
            .collect::<Option<_>>()?,
        colors: if rest.0.is_empty() { None } else { Some(rest.corners()?) },
    })
}

struct Arrays<'a>(&'a [u8]);

impl Arrays<'_> {
    fn take<T: Pod>(&mut self) -> Option<Vec<T>> {
        let (length, rest) = self.0.split_first_chunk()?;
        let (bytes, rest) = rest.split_at_checked(u64::from_le_bytes(*length).try_into().ok()?)?;
        self.0 = rest;
        bytes.len().is_multiple_of(size_of::<T>()).then(|| bytemuck::pod_collect_to_vec(bytes))
    }

    fn corners<T: Pod>(&mut self) -> Option<CornerValues<T>> {
        Some(CornerValues { values: self.take()?, ids: self.take()? })
    }
}
