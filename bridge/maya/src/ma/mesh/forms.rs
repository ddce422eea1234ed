//! The vertices, faces and UVs of each primitive, centred and along Y, in Maya's order.

use std::collections::HashMap;
use std::f64::consts::{PI, TAU};

use super::polygons::Polygons;
use crate::poly_mesh::CornerValues;

#[derive(Default)]
pub(super) struct Builder {
    /// Lacks its points and UVs.
    pub mesh: Polygons,
    pub points: Vec<[f64; 3]>,
    pub uvs: CornerValues<[f32; 2]>,
    /// Each edge's number, and the side of the first face to use it.
    edges: HashMap<[u32; 2], (u32, u32)>,
}

/// A vertex and a UV.
type Corner = [u32; 2];

fn share(index: u32, count: u32) -> f64 {
    f64::from(index) / f64::from(count)
}

/// Rings start one step past +X, and run anticlockwise as seen from above.
fn ring_angle(index: u32, around: u32) -> f64 {
    TAU * share(index + 1, around)
}

impl Builder {
    /// Edges are soft between faces of one `side`, and hard elsewhere.
    fn face(&mut self, side: u32, corners: &[Corner]) {
        for (index, &[vertex, uv]) in corners.iter().enumerate() {
            let next = corners[(index + 1) % corners.len()][0];
            let unused = self.mesh.smooth_edges.len() as u32;
            let (edge, first_side) = *self.edges.entry([vertex.min(next), vertex.max(next)]).or_insert((unused, side));
            match self.mesh.smooth_edges.get_mut(edge as usize) {
                Some(is_smooth) => *is_smooth = side == first_side,
                None => self.mesh.smooth_edges.push(false),
            }
            self.mesh.corner_points.push(vertex);
            self.mesh.corner_edges.push(edge);
            self.uvs.ids.push(uv);
        }
        self.mesh.face_ends.push(self.mesh.corner_points.len() as u32);
    }

    /// Quads row by row, from the corner at each column and row.
    fn grid(&mut self, [columns, rows]: [u32; 2], side: impl Fn(u32) -> u32, at: impl Fn(u32, u32) -> Corner) {
        for row in 0..rows {
            for column in 0..columns {
                let corners = [at(column, row), at(column + 1, row), at(column + 1, row + 1), at(column, row + 1)];
                self.face(side(row), &corners);
            }
        }
    }

    /// Adds UVs row by row, and gives the id of the first.
    fn uv_grid(&mut self, [columns, rows]: [u32; 2], at: impl Fn(u32, u32) -> [f64; 2]) -> u32 {
        let first = self.uvs.values.len() as u32;
        for row in 0..rows {
            self.uvs.values.extend((0..columns).map(|column| at(column, row).map(|value| value as f32)));
        }
        first
    }

    fn uv_disc(&mut self, around: u32, centre_v: f64, radius: f64) -> u32 {
        self.uv_grid([around, 1], |index, _| {
            let (sin, cos) = ring_angle(index, around).sin_cos();
            [0.5 + radius * cos, centre_v - radius * sin]
        })
    }

    fn ring(&mut self, around: u32, radius: f64, y: f64) {
        let angles = (0..around).map(|index| ring_angle(index, around).sin_cos());
        self.points.extend(angles.map(|(sin, cos)| [radius * cos, y, -radius * sin]));
    }

    fn apex(&mut self, y: f64, [u, v]: [f64; 2]) -> Corner {
        self.points.push([0.0, y, 0.0]);
        [self.points.len() as u32 - 1, self.uv_grid([1, 1], |_, _| [u, v])]
    }

    /// Closes the first ring from below: with triangles if there is a centre, else with one face.
    fn bottom(&mut self, around: u32, centre: Option<Corner>) {
        let at = |index: u32| [index % around; 2];
        match centre {
            Some(centre) => (0..around).for_each(|index| self.face(1, &[at(index + 1), at(index), centre])),
            None => self.face(1, &(1..=around).rev().map(at).collect::<Vec<_>>()),
        }
    }

    pub(super) fn plane(&mut self, [width, depth, _]: [f64; 3], [columns, rows, _]: [u32; 3], keeps_aspect: bool) {
        for row in 0..=rows {
            let z = depth * (0.5 - share(row, rows));
            self.points.extend((0..=columns).map(|column| [width * (share(column, columns) - 0.5), 0.0, z]));
        }
        let longest = width.max(depth);
        let [u, v] = if keeps_aspect && longest > 0.0 { [width / longest, depth / longest] } else { [1.0; 2] };
        self.uv_grid([columns + 1, rows + 1], |column, row| [u * share(column, columns), v * share(row, rows)]);
        self.grid([columns, rows], |_| 0, |column, row| [row * (columns + 1) + column; 2]);
    }

    /// A belt of rows runs up the front, over the top, down the back and along the bottom. The ends close it.
    pub(super) fn cube(&mut self, size: [f64; 3], [across, up, deep]: [u32; 3]) {
        let belt = 2 * (up + deep);
        let side_starts = [0, up, up + deep, 2 * up + deep, belt];
        let side_of = |row: u32| side_starts[1..4].iter().filter(|&&start| row >= start).count();
        // Steps from the left, from the bottom and from the back.
        let point =
            |steps: [u32; 3]| [0, 1, 2].map(|axis| size[axis] * (share(steps[axis], [across, up, deep][axis]) - 0.5));
        for row in 0..belt {
            let along = row - side_starts[side_of(row)];
            let [y, z] = [[along, deep], [up, deep.saturating_sub(along)], [up.saturating_sub(along), 0], [0, along]]
                [side_of(row)];
            self.points.extend((0..=across).map(|x| point([x, y, z])));
        }
        self.uv_grid([across + 1, belt + 1], |column, row| {
            let (side, start) = (side_of(row), side_starts[side_of(row)]);
            [
                0.375 + 0.25 * share(column, across),
                0.25 * (side as f64 + share(row - start, side_starts[side + 1] - start)),
            ]
        });
        let at = |column: u32, row: u32| [row % belt * (across + 1) + column, row * (across + 1) + column];
        self.grid([across, belt], |row| side_of(row) as u32, at);
        for (side, x) in [(4, across), (5, 0)] {
            let first_vertex = self.points.len() as u32;
            self.points.extend((1..up).flat_map(|y| (1..deep).map(move |z| point([x, y, z]))));
            let u = |z| if x == 0 { 0.125 + 0.25 * share(z, deep) } else { 0.875 - 0.25 * share(z, deep) };
            let first_uv = self.uv_grid([deep, up + 1], |z, y| [u(z), 0.25 * share(y, up)]);
            let end = |z: u32, y: u32| {
                let vertex = match (z, y) {
                    _ if z == deep => return at(x, y),
                    _ if y == up => at(x, up + deep - z)[0],
                    (0, _) => at(x, 2 * up + deep - y)[0],
                    (_, 0) => at(x, 2 * up + deep + z)[0],
                    _ => first_vertex + (y - 1) * (deep - 1) + z - 1,
                };
                [vertex, first_uv + y * deep + z]
            };
            for (z, y) in (0..up).flat_map(|y| (0..deep).map(move |z| (z, y))) {
                let [a, b] = if x == 0 { [z, z + 1] } else { [z + 1, z] };
                self.face(side, &[end(a, y), end(b, y), end(b, y + 1), end(a, y + 1)]);
            }
        }
    }

    pub(super) fn sphere(&mut self, radius: f64, [around, up, _]: [u32; 3]) {
        for row in 1..up {
            let (sin, cos) = (PI * share(row, up)).sin_cos();
            self.ring(around, radius * sin, -radius * cos);
        }
        self.points.extend([[0.0, -radius, 0.0], [0.0, radius, 0.0]]);
        self.uv_grid([around + 1, up - 1], |column, row| [share(column, around), share(row + 1, up)]);
        let poles =
            self.uv_grid([around, 2], |column, row| [(f64::from(column) + 0.5) / f64::from(around), row.into()]);
        let at = |column: u32, row: u32| [row * around + column % around, row * (around + 1) + column];
        let pole = |column: u32, end: u32| [(up - 1) * around + end, poles + end * around + column];
        self.grid([around, up - 2], |_| 0, at);
        (0..around).for_each(|column| self.face(0, &[at(column + 1, 0), at(column, 0), pole(column, 0)]));
        (0..around).for_each(|column| self.face(0, &[at(column, up - 2), at(column + 1, up - 2), pole(column, 1)]));
    }

    pub(super) fn cylinder(&mut self, [radius, height, _]: [f64; 3], [around, up, caps]: [u32; 3]) {
        const CAP_RADIUS_UV: f64 = 5.0 / 32.0;
        (0..=up).for_each(|row| self.ring(around, radius, height * (share(row, up) - 0.5)));
        self.uv_disc(around, CAP_RADIUS_UV, CAP_RADIUS_UV);
        let side_uv = |column, row| [0.375 + 0.25 * share(column, around), 0.3125 + 0.375 * share(row, up)];
        let side = self.uv_grid([around + 1, up + 1], side_uv);
        let top = self.uv_disc(around, 1.0 - CAP_RADIUS_UV, CAP_RADIUS_UV);
        let at = |column: u32, row: u32| [row * around + column % around, side + row * (around + 1) + column];
        self.grid([around, up], |_| 0, at);
        let bottom_centre = (caps > 0).then(|| self.apex(-height / 2.0, [0.5, CAP_RADIUS_UV]));
        self.bottom(around, bottom_centre);
        let rim = |column: u32| [at(column, up)[0], top + (2 * around - 2 - column) % around];
        if caps > 0 {
            let centre = self.apex(height / 2.0, [0.5, 1.0 - CAP_RADIUS_UV]);
            (0..around).for_each(|column| self.face(2, &[rim(column), rim(column + 1), centre]));
        } else {
            self.face(2, &(0..around).map(rim).collect::<Vec<_>>());
        }
    }

    pub(super) fn cone(&mut self, [radius, height, _]: [f64; 3], [around, _, caps]: [u32; 3]) {
        self.ring(around, radius, -height / 2.0);
        self.uv_disc(around, 0.25, 0.25);
        let side = self.uv_grid([around + 1, 1], |column, _| [0.25 + 0.5 * share(column, around), 0.5]);
        let centre = (caps > 0).then(|| self.apex(-height / 2.0, [0.5, 0.25]));
        let tip = self.apex(height / 2.0, [0.5, 1.0]);
        self.bottom(around, centre);
        let at = |column: u32| [column % around, side + column];
        (0..around).for_each(|column| self.face(0, &[at(column), at(column + 1), tip]));
    }

    /// Rings start at the inner equator and go over the top.
    pub(super) fn torus(&mut self, [radius, section_radius, _]: [f64; 3], [around, rings, _]: [u32; 3]) {
        for row in 0..rings {
            let (sin, cos) = (TAU * share(row, rings)).sin_cos();
            self.ring(around, radius - section_radius * cos, section_radius * sin);
        }
        self.uv_grid([around + 1, rings + 1], |column, row| [share(column, around), 1.0 - share(row, rings)]);
        let at = |column: u32, row: u32| [row % rings * around + column % around, row * (around + 1) + column];
        for (column, row) in (0..rings).flat_map(|row| (0..around).map(move |column| (column, row))) {
            self.face(0, &[at(column + 1, row), at(column, row), at(column, row + 1), at(column + 1, row + 1)]);
        }
    }
}
