//! From Maya's per-corner arrays to the engine's indexed triangles.

use glam::{DVec3, Vec3};
use sacbe_level::MeshData;

use super::color::Gamut;
use crate::poly_mesh::{CornerValues, PolyMesh, UNMAPPED};

const NO_VERTEX: u32 = u32::MAX;

/// All that a mesh asset depends on, besides the mesh and the scene's settings.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Recipe {
    /// Each face's submesh, numbered in order of first use. Empty if there is one.
    pub(crate) face_submeshes: Vec<u32>,
    /// The UV set that a normal map uses.
    pub(crate) tangent_uv_set: Option<usize>,
    pub(crate) inside_out: bool,
}

/// The error says what is wrong with the mesh.
pub(crate) fn weld(mesh: &PolyMesh, recipe: &Recipe, metres_per_cm: f64, gamut: Gamut) -> Result<MeshData, String> {
    check(mesh, recipe)?;
    let mut data = MeshData::default();
    let mut corners = corners_by_submesh(mesh, recipe, &mut data);
    if recipe.inside_out {
        corners.as_chunks_mut::<3>().0.iter_mut().for_each(|triangle| triangle.swap(1, 2));
    }
    let sign = if recipe.inside_out { -1.0 } else { 1.0 };
    let unit = |normal: &[f32; 3]| Vec3::from(*normal).try_normalize().map(|normal| (normal * sign + 0.0).into());
    let source = Source { mesh, corners: &corners, normals: mesh.normals.values.iter().map(unit).collect() };
    let tangents = recipe.tangent_uv_set.and_then(|set| mesh.uv_sets.get(set)).map(|set| source.tangents(&set.uvs));

    // The vertices made from each point form a chain, which is short: a point has few distinct corners.
    let mut newest_of_point = vec![NO_VERTEX; mesh.points.len()];
    let mut vertices: Vec<(u32, u32)> = Vec::with_capacity(mesh.points.len());
    data.indices.reserve_exact(corners.len());
    let mut vertex_of_corner = vec![NO_VERTEX; mesh.corner_points.len()];
    for (index, &corner) in corners.iter().enumerate() {
        if vertex_of_corner[corner as usize] != NO_VERTEX {
            data.indices.push(vertex_of_corner[corner as usize]);
            continue;
        }
        let normal = source.normal(index);
        let newest = &mut newest_of_point[mesh.corner_points[corner as usize] as usize];
        let is_same = |vertex: &u32| {
            let (vertex, other) = (*vertex as usize, vertices[*vertex as usize].0);
            data.normals[vertex] == normal
                && mesh.uv_sets.iter().all(|set| set.uvs.at(corner) == set.uvs.at(other))
                && mesh.colors.as_ref().is_none_or(|colors| colors.at(corner) == colors.at(other))
                && tangents.as_ref().is_none_or(|tangents| tangents[index] == data.tangents[vertex])
        };
        let older = |vertex: &u32| Some(vertices[*vertex as usize].1).filter(|older| *older != NO_VERTEX);
        let chain = std::iter::successors(Some(*newest).filter(|newest| *newest != NO_VERTEX), older);
        // The cap keeps the pole of a huge fan from taking quadratic time.
        let vertex = chain.take(32).find(is_same).unwrap_or_else(|| {
            vertices.push((corner, *newest));
            *newest = data.normals.len() as u32;
            data.normals.push(normal);
            data.tangents.extend(tangents.as_ref().map(|tangents| tangents[index]));
            *newest
        });
        data.indices.push(vertex);
        // Otherwise the triangles that share a corner can need different vertices for it.
        if tangents.is_none() && source.stored_normal(corner).is_some() {
            vertex_of_corner[corner as usize] = vertex;
        }
    }

    let first_corners = || vertices.iter().map(|(corner, _)| *corner);
    let in_metres = |point: [f32; 3]| point.map(|cm| (f64::from(cm) * metres_per_cm) as f32 + 0.0);
    data.positions = first_corners().map(|corner| in_metres(source.point(corner))).collect();
    for set in &mesh.uv_sets {
        let uvs = first_corners().map(|corner| set.uvs.at(corner).unwrap_or_default());
        data.uv_sets.push(uvs.map(|[u, v]| [u + 0.0, 1.0 - v]).collect());
    }
    if let Some(colors) = &mesh.colors {
        let colors = first_corners().map(|corner| colors.at(corner).unwrap_or([1.0; 4]));
        data.colors = colors.map(|rgba| engine_rgba(rgba, gamut)).collect();
    }
    match data.positions.as_flattened().iter().all(|part| part.is_finite()) {
        true => Ok(data),
        false => Err("a vertex position is not a finite number".into()),
    }
}

fn engine_rgba([red, green, blue, alpha]: [f32; 4], gamut: Gamut) -> [f32; 4] {
    let rgb = gamut.to_rec709(DVec3::new(red.into(), green.into(), blue.into()));
    rgb.as_vec3().extend(alpha).to_array().map(|part| part.clamp(0.0, 1.0))
}

impl<T: Copy> CornerValues<T> {
    fn at(&self, corner: u32) -> Option<T> {
        self.values.get(self.ids[corner as usize] as usize).copied()
    }

    fn fits(&self, corners: usize) -> bool {
        self.ids.len() == corners && self.ids.iter().all(|id| *id == UNMAPPED || (*id as usize) < self.values.len())
    }
}

fn check(mesh: &PolyMesh, recipe: &Recipe) -> Result<(), String> {
    let corners = mesh.corner_points.len();
    let triangles: u64 = mesh.face_triangles.iter().map(|count| u64::from(*count)).sum();
    let finite = |numbers: &[f32]| numbers.iter().all(|number| number.is_finite());
    let checks = [
        ("vertices", mesh.corner_points.iter().all(|point| (*point as usize) < mesh.points.len())),
        ("triangles", triangles * 3 == mesh.triangle_corners.len() as u64),
        ("triangles", mesh.triangle_corners.iter().all(|corner| (*corner as usize) < corners)),
        ("normals", mesh.normals.fits(corners)),
        ("UVs", mesh.uv_sets.iter().all(|set| set.uvs.fits(corners) && finite(set.uvs.values.as_flattened()))),
        ("colours", mesh.colors.iter().all(|colors| colors.fits(corners) && finite(colors.values.as_flattened()))),
        ("materials", [0, mesh.face_triangles.len()].contains(&recipe.face_submeshes.len())),
    ];
    checks.iter().find(|(_, sound)| !sound).map_or(Ok(()), |(what, _)| Err(format!("its {what} are damaged")))
}

/// The triangles' corners, one submesh after another. Fills in `data.submeshes`.
fn corners_by_submesh(mesh: &PolyMesh, recipe: &Recipe, data: &mut MeshData) -> Vec<u32> {
    if recipe.face_submeshes.is_empty() {
        data.submeshes.push(0..mesh.triangle_corners.len() as u32);
        return mesh.triangle_corners.clone();
    }
    let count = recipe.face_submeshes.iter().max().map_or(1, |last| *last as usize + 1);
    let mut submeshes = vec![Vec::new(); count];
    let mut rest = &mesh.triangle_corners[..];
    for (face, triangles) in mesh.face_triangles.iter().enumerate() {
        let (corners, after) = rest.split_at(*triangles as usize * 3);
        submeshes[recipe.face_submeshes.get(face).map_or(0, |submesh| *submesh as usize)].extend_from_slice(corners);
        rest = after;
    }
    let mut start = 0;
    for corners in &submeshes {
        data.submeshes.push(start..start + corners.len() as u32);
        start += corners.len() as u32;
    }
    submeshes.concat()
}

struct Source<'a> {
    mesh: &'a PolyMesh,
    /// Three for each triangle, in their final order.
    corners: &'a [u32],
    /// The mesh's normals as the engine needs them. `None` for one without length.
    normals: Vec<Option<[f32; 3]>>,
}

impl Source<'_> {
    fn point(&self, corner: u32) -> [f32; 3] {
        self.mesh.points[self.mesh.corner_points[corner as usize] as usize]
    }

    fn stored_normal(&self, corner: u32) -> Option<[f32; 3]> {
        *self.normals.get(self.mesh.normals.ids[corner as usize] as usize)?
    }

    /// Of unit length, even on a face without area.
    #[inline(always)]
    fn normal(&self, index: usize) -> [f32; 3] {
        self.stored_normal(self.corners[index]).unwrap_or_else(|| {
            let [a, b, c] = [0, 1, 2].map(|at| Vec3::from(self.point(self.corners[index / 3 * 3 + at])));
            ((b - a).cross(c - a).normalize_or(Vec3::Y) + 0.0).into()
        })
    }

    /// MikkTSpace, which is what normal maps are baked for.
    fn tangents(&self, uvs: &CornerValues<[f32; 2]>) -> Vec<[f32; 4]> {
        let any = |index| Vec3::from(self.normal(index)).any_orthonormal_vector().extend(1.0).into();
        let mut job = Tangents { source: self, uvs, tangents: (0..self.corners.len()).map(any).collect() };
        // Its error type has no values.
        let _ = bevy_mikktspace::generate_tangents(&mut job);
        job.tangents
    }
}

struct Tangents<'a> {
    source: &'a Source<'a>,
    uvs: &'a CornerValues<[f32; 2]>,
    tangents: Vec<[f32; 4]>,
}

impl bevy_mikktspace::Geometry for Tangents<'_> {
    fn num_faces(&self) -> usize {
        self.source.corners.len() / 3
    }

    fn num_vertices_of_face(&self, _: usize) -> usize {
        3
    }

    fn position(&self, face: usize, vertex: usize) -> [f32; 3] {
        self.source.point(self.source.corners[face * 3 + vertex])
    }

    fn normal(&self, face: usize, vertex: usize) -> [f32; 3] {
        self.source.normal(face * 3 + vertex)
    }

    /// Maya's v, which points up the image as a normal map's green does.
    fn tex_coord(&self, face: usize, vertex: usize) -> [f32; 2] {
        self.uvs.at(self.source.corners[face * 3 + vertex]).unwrap_or_default()
    }

    fn set_tangent(&mut self, space: Option<bevy_mikktspace::TangentSpace>, face: usize, vertex: usize) {
        if let Some(space) = space
            && let Some(tangent) = Vec3::from(space.tangent()).try_normalize()
        {
            self.tangents[face * 3 + vertex] = (tangent + 0.0).extend(space.tangent_encoded()[3]).into();
        }
    }
}
