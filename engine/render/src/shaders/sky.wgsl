struct SkyRay {
    @builtin(position) clip: vec4f,
    @location(0) direction: vec3f,
}

// One triangle over the whole picture, at infinity.
@vertex
fn sky_vertex(@builtin(vertex_index) corner: u32, which: WhichEye) -> SkyRay {
    let eye = frame.eyes[eye_index(which)];
    let across = 2.0 * vec2f(f32(corner & 1u), f32(corner >> 1u));
    let in_view = vec3f(mix(eye.lower_left, eye.upper_right, across), -1.0);
    return SkyRay(vec4f(2.0 * across - 1.0, 0.0, 1.0), eye.world_from_view * in_view);
}

@fragment
fn sky_fragment(ray: SkyRay) -> @location(0) vec4f {
    let height = normalize(ray.direction).y;
    let pole = select(frame.sky.nadir, frame.sky.zenith, height > 0.0);
    // The haze ends sooner below the horizon than above it, which makes the lower half read as ground.
    let haze = exp(-abs(height) * select(6.5, 3.5, height > 0.0));
    return vec4f(tone_map(mix(pole, frame.sky.horizon, haze)), 1.0);
}
