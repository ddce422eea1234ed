//! The units that a file writes its values in.

use super::words::Words;

/// What a number measures.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Measure {
    Plain,
    Distance,
    Angle,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Units {
    centimetres: f64,
    radians: f64,
    pub frames_per_second: f64,
}

impl Default for Units {
    fn default() -> Self {
        Self { centimetres: 1.0, radians: 1.0_f64.to_radians(), frames_per_second: 24.0 }
    }
}

impl Units {
    /// The factor from a written value to Maya's internal one.
    pub(super) fn factor(&self, measure: Measure) -> f64 {
        match measure {
            Measure::Plain => 1.0,
            Measure::Distance => self.centimetres,
            Measure::Angle => self.radians,
        }
    }

    /// Applies the arguments of `currentUnit`.
    pub(super) fn set(&mut self, mut words: Words<'_>) -> Result<(), String> {
        while let Some(flag) = words.next() {
            let name = words.next().map_or("", |word| word.raw);
            let (slot, value) = match flag.raw {
                "-l" | "-linear" => (&mut self.centimetres, centimetres(name)),
                "-a" | "-angle" => (&mut self.radians, radians(name)),
                "-t" | "-time" => (&mut self.frames_per_second, frames_per_second(name)),
                _ => continue,
            };
            *slot = value.ok_or_else(|| format!("`{name}` is not a unit that Maya has"))?;
        }
        Ok(())
    }
}

fn centimetres(name: &str) -> Option<f64> {
    Some(match name {
        "mm" | "millimeter" => 0.1,
        "cm" | "centimeter" => 1.0,
        "m" | "meter" => 100.0,
        "km" | "kilometer" => 100_000.0,
        "in" | "inch" => 2.54,
        "ft" | "foot" => 30.48,
        "yd" | "yard" => 91.44,
        "mi" | "mile" => 160_934.4,
        _ => return None,
    })
}

fn radians(name: &str) -> Option<f64> {
    let degree = 1.0_f64.to_radians();
    Some(match name {
        "rad" | "radian" => 1.0,
        "deg" | "degree" => degree,
        "min" | "minute" => degree / 60.0,
        "sec" | "second" => degree / 3600.0,
        _ => return None,
    })
}

fn frames_per_second(name: &str) -> Option<f64> {
    Some(match name {
        "game" => 15.0,
        "film" => 24.0,
        "pal" => 25.0,
        "ntsc" => 30.0,
        "show" => 48.0,
        "palf" => 50.0,
        "ntscf" => 60.0,
        "23.976fps" => 24.0 / 1.001,
        "29.97fps" | "29.97df" => 30.0 / 1.001,
        "47.952fps" => 48.0 / 1.001,
        "59.94fps" => 60.0 / 1.001,
        "119.88fps" => 120.0 / 1.001,
        "hour" => 1.0 / 3600.0,
        "min" => 1.0 / 60.0,
        "sec" => 1.0,
        "millisec" => 1000.0,
        _ => return name.strip_suffix("fps")?.parse().ok().filter(|rate| (1.0..=1e6).contains(rate)),
    })
}
