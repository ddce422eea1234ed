//! The normal at each corner. Corners that soft edges join share one.

use std::f32::consts::PI;

use glam::Vec3;

use super::polygons::Polygons;
use crate::poly_mesh::{CornerValues, UNMAPPED};

/// How much each face counts towards a shared normal: Maya's `vertexNormalMethod`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Weighting {
    by_angle: bool,
    by_area: bool,
}

impl Weighting {
    pub(super) fn of_method(method: Option<f64>) -> Self {
        let method = method.map_or(3, |method| method as u32);
        Self { by_angle: method & 1 != 0, by_area: method & 2 != 0 }
    }
}

/// `area_vectors` holds [`Polygons::area_vector`] for each face.
pub(super) fn normals(mesh: &Polygons, area_vectors: &[Vec3], weighting: Weighting) -> CornerValues<[f32; 3]> {
    let (mut ids, is_shared) = smoothing_groups(mesh);
    let mut sums = Vec::<Vec3>::with_capacity(mesh.points.len());
    let angles = if weighting.by_angle && is_shared.contains(&true) { corner_angles(mesh) } else { Vec::new() };
    let sign = if mesh.is_reversed { -1.0 } else { 1.0 };
    for (face, area_vector) in mesh.faces().zip(area_vectors) {
        let direction = area_vector.normalize_or_zero() * sign;
        let contribution = if weighting.by_area { *area_vector * sign } else { direction };
        let mut flat_id = None;
        let add = |sums: &mut Vec<Vec3>, normal| {
            sums.push(normal);
            sums.len() as u32 - 1
        };
        for corner in face.corners {
            if !is_shared[corner] {
                ids[corner] = *flat_id.get_or_insert_with(|| add(&mut sums, direction));
                continue;
            }
            // A corner points to an earlier one of its group, which by now holds the group's id.
            let earlier = ids[corner] as usize;
            ids[corner] = if earlier == corner { add(&mut sums, Vec3::ZERO) } else { ids[earlier] };
            sums[ids[corner] as usize] += contribution * angles.get(corner).unwrap_or(&1.0);
        }
    }
    let mut values: Vec<_> = sums.into_iter().map(|sum| sum.normalize_or(Vec3::Y).to_array()).collect();
    if !mesh.locked_normals.is_empty() {
        values = lock(&mesh.locked_normals, &values, &mut ids);
    }
    values.shrink_to_fit();
    CornerValues { values, ids }
}

/// The angle at each corner, in radians. It is zero beside an edge without length.
fn corner_angles(mesh: &Polygons) -> Vec<f32> {
    let mut angles = vec![0.0; mesh.corner_points.len()];
    let mut squared_lengths = angles.clone();
    for face in mesh.faces() {
        face.loops().for_each(|corners| {
            let mut at = mesh.position(corners.start);
            let mut back = mesh.position(corners.end - 1) - at;
            for corner in corners.clone() {
                let next = mesh.position(if corner + 1 == corners.end { corners.start } else { corner + 1 });
                let ahead = next - at;
                (angles[corner], squared_lengths[corner]) =
                    (back.dot(ahead), back.length_squared() * ahead.length_squared());
                (at, back) = (next, -ahead);
            }
        });
    }
    // A pass of its own, which the compiler does several corners at a time.
    for (angle, squared_length) in angles.iter_mut().zip(squared_lengths) {
        let cosine = *angle / squared_length.sqrt();
        *angle = if cosine.is_finite() { arc_cosine(cosine) } else { 0.0 };
    }
    angles
}

/// Abramowitz and Stegun's 4.4.45, good to 1e-4. Unlike the system's, it gives the same bits on every machine.
fn arc_cosine(cosine: f32) -> f32 {
    let x = cosine.abs().min(1.0);
    let acute = (1.0 - x).sqrt() * (1.570_728_8 + x * (-0.212_114_4 + x * (0.074_261 - x * 0.018_729_3)));
    if cosine < 0.0 { PI - acute } else { acute }
}

/// For each corner, itself or an earlier corner that shares its normal; and whether any other does.
fn smoothing_groups(mesh: &Polygons) -> (Vec<u32>, Vec<bool>) {
    let mut links: Vec<u32> = (0..mesh.corner_points.len() as u32).collect();
    let mut is_shared = vec![false; links.len()];
    let mut join = |a: u32, b: u32| {
        (is_shared[a as usize], is_shared[b as usize]) = (true, true);
        let [a, b] = [a, b].map(|mut corner| {
            while links[corner as usize] != corner {
                links[corner as usize] = links[links[corner as usize] as usize];
                corner = links[corner as usize];
            }
            corner
        });
        links[a.max(b) as usize] = a.min(b);
    };
    let mut first_use = vec![[UNMAPPED; 2]; mesh.smooth_edges.len()];
    for face in mesh.faces() {
        for corners in face.loops() {
            for corner in corners.clone() {
                let edge = mesh.corner_edges[corner] as usize;
                if !mesh.smooth_edges[edge] {
                    continue;
                }
                let ends = [corner as u32, if corner + 1 == corners.end { corners.start } else { corner + 1 } as u32];
                let [start, end] = first_use[edge];
                if start == UNMAPPED {
                    first_use[edge] = ends;
                } else if mesh.corner_points[end as usize] == mesh.corner_points[corner] {
                    join(end, ends[0]);
                    join(start, ends[1]);
                }
            }
        }
    }
    (links, is_shared)
}

/// The pool in which locked normals replace computed ones. Equal normals within a group stay one.
fn lock(locked: &[[f32; 3]], computed: &[[f32; 3]], ids: &mut [u32]) -> Vec<[f32; 3]> {
    let mut values = Vec::new();
    let mut latest = vec![UNMAPPED; computed.len()];
    for (id, locked) in ids.iter_mut().zip(locked) {
        let group = *id as usize;
        let normal = Vec3::from(*locked).try_normalize().map_or(computed[group], Vec3::into);
        if values.get(latest[group] as usize) != Some(&normal) {
            latest[group] = values.len() as u32;
            values.push(normal);
        }
        *id = latest[group];
    }
    values
}
