use serde_json::{Value, json};

use super::builder::{Builder, INDEX_BUFFER, VERTEX_BUFFER, to_container};
use crate::MeshData;

const UNSIGNED_SHORT: u32 = 5123;
const UNSIGNED_INT: u32 = 5125;

impl MeshData {
    /// The mesh as an asset: a .glb with one primitive for each submesh. Equal meshes give equal bytes.
    pub fn to_glb(&self) -> Vec<u8> {
        let mut builder = Builder::default();
        let primitives = builder.primitives(self);
        if !primitives.is_empty() {
            builder.push("meshes", json!({"primitives": primitives}));
            builder.push("nodes", json!({"mesh": 0}));
            builder.push("scenes", json!({"nodes": [0]}));
        }
        let (document, binary) = builder.finish();
        to_container(&document, &binary)
    }
}

impl Builder {
    /// Adds the mesh's arrays, and returns a primitive for each submesh. They share the vertices.
    pub(super) fn primitives(&mut self, mesh: &MeshData) -> Vec<Value> {
        if mesh.submeshes.is_empty() {
            return Vec::new();
        }
        let mut attributes = json!({"POSITION": self.floats(&mesh.positions, Some(VERTEX_BUFFER), true)});
        self.attribute(&mut attributes, "NORMAL", &mesh.normals);
        self.attribute(&mut attributes, "TANGENT", &mesh.tangents);
        self.attribute(&mut attributes, "COLOR_0", &mesh.colors);
        for (set, uvs) in mesh.uv_sets.iter().enumerate() {
            self.attribute(&mut attributes, &format!("TEXCOORD_{set}"), uvs);
        }
        // The largest index of a type is reserved for restarting strips.
        let (view, component, size) = if mesh.positions.len() <= u16::MAX.into() {
            let short: Vec<_> = mesh.indices.iter().map(|index| *index as u16).collect();
            (self.view(bytemuck::cast_slice(&short), Some(INDEX_BUFFER)), UNSIGNED_SHORT, 2)
        } else {
            (self.view(bytemuck::cast_slice(&mesh.indices), Some(INDEX_BUFFER)), UNSIGNED_INT, 4)
        };
        let primitive = |range: &std::ops::Range<u32>| {
            let indices = json!({
                "bufferView": view,
                "byteOffset": u64::from(range.start) * size,
                "componentType": component,
                "count": range.len(),
                "type": "SCALAR",
            });
            json!({"attributes": attributes, "indices": self.push("accessors", indices)})
        };
        mesh.submeshes.iter().map(primitive).collect()
    }

    fn attribute<const N: usize>(&mut self, attributes: &mut Value, name: &str, items: &[[f32; N]]) {
        if !items.is_empty() {
            attributes[name] = self.floats(items, Some(VERTEX_BUFFER), false).into();
        }
    }
}
