//! From canonical JSON into a Rust value, in place, so that fields that are not authored keep their values.
//!
//! `before` is the value that was last written, if known. Whatever equals it is left as the game has it. A step gives
//! `None` for a value of the wrong form, which `Schema::usable` rules out and read-back would show.

use bevy_ecs::entity::Entity;
use bevy_reflect::PartialReflect;
use bevy_reflect::enums::{DynamicEnum, DynamicVariant};
use bevy_reflect::tuple::DynamicTuple;
use sacbe_level::EntityId;
use serde_json::Value;

use super::{Codec, EntityOf, Record, part, part_mut, variant_name};

impl Record {
    /// Writes the fields that `value` has.
    pub(crate) fn write(
        &self,
        target: &mut dyn PartialReflect,
        value: &Value,
        before: Option<&Value>,
        entity_of: EntityOf<'_>,
    ) {
        for member in &self.0 {
            if let Some((target, value)) = part_mut(target, member.index).zip(value.get(&member.name)) {
                member.codec.write(target, value, before.and_then(|before| before.get(&member.name)), entity_of);
            }
        }
    }
}

impl Codec {
    fn write(
        &self,
        target: &mut dyn PartialReflect,
        value: &Value,
        before: Option<&Value>,
        entity_of: EntityOf<'_>,
    ) -> Option<()> {
        if before == Some(value) {
            return Some(());
        }
        let link = || entity_of(EntityId::from_text(value.as_str()?));
        match self {
            Self::Leaf(leaf) => (leaf.write)(target, value)?,
            Self::Link => *target.try_downcast_mut()? = link().unwrap_or(Entity::PLACEHOLDER),
            Self::OptionalLink => *target.try_downcast_mut()? = link(),
            Self::Option(_) if value.is_null() => {
                target.try_apply(&DynamicEnum::new("None", DynamicVariant::Unit)).ok()?;
            }
            Self::Option(item) => {
                let is_new = part(target, 0).is_none();
                if is_new {
                    let some = DynamicTuple::from_iter([item.blank.to_dynamic().ok()?]);
                    target.try_apply(&DynamicEnum::new("Some", some)).ok()?;
                }
                item.codec.write(part_mut(target, 0)?, value, before.filter(|_| !is_new), entity_of)?;
            }
            Self::List(item) | Self::Array(item) => {
                let values = value.as_array()?;
                let mut before = before.and_then(Value::as_array);
                if let Ok(list) = target.reflect_mut().as_list() {
                    // Once the game has changed the length, an index no longer names the same item.
                    before = before.filter(|before| before.len() == list.len());
                    while list.len() > values.len() {
                        list.pop();
                    }
                    while list.len() < values.len() {
                        list.push(item.blank.to_dynamic().ok()?);
                    }
                }
                for (index, value) in values.iter().enumerate() {
                    item.codec.write(
                        part_mut(target, index)?,
                        value,
                        before.and_then(|it| it.get(index)),
                        entity_of,
                    )?;
                }
            }
            Self::Map(item) => {
                let (map, values) = (target.reflect_mut().as_map().ok()?, value.as_object()?);
                let is_games = |key: &String| before.is_some_and(|before| before.get(key).is_none());
                map.retain(&mut |key, _| {
                    key.try_downcast_ref::<String>().is_some_and(|key| values.contains_key(key) || is_games(key))
                });
                for (key, value) in values {
                    let mut before = before.and_then(|before| before.get(key));
                    if before == Some(value) {
                        continue;
                    }
                    if map.get(key).is_none() {
                        map.insert_boxed(Box::new(key.clone()), item.blank.to_dynamic().ok()?);
                        before = None;
                    }
                    item.codec.write(map.get_mut(key)?, value, before, entity_of)?;
                }
            }
            Self::Struct(record) => record.write(target, value, before, entity_of),
            Self::Enum(cases) => {
                let case = cases.iter().find(|case| value == case.name || value.get(case.name).is_some())?;
                let is_new = variant_name(target) != Some(case.name);
                if is_new {
                    target.try_apply(&*case.blank).ok()?;
                }
                let before = before.filter(|_| !is_new).and_then(|before| before.get(case.name));
                case.fields.write(target, &value[case.name], before, entity_of);
            }
        }
        Some(())
    }
}
