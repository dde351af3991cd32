// How much of each light reaches a point: shadows and ambient occlusion.

override WIDE_FILTER: bool;
override SPOT_SHADOWS: bool;
override OCCLUSION: bool;

@group(0) @binding(1) var shadow_maps: texture_depth_2d_array;
@group(0) @binding(2) var shadow_sampler: sampler_comparison;
@group(0) @binding(3) var occlusion_of_view: texture_2d<f32>;

// A cubic B-spline over 4x4 texels, from four bilinear comparisons.
fn soft_shadow(at: vec3f, layer: u32) -> f32 {
    let size = f32(textureDimensions(shadow_maps).x);
    let texel = (at.xy * vec2f(0.5, -0.5) + 0.5) * size - 0.5;
    let t = fract(texel);
    let second = (4.0 + t * t * (3.0 * t - 6.0)) / 6.0;
    let fourth = t * t * t / 6.0;
    let low_share = (1.0 - t) * (1.0 - t) * (1.0 - t) / 6.0 + second;
    let low = (floor(texel) - 0.5 + second / low_share) / size;
    let high = (floor(texel) + 1.5 + fourth / (1.0 - low_share)) / size;
    let depth = saturate(at.z);
    let lit = vec4f(
        textureSampleCompareLevel(shadow_maps, shadow_sampler, low, layer, depth),
        textureSampleCompareLevel(shadow_maps, shadow_sampler, vec2f(high.x, low.y), layer, depth),
        textureSampleCompareLevel(shadow_maps, shadow_sampler, vec2f(low.x, high.y), layer, depth),
        textureSampleCompareLevel(shadow_maps, shadow_sampler, high, layer, depth),
    );
    let rows = mix(lit.yw, lit.xz, low_share.x);
    return mix(rows.y, rows.x, low_share.y);
}

// Twice as soft. Each of its four places lies in the surface's plane, or that would shade itself.
fn wide_shadow(position: vec3f, normal: vec3f, cascade: u32) -> f32 {
    let to_shadow = globals.from_eye_to_shadow[cascade];
    let rows = transpose(to_shadow);
    let slope = normal / max(dot(normal, globals.to_sun), 0.3);
    var lit = 0.0;
    for (var corner = 0u; corner < 4u; corner++) {
        let texels = 2.4 * vec2f(vec2u(corner & 1u, corner >> 1u)) - 1.2;
        let aside = texels.x * normalize(rows[0].xyz) + texels.y * normalize(rows[1].xyz);
        let offset = (aside + (0.5 - dot(aside, slope)) * globals.to_sun) * globals.shadow_texels[cascade];
        lit += soft_shadow((to_shadow * vec4f(position + offset, 1.0)).xyz, cascade);
    }
    return lit / 4.0;
}

// The share of the sun that reaches a point. Each cascade fades into the next at its edge.
fn sunlit(position: vec3f, normal: vec3f) -> f32 {
    let slant = length(cross(normal, globals.to_sun));
    let clear_of_surface = normal * (0.3 + 1.7 * slant) + 0.5 * globals.to_sun;
    var lit = 0.0;
    var left = 1.0;
    for (var cascade = 0u; cascade < globals.cascade_count && left > 0.0; cascade++) {
        let lifted = position + clear_of_surface * globals.shadow_texels[cascade];
        let at = (globals.from_eye_to_shadow[cascade] * vec4f(lifted, 1.0)).xyz;
        let share = left * saturate((0.99 - max(abs(at.x), abs(at.y))) * 10.0);
        if share > 0.0 {
            if WIDE_FILTER {
                lit += share * wide_shadow(lifted, normal, cascade);
            } else {
                lit += share * soft_shadow(at, cascade);
            }
            left -= share;
        }
    }
    return lit + left;
}

// The share of a lamp's light that reaches a point.
fn spotlit(lamp: Lamp, position: vec3f, normal: vec3f) -> f32 {
    if !SPOT_SHADOWS || lamp.layer == 0u {
        return 1.0;
    }
    let offset = lamp.from_eye - position;
    let clear_of_surface = normal * (0.5 * length(offset) + 2.0 * length(cross(normal, offset))) + offset;
    let clip = globals.from_eye_to_shadow[lamp.layer] * vec4f(position + clear_of_surface * lamp.texel, 1.0);
    if max(abs(clip.x), abs(clip.y)) >= clip.w {
        return 1.0;
    }
    return soft_shadow(clip.xyz / clip.w, lamp.layer);
}

// The share of the sky that reaches a point. The mean of 4x4 texels takes out their pattern, and
// those of another depth are left out, so that shade does not cross an outline.
fn open_to_sky(position: vec3f) -> f32 {
    if !OCCLUSION {
        return 1.0;
    }
    let clip = globals.from_eye_to_clip * vec4f(position, 1.0);
    let size = vec2i(textureDimensions(occlusion_of_view));
    let place = (clip.xy / clip.w * vec2f(0.5, -0.5) + 0.5) * vec2f(size) - 0.5;
    var sum = vec2f(0.0, 1e-3);
    for (var tap = 0; tap < 16; tap++) {
        let at = vec2i(floor(place)) + vec2i(tap & 3, tap >> 2u) - 1;
        let found = textureLoad(occlusion_of_view, clamp(at, vec2i(0), size - 1), 0);
        sum += vec2f(found.r, 1.0) * saturate(1.0 - 25.0 * abs(found.g / clip.w - 1.0));
    }
    return 1.0 - globals.occlusion * sum.x / sum.y;
}
