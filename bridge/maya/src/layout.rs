//! How components are stored as dynamic attributes. `docs/component-attributes.md` is the specification.

use sacbe_level::components::BUILT_IN;
use sacbe_level::schema::{ComponentSchema, Field, FieldType, is_component_name, is_field_name};
use serde::Serialize;
use serde_json::Value;

/// What the names of all Sacbe's dynamic attributes start with.
pub const PREFIX: &str = "sacbe";
/// The `bool` attribute that keeps a transform out of the level.
pub const EDITOR_ONLY: &str = "sacbeEditorOnly";
pub(crate) const VERSION: i64 = 1;
/// In JSON text, the key of an object that stands for an entity link.
pub(crate) const LINK_KEY: &str = "$link";

/// What one attribute of a component holds.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Part<'a> {
    Marker,
    Enabled,
    Field(&'a str),
    Json(&'a str),
    Links(&'a str),
}

impl Part<'_> {
    pub fn attribute_name(self, component: &str) -> String {
        match self {
            Self::Marker => format!("{PREFIX}_{component}"),
            Self::Enabled => format!("{PREFIX}_{component}__enabled"),
            Self::Field(field) => format!("{PREFIX}_{component}_{field}"),
            Self::Json(field) => format!("{PREFIX}_{component}_{field}__json"),
            Self::Links(field) => format!("{PREFIX}_{component}_{field}__links"),
        }
    }
}

/// The component that a top-level attribute belongs to, and its part in it.
pub fn parse_name(attribute: &str) -> Option<(&str, Part<'_>)> {
    let name = attribute.strip_prefix(PREFIX)?.strip_prefix('_')?;
    let Some((component, rest)) = name.split_once('_') else { return Some((name, Part::Marker)) };
    let part = match rest.split_once("__") {
        None if rest == "_enabled" => Part::Enabled,
        None => Part::Field(rest),
        Some((field, "json")) => Part::Json(field),
        Some((field, "links")) => Part::Links(field),
        Some(_) => return None,
    };
    Some((component, part))
}

/// The slot that part of a JSON field's value links through.
pub(crate) fn link_index(value: &Value) -> Option<u64> {
    value.as_object().filter(|object| object.len() == 1)?.get(LINK_KEY)?.as_u64()
}

pub(crate) fn replace_within(value: &mut Value, replacement: &mut dyn FnMut(&Value) -> Option<Value>) {
    match (replacement(value), value) {
        (Some(new), value) => *value = new,
        (None, Value::Array(items)) => items.iter_mut().for_each(|item| replace_within(item, replacement)),
        (None, Value::Object(fields)) => fields.values_mut().for_each(|field| replace_within(field, replacement)),
        (None, _) => {}
    }
}

/// One attribute for the plug-in to add.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct AttributePlan {
    pub name: String,
    pub nice_name: String,
    /// Maya's name for the type.
    pub maya_type: &'static str,
    /// A number, or the text of a string.
    pub default: Value,
    pub soft_min: Option<f64>,
    pub soft_max: Option<f64>,
    pub labels: Vec<String>,
    pub hidden: bool,
    pub keyable: bool,
    pub multi: bool,
    pub color: bool,
    pub file_name: bool,
    pub children: Vec<AttributePlan>,
}

#[derive(Debug, thiserror::Error)]
pub enum PlanError {
    #[error("{0} comes from Maya's own nodes, and cannot be added by hand")]
    BuiltIn(String),
    #[error("{0:?} cannot be part of a Maya attribute's name")]
    BadName(String),
}

/// The attributes that store `component` with its defaults. The marker is last, so that it marks only what is whole.
pub fn plan(component: &str, schema: &ComponentSchema) -> Result<Vec<AttributePlan>, PlanError> {
    check_names(component, schema)?;
    let of_component = |part: Part<'_>, label: &str, maya_type| AttributePlan {
        name: part.attribute_name(component),
        nice_name: format!("{component} {label}"),
        maya_type,
        default: 1.into(),
        ..AttributePlan::default()
    };
    let marker = of_component(Part::Marker, "Layout", "long");
    let mut plans = vec![of_component(Part::Enabled, "Enabled", "bool")];
    plans.extend(schema.fields.iter().flat_map(|field| plan_field(component, field)));
    plans.push(AttributePlan { hidden: true, default: VERSION.into(), ..marker });
    Ok(plans)
}

pub(crate) fn check_names(component: &str, schema: &ComponentSchema) -> Result<(), PlanError> {
    if BUILT_IN.contains(&component) {
        return Err(PlanError::BuiltIn(component.into()));
    }
    let bad_field = schema.fields.iter().map(|field| field.name.as_str()).find(|name| !is_field_name(name));
    if let Some(name) = bad_field.or((!is_component_name(component)).then_some(component)) {
        return Err(PlanError::BadName(name.into()));
    }
    Ok(())
}

pub(crate) fn plan_field(component: &str, field: &Field) -> Vec<AttributePlan> {
    let plain = |maya_type, default: Value| AttributePlan {
        name: Part::Field(&field.name).attribute_name(component),
        nice_name: format!("{component} {}", title_case(&field.name)),
        maya_type,
        default,
        ..AttributePlan::default()
    };
    let number = |maya_type, default| AttributePlan {
        soft_min: field.min,
        soft_max: field.max,
        keyable: true,
        ..plain(maya_type, default)
    };
    let compound = |maya_type, children: &[&str]| {
        let parent = plain(maya_type, Value::Null);
        let child = |(index, suffix): (usize, &&str)| AttributePlan {
            name: format!("{}__{suffix}", parent.name),
            nice_name: format!("{} {}", parent.nice_name, suffix.to_uppercase()),
            ..number("double", field.default[index].clone())
        };
        AttributePlan { children: children.iter().enumerate().map(child).collect(), ..parent.clone() }
    };
    let plan = match &field.ty {
        FieldType::Bool => number("bool", i32::from(field.default == true).into()),
        FieldType::F32 | FieldType::F64 => number("double", field.default.clone()),
        FieldType::Int { min, max } if i32::try_from(*min).is_ok() && i32::try_from(*max).is_ok() => {
            number("long", field.default.clone())
        }
        // Counts are usually `u32`, and belong in the Channel Box. A double holds each exactly.
        FieldType::Int { max, .. } if u32::try_from(*max).is_ok() => number("double", field.default.clone()),
        FieldType::Text => plain("string", field.default.clone()),
        FieldType::Asset => AttributePlan { file_name: true, ..plain("string", field.default.clone()) },
        FieldType::Vec2 => compound("double2", &["x", "y"]),
        FieldType::Vec3 => compound("double3", &["x", "y", "z"]),
        FieldType::Color => AttributePlan { color: true, ..compound("double3", &["r", "g", "b"]) },
        FieldType::Entity => plain("message", Value::Null),
        FieldType::Enum { variants } if variants.iter().all(|it| it.fields.is_empty() && is_field_name(&it.name)) => {
            let index = variants.iter().position(|variant| field.default == variant.name).unwrap_or(0);
            let labels = variants.iter().map(|variant| variant.name.clone()).collect();
            AttributePlan { labels, keyable: true, ..plain("enum", index.into()) }
        }
        other => {
            let named = |part: Part<'_>, plan| AttributePlan { name: part.attribute_name(component), ..plan };
            let json = named(Part::Json(&field.name), plain("string", field.default.to_string().into()));
            let links = AttributePlan { multi: true, hidden: true, ..plain("message", Value::Null) };
            return [json]
                .into_iter()
                .chain(other.holds_links().then(|| named(Part::Links(&field.name), links)))
                .collect();
        }
    };
    vec![plan]
}

fn title_case(snake_case: &str) -> String {
    let capitalised =
        |word: &str| word.chars().take(1).flat_map(char::to_uppercase).chain(word.chars().skip(1)).collect();
    snake_case.split('_').map(capitalised).collect::<Vec<String>>().join(" ")
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn attributes_are_named_and_typed_as_the_manual_says() {
        let schema = serde_json::from_value(json!({"fields": [
            {"name": "open_secs", "type": {"kind": "f32"}, "default": 2.0, "max": 5.0},
            {"name": "enabled", "type": {"kind": "bool"}, "default": false},
            {"name": "json", "type": {"kind": "color"}, "default": [1.0, 0.5, 0.0]},
            {"name": "keys", "type": {"kind": "list", "item": {"kind": "entity"}}, "default": []},
        ]}));
        let plans = plan("Door", &schema.unwrap()).unwrap();
        let found: Vec<_> =
            plans.iter().map(|it| (it.name.as_str(), it.maya_type, parse_name(&it.name).unwrap().1)).collect();
        let expected = [
            ("sacbe_Door__enabled", "bool", Part::Enabled),
            ("sacbe_Door_open_secs", "double", Part::Field("open_secs")),
            ("sacbe_Door_enabled", "bool", Part::Field("enabled")),
            ("sacbe_Door_json", "double3", Part::Field("json")),
            ("sacbe_Door_keys__json", "string", Part::Json("keys")),
            ("sacbe_Door_keys__links", "message", Part::Links("keys")),
            ("sacbe_Door", "long", Part::Marker),
        ];
        assert_eq!(found, expected);
        assert_eq!((plans[1].nice_name.as_str(), plans[1].soft_max), ("Door Open Secs", Some(5.0)));
        assert_eq!(
            (plans[3].children[1].name.as_str(), &plans[3].children[1].default),
            ("sacbe_Door_json__g", &json!(0.5))
        );
    }

    #[test]
    fn a_name_from_a_schema_file_cannot_smuggle_in_other_text() {
        assert!(matches!(plan("Door\"; quit", &ComponentSchema::default()), Err(PlanError::BadName(_))));
    }
}
