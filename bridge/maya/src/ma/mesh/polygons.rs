//! A mesh as Maya stores it, before normals and triangles are worked out.

use std::ops::Range;

use glam::Vec3;

use crate::poly_mesh::{CornerValues, UvSet};

#[derive(Default)]
pub(super) struct Polygons {
    pub points: Vec<[f32; 3]>,
    pub corner_points: Vec<u32>,
    /// The edge from each corner to the next of its loop.
    pub corner_edges: Vec<u32>,
    pub smooth_edges: Vec<bool>,
    /// The corner at which each face ends. Its holes come after its outline.
    pub face_ends: Vec<u32>,
    /// The corner at which each hole starts, in rising order.
    pub hole_starts: Vec<u32>,
    pub uv_sets: Vec<(String, UvSet)>,
    pub colors: Option<CornerValues<[f32; 4]>>,
    /// For each corner, its locked normal or zero. Empty if none is locked.
    pub locked_normals: Vec<[f32; 3]>,
    /// Whether history has turned every face over.
    pub is_reversed: bool,
}

/// The corners of one face.
pub(super) struct Face<'p> {
    pub corners: Range<usize>,
    pub hole_starts: &'p [u32],
}

impl Face<'_> {
    /// The outline, then each hole.
    pub(super) fn loops(&self) -> impl Iterator<Item = Range<usize>> {
        let holes = || self.hole_starts.iter().map(|&start| start as usize);
        let starts = [self.corners.start].into_iter().chain(holes());
        starts.zip(holes().chain([self.corners.end])).map(|(start, end)| start..end)
    }

    pub(super) fn outline(&self) -> Range<usize> {
        self.corners.start..self.hole_starts.first().map_or(self.corners.end, |&start| start as usize)
    }
}

impl Polygons {
    pub(super) fn faces(&self) -> impl Iterator<Item = Face<'_>> {
        let (mut start, mut holes) = (0, self.hole_starts.as_slice());
        self.face_ends.iter().map(move |&end| {
            let hole_starts;
            (hole_starts, holes) = holes.split_at(holes.iter().take_while(|&&hole| hole < end).count());
            Face { corners: std::mem::replace(&mut start, end as usize)..end as usize, hole_starts }
        })
    }

    pub(super) fn position(&self, corner: usize) -> Vec3 {
        self.points[self.corner_points[corner] as usize].into()
    }

    /// The face's normal, twice as long as its outline's area.
    pub(super) fn area_vector(&self, face: &Face<'_>) -> Vec3 {
        let outline = face.outline();
        let origin = self.position(outline.start);
        let fan = outline.start + 2..outline.end;
        fan.map(|corner| (self.position(corner - 1) - origin).cross(self.position(corner) - origin)).sum()
    }
}
