use serde_json::{Value, json};

use super::Export;
use crate::check::unreadable_mesh;
use crate::components::{Material, Mesh};
use crate::{Asset, MeshData};

/// A mesh asset's arrays, which every use of it shares.
#[derive(Clone)]
pub(super) struct Geometry {
    primitives: Vec<Value>,
    uv_sets: usize,
}

impl Export<'_> {
    /// One glTF mesh for all the visible shapes, unless they have no triangles. Equal ones are written once.
    pub(super) fn mesh(&mut self, mesh: &Mesh, name: &str) -> Option<usize> {
        let mut primitives = Vec::new();
        for shape in mesh.shapes.iter().filter(|shape| shape.visible) {
            let Some(asset) = self.loaded.asset(&shape.mesh.0) else { continue };
            match self.geometry(asset) {
                Ok(geometry) => {
                    for (index, mut primitive) in geometry.primitives.into_iter().enumerate() {
                        let default = Material::default();
                        let material = shape.materials.get(index).unwrap_or(&default);
                        primitive["material"] = self.material(material, geometry.uv_sets).into();
                        primitives.push(primitive);
                    }
                }
                Err(fault) => self.diagnostics.push(unreadable_mesh(self.entity, &shape.mesh.0, &fault)),
            }
        }
        let index =
            (!primitives.is_empty()).then(|| self.builder.share("meshes", json!({"primitives": primitives})))?;
        self.builder.item_mut("meshes", index).as_object_mut()?.entry("name").or_insert(name.into());
        Some(index)
    }

    fn geometry(&mut self, asset: &Asset) -> Result<Geometry, String> {
        let add = || {
            let mesh = MeshData::from_glb(asset.bytes()).map_err(|fault| fault.to_string())?;
            let start = self.builder.binary().len();
            let primitives = self.builder.primitives(&mesh);
            // The asset must come back byte for byte. It usually ends in these very arrays, which saves a copy.
            if let Some(head) = asset.bytes().strip_suffix(&self.builder.binary()[start..])
                && !primitives.is_empty()
            {
                let arrays = self.builder.view_since(start, None);
                self.contents.insert(asset.hash(), vec![self.builder.view(head, None), arrays]);
            }
            Ok(Geometry { primitives, uv_sets: mesh.uv_sets.len() })
        };
        self.geometry.entry(asset.hash()).or_insert_with(add).clone()
    }
}
