//! Attributes that `addAttr` declares.

use super::graph::Node;
use super::limits;
use super::units::Measure;
use super::words::Words;

#[derive(Clone, Debug, Default, PartialEq)]
pub(super) enum DynamicKind {
    Bool,
    Integer,
    Number(Measure),
    /// With the text of `-enumName`.
    Enum(String),
    Compound,
    Text,
    Message,
    #[default]
    Other,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Dynamic {
    pub long: String,
    pub short: String,
    pub kind: DynamicKind,
    pub default: f64,
    pub is_child: bool,
    pub children: Vec<Dynamic>,
}

impl Dynamic {
    pub(super) fn is_named(&self, name: &str) -> bool {
        self.long == name || self.short == name
    }

    /// Adds to `node` the attribute that the flags in `words` declare. A reference edit gives the names apart.
    pub(super) fn add(node: &mut Node<'_>, [long, short]: [&str; 2], mut words: Words<'_>) -> Result<(), String> {
        let kind = DynamicKind::Number(Measure::Plain);
        let mut new = Self { long: long.into(), short: short.into(), kind, ..Self::default() };
        let (mut parent, mut labels, mut default, mut is_multi) = (None, String::new(), None, false);
        while let Some(word) = words.next() {
            let value = words.peek().map_or("", |word| word.raw);
            match word.flag() {
                Some("ln" | "longName") => new.long = value.into(),
                Some("sn" | "shortName") => new.short = value.into(),
                Some("p" | "parent") => parent = Some(value),
                Some("m" | "multi") => is_multi = true,
                Some("en" | "enumName") => labels = words.next().map(|word| word.text().into()).unwrap_or_default(),
                Some("dv" | "defaultValue") => default = Some(words.double().ok_or_else(|| words.not_a_number())?),
                Some("at" | "attributeType") => new.kind = attribute_type(value),
                Some("dt" | "dataType") if value == "string" => new.kind = DynamicKind::Text,
                Some("dt" | "dataType") => new.kind = DynamicKind::Other,
                _ => {}
            }
        }
        if let DynamicKind::Enum(slot) = &mut new.kind {
            let values = || enum_fields(&labels).map(|(_, value)| value);
            default =
                default.or_else(|| values().find(|&value| value == 0).or(values().min()).map(|value| value as f64));
            *slot = labels;
        }
        if is_multi && new.kind != DynamicKind::Message {
            new.kind = DynamicKind::Other;
        }
        if new.long.is_empty() {
            new.long = new.short.clone();
        } else if new.short.is_empty() {
            new.short = new.long.clone();
        }
        (new.default, new.is_child) = (default.unwrap_or(0.0), parent.is_some());
        if node.dynamic.len() >= limits::DYNAMIC_ATTRIBUTES_PER_NODE {
            return Err(format!(
                "{} has more than {} added attributes",
                node.name,
                limits::DYNAMIC_ATTRIBUTES_PER_NODE
            ));
        }
        if let Some(parent) = parent.and_then(|name| node.dynamic.iter_mut().rfind(|other| other.is_named(name))) {
            parent.children.push(new.clone());
        }
        node.dynamic.push(new);
        Ok(())
    }

    /// Takes the attribute from `node`, with its children, values and connections.
    pub(super) fn delete(node: &mut Node<'_>, name: &str) {
        let Some(old) = node.dynamic.iter().find(|attribute| attribute.is_named(name)).cloned() else { return };
        let is_deleted = |plug: &str| {
            let name = plug.split(['[', '.']).next().unwrap_or(plug);
            old.is_named(name) || old.children.iter().any(|child| child.is_named(name))
        };
        node.dynamic.retain(|attribute| !is_deleted(&attribute.long));
        node.sets.retain(|set| !is_deleted(set.plug));
        node.inputs.retain(|input| !is_deleted(input.plug));
    }
}

fn attribute_type(name: &str) -> DynamicKind {
    match name {
        "bool" => DynamicKind::Bool,
        "long" | "short" | "byte" | "char" => DynamicKind::Integer,
        "double" | "float" => DynamicKind::Number(Measure::Plain),
        "doubleLinear" | "floatLinear" => DynamicKind::Number(Measure::Distance),
        "doubleAngle" | "floatAngle" => DynamicKind::Number(Measure::Angle),
        "enum" => DynamicKind::Enum(String::new()),
        "message" => DynamicKind::Message,
        "compound" | "double2" | "double3" | "double4" | "float2" | "float3" | "long2" | "long3" | "short2"
        | "short3" => DynamicKind::Compound,
        _ => DynamicKind::Other,
    }
}

/// The labels and values in `A:B=5:C`.
pub(super) fn enum_fields(labels: &str) -> impl Iterator<Item = (&str, i64)> {
    labels.split(':').filter(|field| !field.is_empty()).scan(0_i64, |next, field| {
        let numbered = field.rsplit_once('=').and_then(|(label, value)| Some((label, value.trim().parse().ok()?)));
        let (label, value) = numbered.unwrap_or((field, *next));
        *next = value.saturating_add(1);
        Some((label, value))
    })
}
