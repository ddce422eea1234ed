//! Cuts faces into triangles. As in Maya, a face with n corners and h holes gives n + 2h - 2, whatever its shape.

use std::collections::HashMap;

use earcut::Earcut;
use glam::{DVec2, Vec3};

use super::polygons::{Face, Polygons};

/// Each face's number of triangles, and their corners. `area_vectors` holds [`Polygons::area_vector`] for each face.
pub(super) fn triangulate(mesh: &Polygons, area_vectors: &[Vec3]) -> (Vec<u32>, Vec<u32>) {
    let count = |face: &Face<'_>| face.corners.len() + 2 * face.hole_starts.len() - 2;
    let counts: Vec<_> = mesh.faces().map(|face| count(&face) as u32).collect();
    let mut triangles = Vec::<[u32; 3]>::with_capacity(counts.iter().map(|&count| count as usize).sum());
    let mut earcut = Earcut::new();
    for (face, &normal) in mesh.faces().zip(area_vectors) {
        let first = face.corners.start as u32;
        let place = |triangle: [u32; 3]| triangle.map(|corner| first + corner);
        match face.corners.len() {
            3 => triangles.push(place([0, 1, 2])),
            4 => triangles
                .extend(quad(std::array::from_fn(|i| mesh.position(face.corners.start + i)), normal).map(place)),
            _ => {
                let mut cut = polygon(mesh, &face, normal, &mut earcut);
                // What is left over has no area, or overlaps itself.
                cut.resize(count(&face), [0, 1, 1]);
                triangles.extend(cut.into_iter().map(place));
            }
        }
    }
    if mesh.is_reversed {
        triangles.iter_mut().for_each(|triangle| triangle.swap(1, 2));
    }
    (counts, triangles.into_flattened())
}

/// Takes the shorter diagonal, unless that one runs outside the face.
fn quad([a, b, c, d]: [Vec3; 4], normal: Vec3) -> [[u32; 3]; 2] {
    let turns_left = |p: Vec3, q: Vec3, r: Vec3| (q - p).cross(r - p).dot(normal) > 0.0;
    let ac_is_inside = || turns_left(a, b, c) && turns_left(a, c, d);
    let bd_is_inside = || turns_left(a, b, d) && turns_left(d, b, c);
    let ac_is_shorter = a.distance_squared(c) < b.distance_squared(d) * 0.9999;
    if (ac_is_shorter || !bd_is_inside()) && ac_is_inside() { [[0, 1, 2], [0, 2, 3]] } else { [[0, 1, 3], [3, 1, 2]] }
}

/// Corners are counted from the face's first.
fn polygon(mesh: &Polygons, face: &Face<'_>, normal: Vec3, earcut: &mut Earcut<f64>) -> Vec<[u32; 3]> {
    let first = face.corners.start;
    let (across, up) = normal.as_dvec3().normalize_or(glam::DVec3::Z).any_orthonormal_pair();
    let flatten = |corner| {
        let offset = mesh.position(corner).as_dvec3() - mesh.position(first).as_dvec3();
        DVec2::new(offset.dot(across), offset.dot(up))
    };
    let flat: Vec<_> = face.corners.clone().map(flatten).collect();
    let holes: Vec<_> = face.hole_starts.iter().map(|start| start - first as u32).collect();
    let mut corners = Vec::new();
    earcut.earcut(flat.iter().map(DVec2::to_array), &holes, &mut corners);
    let mut triangles = corners.as_chunks::<3>().0.to_vec();
    let area = |triangle: &[u32; 3]| {
        let [a, b, c] = triangle.map(|corner| flat[corner as usize]);
        (b - a).perp_dot(c - a)
    };
    if triangles.iter().map(area).sum::<f64>() * across.cross(up).dot(normal.as_dvec3()) < 0.0 {
        triangles.iter_mut().for_each(|triangle| triangle.swap(1, 2));
    }
    if triangles.len() < flat.len() + 2 * holes.len() - 2 {
        restore_corners(face, &mut triangles);
    }
    triangles
}

/// Earcut leaves out corners that lie in line with their neighbours. Left out, they would open cracks, since other
/// faces meet there and a bent face is only in line as seen from above. So each splits the triangle that passes it.
fn restore_corners(face: &Face<'_>, triangles: &mut Vec<[u32; 3]>) {
    let sides = |[a, b, c]: [u32; 3]| [[a, b, c], [b, c, a], [c, a, b]];
    let mut is_used = vec![false; face.corners.len()];
    let mut owners = HashMap::new();
    for (index, &triangle) in triangles.iter().enumerate() {
        for [from, to, opposite] in sides(triangle) {
            is_used[from as usize] = true;
            owners.insert((from, to), (index, opposite));
        }
    }
    for corners in face.loops() {
        let ring: Vec<_> = corners.map(|corner| (corner - face.corners.start) as u32).collect();
        let used: Vec<_> = (0..ring.len()).filter(|&place| is_used[ring[place] as usize]).collect();
        let ends = used.iter().skip(1).copied().chain(used.first().map(|place| place + ring.len()));
        for (&start, end) in used.iter().zip(ends) {
            let at = |place: usize| ring[place % ring.len()];
            for place in start + 1..end {
                let (before, corner, after) = (at(place - 1), at(place), at(end));
                // A hole may run either way round.
                let side = |from, to| owners.get(&(from, to)).map(|&(index, opposite)| (from, to, index, opposite));
                let Some((from, to, index, opposite)) = side(before, after).or_else(|| side(after, before)) else {
                    break;
                };
                triangles[index] = [from, corner, opposite];
                triangles.push([corner, to, opposite]);
                for index in [index, triangles.len() - 1] {
                    owners.extend(sides(triangles[index]).map(|[from, to, opposite]| ((from, to), (index, opposite))));
                }
            }
        }
    }
}
