//! Scenes that Maya wrote, held against figures from Maya's own exports. They lie outside the repository.

use std::path::{Path, PathBuf};

use glam::{DMat4, DVec3, Vec3};
use sacbe_level::components::{Mesh, Transform, Visibility};
use sacbe_level::{Code, EntityId, LoadedLevel, MeshData, Schema};
use serde::Deserialize;

use crate::LoadOptions;

/// Triangulation moves the area of bent faces by this much.
const AREA_TOLERANCE: f64 = 0.015;

#[derive(Deserialize)]
struct Case {
    scene: PathBuf,
    truth: Option<PathBuf>,
    partial_truth: Option<PathBuf>,
    features: Vec<String>,
}

#[derive(Clone, Copy, Debug, Deserialize)]
struct Bounds {
    min: DVec3,
    max: DVec3,
}

#[derive(Clone, Debug, Deserialize)]
struct Figures {
    #[serde(default)]
    name: String,
    triangles: usize,
    bounds: Bounds,
    area: f64,
    #[serde(default)]
    objects: Vec<Figures>,
}

impl Figures {
    fn of(name: &str, triangles: &[[DVec3; 3]]) -> Self {
        let corners = || triangles.as_flattened().iter().copied();
        let (min, max) = (corners().fold(DVec3::MAX, DVec3::min), corners().fold(DVec3::MIN, DVec3::max));
        let area = triangles.iter().map(|&[a, b, c]| (b - a).cross(c - a).length() / 2.0).sum();
        Self { name: name.into(), triangles: triangles.len(), bounds: Bounds { min, max }, area, objects: Vec::new() }
    }

    fn matches(&self, truth: &Self) -> bool {
        let Bounds { min, max } = truth.bounds;
        let tolerance = 1e-5 * min.abs().max(max.abs()).max_element() + 2e-8;
        self.triangles == truth.triangles
            && self.bounds.min.abs_diff_eq(min, tolerance)
            && self.bounds.max.abs_diff_eq(max, tolerance)
            && (self.area - truth.area).abs() <= AREA_TOLERANCE * truth.area
    }
}

fn folder() -> Option<PathBuf> {
    let usual = || Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../shared/scenes");
    let folder = Some(std::env::var_os("SACBE_SCENES").map_or_else(usual, PathBuf::from)).filter(|path| path.is_dir());
    if folder.is_none() {
        eprintln!("skipped: there is no folder of real scenes");
    }
    folder
}

fn json<T: serde::de::DeserializeOwned>(path: &Path) -> T {
    serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap()
}

fn open(path: &Path) -> LoadedLevel {
    crate::load(path, &LoadOptions { schema: Schema::builtin().into(), scale: None }).unwrap().level
}

/// The name of each visible entity that has geometry, and its triangles in world space.
fn visible_objects(loaded: &LoadedLevel) -> Vec<(String, Vec<[DVec3; 3]>)> {
    let mut objects = Vec::new();
    let mut pending: Vec<(EntityId, DMat4)> = loaded.level.children(None).map(|id| (id, DMat4::IDENTITY)).collect();
    while let Some((id, world_from_parent)) = pending.pop() {
        let entity = loaded.level.get(id).unwrap();
        if !entity.get::<Visibility>().unwrap_or_default().visible {
            continue;
        }
        let parent_from_entity = glam::Mat4::from(entity.get::<Transform>().unwrap().parent_from_local());
        let world_from_entity = world_from_parent * parent_from_entity.as_dmat4();
        pending.extend(loaded.level.children(Some(id)).map(|child| (child, world_from_entity)));
        let mesh = entity.get::<Mesh>().unwrap_or_default();
        let world_from_shape = world_from_entity * mesh.residual.as_dmat4();
        let mut triangles = Vec::new();
        for shape in mesh.shapes.iter().filter(|shape| shape.visible) {
            let data = MeshData::from_glb(loaded.asset(&shape.mesh.0).unwrap().bytes()).unwrap();
            let place =
                |index: u32| world_from_shape.transform_point3(Vec3::from(data.positions[index as usize]).into());
            triangles.extend(data.indices.as_chunks::<3>().0.iter().map(|indices| indices.map(place)));
        }
        objects.extend((!triangles.is_empty()).then(|| (entity.name.clone(), triangles)));
    }
    objects
}

/// What is wrong with the level of one case.
fn faults(folder: &Path, case: &Case) -> Vec<String> {
    let loaded = open(&folder.join(&case.scene));
    let has = |feature: &str| case.features.iter().any(|own| own == feature);
    let mut faults = Vec::new();
    let mut declined = Vec::new();
    for diagnostic in &loaded.diagnostics {
        match diagnostic.code {
            Code::MissingMesh if has("history-modelling") => declined.extend(diagnostic.node.as_deref()),
            Code::MissingReference if has("missing-reference") => {}
            Code::MissingMesh | Code::MissingReference | Code::BadMesh | Code::BadNode => {
                faults.push(diagnostic.to_string());
            }
            _ => {}
        }
    }
    let Some(truth) = case.truth.as_ref().or(case.partial_truth.as_ref()) else { return faults };
    let truth: Figures = json(&folder.join(truth));
    let objects = visible_objects(&loaded);
    let mut unmatched: Vec<_> = objects.iter().map(|(name, triangles)| Figures::of(name, triangles)).collect();
    for expected in &truth.objects {
        // Exporters rename objects, so figures identify them.
        let is_declined = || declined.iter().any(|path| path.split('|').any(|name| name == expected.name));
        match unmatched.iter().position(|object| object.matches(expected)) {
            Some(index) => drop(unmatched.swap_remove(index)),
            None if case.truth.is_some() && is_declined() => {}
            None => {
                let namesake = unmatched.iter().find(|object| object.name == expected.name);
                faults.push(format!("expected {expected:?}, found {namesake:?}"));
            }
        }
    }
    if case.truth.is_some() {
        faults.extend(unmatched.iter().map(|object| format!("Maya's export lacks {object:?}")));
        let all: Vec<_> = objects.into_iter().flat_map(|(_, triangles)| triangles).collect();
        let total = Figures::of("", &all);
        faults.extend((declined.is_empty() && !total.matches(&truth)).then(|| format!("the total is {total:?}")));
    }
    faults
}

#[test]
fn every_real_scene_matches_its_truth_or_declines_meshes_by_name() {
    let Some(folder) = folder() else { return };
    let cases: Vec<Case> = json(&folder.join("index.json"));
    assert!(cases.iter().any(|case| case.truth.is_some()));
    let mut all = Vec::new();
    for case in &cases {
        if case.features.iter().any(|feature| feature == "maya-binary") {
            super::assert_mentions(&crate::ma::read(&folder.join(&case.scene)).unwrap_err().cause, &["Maya ASCII"]);
        } else {
            all.extend(faults(&folder, case).iter().map(|fault| format!("{}: {fault}", case.scene.display())));
        }
    }
    assert!(all.is_empty(), "{}", all.join("\n"));
}

/// Each corner of the faces in a Wavefront OBJ file: its position in centimetres, and its normal.
fn obj_corners(path: &Path) -> Vec<[Vec3; 2]> {
    let text = String::from_utf8_lossy(&std::fs::read(path).unwrap()).into_owned();
    let lines =
        |kind: &'static str| text.lines().filter_map(move |line| Some(line.strip_prefix(kind)?.split_whitespace()));
    let vectors = |kind| -> Vec<_> {
        lines(kind)
            .map(|words| Vec3::from_slice(&words.map(|word| word.parse().unwrap()).collect::<Vec<_>>()))
            .collect()
    };
    let (positions, normals) = (vectors("v "), vectors("vn "));
    let corner = |word: &str| {
        let index = |place| word.split('/').nth(place).unwrap().parse::<usize>().unwrap() - 1;
        [positions[index(0)], normals[index(2)]]
    };
    lines("f ").flatten().map(corner).collect()
}

#[test]
fn normals_equal_those_that_maya_exported() {
    let Some(folder) = folder() else { return };
    let scene = crate::ma::read(&folder.join("stump-non-ascii/TroncoHacha.ma")).unwrap();
    let mut own = Vec::new();
    for (shape, mesh) in scene.nodes.values().filter_map(|node| Some((node, node.mesh.as_ref()?))) {
        let above = std::iter::successors(shape.parents[0], |key| scene.nodes[key].parents[0]);
        let world = above.fold(DMat4::IDENTITY, |below, key| scene.nodes[&key].matrices[0] * below).as_mat4();
        for (corner, &point) in mesh.corner_points.iter().enumerate() {
            let normal = world.inverse().transpose().transform_vector3(mesh.normal(corner)).normalize();
            own.push([world.transform_point3(mesh.points[point as usize].into()), normal]);
        }
    }
    let mut compared = 0;
    for [position, normal] in obj_corners(&folder.join("stump-non-ascii/TroncoHacha.obj")) {
        let here: Vec<_> = own.iter().filter(|[own, _]| own.abs_diff_eq(position, 1e-4)).collect();
        assert!(here.is_empty() || here.iter().any(|[_, own]| own.abs_diff_eq(normal, 0.01)), "at {position}");
        compared += usize::from(!here.is_empty());
    }
    assert!(compared > 700, "only {compared} corners were found");
}
