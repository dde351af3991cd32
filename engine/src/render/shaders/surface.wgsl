// Metallic-roughness shading. Light is scaled by π, so that an intensity of 1 makes white white.

// Each pipeline pays only for what its meshes have.
override BASE_MAP: bool;
override OTHER_MAPS: bool;
override MASKED: bool;
override SUBJECT_LIGHTS: bool;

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
    @location(9) emissive_metal_uv: vec4f,
    @location(10) normal_occlusion_uv: vec4f,
    @location(11) tangent: vec4f,
    @location(12) @interpolate(flat) specular_occlusion: vec4f,
}

@vertex
fn vertex(vertex: Vertex, instance: Instance) -> Point {
    var detail = Detail();
    if OTHER_MAPS {
        detail = details[vertex.index];
    }
    let posed = placed(vertex, instance, detail.tangent);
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
        detail.emissive_metal_uv,
        detail.normal_occlusion_uv,
        posed.tangent,
        instance.specular_occlusion,
    );
}

fn unit(vector: vec3f) -> vec3f {
    return vector * inverseSqrt(max(dot(vector, vector), 1e-36));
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

fn lamplight(surface: Surface, position: vec3f, normal: vec3f) -> vec3f {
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
            sum += lamp.color * strength * reflected(surface, to_light) * spotlit(lamp, position, normal);
        }
    }
    return sum;
}

// A warm key light, and a cool rim light that catches only the outline. Both end at twice the
// subject's radius, so that the set keeps its own light.
fn subject_light(surface: Surface, position: vec3f) -> vec3f {
    let subject = globals.subject;
    let within = 1.0 - smoothstep(1.0, 2.0, distance(position, subject.from_eye) / subject.radius);
    let key = vec3f(0.55, 0.5, 0.44) * reflected(surface, subject.to_key);
    let grazing = 1.0 - saturate(dot(surface.normal, surface.to_eye));
    let edge = grazing * saturate(dot(surface.normal, subject.to_rim));
    // Part of it is sheen, which shows on dark hair and cloth too.
    let rim = vec3f(1.3, 1.45, 1.7) * edge * (0.2 + surface.matt);
    return within * (subject.key * key + subject.rim * rim);
}

// Holds back a brightly lit surface, and keeps most of its hue through the film's tone mapping,
// which would bleach it. What is unlit or glows does not come this way.
fn rolled_off(light: vec3f) -> vec3f {
    // As in the film.
    const KNEE = 0.6;
    const ROOM = 1.0 - KNEE;
    let peak = max(light.r, max(light.g, light.b)) * globals.exposure;
    if peak <= KNEE {
        return light;
    }
    let hue = light * globals.exposure / peak;
    let over = log(1.0 + peak - KNEE);
    let wanted = hue * (KNEE + ROOM * over / (over + ROOM));
    let above = max(wanted - KNEE, vec3f(0.0));
    let before_film = wanted - above + ROOM * above / (ROOM - above);
    return mix(before_film, hue * (KNEE + over), 0.35) / globals.exposure;
}

// Where a mesh gives no tangents, they come from how the texture lies on the screen.
fn bumped(point: Point, normal: vec3f, front: bool) -> vec3f {
    let uv = point.normal_occlusion_uv.xy;
    let texel = textureSample(normal_map, normal_sampler, uv).xyz * 2.0 - 1.0;
    let across = cross(normal, dpdy(point.from_eye));
    let down = cross(dpdx(point.from_eye), normal);
    let side = select(-1.0, 1.0, front);
    var right = side * unit(across * dpdx(uv.x) + down * dpdy(uv.x));
    // A map's green points up the image, against V.
    var up = -side * unit(across * dpdx(uv.y) + down * dpdy(uv.y));
    if point.tangent.w != 0.0 {
        right = side * unit(point.tangent.xyz);
        up = cross(normal, unit(point.tangent.xyz)) * sign(point.tangent.w);
    }
    return unit((texel.x * right + texel.y * up) * point.finish.z + normal * max(texel.z, 0.01));
}

@fragment
fn fragment(point: Point, @builtin(front_facing) front: bool) -> @location(0) vec4f {
    let facet = unit(cross(dpdy(point.from_eye), dpdx(point.from_eye)));
    let smooth_normal = unit(select(-point.normal, point.normal, front));
    let normal = select(facet, smooth_normal, dot(point.normal, point.normal) > 1e-12);
    let to_eye = unit(-point.from_eye);

    var base = max(point.color, vec4f(0.0));
    var emissive = point.emissive_cutoff.rgb;
    var finish_map = vec4f(1.0);
    var unoccluded = 1.0;
    var shading_normal = normal;
    if BASE_MAP {
        base *= textureSample(base_map, base_sampler, point.uv);
    }
    if OTHER_MAPS {
        emissive *= textureSample(emissive_map, emissive_sampler, point.emissive_metal_uv.xy).rgb;
        finish_map = textureSample(metal_map, metal_sampler, point.emissive_metal_uv.zw);
        let occlusion = textureSample(occlusion_map, occlusion_sampler, point.normal_occlusion_uv.zw);
        unoccluded = mix(1.0, occlusion.r, saturate(point.specular_occlusion.w));
        shading_normal = bumped(point, normal, front);
    }
    if MASKED && base.a < point.emissive_cutoff.w {
        discard;
    }

    var color = base.rgb;
    if (point.flags & UNLIT) == 0u {
        let finish = point.finish.xy * finish_map.bg;
        var surface = Surface(
            shading_normal,
            to_eye,
            base.rgb * (1.0 - saturate(finish.x)),
            mix(vec3f(0.04), base.rgb, saturate(finish.x)),
            clamp(finish.y, 0.08, 1.0),
        );
        if (point.flags & GLOSSY) != 0u {
            surface.mirror = saturate(point.specular_occlusion.rgb * finish_map.rgb);
            surface.matt = base.rgb * (1.0 - max(surface.mirror.r, max(surface.mirror.g, surface.mirror.b)));
            surface.roughness = clamp(1.0 - (1.0 - point.finish.y) * finish_map.a, 0.08, 1.0);
        }
        let position = point.centroid.xyz / point.centroid.w;
        color = ambient(surface) * unoccluded * open_to_sky(position) + lamplight(surface, position, normal);
        if dot(shading_normal, globals.to_sun) > 0.0 {
            color += globals.sun * reflected(surface, globals.to_sun) * sunlit(position, normal);
        }
        if SUBJECT_LIGHTS {
            color += subject_light(surface, position);
        }
        color = rolled_off(color);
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
