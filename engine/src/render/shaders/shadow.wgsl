@group(0) @binding(0) var<uniform> from_eye_to_shadow: mat4x4f;

struct Caster {
    @builtin(position) clip: vec4f,
    @location(0) uv: vec2f,
    @location(1) alpha: f32,
    @location(2) @interpolate(flat) cutoff: f32,
    @location(3) @interpolate(flat) opacity: f32,
    @location(4) @interpolate(flat) flags: u32,
}

@vertex
fn vertex(vertex: Vertex, instance: Instance) -> Caster {
    return Caster(
        from_eye_to_shadow * vec4f(placed(vertex, instance, vec4f()).position, 1.0),
        vertex.uv,
        vertex.color.a * instance.color.a,
        instance.emissive_cutoff.w,
        instance.glow_opacity.w,
        instance.pose.w,
    );
}

fn bayer(texel: vec2u) -> f32 {
    let bits = vec2u(texel.x ^ texel.y, texel.y);
    let rank = 4u * dot(bits & vec2u(1u), vec2u(2u, 1u)) + dot((bits >> vec2u(1u)) & vec2u(1u), vec2u(2u, 1u));
    return (f32(rank) + 0.5) / 16.0;
}

// What can be seen through covers a share of the texels, which the filter makes a paler shadow.
@fragment
fn fragment(caster: Caster) {
    let alpha = caster.alpha * textureSample(base_map, base_sampler, caster.uv).a;
    let cover = caster.opacity * select(1.0, alpha, (caster.flags & USES_ALPHA) != 0u);
    if alpha < caster.cutoff || cover < bayer(vec2u(caster.clip.xy)) {
        discard;
    }
}
