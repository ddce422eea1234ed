//! Finds what links to an entity, so that checking a despawn does not cost a pass over the level.

use std::collections::BTreeSet;

use sacbe_level::schema::Reference;
use sacbe_level::{Entity, EntityId, Level, Schema};

/// Built when first asked, and again if anything but a script has changed the level since.
#[derive(Default)]
pub(super) struct LinkIndex {
    /// The digest of the level that `links` describes.
    digest: Option<u64>,
    /// Target, then source.
    links: BTreeSet<(EntityId, EntityId)>,
}

impl LinkIndex {
    pub(super) fn refresh(&mut self, level: &Level, schema: &Schema) {
        if !self.describes(level) {
            self.links = level.iter().flat_map(|(id, entity)| pairs(schema, id, entity)).collect();
            self.now_describes(level);
        }
    }

    pub(super) fn describes(&self, level: &Level) -> bool {
        self.digest.is_some_and(|digest| digest == level.digest().total())
    }

    pub(super) fn now_describes(&mut self, level: &Level) {
        self.digest = Some(level.digest().total());
    }

    pub(super) fn replace(&mut self, schema: &Schema, id: EntityId, old: Option<&Entity>, new: Option<&Entity>) {
        for pair in old.into_iter().flat_map(|old| pairs(schema, id, old)) {
            self.links.remove(&pair);
        }
        self.links.extend(new.into_iter().flat_map(|new| pairs(schema, id, new)));
    }

    pub(super) fn sources(&self, target: EntityId) -> impl Iterator<Item = EntityId> {
        self.links.range((target, EntityId(0))..=(target, EntityId(u128::MAX))).map(|(_, source)| *source)
    }
}

fn pairs<'a>(schema: &'a Schema, id: EntityId, entity: &'a Entity) -> impl Iterator<Item = (EntityId, EntityId)> {
    references(schema, entity).filter_map(move |(_, _, reference)| match reference {
        Reference::Entity(target) => Some((target, id)),
        Reference::Asset(_) => None,
    })
}

/// Each entity and asset that `entity` names, with the component and field that name it.
pub(super) fn references<'a>(
    schema: &'a Schema,
    entity: &'a Entity,
) -> impl Iterator<Item = (&'a str, &'a str, Reference<'a>)> {
    entity.components.iter().flat_map(|(component, value)| {
        let found = schema.references(component, value).into_iter();
        found.map(move |(field, reference)| (component.as_str(), field, reference))
    })
}
