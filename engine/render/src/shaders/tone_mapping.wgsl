// Khronos PBR Neutral: under even white light, base colours come out as they went in, up to the shoulder.
fn tone_map(radiance: vec3f) -> vec3f {
    const FRESNEL = 0.04;
    const SHOULDER = 0.8 - FRESNEL;
    const DESATURATION = 0.15;

    let positive = clamp(radiance, vec3f(0.0), vec3f(1e6));
    let lowest = min(min(positive.r, positive.g), min(positive.b, 2.0 * FRESNEL));
    let color = positive - (lowest - lowest * lowest / (4.0 * FRESNEL));
    let peak = max(color.r, max(color.g, color.b));
    if peak <= SHOULDER {
        return color;
    }
    let new_peak = 1.0 - (1.0 - SHOULDER) * (1.0 - SHOULDER) / (peak + 1.0 - 2.0 * SHOULDER);
    let kept = 1.0 / (DESATURATION * (peak - new_peak) + 1.0);
    return mix(vec3f(new_peak), color * new_peak / peak, kept);
}
