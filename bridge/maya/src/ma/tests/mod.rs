//! The reader, on small scenes written here and on scenes that Maya wrote.

mod animation;
mod attributes;
mod bad_files;
mod history;
mod meshes;
mod properties;
mod real_scenes;
mod references;
mod transforms;

use glam::{DMat4, DVec3, Vec3};
use sacbe_level::Code;

use crate::poly_mesh::PolyMesh;
use crate::scene::{Attribute, Node, NodeKey, Scene};

const HEADER: &str = "//Maya ASCII 2023 scene\nrequires maya \"2023\";\n";

/// A square in the XY plane, one unit wide, as the mesh `name` under the transform `parent`.
fn square(name: &str, parent: &str) -> String {
    format!(
        r#"createNode mesh -n "{name}" -p "{parent}";
        setAttr ".uvst[0].uvsp[0:3]" -type "float2" 0 0 1 0 1 1 0 1;
        setAttr -s 4 ".vt[0:3]" 0 0 0 1 0 0 1 1 0 0 1 0;
        setAttr -s 4 ".ed[0:3]" 0 1 0 1 2 0 2 3 0 3 0 0;
        setAttr ".fc[0]" -type "polyFaces" f 4 0 1 2 3 mu 0 4 0 1 2 3;
        "#
    )
}

/// The mesh `shape` under the transform `object`, with these statements after it.
fn object(statements: &str) -> Scene {
    scene(&format!("createNode transform -n object; createNode mesh -n shape -p object;\n{statements}"))
}

fn scene(statements: &str) -> Scene {
    super::read_bytes(format!("{HEADER}{statements}").as_bytes()).unwrap()
}

impl Scene {
    fn key(&self, name: &str) -> NodeKey {
        let keys: Vec<_> = self.nodes.iter().filter(|(_, node)| node.name == name).map(|(key, _)| *key).collect();
        assert_eq!(keys.len(), 1, "nodes named {name}");
        keys[0]
    }

    fn named(&self, name: &str) -> &Node {
        &self.nodes[&self.key(name)]
    }

    fn names(&self, keys: &[NodeKey]) -> Vec<&str> {
        keys.iter().map(|key| self.nodes[key].name.as_str()).collect()
    }

    /// All but the default shading groups and their shader, which every scene has.
    fn sorted_names(&self) -> Vec<&str> {
        let mut names: Vec<_> = self.nodes.values().map(|node| node.name.as_str()).collect();
        names.retain(|name| !["initialShadingGroup", "initialParticleSE", "lambert1"].contains(name));
        names.sort_unstable();
        names
    }

    fn value(&self, name: &str, attribute: &str) -> &Attribute {
        &self.named(name).attributes[attribute]
    }

    fn matrix(&self, name: &str) -> DMat4 {
        self.named(name).matrices[0]
    }

    fn shape(&self) -> &PolyMesh {
        let shape = self.named("shape");
        shape.mesh.as_deref().unwrap_or_else(|| panic!("{:?}", shape.problems))
    }

    /// The message of the node's only problem, which has this code.
    fn problem(&self, name: &str, code: Code) -> &str {
        let problems = &self.named(name).problems;
        assert_eq!(problems.iter().map(|problem| problem.code).collect::<Vec<_>>(), [code], "{problems:?}");
        &problems[0].message
    }
}

impl PolyMesh {
    fn triangles(&self) -> impl Iterator<Item = [Vec3; 3]> {
        let position = |corner: u32| Vec3::from(self.points[self.corner_points[corner as usize] as usize]);
        self.triangle_corners.as_chunks::<3>().0.iter().map(move |corners| corners.map(position))
    }

    fn normal(&self, corner: usize) -> Vec3 {
        self.normals.values[self.normals.ids[corner] as usize].into()
    }
}

#[track_caller]
fn assert_near(actual: impl Into<DVec3>, expected: [f64; 3]) {
    let actual = actual.into();
    assert!(actual.abs_diff_eq(expected.into(), 1e-4), "{actual} is not {expected:?}");
}

#[track_caller]
fn assert_mentions(message: &str, parts: &[&str]) {
    assert!(parts.iter().all(|part| message.contains(part)), "{message:?} lacks some of {parts:?}");
}
