//! From a Rust value to its canonical JSON. What has none, such as NaN, reads as `null`.

use bevy_ecs::entity::Entity;
use bevy_reflect::PartialReflect;
use serde_json::Value;

use super::{Codec, IdOf, Record, part, variant_name};

impl Record {
    pub(crate) fn read(&self, source: &dyn PartialReflect, id_of: IdOf<'_>) -> Value {
        let members = self.0.iter();
        members.filter_map(|it| Some((it.name.clone(), it.codec.read(part(source, it.index)?, id_of)))).collect()
    }
}

impl Codec {
    pub(super) fn read(&self, source: &dyn PartialReflect, id_of: IdOf<'_>) -> Value {
        self.try_read(source, id_of).unwrap_or_default()
    }

    fn try_read(&self, source: &dyn PartialReflect, id_of: IdOf<'_>) -> Option<Value> {
        Some(match self {
            Self::Leaf(leaf) => leaf.read(source)?,
            Self::Link => {
                let target = source.try_downcast_ref().filter(|target| **target != Entity::PLACEHOLDER)?;
                id_of(*target).to_string().into()
            }
            Self::OptionalLink => Self::Link.read(part(source, 0)?, id_of),
            Self::Option(item) => item.codec.read(part(source, 0)?, id_of),
            Self::List(item) | Self::Array(item) => {
                (0..).map_while(|index| part(source, index)).map(|source| item.codec.read(source, id_of)).collect()
            }
            Self::Map(item) => (source.reflect_ref().as_map().ok()?.iter())
                .map(|(key, source)| Some((key.try_downcast_ref::<String>()?.clone(), item.codec.read(source, id_of))))
                .collect::<Option<_>>()?,
            Self::Struct(record) => record.read(source, id_of),
            Self::Enum(cases) => {
                let case = cases.iter().find(|case| Some(case.name) == variant_name(source))?;
                match case.fields.0.is_empty() {
                    true => case.name.into(),
                    false => Value::from_iter([(case.name, case.fields.read(source, id_of))]),
                }
            }
        })
    }
}
