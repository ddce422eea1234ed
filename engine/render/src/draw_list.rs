use std::ops::Range;

use glam::Vec3;

use crate::scene::Batch;
use crate::view::Frustum;
use crate::{Bounds, Scene, View};

pub(crate) struct Draw<'a> {
    pub(crate) batch: &'a Batch,
    /// A stretch of [`DrawList::placements`].
    pub(crate) instances: Range<u32>,
}

/// What any of a frame's views may see, in the order of drawing.
#[derive(Default)]
pub(crate) struct DrawList<'a> {
    pub(crate) placements: Vec<u32>,
    pub(crate) solid: Vec<Draw<'a>>,
    /// Farthest first, and one instance each.
    pub(crate) blended: Vec<Draw<'a>>,
}

impl<'a> DrawList<'a> {
    pub(crate) fn new(scene: &'a Scene, views: &[View]) -> Self {
        let frusta: Vec<_> = views.iter().map(Frustum::of).collect();
        let in_sight = |bounds: &Bounds| frusta.iter().any(|frustum| frustum.may_see(bounds));
        // One order for both eyes, or they would disagree about what is in front.
        let head = views.iter().map(|view| view.position).sum::<Vec3>() / views.len() as f32;

        let mut list = Self::default();
        let mut blended = Vec::new();
        for batch in scene.instances.batches() {
            let members = batch.members.iter().filter(|(_, bounds)| in_sight(bounds));
            if batch.part.material.shading.blended {
                blended.extend(members.map(|(&placement, bounds)| (head.distance(bounds.center()), batch, placement)));
            } else if let Some(draw) = list.append(batch, members.map(|(&placement, _)| placement)) {
                list.solid.push(draw);
            }
        }
        blended.sort_by(|a, b| b.0.total_cmp(&a.0).then(a.2.cmp(&b.2)));
        list.blended =
            blended.into_iter().filter_map(|(_, batch, placement)| list.append(batch, [placement])).collect();
        list
    }

    fn append(&mut self, batch: &'a Batch, placements: impl IntoIterator<Item = u32>) -> Option<Draw<'a>> {
        let first = self.placements.len() as u32;
        self.placements.extend(placements);
        let instances = first..self.placements.len() as u32;
        (!instances.is_empty()).then_some(Draw { batch, instances })
    }
}
