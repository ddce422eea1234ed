//! The values of numeric attributes over time, through whatever connections can be followed exactly: animation curves,
//! unit conversions, display layers, and plain links from one attribute to another.

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;

use sacbe_level::{Code, Diagnostic};

use super::attribute::{Attr, Part, WIDTH};
use super::curve::Curve;
use super::dag::Dag;
use super::graph::{Graph, Id, Input, Node};
use super::limits::{self, Budget};
use super::plug;
use super::units::Measure;
use crate::scene::Settings;

/// One number over time.
#[derive(Clone)]
enum Signal {
    Fixed(f64),
    Keyed { curve: Rc<Curve>, node: Id, factor: f64 },
}

/// Why a connection cannot be followed.
enum Obstacle {
    Driver(Id),
    Fault(String),
}

/// An attribute's value over time.
pub(super) struct Track<'a> {
    signals: [Signal; WIDTH],
    /// Whether the file neither sets nor drives it.
    pub is_default: bool,
    /// The connections that were not followed, each with the node that stopped it. The stored value stands for them.
    pub unfollowed: Vec<(Part, Input<'a>, Id)>,
}

impl Track<'_> {
    pub(super) fn at(&self, secs: f64) -> [f64; WIDTH] {
        self.signals.each_ref().map(|signal| match signal {
            Signal::Fixed(value) => *value,
            Signal::Keyed { curve, factor, .. } => curve.value(secs) * factor,
        })
    }

    pub(super) fn is_keyed(&self) -> bool {
        self.signals.iter().any(|signal| matches!(signal, Signal::Keyed { .. }))
    }
}

pub(super) struct Evaluator<'g, 'a> {
    pub graph: &'g Graph<'a>,
    pub dag: &'g Dag,
    /// The time of each sample frame, in seconds. Never empty.
    times: Vec<f64>,
    samples: Budget,
    curves: RefCell<HashMap<Id, Result<Option<Signal>, String>>>,
}

impl<'g, 'a> Evaluator<'g, 'a> {
    pub(super) fn new(graph: &'g Graph<'a>, dag: &'g Dag, settings: &Settings) -> Self {
        let times = settings.sample_frames().map(|frame| frame / settings.frames_per_second).collect();
        Self { graph, dag, times, samples: Budget::new(limits::SAMPLES), curves: RefCell::default() }
    }

    pub(super) fn start_secs(&self) -> f64 {
        self.times[0]
    }

    /// The value at each sample frame, or just at the first if it never changes.
    pub(super) fn sample<T: PartialEq>(
        &self,
        is_keyed: bool,
        problems: &mut Vec<Diagnostic>,
        value_at: impl Fn(usize, f64) -> T,
    ) -> Vec<T> {
        let is_sampled = is_keyed && self.samples.take(self.times.len());
        if is_keyed && !is_sampled {
            let message = format!("its animation is left out: the scene needs more than {} samples", limits::SAMPLES);
            problems.push(Diagnostic::new(Code::NotCarried, message).with_remedy("Shorten the playback range."));
        }
        let times = if is_sampled { &self.times } else { &self.times[..1] };
        let mut values: Vec<_> = times.iter().enumerate().map(|(frame, &secs)| value_at(frame, secs)).collect();
        if values[1..].iter().all(|value| *value == values[0]) {
            values.truncate(1);
            values.shrink_to_fit();
        }
        values
    }

    /// As [`Self::track`], for an attribute that only numbers drive: what was not followed needs Maya.
    pub(super) fn driven(&self, id: Id, attr: &Attr<'_>, problems: &mut Vec<Diagnostic>) -> Track<'a> {
        let track = self.track(id, attr, problems);
        problems.extend(track.unfollowed.iter().map(|&(_, _, driver)| self.needs_maya(driver, attr.long)));
        track
    }

    pub(super) fn needs_maya(&self, driver: Id, field: &str) -> Diagnostic {
        let driver = self.graph[driver].describe();
        let message = format!("it is driven by {driver}, which only Maya can evaluate, so the stored value is used");
        Diagnostic::new(Code::NeedsMaya, message).on_field(field)
    }

    pub(super) fn track(&self, id: Id, attr: &Attr<'_>, problems: &mut Vec<Diagnostic>) -> Track<'a> {
        let fault = |message| Diagnostic::new(Code::BadNode, message).on_field(attr.long);
        if let Some((layer, attr)) = self.layer_override(&self.graph[id], attr) {
            return Track { is_default: false, ..self.track(layer, &attr, problems) };
        }
        let node = &self.graph[id];
        let stored = attr.stored(node).unwrap_or_else(|message| {
            problems.push(fault(message));
            None
        });
        let signals = stored.unwrap_or(attr.default).map(Signal::Fixed);
        let mut track = Track { signals, is_default: stored.is_none(), unfollowed: Vec::new() };
        for index in 0..attr.width() {
            let Some((part, input, child)) = input_into(node, attr, index) else { continue };
            match self.follow(input, child, 0) {
                Ok(None) => {}
                Ok(Some(signal)) => {
                    if let Signal::Keyed { curve, node, .. } = &signal
                        && let Some(reason) = curve.inexact
                    {
                        let message = format!("{} has {reason}, so it is only approximated", self.graph[*node].name);
                        problems.push(Diagnostic::new(Code::NeedsMaya, message).on_field(attr.long));
                    }
                    (track.signals[index], track.is_default) = (signal, false);
                }
                Err(Obstacle::Driver(driver)) => track.unfollowed.push((part, *input, driver)),
                Err(Obstacle::Fault(message)) => problems.push(fault(message)),
            }
        }
        track
    }

    /// A display layer drives the whole of `drawOverride`, and so these two of its children.
    fn layer_override(&self, node: &Node<'_>, attr: &Attr<'_>) -> Option<(Id, Attr<'static>)> {
        let of_layer = match attr.long {
            "overrideEnabled" => Attr::single("enabled", "e", Measure::Plain, 1.0),
            "overrideVisibility" => Attr::single("visibility", "v", Measure::Plain, 1.0),
            _ => return None,
        };
        Some((node.input("do")?.source, of_layer)).filter(|(layer, _)| self.graph[*layer].node_type == "displayLayer")
    }

    /// The number that comes through `input`, or through one `child` of it. `None` if its source gives none.
    fn follow(&self, input: &Input<'_>, child: Option<usize>, depth: u32) -> Result<Option<Signal>, Obstacle> {
        let (id, node) = (input.source, &self.graph[input.source]);
        let own_input = || node.input("i").or_else(|| node.input("ip"));
        if depth > limits::CONNECTION_DEPTH {
            return Err(Obstacle::Driver(id));
        }
        if let Some(measure) = Curve::measure(node.node_type) {
            let is_warped = own_input().is_some_and(|time| self.graph[time.source].node_type != "time");
            if is_warped || plug::root(input.source_plug) != "o" {
                return Err(Obstacle::Driver(id));
            }
            return self.curve(id, measure).map_err(Obstacle::Fault);
        }
        if node.node_type == "unitConversion" {
            let scale = node.number("cf").unwrap_or(1.0);
            return Ok(self.follow(own_input().ok_or(Obstacle::Driver(id))?, child, depth + 1)?.map(|s| match s {
                Signal::Fixed(value) => Signal::Fixed(value * scale),
                Signal::Keyed { curve, node, factor } => Signal::Keyed { curve, node, factor: factor * scale },
            }));
        }
        let (attr, part) = Attr::find(node, self.dag.role(id), input.source_plug).ok_or(Obstacle::Driver(id))?;
        let index = match (part, child) {
            (Part::Child(index), None) => index,
            (Part::Whole, Some(index)) if index < attr.width() => index,
            (Part::Whole, None) if attr.width() == 1 => 0,
            _ => return Err(Obstacle::Driver(id)),
        };
        if let Some((_, input, child)) = input_into(node, &attr, index)
            && let Some(signal) = self.follow(input, child, depth + 1)?
        {
            return Ok(Some(signal));
        }
        Ok(Some(Signal::Fixed(attr.stored(node).map_err(Obstacle::Fault)?.unwrap_or(attr.default)[index])))
    }

    fn curve(&self, node: Id, measure: Measure) -> Result<Option<Signal>, String> {
        let signal = |curve: Curve| {
            if curve.is_constant() {
                Signal::Fixed(curve.value(0.0))
            } else {
                Signal::Keyed { curve: Rc::new(curve), node, factor: 1.0 }
            }
        };
        let read = || Ok(Curve::read(&self.graph[node], measure)?.map(signal));
        self.curves.borrow_mut().entry(node).or_insert_with(read).clone()
    }
}

/// The last connection that drives one number of `attr`, and which child of its source that takes.
fn input_into<'n, 'a>(
    node: &'n Node<'a>,
    attr: &Attr<'_>,
    index: usize,
) -> Option<(Part, &'n Input<'a>, Option<usize>)> {
    node.inputs.iter().rev().find_map(|input| match attr.part(input.plug)? {
        Part::Whole => Some((Part::Whole, input, (attr.width() > 1).then_some(index))),
        part => (part == Part::Child(index)).then_some((part, input, None)),
    })
}
