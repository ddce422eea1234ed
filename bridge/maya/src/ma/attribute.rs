//! Numeric attributes, built in or dynamic: their names, their children's names, and the values that a file stores.

use super::dynamic::{Dynamic, DynamicKind};
use super::graph::Node;
use super::transform::CHANNELS;
use super::units::Measure;
use crate::node_types::{AttributeInfo, Kind, Role, attributes_of};

/// The most numbers in one attribute.
pub(super) const WIDTH: usize = 4;

pub(super) const XYZ: Children<'_> = Children::Suffixed(&["X", "Y", "Z"]);
const RGB: Children<'_> = Children::Suffixed(&["R", "G", "B"]);
const UV: Children<'_> = Children::Suffixed(&["U", "V"]);

#[derive(Clone, Copy, Debug)]
pub(super) enum Children<'n> {
    None,
    /// `translateX` and `tx`.
    Suffixed(&'static [&'static str]),
    /// Long and short names.
    Named(&'static [[&'static str; 2]]),
    Dynamic(&'n [Dynamic]),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Part {
    Whole,
    Child(usize),
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Attr<'n> {
    pub long: &'n str,
    pub short: &'n str,
    pub measure: Measure,
    pub default: [f64; WIDTH],
    pub children: Children<'n>,
}

impl<'n> Attr<'n> {
    pub(super) const fn single(long: &'n str, short: &'n str, measure: Measure, default: f64) -> Self {
        Self { long, short, measure, default: [default; WIDTH], children: Children::None }
    }

    pub(super) const fn triple(long: &'n str, short: &'n str, measure: Measure, default: f64) -> Self {
        Self { children: XYZ, ..Self::single(long, short, measure, default) }
    }

    pub(super) fn built_in(info: &AttributeInfo) -> Self {
        let single = |measure, default| Self::single(info.long, info.short, measure, default);
        let compound = |measure, values: &[f64], children| {
            let default = std::array::from_fn(|index| values.get(index).copied().unwrap_or(0.0));
            Self { default, children, ..single(measure, 0.0) }
        };
        let irregular = match (info.long, info.short) {
            ("color", "cl") => Some(Children::Named(&[["colorR", "cr"], ["colorG", "cg"], ["colorB", "cb"]])),
            ("cameraAperture", _) => {
                Some(Children::Named(&[["horizontalFilmAperture", "hfa"], ["verticalFilmAperture", "vfa"]]))
            }
            ("repeatUV", _) => Some(Children::Named(&[["repeatU", "reu"], ["repeatV", "rev"]])),
            ("uvCoord", _) => Some(Children::Named(&[["uCoord", "u"], ["vCoord", "v"]])),
            ("scale" | "normalCamera", _) => Some(XYZ),
            ("surfaceShader" | "drawOverride" | "uvSets" | "bumpValue", _) => Some(Children::None),
            _ => None,
        };
        match info.kind {
            Kind::Number(default) => single(Measure::Plain, default),
            Kind::Distance(default) => single(Measure::Distance, default),
            Kind::Angle(default) => single(Measure::Angle, default),
            Kind::Pair(default) => compound(Measure::Plain, &default, irregular.unwrap_or(UV)),
            Kind::Triple(default) => compound(Measure::Plain, &default, irregular.unwrap_or(RGB)),
            Kind::Point(default) => compound(Measure::Distance, &default, XYZ),
            Kind::Text(_) => single(Measure::Plain, 0.0),
            Kind::Input => compound(Measure::Plain, &[], irregular.unwrap_or(RGB)),
        }
    }

    pub(super) fn dynamic(dynamic: &'n Dynamic) -> Self {
        let children = &dynamic.children[..dynamic.children.len().min(WIDTH)];
        let measure = match children.first().unwrap_or(dynamic).kind {
            DynamicKind::Number(measure) => measure,
            _ => Measure::Plain,
        };
        Self {
            default: std::array::from_fn(|index| children.get(index).unwrap_or(dynamic).default),
            children: if children.is_empty() { Children::None } else { Children::Dynamic(children) },
            ..Self::single(&dynamic.long, &dynamic.short, measure, 0.0)
        }
    }

    /// The attribute of `node` that `plug` names, among those that hold plain input values.
    pub(super) fn find(node: &'n Node<'_>, role: Role, plug: &str) -> Option<(Self, Part)> {
        let is_numeric =
            |attribute: &&Dynamic| attribute.kind != DynamicKind::Other && attribute.children.len() <= WIDTH;
        let dynamic = node.dynamic.iter().filter(is_numeric).map(Self::dynamic);
        let channels = CHANNELS.iter().copied().filter(|_| role == Role::Transform);
        let built_in = attributes_of(node.node_type, role).map(Self::built_in);
        dynamic.chain(channels).chain(built_in).find_map(|attr| Some((attr, attr.part(plug)?)))
    }

    pub(super) fn width(&self) -> usize {
        match self.children {
            Children::None => 1,
            Children::Suffixed(suffixes) => suffixes.len(),
            Children::Named(names) => names.len(),
            Children::Dynamic(children) => children.len(),
        }
    }

    /// The part of this attribute that `plug` names. A child may come after its parent: `translate.translateX`.
    pub(super) fn part(&self, plug: &str) -> Option<Part> {
        if plug == self.short || plug == self.long {
            return Some(Part::Whole);
        }
        let tail = || plug.strip_prefix(self.long).or_else(|| plug.strip_prefix(self.short));
        let name = tail().and_then(|tail| tail.strip_prefix('.')).unwrap_or(plug);
        let child = match self.children {
            Children::None => None,
            Children::Suffixed(suffixes) => {
                let tail = name.strip_prefix(self.long).or_else(|| name.strip_prefix(self.short))?;
                suffixes.iter().position(|suffix| suffix.eq_ignore_ascii_case(tail))
            }
            Children::Named(names) => names.iter().position(|names| names.contains(&name)),
            Children::Dynamic(children) => children.iter().position(|child| child.is_named(name)),
        };
        child.map(Part::Child)
    }

    pub(super) fn long_name(&self, part: Part) -> String {
        match (part, self.children) {
            (Part::Whole, _) | (_, Children::None) => self.long.into(),
            (Part::Child(index), Children::Suffixed(suffixes)) => format!("{}{}", self.long, suffixes[index]),
            (Part::Child(index), Children::Named(names)) => names[index][0].into(),
            (Part::Child(index), Children::Dynamic(children)) => children[index].long.clone(),
        }
    }

    /// The value that statements give the attribute, in centimetres or radians. `None` if none does.
    pub(super) fn stored(&self, node: &Node<'_>) -> Result<Option<[f64; WIDTH]>, String> {
        let mut value = None;
        for set in &node.sets {
            let slots = match self.part(set.plug) {
                None => continue,
                Some(Part::Whole) => 0..self.width(),
                Some(Part::Child(index)) => index..index + 1,
            };
            let mut words = set.words();
            for slot in &mut value.get_or_insert(self.default)[slots] {
                let number = words.double().ok_or_else(|| set.fault(&words, words.not_a_number()))?;
                *slot = number * set.file.units.factor(self.measure);
                if !slot.is_finite() {
                    return Err(set.fault(&words, "a number is not finite"));
                }
            }
            if words.next().is_some() {
                return Err(set.fault(&words, "there are too many values"));
            }
        }
        Ok(value)
    }
}
