// glTF's metallic-roughness model: Lambert under a GGX layer.

const PI = 3.14159265;
const DIELECTRIC_REFLECTANCE = 0.04;
// A perfect mirror would show a point light in no pixel at all.
const LOWEST_ROUGHNESS = 0.05;
const NEAREST_LIGHT_M = 1e-4;
// Leans off the vertical, so that walls which face different ways differ in ambient light alone.
const AMBIENT_UP = vec3f(0.2, 0.9, 0.3873);

struct Surface {
    position: vec3f,
    normal: vec3f,
    to_eye: vec3f,
    base_color: vec3f,
    metallic: f32,
    roughness: f32,
    occlusion: f32,
}

fn schlick(head_on: vec3f, grazing: vec3f, cosine: f32) -> vec3f {
    let rest = 1.0 - cosine;
    return mix(head_on, grazing, rest * rest * rest * rest * rest);
}

// The radiance toward the eye for each lux that arrives from `to_light`.
fn reflected(surface: Surface, to_light: vec3f) -> vec3f {
    let halfway = unit_or_zero(to_light + surface.to_eye);
    let n_l = saturate(dot(surface.normal, to_light));
    let n_v = max(dot(surface.normal, surface.to_eye), 1e-4);
    let n_h = saturate(dot(surface.normal, halfway));
    let v_h = saturate(dot(surface.to_eye, halfway));

    let alpha = surface.roughness * surface.roughness;
    let alpha2 = alpha * alpha;
    let spread = n_h * n_h * (alpha2 - 1.0) + 1.0;
    let distribution = alpha2 / (PI * spread * spread);
    let visibility = 0.5 / (n_l * sqrt(mix(n_v * n_v, 1.0, alpha2)) + n_v * sqrt(mix(n_l * n_l, 1.0, alpha2)));
    let specular = vec3f(distribution * visibility);

    let dielectric = mix(surface.base_color / PI, specular, schlick(vec3f(DIELECTRIC_REFLECTANCE), vec3f(1.0), v_h));
    let metal = specular * schlick(surface.base_color, vec3f(1.0), v_h);
    return mix(dielectric, metal, surface.metallic) * n_l;
}

fn from_light(surface: Surface, light: Light) -> vec3f {
    let offset = select(light.backward, light.position - surface.position, light.is_local > 0.0);
    let distance = max(length(offset), NEAREST_LIGHT_M);
    let to_light = offset / distance;
    let in_cone = saturate(dot(to_light, light.backward) * light.cone.x + light.cone.y);
    return light.lux * (in_cone * in_cone / pow(distance, light.decay_exponent)) * reflected(surface, to_light);
}

fn ambient_toward(height: f32) -> vec3f {
    return mix(frame.sky.ambient_from_below, frame.sky.ambient_from_above, 0.5 + 0.5 * height);
}

// What the layer reflects is taken from what lies under it, so a white surface returns all the light it gets.
fn from_ambient(surface: Surface) -> vec3f {
    let n_v = saturate(dot(surface.normal, surface.to_eye));
    let mirrored = dot(reflect(-surface.to_eye, surface.normal), AMBIENT_UP);
    let facing = dot(surface.normal, AMBIENT_UP);
    // A smooth surface shows a sharp horizon.
    let sharpened = clamp(mirrored / surface.roughness, -1.0, 1.0);
    let specular = ambient_toward(mix(sharpened, facing, surface.roughness));

    let gloss = vec3f(1.0 - surface.roughness);
    let head_on = vec3f(DIELECTRIC_REFLECTANCE);
    let diffuse = surface.base_color * ambient_toward(facing);
    let dielectric = mix(diffuse, specular, schlick(head_on, max(gloss, head_on), n_v));
    let metal = specular * schlick(surface.base_color, max(gloss, surface.base_color), n_v);
    return mix(dielectric, metal, surface.metallic) * surface.occlusion;
}

fn shade(surface: Surface) -> vec3f {
    var radiance = from_ambient(surface);
    for (var index = 0u; index < frame.light_count; index++) {
        radiance += from_light(surface, lights[index]);
    }
    return radiance;
}

fn unit_or_zero(vector: vec3f) -> vec3f {
    // Brought near 1 first: the square of a tiny or a huge vector is out of a float's range.
    let size = abs(vector);
    let scaled = vector / max(max(size.x, size.y), max(size.z, 1e-30));
    return scaled * inverseSqrt(max(dot(scaled, scaled), 1e-30));
}
