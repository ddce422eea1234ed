use sacbe_level::{AssetStore, Edit, Level};

use super::{Builder, Random, schema, square};
use crate::node_types::Role;
use crate::scene::{Attribute, NodeKey, Scene};
use crate::translate::Translator;

fn pick(scene: &Builder, random: &mut Random, role: Role) -> Option<NodeKey> {
    let mut keys: Vec<_> =
        scene.scene.nodes.iter().filter(|(_, node)| node.role() == role).map(|(key, _)| *key).collect();
    keys.sort();
    (!keys.is_empty()).then(|| keys[random.below(keys.len())])
}

/// Parents are any transforms at all, so loops and orphans arise, as they do while the plug-in is half way through.
fn edit_at_random(scene: &mut Builder, random: &mut Random) {
    let (transform, other) = (pick(scene, random, Role::Transform), pick(scene, random, Role::Transform));
    let parent = other.filter(|_| random.below(3) > 0);
    let (shape, shader) = (pick(scene, random, Role::Shape), pick(scene, random, Role::Other));
    let Some(key) = transform else {
        scene.transform("first", None, random.matrix());
        return;
    };
    match (random.below(18), shape, shader) {
        (0..=2, ..) => _ = scene.transform(&format!("n{}", scene.keys), parent, random.matrix()),
        (3, ..) => drop(scene.square(key, "lambert")),
        (4, ..) => drop(scene.scene.nodes.remove(&[transform, shape, shader][random.below(3)].unwrap_or(key))),
        (5, ..) => scene.node(key).parents = vec![parent],
        (6, ..) if !scene.node(key).parents.contains(&parent) => scene.node(key).parents.push(parent),
        (7, ..) => scene.node(key).name.push('x'),
        (8, ..) => scene.node(key).matrices = (0..1 + random.below(2) * 2).map(|_| random.matrix()).collect(),
        (9, ..) => scene.set(key, "rotatePivot", &random.vector(50.0).to_array()),
        (10, ..) => scene.set(key, "inheritsTransform", &[random.below(2) as f64]),
        (11, ..) => scene.store(key, "sacbeEditorOnly", Attribute::Bool(random.below(4) == 0)),
        (12, ..) => scene.door(key, other.unwrap_or(key)),
        (13, ..) => scene.node(key).uuid = Some(random.below(12) as u128),
        (14, Some(shape), _) => scene.node(shape).parents = vec![Some(key)],
        (15, Some(shape), _) => {
            let mut mesh = square();
            mesh.points[0][2] = random.below(3) as f32;
            scene.node(shape).mesh = Some(mesh.into());
        }
        (16, _, Some(shader)) => scene.set(shader, "color", &random.vector(1.0).abs().to_array()),
        _ => scene.scene.settings.z_up ^= random.below(4) == 0,
    }
}

#[test]
fn a_level_kept_by_edits_equals_a_fresh_translation() {
    for seed in 0..40 {
        let (mut random, mut scene) = (Random(seed), Builder::default());
        let mut live = Translator::new(Scene::default(), schema());
        let (mut viewer, mut viewer_assets) = (Level::default(), AssetStore::default());
        for step in 0..30 {
            for _ in 0..1 + random.below(3) {
                edit_at_random(&mut scene, &mut random);
            }
            live.set_surroundings(scene.scene.settings.clone(), Vec::new(), Vec::new());
            (1..=scene.keys).map(NodeKey).for_each(|key| live.set_node(key, scene.scene.nodes.get(&key).cloned()));
            let update = live.update().unwrap();
            update.assets.iter().for_each(|asset| _ = viewer_assets.insert(asset.clone()));
            viewer.apply(update.edits).unwrap();

            // `translate` counts the paths through a loop, and would refuse one.
            let mut fresh = Translator::new(scene.scene.clone(), schema());
            fresh.update().unwrap();
            assert_eq!(viewer.diff(fresh.level()), [], "seed {seed}, step {step}");
            assert_eq!(live.diagnostics(), fresh.diagnostics(), "seed {seed}, step {step}");
            assert!(viewer.assets().values().all(|hash| viewer_assets.get(*hash).is_some()));
        }
    }
}

#[test]
fn moving_a_parent_sends_that_entity_alone() {
    let mut scene = Builder::default();
    let table = scene.transform("table", None, glam::DMat4::IDENTITY);
    let cup = scene.transform("cup", Some(table), glam::DMat4::IDENTITY);
    [table, cup].into_iter().for_each(|key| _ = scene.square(key, "lambert"));
    let mut live = Translator::new(scene.scene.clone(), schema());
    live.update().unwrap();
    scene.node(table).matrices =
        vec![glam::DMat4::from_rotation_y(0.3) * glam::DMat4::from_translation(glam::DVec3::X)];
    live.set_node(table, Some(scene.node(table).clone()));
    let update = live.update().unwrap();
    assert!(matches!(&update.edits[..], [Edit::Put { entity, .. }] if entity.name == "table"));
    assert_eq!(update.assets.iter().count(), 0);
}
