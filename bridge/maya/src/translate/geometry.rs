//! Mesh shapes: their assets, shared between instances, and their materials.

use std::collections::HashMap;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, PoisonError};

use sacbe_level::components::{Material, Shape};
use sacbe_level::{Asset, Code};

use super::color::Gamut;
use super::files::Files;
use super::frame::Space;
use super::reading::{Reading, View};
use super::weld::{Recipe, weld};
use crate::graph::Graph;
use crate::poly_mesh::PolyMesh;
use crate::scene::{NodeKey, Settings, Shading};

/// More than this many ways of shading one mesh are history, left by an artist trying materials.
const MAX_RECIPES: usize = 16;

/// The assets made from each mesh node. Instances that are shaded face by face can need several.
#[derive(Default)]
pub(crate) struct Meshes(HashMap<NodeKey, Vec<(Recipe, Built)>>);

type Built = Result<Asset, String>;

impl Meshes {
    pub(crate) fn forget(&mut self, key: NodeKey) {
        self.0.remove(&key);
    }

    fn get(&mut self, key: NodeKey, mesh: &PolyMesh, recipe: Recipe, settings: &Settings) -> Built {
        let made = self.0.entry(key).or_default();
        if let Some((_, built)) = made.iter().find(|(known, _)| *known == recipe) {
            return built.clone();
        }
        let built = build(mesh, &recipe, settings);
        made.truncate(MAX_RECIPES - 1);
        made.insert(0, (recipe, built.clone()));
        built
    }

    /// Builds, on all cores, the asset that each mesh most likely needs.
    pub(crate) fn build_all(&mut self, graph: &Graph, files: &mut Files) {
        // Copies of a reference, and equal primitives, share their mesh.
        let mut jobs = HashMap::<(usize, Recipe), (&PolyMesh, Vec<NodeKey>)>::new();
        for key in graph.scene.nodes.iter().filter(|(_, node)| node.mesh.is_some()).map(|(key, _)| *key) {
            let mut reading = Reading::new(graph, &[]);
            if let Some(shape) = reading.node(key).filter(|shape| !shape.flag("intermediateObject"))
                && let Some(mesh) = shape.node.mesh.as_ref().filter(|mesh| !mesh.triangle_corners.is_empty())
            {
                let recipe = reading.surfaces(shape, mesh, shape.node.shading.first(), files).0;
                jobs.entry((Arc::as_ptr(mesh).addr(), recipe)).or_insert((mesh, Vec::new())).1.push(key);
            }
        }
        let jobs: Vec<_> = jobs.into_iter().collect();
        let (next, done) = (AtomicUsize::new(0), Mutex::new(&mut self.0));
        let work = || {
            while let Some(((_, recipe), (mesh, keys))) = jobs.get(next.fetch_add(1, Ordering::Relaxed)) {
                let built = build(mesh, recipe, &graph.scene.settings);
                let made = keys.iter().map(|key| (*key, vec![(recipe.clone(), built.clone())]));
                done.lock().unwrap_or_else(PoisonError::into_inner).extend(made);
            }
        };
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        std::thread::scope(|scope| {
            (1..cores.min(jobs.len())).for_each(|_| drop(scope.spawn(work)));
            work();
        });
    }
}

fn build(mesh: &PolyMesh, recipe: &Recipe, settings: &Settings) -> Built {
    weld(mesh, recipe, Space::of(settings).metres_per_cm, Gamut::of(settings)).map(|data| Asset::new(data.to_glb()))
}

impl<'a> Reading<'a> {
    /// `None` for a mesh that is empty, or that was reported.
    pub(crate) fn shape(&mut self, shape: View<'a>, meshes: &mut Meshes, files: &mut Files) -> Option<Shape> {
        let mesh = shape.node.mesh.as_deref().filter(|mesh| !mesh.triangle_corners.is_empty())?;
        let with_path = |path: &[NodeKey]| shape.node.shading.iter().find(|shading| shading.path == path);
        let (recipe, materials) = self.surfaces(shape, mesh, with_path(self.path).or_else(|| with_path(&[])), files);
        let built = meshes.get(shape.key, mesh, recipe, &self.graph.scene.settings);
        let asset = built.inspect_err(|cause| self.report(Code::BadMesh, shape, "", cause)).ok()?;
        let name = self.use_asset(format!("meshes/{}.glb", asset.hash()), &asset);
        Some(Shape { mesh: name, materials, visible: self.is_visible(shape) })
    }

    /// Submeshes follow the order of faces, not of shading groups, which Maya and a file list differently.
    fn surfaces(
        &mut self,
        shape: View<'a>,
        mesh: &PolyMesh,
        shading: Option<&Shading>,
        files: &mut Files,
    ) -> (Recipe, Vec<Material>) {
        let group_at = |index: i32| shading?.groups.get(usize::try_from(index).ok()?).copied();
        let mut groups = Vec::new();
        let mut face_submeshes = Vec::new();
        for (face, index) in shading.iter().flat_map(|shading| &shading.face_groups).enumerate() {
            let group = group_at(*index);
            let known = groups.iter().position(|known| *known == group);
            let is_drawn = mesh.face_triangles.get(face) != Some(&0);
            face_submeshes.push(if is_drawn { known.unwrap_or(groups.len()) as u32 } else { 0 });
            groups.extend((is_drawn && known.is_none()).then_some(group));
        }
        if groups.len() <= 1 {
            face_submeshes = Vec::new();
            groups.resize(1, group_at(0));
        }
        let materials: Vec<_> = groups.into_iter().map(|group| self.material(group, shape, mesh, files)).collect();
        let normal_map = materials.iter().find_map(|material| material.normal_texture.as_ref());
        let tangent_uv_set = normal_map.map(|texture| texture.uv_set as usize);
        (Recipe { face_submeshes, tangent_uv_set, inside_out: shape.flag("opposite") }, materials)
    }
}
