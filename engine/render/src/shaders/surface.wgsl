// Meshes with their materials.

override BLENDED: bool;
override MASKED: bool;
override TEXTURED: bool;

const BASE_COLOR = 0;
const METALLIC_ROUGHNESS = 1;
const NORMAL = 2;
const OCCLUSION = 3;
const EMISSIVE = 4;

struct TextureSlot {
    to_u: vec3f,
    uv_set: u32,
    to_v: vec3f,
    present: u32,
}

struct Material {
    base_color: vec4f,
    emissive: vec3f,
    unlit: u32,
    metallic: f32,
    roughness: f32,
    normal_scale: f32,
    alpha_cutoff: f32,
    slots: array<TextureSlot, 5>,
}

struct UvSets {
    count: u32,
    vertex_count: u32,
    // One set after another.
    uvs: array<vec2f>,
}

@group(1) @binding(0) var<uniform> material: Material;
@group(1) @binding(1) var base_color_image: texture_2d<f32>;
@group(1) @binding(2) var base_color_sampler: sampler;
@group(1) @binding(3) var metallic_roughness_image: texture_2d<f32>;
@group(1) @binding(4) var metallic_roughness_sampler: sampler;
@group(1) @binding(5) var normal_image: texture_2d<f32>;
@group(1) @binding(6) var normal_sampler: sampler;
@group(1) @binding(7) var occlusion_image: texture_2d<f32>;
@group(1) @binding(8) var occlusion_sampler: sampler;
@group(1) @binding(9) var emissive_image: texture_2d<f32>;
@group(1) @binding(10) var emissive_sampler: sampler;
@group(2) @binding(0) var<storage> uv_sets: UvSets;

struct Vertex {
    @builtin(vertex_index) index: u32,
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    @location(2) tangent: vec4f,
    @location(3) color: vec4f,
    @location(4) placement: u32,
}

struct Fragment {
    @builtin(position) clip: vec4f,
    @location(0) from_eye: vec3f,
    @location(1) @interpolate(flat) eye_position: vec3f,
    // Centroid, or at a multisampled edge these would be extrapolated past the triangle and sparkle.
    @location(2) @interpolate(perspective, centroid) normal: vec3f,
    @location(3) @interpolate(perspective, centroid) color: vec4f,
    @location(4) tangent: vec4f,
    @location(5) base_color_uv: vec2f,
    @location(6) metallic_roughness_uv: vec2f,
    @location(7) normal_uv: vec2f,
    @location(8) occlusion_uv: vec2f,
    @location(9) emissive_uv: vec2f,
}

// A set that the mesh lacks falls back to its first.
fn uv_of(slot_index: i32, vertex: u32) -> vec2f {
    let slot = material.slots[slot_index];
    let uv_set = select(0u, slot.uv_set, slot.uv_set < uv_sets.count);
    let uv = vec3f(uv_sets.uvs[select(0u, uv_set * uv_sets.vertex_count + vertex, uv_sets.count > 0u)], 1.0);
    return vec2f(dot(slot.to_u, uv), dot(slot.to_v, uv));
}

@vertex
fn surface_vertex(vertex: Vertex, which: WhichEye) -> Fragment {
    let eye = frame.eyes[eye_index(which)];
    let placement = transpose(placements[vertex.placement]);
    let axes = mat3x3f(placement[0], placement[1], placement[2]);
    // The inverse transpose, but for its size. Unlike that, it exists for an object scaled flat.
    let cofactors = mat3x3f(cross(axes[1], axes[2]), cross(axes[2], axes[0]), cross(axes[0], axes[1]));
    let handedness = select(1.0, -1.0, dot(axes[0], cofactors[0]) < 0.0);

    var out: Fragment;
    // The large terms cancel first, so that a small object far from the origin keeps its shape.
    out.from_eye = axes * vertex.position + (placement[3] - eye.position);
    out.clip = project(eye, out.from_eye);
    out.eye_position = eye.position;
    out.normal = unit_or_zero(cofactors * vertex.normal) * handedness;
    out.color = vertex.color;
    if TEXTURED {
        out.tangent = vec4f(unit_or_zero(axes * vertex.tangent.xyz), vertex.tangent.w * handedness);
        out.base_color_uv = uv_of(BASE_COLOR, vertex.index);
        out.metallic_roughness_uv = uv_of(METALLIC_ROUGHNESS, vertex.index);
        out.normal_uv = uv_of(NORMAL, vertex.index);
        out.occlusion_uv = uv_of(OCCLUSION, vertex.index);
        out.emissive_uv = uv_of(EMISSIVE, vertex.index);
    }
    return out;
}

fn has_texture(slot: i32) -> bool {
    return TEXTURED && material.slots[slot].present != 0u;
}

fn texel(slot: i32, image: texture_2d<f32>, image_sampler: sampler, uv: vec2f) -> vec4f {
    if has_texture(slot) {
        return textureSample(image, image_sampler, uv);
    }
    return vec4f(1.0);
}

fn mapped_normal(in: Fragment, normal: vec3f) -> vec3f {
    // For a mesh without tangents: the directions in which u grows and v, which runs down the image, shrinks.
    let step_x = dpdx(in.from_eye);
    let step_y = dpdy(in.from_eye);
    let uv_x = dpdx(in.normal_uv);
    let uv_y = dpdy(in.normal_uv);
    let winding = sign(uv_x.x * uv_y.y - uv_x.y * uv_y.x);
    let rightward = (step_x * uv_y.y - step_y * uv_x.y) * winding;
    let upward = (step_x * uv_y.x - step_y * uv_x.x) * winding;

    let has_tangent = in.tangent.w != 0.0;
    let along = select(rightward, in.tangent.xyz, has_tangent);
    let tangent = unit_or_zero(along - normal * dot(normal, along));
    let across = cross(normal, tangent);
    let bitangent = across * sign(select(dot(across, upward), in.tangent.w, has_tangent));
    let bent = 2.0 * textureSample(normal_image, normal_sampler, in.normal_uv).xyz - 1.0;
    return unit_or_zero((tangent * bent.x + bitangent * bent.y) * material.normal_scale + normal * bent.z);
}

@fragment
fn surface_fragment(in: Fragment, @builtin(front_facing) is_front: bool) -> @location(0) vec4f {
    let base = material.base_color * in.color
        * texel(BASE_COLOR, base_color_image, base_color_sampler, in.base_color_uv);
    let packed =
        texel(METALLIC_ROUGHNESS, metallic_roughness_image, metallic_roughness_sampler, in.metallic_roughness_uv);
    let emitted = material.emissive * texel(EMISSIVE, emissive_image, emissive_sampler, in.emissive_uv).rgb;
    var normal = unit_or_zero(in.normal);
    if has_texture(NORMAL) {
        normal = mapped_normal(in, normal);
    }

    var surface: Surface;
    surface.position = in.eye_position + in.from_eye;
    surface.normal = select(-normal, normal, is_front);
    surface.to_eye = unit_or_zero(-in.from_eye);
    surface.base_color = max(base.rgb, vec3f(0.0));
    surface.metallic = saturate(material.metallic * packed.b);
    surface.roughness = clamp(material.roughness * packed.g, LOWEST_ROUGHNESS, 1.0);
    surface.occlusion = texel(OCCLUSION, occlusion_image, occlusion_sampler, in.occlusion_uv).r;

    if MASKED && base.a < material.alpha_cutoff {
        discard;
    }
    let alpha = select(1.0, saturate(base.a), BLENDED);
    if material.unlit != 0u {
        return vec4f(base.rgb, alpha);
    }
    return vec4f(tone_map(shade(surface) + emitted), alpha);
}
