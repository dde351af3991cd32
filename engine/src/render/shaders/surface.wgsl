// Metallic-roughness shading. Light is scaled by π, so that an intensity of 1 makes white white.

// Each pipeline pays only for what its meshes have.
override BASE_MAP: bool;
override OTHER_MAPS: bool;
override MASKED: bool;

@group(0) @binding(1) var shadow_maps: texture_depth_2d_array;
@group(0) @binding(2) var shadow_sampler: sampler_comparison;

struct Point {
    @builtin(position) @invariant clip: vec4f,
    @location(0) from_eye: vec3f,
    @location(1) @interpolate(perspective, centroid) normal: vec3f,
    @location(2) uv: vec2f,
    @location(3) color: vec4f,
    @location(4) @interpolate(flat) emissive_cutoff: vec4f,
    @location(5) @interpolate(flat) glow_opacity: vec4f,
    @location(6) @interpolate(flat) finish: vec4f,
    @location(7) @interpolate(flat) flags: u32,
    // A pixel's centre may lie beyond the triangle, and so outside the shadow that it is in.
    // Some drivers divide a centroid value by the depth at the centre, which scales it. W is 1 at
    // each vertex, so dividing by it takes that error out.
    @location(8) @interpolate(perspective, centroid) centroid: vec4f,
}

@vertex
fn vertex(vertex: Vertex, instance: Instance) -> Point {
    let posed = placed(vertex, instance);
    return Point(
        globals.from_eye_to_clip * vec4f(posed.position, 1.0),
        posed.position,
        select(posed.normal, vec3f(0.0), (instance.pose.w & FLAT) != 0u),
        vertex.uv,
        vertex.color * instance.color,
        instance.emissive_cutoff,
        instance.glow_opacity,
        instance.finish,
        instance.pose.w,
        vec4f(posed.position, 1.0),
    );
}

fn unit(vector: vec3f) -> vec3f {
    return vector * inverseSqrt(max(dot(vector, vector), 1e-36));
}

// A cubic B-spline over 4x4 texels, from four bilinear comparisons.
fn soft_shadow(at: vec3f, cascade: u32) -> f32 {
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
        textureSampleCompareLevel(shadow_maps, shadow_sampler, low, cascade, depth),
        textureSampleCompareLevel(shadow_maps, shadow_sampler, vec2f(high.x, low.y), cascade, depth),
        textureSampleCompareLevel(shadow_maps, shadow_sampler, vec2f(low.x, high.y), cascade, depth),
        textureSampleCompareLevel(shadow_maps, shadow_sampler, high, cascade, depth),
    );
    let rows = mix(lit.yw, lit.xz, low_share.x);
    return mix(rows.y, rows.x, low_share.y);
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
            lit += share * soft_shadow(at, cascade);
            left -= share;
        }
    }
    return lit + left;
}

struct Surface {
    normal: vec3f,
    to_eye: vec3f,
    matt: vec3f,
    mirror: vec3f,
    roughness: f32,
}

// Lambert, and GGX with an approximate Smith term and Schlick's Fresnel.
fn reflected(surface: Surface, to_light: vec3f) -> vec3f {
    let halfway = unit(to_light + surface.to_eye);
    let lit = saturate(dot(surface.normal, to_light));
    let seen = max(dot(surface.normal, surface.to_eye), 0.01);
    let aligned = saturate(dot(surface.normal, halfway));
    let width = surface.roughness * surface.roughness;
    let spread = width / (1.0 + aligned * aligned * (width * width - 1.0));
    let visible = 0.5 / mix(2.0 * lit * seen, lit + seen, width);
    let grazing = 1.0 - saturate(dot(halfway, to_light));
    let fresnel = mix(surface.mirror, vec3f(1.0 - 0.8 * surface.roughness), fourth_power(grazing) * grazing);
    let highlight = lit * fresnel * spread * spread * visible;
    // Held back, so that a low sun on water keeps its colour and glints do not flicker.
    return lit * surface.matt + highlight / (1.0 + 0.6 * highlight.g);
}

fn ambient(surface: Surface) -> vec3f {
    let bounce = reflect(-surface.to_eye, surface.normal);
    let mirrored = mix(backdrop(bounce), skylight(bounce), surface.roughness);
    let grazing = 1.0 - saturate(dot(surface.normal, surface.to_eye));
    let polish = 1.0 - surface.roughness;
    let fresnel = mix(surface.mirror, max(vec3f(polish), surface.mirror), fourth_power(grazing) * grazing);
    return globals.ambient * (surface.matt * skylight(surface.normal) + fresnel * mirrored);
}

fn lamplight(surface: Surface, position: vec3f) -> vec3f {
    var sum = vec3f(0.0);
    for (var index = 0u; index < globals.lamp_count; index++) {
        let offset = globals.lamps[index].from_eye - position;
        let range = globals.lamps[index].range;
        let square = dot(offset, offset);
        if square < range * range {
            let lamp = globals.lamps[index];
            let to_light = unit(offset);
            let near = square / (range * range);
            let fade = 1.0 - near * near;
            let cone = saturate((dot(-to_light, lamp.direction) - lamp.cone_end) * lamp.cone_sharpness);
            let strength = fade * fade * cone * cone / max(square, 0.04);
            sum += lamp.color * strength * reflected(surface, to_light);
        }
    }
    return sum;
}

// The tangents come from how the texture lies on the screen, so meshes need none.
fn bumped(point: Point, normal: vec3f, front: bool) -> vec3f {
    let texel = textureSample(normal_map, normal_sampler, point.uv).xyz * 2.0 - 1.0;
    let across = cross(normal, dpdy(point.from_eye));
    let down = cross(dpdx(point.from_eye), normal);
    let u = unit(across * dpdx(point.uv.x) + down * dpdy(point.uv.x));
    let v = unit(across * dpdx(point.uv.y) + down * dpdy(point.uv.y));
    // A map's green points up the image, against V.
    let tilt = (texel.x * u - texel.y * v) * point.finish.z * select(-1.0, 1.0, front);
    return unit(tilt + normal * max(texel.z, 0.01));
}

@fragment
fn fragment(point: Point, @builtin(front_facing) front: bool) -> @location(0) vec4f {
    let facet = unit(cross(dpdy(point.from_eye), dpdx(point.from_eye)));
    let smooth_normal = unit(select(-point.normal, point.normal, front));
    let normal = select(facet, smooth_normal, dot(point.normal, point.normal) > 1e-12);
    let to_eye = unit(-point.from_eye);

    var base = max(point.color, vec4f(0.0));
    var emissive = point.emissive_cutoff.rgb;
    var finish = point.finish.xy;
    var shading_normal = normal;
    if BASE_MAP {
        base *= textureSample(base_map, base_sampler, point.uv);
    }
    if OTHER_MAPS {
        emissive *= textureSample(emissive_map, emissive_sampler, point.uv).rgb;
        finish *= textureSample(metal_map, metal_sampler, point.uv).bg;
        shading_normal = bumped(point, normal, front);
    }
    if MASKED && base.a < point.emissive_cutoff.w {
        discard;
    }

    var color = base.rgb;
    if (point.flags & UNLIT) == 0u {
        let surface = Surface(
            shading_normal,
            to_eye,
            base.rgb * (1.0 - saturate(finish.x)),
            mix(vec3f(0.04), base.rgb, saturate(finish.x)),
            clamp(finish.y, 0.08, 1.0),
        );
        let position = point.centroid.xyz / point.centroid.w;
        color = ambient(surface) + lamplight(surface, position);
        if dot(shading_normal, globals.to_sun) > 0.0 {
            color += globals.sun * reflected(surface, globals.to_sun) * sunlit(position, normal);
        }
    }
    color = clamp(color + emissive + point.glow_opacity.rgb, vec3f(0.0), vec3f(BRIGHTEST));

    var alpha = point.glow_opacity.w * select(1.0, saturate(base.a), (point.flags & USES_ALPHA) != 0u);
    if point.finish.w > 0.0 {
        alpha *= pow(clamp(abs(dot(normal, to_eye)), 1e-4, 1.0), 2.0 * point.finish.w);
    }
    let hides = select(1.0, 0.0, (point.flags & ADDITIVE) != 0u);
    if globals.fog > 0.0 {
        color = mix(haze(-to_eye) * hides, color, exp(-globals.fog * length(point.from_eye)));
    }
    return vec4f(color, hides) * alpha;
}
