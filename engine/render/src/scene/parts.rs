//! From an object's shapes to the parts that can be drawn now.

use sacbe_level::components::{Material, Shape};

use super::instances::Part;
use super::materials::{Images, Materials, texture_slots};
use crate::assets::{Assets, Handle, Kind, Request};

/// The names of the assets that visible shapes use.
pub(super) fn asset_names(shapes: &[Shape]) -> impl Iterator<Item = &str> {
    shapes.iter().filter(|shape| shape.visible).flat_map(|shape| {
        let images = shape.materials.iter().flat_map(Material::textures).map(|texture| texture.image.0.as_str());
        images.chain([shape.mesh.0.as_str()])
    })
}

/// The assets of an object, as far as they have loaded.
#[derive(Default)]
pub(super) struct Gathered {
    /// For each visible shape: its mesh, and the images of each material.
    shapes: Vec<(Option<Handle>, Vec<Images>)>,
    /// Held so that they go on loading.
    pub(super) loading: Vec<Handle>,
    awaits_bytes: bool,
}

impl Gathered {
    pub(super) fn request(shapes: &[Shape], assets: &mut Assets) -> Self {
        let mut gathered = Self::default();
        for shape in shapes.iter().filter(|shape| shape.visible) {
            let mesh = gathered.loaded(assets.request(&shape.mesh.0, Kind::Mesh));
            let images = shape.materials.iter().map(|material| {
                texture_slots(material).map(|(texture, kind)| gathered.loaded(assets.request(&texture?.image.0, kind)))
            });
            let images = images.collect();
            gathered.shapes.push((mesh, images));
        }
        gathered
    }

    fn loaded(&mut self, request: Request) -> Option<Handle> {
        match request {
            Request::Missing => {}
            Request::Awaited => self.awaits_bytes = true,
            Request::Held(handle) if handle.is_loading() => self.loading.push(handle),
            Request::Held(handle) => return Some(handle),
        }
        None
    }

    pub(super) fn is_complete(&self) -> bool {
        self.loading.is_empty() && !self.awaits_bytes
    }

    /// Leaves out the meshes and images that are missing, broken or not yet loaded.
    pub(super) fn parts(&self, shapes: &[Shape], materials: &mut Materials) -> Vec<Part> {
        let mut parts = Vec::new();
        for (shape, (mesh, images)) in shapes.iter().filter(|shape| shape.visible).zip(&self.shapes) {
            let Some(mesh) = mesh else { continue };
            for (index, submesh) in mesh.mesh().iter().flat_map(|mesh| &mesh.submeshes).enumerate() {
                let material = match shape.materials.get(index).zip(images.get(index)) {
                    Some((material, images)) => {
                        let unbroken = images.clone().map(|image| image.filter(|image| image.image().is_some()));
                        materials.get(material, &unbroken)
                    }
                    None => materials.get(&Material::default(), &Images::default()),
                };
                parts.push(Part { mesh: mesh.clone(), submesh: index, material, local_bounds: submesh.bounds });
            }
        }
        parts
    }
}
