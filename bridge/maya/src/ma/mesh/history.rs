//! Follows a mesh's construction history to its source, and decides what each node on the way does to it.

use std::collections::{HashMap, HashSet};
use std::f64::consts::PI;

use sacbe_level::{Code, Diagnostic};

use super::normals::Weighting;
use super::primitives::Primitive;
use super::recipe::{Base, Recipe, Step};
use super::stored;
use crate::ma::evaluate::Evaluator;
use crate::ma::graph::{Id, Input, Node, Set};
use crate::ma::limits::{self, Budget};
use crate::ma::transform::stored_matrix;
use crate::ma::units::Measure;
use crate::ma::{plug, shading};

/// What a type of history node does.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Effect {
    Nothing,
    Mesh,
    Tweak,
    Transform,
    MoveUvs,
    SoftenEdges,
    TurnFaces,
    /// It keeps the surface and its vertices, but numbers faces and edges anew.
    RedrawFaces,
    /// It leaves positions alone and changes what is named, in a way that only Maya knows.
    Changes(&'static str),
    Deforms,
}

const UVS: &str = "UVs";
const NORMALS: &str = "normals";

fn effect(node_type: &str) -> Option<Effect> {
    Some(match node_type {
        "groupParts" | "polyBlindData" | "polyCrease" | "polyCreaseEdge" | "polyPinUV" => Effect::Nothing,
        "mesh" => Effect::Mesh,
        "polyTweak" => Effect::Tweak,
        "transformGeometry" => Effect::Transform,
        "polyTweakUV" => Effect::MoveUvs,
        "polySoftEdge" => Effect::SoftenEdges,
        "polyNormal" => Effect::TurnFaces,
        "polyTriangulate" => Effect::RedrawFaces,
        "polyNormalPerVertex" => Effect::Changes(NORMALS),
        "polyAutoProj"
        | "polyContourProj"
        | "polyCylProj"
        | "polyPlanarProj"
        | "polySphProj"
        | "polyMapCut"
        | "polyMapDel"
        | "polyMapSew"
        | "polyMapSewMove"
        | "polyCopyUV"
        | "polyFlipUV"
        | "polyLayoutUV"
        | "polyMergeUV"
        | "polyMoveFacetUV"
        | "polyMoveUV"
        | "polyNormalizeUV"
        | "polyOptUvs"
        | "polyUVRectangle"
        | "polyStraightenUVBorder"
        | "createUVSet"
        | "deleteUVSet"
        | "Unfold3DUnfold"
        | "Unfold3DOptimize" => Effect::Changes(UVS),
        "polyColorPerVertex" | "polyColorDel" | "polyColorMod" | "createColorSet" | "deleteColorSet" => {
            Effect::Changes("vertex colours")
        }
        "skinCluster" | "blendShape" | "tweak" | "cluster" | "ffd" | "wire" | "wrap" | "nonLinear" | "sculpt"
        | "softMod" | "deltaMush" | "tension" | "shrinkWrap" | "jiggle" | "textureDeformer" | "proximityWrap"
        | "morph" | "solidify" | "transferAttributes" => Effect::Deforms,
        _ => return None,
    })
}

#[derive(Default)]
pub(super) struct Plan {
    /// An index into [`Planner::recipes`]. `None` if the mesh is declined.
    pub recipe: Option<usize>,
    /// The history, from the source to the shape.
    pub nodes: Vec<Id>,
    pub problems: Vec<Diagnostic>,
}

pub(super) struct Planner<'e, 'g, 'a> {
    evaluator: &'e Evaluator<'g, 'a>,
    pub recipes: Vec<Recipe<'g, 'a>>,
    by_identity: HashMap<u128, usize>,
    /// The first statement of each stored mesh that some recipe reads.
    stored_meshes: HashSet<*const u8>,
    steps: Budget,
    faces: Budget,
}

/// A recipe in the making.
struct Draft<'g, 'a> {
    steps: Vec<Step<'g, 'a>>,
    /// For each kind of detail, the first node that changed it in a way that only Maya knows.
    lost: Vec<(&'static str, &'g Node<'a>)>,
    knows_edge_numbers: bool,
    knows_uv_numbers: bool,
}

impl<'e, 'g, 'a> Planner<'e, 'g, 'a> {
    pub(super) fn new(evaluator: &'e Evaluator<'g, 'a>) -> Self {
        let (recipes, by_identity, stored_meshes) = Default::default();
        let (steps, faces) = (Budget::new(limits::HISTORY_STEPS), Budget::new(limits::GENERATED_FACES));
        Self { evaluator, recipes, by_identity, stored_meshes, steps, faces }
    }

    pub(super) fn plan(&mut self, shape: Id) -> Plan {
        let mut plan = Plan::default();
        match self.recipe(shape, &mut plan).and_then(|recipe| self.share(recipe)) {
            Ok(index) => plan.recipe = Some(index),
            Err(problem) => plan.problems = vec![*problem],
        }
        plan
    }

    fn share(&mut self, recipe: Recipe<'g, 'a>) -> Result<usize, Box<Diagnostic>> {
        let identity = recipe.identity();
        if let Some(&index) = self.by_identity.get(&identity) {
            return Ok(index);
        }
        let generated_faces = match &recipe.base {
            Base::Primitive(primitive) => primitive.face_count(),
            Base::Stored(node) => {
                let geometry = || node.sets.iter().filter(|set| stored::is_geometry(set));
                let is_repeat = geometry().next().is_some_and(|set| !self.stored_meshes.insert(set.plug.as_ptr()));
                // A face takes about this many bytes of a file.
                if is_repeat { geometry().map(|set| set.values.len()).sum::<usize>() / 128 } else { 0 }
            }
        };
        if !self.faces.take(generated_faces) {
            return Err(declined(format!("the scene's history makes more than {} faces", limits::GENERATED_FACES)));
        }
        self.by_identity.insert(identity, self.recipes.len());
        self.recipes.push(recipe);
        Ok(self.recipes.len() - 1)
    }

    fn recipe(&self, shape: Id, plan: &mut Plan) -> Result<Recipe<'g, 'a>, Box<Diagnostic>> {
        let graph = self.evaluator.graph;
        plan.nodes = self.chain(shape)?;
        let source = &graph[plan.nodes[0]];
        let mut draft = Draft { steps: Vec::new(), lost: Vec::new(), knows_edge_numbers: true, knows_uv_numbers: true };
        let base = if source.node_type == "mesh" {
            let is_cached = |set: &Set<'_>| matches!(plug::root(set.plug), "i" | "ci" | "o");
            if source.set("fc").is_none() && source.sets.iter().any(is_cached) {
                return Err(declined(format!("{} keeps its geometry as cached data", source.describe())));
            }
            Base::Stored(source)
        } else {
            let primitive = Primitive::read(self.evaluator, plan.nodes[0], &mut plan.problems).map_err(declined)?;
            draft.knows_edge_numbers = false;
            if !primitive.has_known_uvs {
                draft.lose(UVS, source);
            }
            Base::Primitive(primitive)
        };
        let is_shaded_by_face = shading::assignments(graph, shape).any(|link| link.plug.contains('.'));
        for node in plan.nodes.iter().map(|&id| &graph[id]) {
            // A node state of 1 is Has No Effect.
            let Some(effect) = effect(node.node_type).filter(|_| node.number("nds") != Some(1.0)) else { continue };
            if effect == Effect::RedrawFaces && is_shaded_by_face {
                return Err(declined(format!("its materials are assigned to faces that {} makes", node.describe())));
            }
            let sets_uvs = |set: &Set<'_>| plug::matching(set.plug, ["uvst", "uvsp"]).is_some();
            if effect == Effect::Mesh && !std::ptr::eq(node, source) && node.sets.iter().any(sets_uvs) {
                draft.lose(UVS, node);
            }
            draft.add(node, effect, &mut plan.problems)?;
            let is_driven = |input: &&Input<'_>| matches!(plug::root(input.plug), "pt" | "tk" | "txf" | "vt");
            let driver = node.inputs.iter().find(is_driven);
            plan.problems.extend(driver.map(|input| self.evaluator.needs_maya(input.source, "pnts")));
        }
        for (detail, node) in draft.lost {
            let message = format!("its {detail} are not Maya's: only Maya can evaluate {}", node.describe());
            plan.problems.push(Diagnostic::new(Code::MeshDetailLost, message));
        }
        if graph[shape].number("dsm").is_some_and(|mode| mode != 0.0) {
            let message = "only Maya can evaluate its smooth mesh preview, so the unsmoothed mesh is used";
            let remedy = "Save the scene with the Sacbe plug-in loaded, or export from Maya.";
            plan.problems.push(Diagnostic::new(Code::MeshDetailLost, message).with_remedy(remedy));
        }
        Ok(Recipe { base, steps: draft.steps, weighting: Weighting::of_method(graph[shape].number("vnm")) })
    }

    /// The nodes from the source of the geometry to `shape`.
    fn chain(&self, shape: Id) -> Result<Vec<Id>, Box<Diagnostic>> {
        let graph = self.evaluator.graph;
        let (mut nodes, mut output) = (vec![shape], "o");
        loop {
            let id = nodes[nodes.len() - 1];
            let node = &graph[id];
            let needs_maya =
                || declined(format!("its history holds {}, which only Maya can evaluate", node.describe()));
            let input = match effect(node.node_type) {
                None if Primitive::is_type(node.node_type) => None,
                Some(Effect::Mesh) if matches!(plug::root(output), "o" | "w" | "i") => node.input("i"),
                None | Some(Effect::Mesh) => return Err(needs_maya()),
                Some(Effect::Deforms) => {
                    let index = plug::steps(output).next().map(|step| step.index());
                    let element =
                        |input: &Input<'_>| plug::matching(input.plug, ["ip", "ig"]).map(|[at, _]| at.index());
                    Some(node.inputs.iter().rfind(|input| element(input) == index).ok_or_else(needs_maya)?)
                }
                Some(_) => Some(node.input("ip").or_else(|| node.input("ig")).ok_or_else(needs_maya)?),
            };
            let Some(input) = input else { break };
            // Coming back to the node halfway along shows a cycle, at no cost in memory.
            if input.source == nodes[nodes.len() / 2] || input.source == id {
                return Err(declined(format!("its history forms a cycle through {}", node.describe())));
            }
            if !self.steps.take(1) {
                return Err(declined(format!("the scene's history has more than {} steps", limits::HISTORY_STEPS)));
            }
            nodes.push(input.source);
            output = input.source_plug;
        }
        nodes.reverse();
        Ok(nodes)
    }
}

fn declined(message: String) -> Box<Diagnostic> {
    Diagnostic::new(Code::MissingMesh, message).into()
}

impl<'g, 'a> Draft<'g, 'a> {
    fn lose(&mut self, detail: &'static str, node: &'g Node<'a>) {
        self.knows_uv_numbers &= detail != UVS;
        if self.lost.iter().all(|(known, _)| *known != detail) {
            self.lost.push((detail, node));
        }
    }

    fn add(
        &mut self,
        node: &'g Node<'a>,
        effect: Effect,
        problems: &mut Vec<Diagnostic>,
    ) -> Result<(), Box<Diagnostic>> {
        let is_on = |name| node.number(name).is_some_and(|value| value != 0.0);
        let components = node.set("ics").or_else(|| node.set("ic"));
        let names_all = |all: &str| components.is_some_and(|list| list.words().any(|word| word.raw == all));
        match effect {
            Effect::Nothing => {}
            Effect::Mesh if node.sets.iter().all(|set| plug::root(set.plug) != "pt") => {}
            Effect::Mesh => self.steps.push(Step::MovePoints(node)),
            Effect::Tweak => self.steps.push(Step::Tweak(node)),
            Effect::Transform => {
                let matrix = node.set("txf").map(stored_matrix).transpose();
                let matrix = matrix.map_err(|message| Diagnostic::new(Code::BadMesh, message))?.unwrap_or_default();
                let matrix = if is_on("itf") { matrix.inverse() } else { matrix };
                self.steps.push(Step::Transform { matrix, turns_locked_normals: is_on("fn") });
                self.steps.extend(is_on("rn").then_some(Step::Reverse));
            }
            Effect::MoveUvs if self.knows_uv_numbers && node.sets.iter().all(|set| plug::root(set.plug) != "nuv") => {
                self.steps.push(Step::MoveUvs(node))
            }
            Effect::MoveUvs => self.lose(UVS, node),
            Effect::SoftenEdges => {
                // Between the extremes, the result depends on the world matrix at the time.
                let radians =
                    node.set("a").and_then(|set| Some(set.words().double()? * set.file.units.factor(Measure::Angle)));
                let is_smooth =
                    radians.filter(|radians| !(1e-6..PI - 1e-4).contains(radians)).map(|radians| radians > 1.0);
                match is_smooth {
                    Some(is_smooth) if names_all("e[*]") => self.steps.push(Step::SetSmooth { edges: None, is_smooth }),
                    Some(is_smooth) if self.knows_edge_numbers && components.is_some() => {
                        self.steps.push(Step::SetSmooth { edges: components, is_smooth });
                    }
                    _ => self.lose(NORMALS, node),
                }
            }
            // The modes are reverse, propagate, conform, reverse and cut, and reverse and propagate.
            Effect::TurnFaces => match node.number("nm").unwrap_or(0.0) as u32 {
                0 | 3 | 4 if names_all("f[*]") => self.steps.push(Step::Reverse),
                1 | 2 | 4 => self.lose("face directions", node),
                _ => return Err(declined(format!("{} cuts some faces free, which only Maya can do", node.describe()))),
            },
            Effect::RedrawFaces => self.knows_edge_numbers = false,
            Effect::Changes(detail) => self.lose(detail, node),
            Effect::Deforms => self.deformer(node, problems),
        }
        Ok(())
    }

    fn deformer(&mut self, node: &'g Node<'a>, problems: &mut Vec<Diagnostic>) {
        let name = node.describe();
        let is_on = |name| node.number(name).is_some_and(|value| value != 0.0);
        let is_offset = |set: &Set<'_>| {
            let mut words = set.words();
            matches!(plug::root(set.plug), "vl" | "vlist") && std::iter::from_fn(|| words.double()).any(|v| v != 0.0)
        };
        let message = match node.node_type {
            "skinCluster" => format!("skinning is not carried: {name} is ignored, and the mesh is in its bind pose"),
            // Maya adds one of these with every deformer.
            "tweak" if !node.sets.iter().any(is_offset) => return,
            "transferAttributes" if !is_on("pos") => {
                self.knows_uv_numbers = false;
                return self.lose("UVs, normals or colours", node);
            }
            _ => format!("deformers are not carried: {name} is ignored, and the mesh is undeformed"),
        };
        problems.push(Diagnostic::new(Code::DeformerIgnored, message));
    }
}
