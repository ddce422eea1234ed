//! How to build one mesh. A recipe needs nothing else from the scene, so any thread can follow it.

use std::hash::Hash;

use glam::{DMat3, DMat4, DVec3, Vec3};
use sacbe_level::{Code, Diagnostic};
use xxhash_rust::xxh3::Xxh3Default;

use super::normals::{Weighting, normals};
use super::polygons::Polygons;
use super::primitives::Primitive;
use super::stored;
use super::triangulate::triangulate;
use crate::ma::graph::{Node, Set};
use crate::ma::plug;
use crate::ma::shading::components;
use crate::ma::units::Measure;
use crate::poly_mesh::PolyMesh;

pub(super) enum Base<'g, 'a> {
    Stored(&'g Node<'a>),
    Primitive(Primitive),
}

pub(super) enum Step<'g, 'a> {
    /// A mesh's `pnts`.
    MovePoints(&'g Node<'a>),
    /// A `polyTweak` node.
    Tweak(&'g Node<'a>),
    /// A `polyTweakUV` node.
    MoveUvs(&'g Node<'a>),
    Transform {
        matrix: DMat4,
        turns_locked_normals: bool,
    },
    /// `None` is every edge.
    SetSmooth {
        edges: Option<&'g Set<'a>>,
        is_smooth: bool,
    },
    Reverse,
}

pub(super) struct Recipe<'g, 'a> {
    pub base: Base<'g, 'a>,
    pub steps: Vec<Step<'g, 'a>>,
    pub weighting: Weighting,
}

impl Recipe<'_, '_> {
    /// Equal for recipes made of the very same statements, as those of a file that is referenced twice are.
    pub(super) fn identity(&self) -> u128 {
        let mut hasher = Xxh3Default::new();
        let statements = |node: &Node<'_>, is_used: &dyn Fn(&Set<'_>) -> bool, hasher: &mut Xxh3Default| {
            node.sets.iter().filter(|set| is_used(set)).for_each(|set| set.plug.as_ptr().hash(hasher));
        };
        self.weighting.hash(&mut hasher);
        match &self.base {
            Base::Stored(node) => statements(node, &stored::is_geometry, &mut hasher),
            Base::Primitive(primitive) => primitive.hash(&mut hasher),
        }
        for step in &self.steps {
            std::mem::discriminant(step).hash(&mut hasher);
            match step {
                Step::MovePoints(node) => statements(node, &|set| plug::root(set.plug) == "pt", &mut hasher),
                Step::Tweak(node) | Step::MoveUvs(node) => statements(node, &|_| true, &mut hasher),
                Step::Transform { matrix, turns_locked_normals } => {
                    (matrix.to_cols_array().map(f64::to_bits), turns_locked_normals).hash(&mut hasher);
                }
                Step::SetSmooth { edges, is_smooth } => {
                    (edges.map(|set| set.plug.as_ptr()), is_smooth).hash(&mut hasher)
                }
                Step::Reverse => {}
            }
        }
        hasher.digest128()
    }

    pub(super) fn build(&self, problems: &mut Vec<Diagnostic>) -> Option<PolyMesh> {
        let mut lost = Vec::new();
        let mesh = self.polygons(&mut lost).map_err(|message| problems.push(Diagnostic::new(Code::BadMesh, message)));
        let mesh = mesh.ok()?;
        problems.extend(lost.into_iter().map(|message| Diagnostic::new(Code::MeshDetailLost, message)));
        let area_vectors: Vec<_> = mesh.faces().map(|face| mesh.area_vector(&face)).collect();
        let normals = normals(&mesh, &area_vectors, self.weighting);
        let (face_triangles, triangle_corners) = triangulate(&mesh, &area_vectors);
        let Polygons { points, corner_points, uv_sets, colors, .. } = mesh;
        let uv_sets = uv_sets.into_iter().map(|(_, set)| set).collect();
        Some(PolyMesh { points, corner_points, face_triangles, triangle_corners, normals, uv_sets, colors })
    }

    fn polygons(&self, lost: &mut Vec<String>) -> Result<Polygons, String> {
        let mut mesh = match &self.base {
            Base::Stored(node) => stored::read(node, lost)?,
            Base::Primitive(primitive) => primitive.build(),
        };
        for step in &self.steps {
            step.apply(&mut mesh, lost)?;
        }
        let is_finite = mesh.points.as_flattened().iter().all(|value| value.is_finite());
        if is_finite { Ok(mesh) } else { Err("its vertices are too far out to be held".into()) }
    }
}

impl Step<'_, '_> {
    fn apply(&self, mesh: &mut Polygons, lost: &mut Vec<String>) -> Result<(), String> {
        match *self {
            Self::MovePoints(node) => stored::add_offsets(node, "pt", Measure::Distance, &mut mesh.points)?,
            Self::Tweak(node) => stored::add_offsets(node, "tk", Measure::Plain, &mut mesh.points)?,
            Self::MoveUvs(node) => {
                let name = node.uv_set_name();
                let is_meant = |(own, _): &&mut (String, _)| name.as_ref().is_none_or(|name| name == own);
                match mesh.uv_sets.iter_mut().find(is_meant) {
                    Some((_, set)) => stored::add_offsets(node, "uvtk", Measure::Plain, &mut set.uvs.values)?,
                    None => lost.push(format!("{} moves UVs that the file does not hold", node.describe())),
                }
            }
            Self::Transform { matrix, turns_locked_normals } => {
                for point in &mut mesh.points {
                    *point = matrix.transform_point3(Vec3::from(*point).as_dvec3()).as_vec3().into();
                }
                let turn = DMat3::from_mat4(matrix).inverse().transpose();
                for normal in mesh.locked_normals.iter_mut().filter(|_| turns_locked_normals) {
                    *normal = (turn * DVec3::from(normal.map(f64::from))).normalize_or_zero().as_vec3().into();
                }
            }
            Self::SetSmooth { edges: None, is_smooth } => mesh.smooth_edges.fill(is_smooth),
            Self::SetSmooth { edges: Some(list), is_smooth } => {
                components(list, "e", mesh.smooth_edges.len()).for_each(|run| mesh.smooth_edges[run].fill(is_smooth));
            }
            Self::Reverse => {
                mesh.is_reversed ^= true;
                if !std::mem::take(&mut mesh.locked_normals).is_empty() {
                    lost.push("its locked normals are lost, because history turns its faces over".into());
                }
            }
        }
        Ok(())
    }
}
