// What is the same for everything in a pass.

struct Eye {
    world_from_view: mat3x3f,
    position: vec3f,
    near: f32,
    // Tangents of the angles to the picture's corners.
    lower_left: vec2f,
    upper_right: vec2f,
}

struct Sky {
    zenith: vec3f,
    horizon: vec3f,
    nadir: vec3f,
    ambient_from_above: vec3f,
    ambient_from_below: vec3f,
}

struct Frame {
    eyes: array<Eye, 2>,
    sky: Sky,
    light_count: u32,
}

struct Light {
    position: vec3f,
    // 0 for a directional light, else 1.
    is_local: f32,
    // Against the direction in which it shines.
    backward: vec3f,
    decay_exponent: f32,
    lux: vec3f,
    // Scale and offset from the cosine of the angle off the axis to the share of light.
    cone: vec2f,
}

@group(0) @binding(0) var<uniform> frame: Frame;
// The columns are the rows of each `world_from_mesh`.
@group(0) @binding(1) var<storage> placements: array<mat3x4f>;
@group(0) @binding(2) var<storage> lights: array<Light>;

// Depth is 1 at the near plane and 0 at infinity.
fn project(eye: Eye, from_eye: vec3f) -> vec4f {
    let in_view = from_eye * eye.world_from_view;
    let depth = -in_view.z;
    let xy = (2.0 * in_view.xy - (eye.upper_right + eye.lower_left) * depth) / (eye.upper_right - eye.lower_left);
    return vec4f(xy, eye.near, depth);
}
