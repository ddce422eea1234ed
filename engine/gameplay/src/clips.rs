use bevy_ecs::prelude::*;
use glam::Quat;
use sacbe_level::components::{Clip, Track};
use sacbe_level::schema::{FieldType, find_field, find_variant};
use sacbe_level::value::{canonical_rotation, from_f32, from_f64};
use sacbe_world::{PlayTime, Registry};
use serde_json::{Number, Value};

pub(crate) fn play(world: &mut World, clips: &mut QueryState<(Entity, &Clip)>) {
    let registry = world.resource::<Registry>().clone();
    let elapsed_secs = world.resource::<PlayTime>().elapsed_secs();
    let mut writes = Vec::new();
    for (entity, clip) in clips.iter(world) {
        let time_secs = if clip.duration_secs > 0.0 { elapsed_secs % f64::from(clip.duration_secs) } else { 0.0 };
        writes.extend(clip.tracks.iter().filter_map(|track| {
            let (component, schema) = registry.schema().component(&track.component)?;
            let field = find_field(&schema.fields, &track.field)?;
            let value = sample(track, &field.ty, time_secs as f32)?;
            Some((entity, component, Value::from_iter([(field.name.clone(), value)])))
        }));
    }
    for (entity, component, fields) in writes {
        registry.set_fields(world, entity, component, &fields);
    }
}

/// `None` if the track's keys do not fit the type.
fn sample(track: &Track, ty: &FieldType, time_secs: f32) -> Option<Value> {
    let (times, width) = (&track.times_secs, width(ty)?);
    let last = times.len().checked_sub(1).filter(|_| track.values.len() == times.len() * width)?;
    let reached = times.partition_point(|key_secs| *key_secs <= time_secs);
    let (from, to) = (reached.saturating_sub(1), reached.min(last));
    let span_secs = times[to] - times[from];
    let fraction = if span_secs > 0.0 { (time_secs - times[from]) / span_secs } else { 0.0 };
    let key = |index: usize| &track.values[index * width..][..width];
    blend(ty, key(from), key(to), fraction, &track.labels)
}

/// How many numbers make one key.
fn width(ty: &FieldType) -> Option<usize> {
    match ty {
        FieldType::Bool | FieldType::Int { .. } | FieldType::F32 | FieldType::F64 | FieldType::Enum { .. } => Some(1),
        FieldType::List { item, length } => Some(width(item)? * (*length)?).filter(|width| *width > 0),
        _ => ty.float_count(),
    }
}

fn blend(ty: &FieldType, from: &[f32], to: &[f32], fraction: f32, labels: &[String]) -> Option<Value> {
    let linear = |at: usize| f64::from(from[at]) + (f64::from(to[at]) - f64::from(from[at])) * f64::from(fraction);
    Some(match ty {
        FieldType::Bool => (from[0] != 0.0).into(),
        FieldType::Enum { variants } => {
            let variant = find_variant(variants, labels.get(from[0] as usize)?)?;
            variant.name.clone().into()
        }
        FieldType::Int { min, max } => {
            Number::from_i128((linear(0).round() as i128).clamp((*min).into(), (*max).into()))?.into()
        }
        FieldType::F32 => from_f32(linear(0) as f32),
        FieldType::F64 => from_f64(linear(0)),
        FieldType::Quat => {
            let rotation = |key: &[f32]| canonical_rotation(key.try_into().ok()?).map(Quat::from_array);
            canonical_rotation(rotation(from)?.slerp(rotation(to)?, fraction).to_array())?.map(from_f32).into()
        }
        FieldType::List { item, .. } => (from.chunks(width(item)?).zip(to.chunks(width(item)?)))
            .map(|(from, to)| blend(item, from, to, fraction, labels))
            .collect::<Option<_>>()?,
        _ => (0..from.len()).map(|at| from_f32(linear(at) as f32)).collect(),
    })
}
