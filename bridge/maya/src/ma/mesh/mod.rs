//! Mesh shapes. Each one's history becomes a recipe; equal recipes are built once, and all on every core.

mod forms;
mod history;
mod normals;
mod polygons;
mod primitives;
mod recipe;
mod stored;
mod triangulate;

use std::collections::HashMap;
use std::num::NonZero;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, OnceLock};

use sacbe_level::Diagnostic;

use self::history::Planner;
use self::recipe::Recipe;
use super::attribute::Attr;
use super::evaluate::Evaluator;
use super::graph::Id;
use super::shading::Shader;
use super::units::Measure;
use crate::poly_mesh::PolyMesh;
use crate::scene::Shading;

pub(super) struct Shape {
    pub mesh: Option<Arc<PolyMesh>>,
    pub shading: Vec<Shading>,
    pub problems: Vec<Diagnostic>,
}

/// The meshes among `nodes`, but for intermediate ones.
pub(super) fn read_shapes(evaluator: &Evaluator<'_, '_>, nodes: &[Id]) -> HashMap<Id, Shape> {
    let graph = evaluator.graph;
    let intermediate = Attr::single("intermediateObject", "io", Measure::Plain, 0.0);
    let is_final = |id: Id| evaluator.track(id, &intermediate, &mut Vec::new()).at(evaluator.start_secs())[0] == 0.0;
    let mut planner = Planner::new(evaluator);
    let meshes = nodes.iter().copied().filter(|&id| graph[id].node_type == "mesh" && is_final(id));
    let plans: Vec<_> = meshes.map(|id| (id, planner.plan(id))).collect();
    let built = build_all(&planner.recipes);
    let shader = Shader::new(graph, evaluator.dag);
    let shape = |(id, plan): (Id, history::Plan)| {
        let (mesh, faults) = plan.recipe.and_then(|index| built[index].get().cloned()).unwrap_or_default();
        let mut problems = plan.problems;
        problems.extend(faults);
        let shading = shader.shading(id, &plan.nodes, mesh.as_ref().map(|m| m.face_triangles.len()), &mut problems);
        (id, Shape { mesh, shading, problems })
    };
    plans.into_iter().map(shape).collect()
}

type Built = (Option<Arc<PolyMesh>>, Vec<Diagnostic>);

fn build_all(recipes: &[Recipe<'_, '_>]) -> Vec<OnceLock<Built>> {
    let built: Vec<_> = recipes.iter().map(|_| OnceLock::new()).collect();
    let next = AtomicUsize::new(0);
    let work = || {
        while let index = next.fetch_add(1, Ordering::Relaxed)
            && let Some(recipe) = recipes.get(index)
        {
            built[index].get_or_init(|| {
                let mut problems = Vec::new();
                (recipe.build(&mut problems).map(Arc::new), problems)
            });
        }
    };
    std::thread::scope(|scope| {
        for _ in 1..std::thread::available_parallelism().map_or(1, NonZero::get).min(recipes.len()) {
            // Where no thread can be started, this one does all the work.
            std::thread::Builder::new().spawn_scoped(scope, work).ok();
        }
        work();
    });
    built
}
