use glam::Vec4;
use serde_json::{Value, json};

use super::Export;
use crate::components::{BuiltIn, Clip, Track, Transform};
use crate::files::gltf::builder::Builder;

/// The one animation that holds every clip, since they all play at once.
#[derive(Default)]
pub(super) struct Animation {
    channels: Vec<Value>,
    samplers: Vec<Value>,
}

impl Animation {
    pub(super) fn add_to(self, builder: &mut Builder) {
        if !self.channels.is_empty() {
            builder.push("animations", json!({"name": "Clips", "channels": self.channels, "samplers": self.samplers}));
        }
    }
}

impl Export<'_> {
    pub(super) fn clip(&mut self, clip: &Clip, node: usize) {
        for (index, track) in clip.tracks.iter().enumerate() {
            let is_same_field = |other: &Track| other.component == track.component && other.field == track.field;
            let sampler = match (track.component.as_str(), track.field.as_str()) {
                _ if clip.tracks[index + 1..].iter().any(is_same_field) => Err("a later track has the same field"),
                (Transform::NAME, "translation" | "scale") => self.sampler::<3>(track, clip.duration_secs, Some),
                (Transform::NAME, "rotation") => {
                    self.sampler(track, clip.duration_secs, |key| Vec4::from(key).try_normalize().map(Into::into))
                }
                _ => Err("glTF animates only transforms"),
            };
            match sampler {
                Ok(sampler) => {
                    let Animation { channels, samplers } = &mut self.animation;
                    channels.push(json!({"sampler": samplers.len(), "target": {"node": node, "path": track.field}}));
                    samplers.push(sampler);
                }
                Err(cause) => {
                    self.note("Clip.tracks", format!("{}.{} is not animated: {cause}", track.component, track.field));
                }
            }
        }
    }

    fn sampler<const N: usize>(
        &mut self,
        track: &Track,
        duration_secs: f32,
        mend: fn([f32; N]) -> Option<[f32; N]>,
    ) -> Result<Value, &'static str> {
        let times = &track.times_secs;
        if times.is_empty() || times[0] < 0.0 || !times.is_sorted() || track.values.len() != times.len() * N {
            return Err("its times and values do not make keys");
        }
        let keys: Option<Vec<_>> = track.values.as_chunks().0.iter().copied().map(mend).collect();
        let mut keys = keys.ok_or("a key is not a rotation")?;
        // glTF's times must rise, so a step takes a moment.
        let mut earliest = 0.0;
        let mut rising = Vec::new();
        for time in times {
            let time = time.max(earliest);
            rising.push([time]);
            earliest = (time + 1e-6).max(time.next_up());
        }
        // The animation's length is that of its longest track.
        if duration_secs >= earliest {
            rising.push([duration_secs]);
            keys.extend_from_within(keys.len() - 1..);
        }
        Ok(
            json!({"input": self.builder.floats(&rising, None, true), "output": self.builder.floats(&keys, None, false)}),
        )
    }
}
