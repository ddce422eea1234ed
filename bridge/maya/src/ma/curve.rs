//! Animation curves over time.

use glam::DVec2;

use super::graph::Node;
use super::plug;
use super::units::Measure;

/// Maya's numbers for the kinds of tangent.
mod tangent {
    pub(super) const FIXED: u32 = 1;
    pub(super) const LINEAR: u32 = 2;
    pub(super) const FLAT: u32 = 3;
    pub(super) const SMOOTH: u32 = 4;
    pub(super) const STEP: u32 = 5;
    pub(super) const SPLINE: u32 = 9;
    pub(super) const CLAMPED: u32 = 10;
    pub(super) const PLATEAU: u32 = 16;
    pub(super) const STEP_NEXT: u32 = 17;
    pub(super) const AUTO: u32 = 18;
}

/// Maya's numbers for what a curve does beyond its keys. Any other holds the value.
mod infinity {
    pub(super) const LINEAR: u32 = 1;
    pub(super) const CYCLE: u32 = 3;
    pub(super) const CYCLE_WITH_OFFSET: u32 = 4;
    pub(super) const OSCILLATE: u32 = 5;
}

/// A clamped tangent lies flat when a neighbour's value is this near.
const CLAMP_TOLERANCE: f64 = 0.05;
/// Frames turned into seconds by two routes must still meet their key.
const SAME_TIME_SECS: f64 = 1e-9;

#[derive(Clone, Copy, Default)]
struct Tangent {
    kind: u32,
    slope: f64,
    /// How far the Bézier handle reaches into the span beside the key, from 0 to 1. A third, unless weighted.
    reach: f64,
}

#[derive(Clone, Copy, Default)]
struct Key {
    /// Seconds, and centimetres or radians.
    at: DVec2,
    /// In, then out.
    tangents: [Tangent; 2],
}

pub(super) struct Curve {
    keys: Vec<Key>,
    infinities: [u32; 2],
    /// What makes Maya's values between the keys differ from these, if anything does.
    pub inexact: Option<&'static str>,
}

impl Curve {
    /// What the values of this type of node measure, if it is a curve over time.
    pub(super) fn measure(node_type: &str) -> Option<Measure> {
        match node_type {
            "animCurveTL" => Some(Measure::Distance),
            "animCurveTA" => Some(Measure::Angle),
            "animCurveTU" => Some(Measure::Plain),
            _ => None,
        }
    }

    /// `None` for a curve without keys, which drives nothing.
    pub(super) fn read(node: &Node<'_>, measure: Measure) -> Result<Option<Self>, String> {
        let Some(units) = node.sets.first().map(|set| set.file.units) else { return Ok(None) };
        let to_internal = DVec2::new(1.0 / units.frames_per_second, units.factor(measure));
        let points = elements::<2>(node, "ktv")?;
        let column = |name| elements::<1>(node, name);
        let sides =
            [[column("kit")?, column("kix")?, column("kiy")?], [column("kot")?, column("kox")?, column("koy")?]];
        let keys = points.iter().map(|(_, point)| Key { at: DVec2::from(*point) * to_internal, ..Key::default() });
        let mut curve = Self {
            keys: keys.collect(),
            infinities: ["pre", "pst"].map(|name| node.number(name).unwrap_or(0.0) as u32),
            inexact: node.number("roti").filter(|&mode| mode > 2.0).map(|_| "quaternion interpolation"),
        };
        if let Some(set) = node.set("ktv").filter(|_| !curve.keys.is_sorted_by(|a, b| a.at.x < b.at.x)) {
            return Err(set.fault(&set.words(), "the keys are not in order of time"));
        }
        let usual_kind = node.number("tan").map_or(tangent::SMOOTH, |kind| kind as u32);
        let is_weighted = node.number("wgt") != Some(0.0);
        for (position, (index, _)) in points.iter().enumerate() {
            for (side, columns) in sides.iter().enumerate() {
                let [kind, x, y] = columns.each_ref().map(|column| {
                    column.binary_search_by_key(index, |(index, _)| *index).ok().map(|found| column[found].1[0])
                });
                let kind = kind.map_or(usual_kind, |kind| kind as u32);
                let stored = x.map(|x| DVec2::new(x, y.unwrap_or(0.0)));
                curve.keys[position].tangents[side] = curve.tangent(position, side, kind, stored, is_weighted);
            }
        }
        if curve.keys.windows(2).any(|pair| doubles_back(pair[0].tangents[1].reach, pair[1].tangents[0].reach)) {
            curve.inexact = Some("weighted tangents that overlap in time");
        }
        if curve.keys.len() == 1 {
            curve.inexact = None;
        }
        Ok((!curve.keys.is_empty()).then_some(curve))
    }

    fn tangent(
        &mut self,
        position: usize,
        side: usize,
        kind: u32,
        stored: Option<DVec2>,
        is_weighted: bool,
    ) -> Tangent {
        let key = self.keys[position].at;
        let before = position.checked_sub(1).map(|previous| key - self.keys[previous].at);
        let after = self.keys.get(position + 1).map(|next| next.at - key);
        let span = [before, after][side];
        let slope_of = |step: DVec2| step.y / step.x.max(SAME_TIME_SECS);
        let spline = slope_of(before.unwrap_or_default() + after.unwrap_or_default());
        let mut reach = 1.0 / 3.0;
        let slope = match (kind, stored) {
            (tangent::FLAT | tangent::STEP | tangent::STEP_NEXT, _) | (tangent::FIXED, None) => 0.0,
            (tangent::LINEAR, _) => span.or(before).or(after).map_or(0.0, slope_of),
            (tangent::SMOOTH | tangent::SPLINE, _) => spline,
            (tangent::CLAMPED, _) => {
                let is_near = [before, after].iter().flatten().any(|step| step.y.abs() <= CLAMP_TOLERANCE);
                if is_near { 0.0 } else { spline }
            }
            // Flat at the ends and at peaks, and never so steep that a span overshoots its keys.
            (tangent::AUTO | tangent::PLATEAU, _) => match before.zip(after).filter(|(a, b)| a.y * b.y > 0.0) {
                Some((a, b)) => spline.abs().min(3.0 * slope_of(a).abs().min(slope_of(b).abs())).copysign(spline),
                None => 0.0,
            },
            (_, Some(direction)) => {
                if let Some(span) = span.filter(|_| is_weighted) {
                    reach = direction.x.max(0.0) / 3.0 / span.x;
                }
                // An upright handle keeps its length through the reach, which therefore may not be zero.
                reach = reach.max(span.map_or(0.0, |span| SAME_TIME_SECS / 3.0 / span.x));
                slope_of(direction)
            }
            (_, None) => {
                self.inexact = Some("a kind of tangent that only Maya works out");
                spline
            }
        };
        Tangent { kind, slope, reach }
    }

    pub(super) fn is_constant(&self) -> bool {
        let is_level = |key: &Key| key.at.y == self.keys[0].at.y && key.tangents.iter().all(|side| side.slope == 0.0);
        self.keys.iter().all(is_level)
    }

    pub(super) fn value(&self, secs: f64) -> f64 {
        let ends = [self.keys[0], self.keys[self.keys.len() - 1]];
        let (start, extent) = (ends[0].at.x, ends[1].at - ends[0].at);
        let side = match secs {
            _ if secs < start - SAME_TIME_SECS => 0,
            _ if secs > ends[1].at.x + SAME_TIME_SECS => 1,
            _ => return self.between_keys(secs),
        };
        let cycles = ((secs - start + SAME_TIME_SECS) / extent.x).floor();
        let within = secs - cycles * extent.x;
        match self.infinities[side] {
            infinity::LINEAR => ends[side].at.y + (secs - ends[side].at.x) * ends[side].tangents[side].slope,
            _ if self.keys.len() == 1 => ends[side].at.y,
            infinity::OSCILLATE if cycles % 2.0 != 0.0 => self.between_keys(ends[1].at.x - (within - start)),
            infinity::CYCLE | infinity::OSCILLATE => self.between_keys(within),
            infinity::CYCLE_WITH_OFFSET => self.between_keys(within) + cycles * extent.y,
            _ => ends[side].at.y,
        }
    }

    fn between_keys(&self, secs: f64) -> f64 {
        let next = self.keys.partition_point(|key| key.at.x <= secs + SAME_TIME_SECS).max(1);
        let from = self.keys[next - 1];
        let Some(to) = self.keys.get(next).filter(|_| secs > from.at.x + SAME_TIME_SECS) else { return from.at.y };
        let (leaving, arriving, span) = (from.tangents[1], to.tangents[0], to.at.x - from.at.x);
        match leaving.kind {
            tangent::STEP => return from.at.y,
            tangent::STEP_NEXT => return to.at.y,
            _ => {}
        }
        let mut along = (secs - from.at.x) / span;
        if leaving.reach != 1.0 / 3.0 || arriving.reach != 1.0 / 3.0 {
            let is_early = |middle| bezier([0.0, leaving.reach, 1.0 - arriving.reach, 1.0], middle) < along;
            along =
                (2..50).fold(0.5, |middle, bit| middle + 0.5_f64.powi(bit) * if is_early(middle) { 1.0 } else { -1.0 });
        }
        let rise = |tangent: Tangent| tangent.slope * tangent.reach * span;
        bezier([from.at.y, from.at.y + rise(leaving), to.at.y - rise(arriving), to.at.y], along)
    }
}

/// Written so that equal values give that very value.
fn bezier([a, b, c, d]: [f64; 4], t: f64) -> f64 {
    a + t * (3.0 * (1.0 - t) * ((1.0 - t) * (b - a) + t * (c - a)) + t * t * (d - a))
}

/// Whether handles that reach this far make time run backwards within a span.
fn doubles_back(leaving: f64, arriving: f64) -> bool {
    leaving + arriving - (leaving * arriving).sqrt() > 1.0 + 1e-6
}

/// The elements of a sparse array, by rising index.
fn elements<const N: usize>(node: &Node<'_>, name: &str) -> Result<Vec<(u64, [f64; N])>, String> {
    let mut elements = Vec::new();
    for set in &node.sets {
        let Some([step]) = plug::matching(set.plug, [name]) else { continue };
        let mut words = set.words();
        for index in step.range {
            let mut element = [0.0; N];
            for slot in &mut element {
                *slot = words.double().ok_or_else(|| set.fault(&words, words.not_a_number()))?;
                if !slot.is_finite() {
                    return Err(set.fault(&words, "a number is not finite"));
                }
            }
            elements.push((index, element));
        }
    }
    // The last statement to set an element wins.
    elements.reverse();
    elements.sort_by_key(|(index, _)| *index);
    elements.dedup_by_key(|(index, _)| *index);
    Ok(elements)
}
