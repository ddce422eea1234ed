//! Canonical component values: equal data has equal JSON, and so equal hashes, on every machine.

use std::io::Write;

use serde_json::Value;

/// The JSON number for `value`: the shortest decimal that reads back as the same `f32`, and never −0.
///
/// JSON has no NaN or infinity, so those give `null`, which no float field accepts.
pub fn from_f32(value: f32) -> Value {
    // Whole numbers are most of a level, and are already their own shortest decimal.
    if value.fract() == 0.0 && value.abs() < 1e7 {
        return from_f64(value.into());
    }
    // Rounding twice, decimal to f64 to f32, can land on a neighbour.
    let shortest = shortest_decimal(value).filter(|decimal| *decimal as f32 == value);
    from_f64(shortest.unwrap_or(value.into()))
}

fn shortest_decimal(value: f32) -> Option<f64> {
    let mut buffer = [0; 24];
    let mut unused = &mut buffer[..];
    write!(unused, "{value:e}").ok()?;
    let length = 24 - unused.len();
    str::from_utf8(&buffer[..length]).ok()?.parse().ok()
}

/// The JSON number for `value`, never −0. NaN and infinity give `null`.
pub fn from_f64(value: f64) -> Value {
    Value::from(value + 0.0)
}

/// The one form of a rotation: unit length, with its first non-zero of w, x, y, z positive.
///
/// `None` if `xyzw` is no rotation. Rounding error in the length is left alone, so that this is idempotent.
pub fn canonical_rotation(xyzw: [f32; 4]) -> Option<[f32; 4]> {
    let length = xyzw.iter().map(|part| f64::from(*part).powi(2)).sum::<f64>().sqrt();
    if !length.is_finite() || length < 1e-6 {
        return None;
    }
    let divisor = if (length - 1.0).abs() < 1e-5 { 1.0 } else { length };
    let [x, y, z, w] = xyzw.map(|part| (f64::from(part) / divisor) as f32);
    let sign = [w, x, y, z].into_iter().find(|part| *part != 0.0)?.signum();
    Some([x, y, z, w].map(|part| part * sign + 0.0))
}

/// Rewrites every float in `value` as [`from_f32`] would.
pub fn round_floats_to_f32(value: &mut Value) {
    match value {
        Value::Number(number) if number.is_f64() => *value = from_f32(number.as_f64().unwrap_or_default() as f32),
        Value::Array(items) => items.iter_mut().for_each(round_floats_to_f32),
        Value::Object(fields) => fields.values_mut().for_each(round_floats_to_f32),
        _ => {}
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn floats_are_written_short_and_without_negative_zero() {
        let written = [0.1, -0.0, 3.0, 1e-7, -1.175_494_4e-38, f32::NAN].map(|value| from_f32(value).to_string());
        assert_eq!(written, ["0.1", "0.0", "3.0", "1e-7", "-1.1754944e-38", "null"]);
    }

    #[test]
    fn every_float_reads_back_as_itself() {
        let rounds_twice = 7.038_531e-26;
        for value in (0..0x7f80_0000).step_by(65_521).map(f32::from_bits).chain([rounds_twice]) {
            assert_eq!(from_f32(value).as_f64().unwrap() as f32, value);
        }
    }

    #[test]
    fn a_rotation_has_one_sign_and_unit_length() {
        assert_eq!(canonical_rotation([0.0, -0.6, 0.0, -0.8]), Some([0.0, 0.6, 0.0, 0.8]));
        assert_eq!(canonical_rotation([0.0, -2.0, 0.0, 0.0]), Some([0.0, 1.0, 0.0, 0.0]));
        assert_eq!(canonical_rotation([0.0; 4]), None);
    }
}
