//! Values to start from, where a container gains an item or an enum changes variant.

use bevy_ecs::entity::Entity;
use bevy_reflect::array::DynamicArray;
use bevy_reflect::attributes::CustomAttributes;
use bevy_reflect::enums::{DynamicEnum, DynamicVariant, VariantInfo};
use bevy_reflect::list::DynamicList;
use bevy_reflect::map::DynamicMap;
use bevy_reflect::set::DynamicSet;
use bevy_reflect::std_traits::ReflectDefault;
use bevy_reflect::structs::DynamicStruct;
use bevy_reflect::tuple::DynamicTuple;
use bevy_reflect::tuple_struct::DynamicTupleStruct;
use bevy_reflect::{NamedField, PartialReflect, TypeInfo, TypeRegistry, UnnamedField};

use super::Leaf;

/// A field, named or not.
pub(super) struct FieldInfo {
    pub(super) name: String,
    pub(super) ty: Option<&'static TypeInfo>,
    pub(super) docs: Option<&'static str>,
    pub(super) attributes: &'static CustomAttributes,
}

impl From<&'static NamedField> for FieldInfo {
    fn from(field: &'static NamedField) -> Self {
        Self {
            name: field.name().into(),
            ty: field.type_info(),
            docs: field.docs(),
            attributes: field.custom_attributes(),
        }
    }
}

impl From<&'static UnnamedField> for FieldInfo {
    fn from(field: &'static UnnamedField) -> Self {
        let name = field.index().to_string();
        Self { name, ty: field.type_info(), docs: field.docs(), attributes: field.custom_attributes() }
    }
}

/// `None` unless the type is a struct or a tuple.
pub(super) fn fields_of(info: &'static TypeInfo) -> Option<Vec<FieldInfo>> {
    match info {
        TypeInfo::Struct(info) => Some(info.iter().map(FieldInfo::from).collect()),
        TypeInfo::TupleStruct(info) => Some(info.iter().map(FieldInfo::from).collect()),
        TypeInfo::Tuple(info) => Some(info.iter().map(FieldInfo::from).collect()),
        _ => None,
    }
}

pub(super) fn fields_of_variant(variant: &'static VariantInfo) -> Vec<FieldInfo> {
    match variant {
        VariantInfo::Struct(info) => info.iter().map(FieldInfo::from).collect(),
        VariantInfo::Tuple(info) => info.iter().map(FieldInfo::from).collect(),
        VariantInfo::Unit(_) => Vec::new(),
    }
}

/// The type's default where reflection knows it, else zeros, empty containers and first variants.
pub(super) fn blank(info: &'static TypeInfo, types: &TypeRegistry) -> Option<Box<dyn PartialReflect>> {
    if info.is::<Entity>() {
        return Some(Box::new(Entity::PLACEHOLDER));
    }
    if let Some(leaf) = Leaf::of(info) {
        return Some((leaf.blank)());
    }
    if let Some(default) = types.get_type_data::<ReflectDefault>(info.type_id()) {
        return Some(default.default().into_partial_reflect());
    }
    let fields = blank_fields(fields_of(info).unwrap_or_default(), types)?;
    Some(match info {
        TypeInfo::Struct(_) => Box::new(DynamicStruct::from_iter(fields)),
        TypeInfo::TupleStruct(_) => Box::new(DynamicTupleStruct::from_iter(unnamed(fields))),
        TypeInfo::Tuple(_) => Box::new(DynamicTuple::from_iter(unnamed(fields))),
        TypeInfo::List(_) => Box::new(DynamicList::default()),
        TypeInfo::Map(_) => Box::new(DynamicMap::default()),
        TypeInfo::Set(_) => Box::new(DynamicSet::default()),
        TypeInfo::Array(info) => {
            let items = (0..info.capacity()).map(|_| blank(info.item_info()?, types));
            Box::new(DynamicArray::new(items.collect::<Option<_>>()?))
        }
        TypeInfo::Enum(info) => blank_variant(info.variant_at(0)?, types)?,
        TypeInfo::Opaque(_) => return None,
    })
}

pub(super) fn blank_variant(variant: &'static VariantInfo, types: &TypeRegistry) -> Option<Box<dyn PartialReflect>> {
    let fields = blank_fields(fields_of_variant(variant), types)?;
    let data = match variant {
        VariantInfo::Struct(_) => DynamicVariant::Struct(DynamicStruct::from_iter(fields)),
        VariantInfo::Tuple(_) => DynamicVariant::Tuple(DynamicTuple::from_iter(unnamed(fields))),
        VariantInfo::Unit(_) => DynamicVariant::Unit,
    };
    Some(Box::new(DynamicEnum::new(variant.name(), data)))
}

type BlankFields = Vec<(String, Box<dyn PartialReflect>)>;

fn blank_fields(fields: Vec<FieldInfo>, types: &TypeRegistry) -> Option<BlankFields> {
    fields.into_iter().map(|field| Some((field.name, blank(field.ty?, types)?))).collect()
}

fn unnamed(fields: BlankFields) -> impl Iterator<Item = Box<dyn PartialReflect>> {
    fields.into_iter().map(|(_, value)| value)
}
