// Rounded boxes and glyphs, in pixels from the top left.

@group(0) @binding(0) var<uniform> picture_size: vec4f;
@group(0) @binding(1) var glyphs: texture_2d<f32>;

struct Quad {
    @location(0) color: vec4f,
    // A glyph's corner and size in the atlas. A box has none.
    @location(1) texels: vec4f,
    @location(2) center: vec2f,
    @location(3) half_size: vec2f,
    @location(4) direction: vec2f,
    @location(5) radius: f32,
}

struct Fragment {
    @builtin(position) position: vec4f,
    // From the centre, along the quad's own axes.
    @location(0) local: vec2f,
    @location(1) @interpolate(flat) color: vec4f,
    @location(2) @interpolate(flat) texels: vec4f,
    @location(3) @interpolate(flat) half_size: vec2f,
    @location(4) @interpolate(flat) radius: f32,
}

@vertex
fn vertex(@builtin(vertex_index) index: u32, quad: Quad) -> Fragment {
    // A pixel more all round leaves room for the soft edge.
    let local = (vec2f(vec2u(index & 1u, index >> 1u)) * 2.0 - 1.0) * (quad.half_size + 1.0);
    let across = vec2f(-quad.direction.y, quad.direction.x);
    let pixel = quad.center + local.x * quad.direction + local.y * across;
    let clip = (pixel / picture_size.xy * 2.0 - 1.0) * vec2f(1.0, -1.0);
    let srgb = quad.color.rgb;
    let light = select(pow((srgb + 0.055) / 1.055, vec3f(2.4)), srgb / 12.92, srgb <= vec3f(0.04045));
    let color = vec4f(light, 1.0) * quad.color.a;
    return Fragment(vec4f(clip, 0.0, 1.0), local, color, quad.texels, quad.half_size, quad.radius);
}

fn texel(texels: vec4f, at: vec2f) -> vec4f {
    if any(at < vec2f(0.0)) || any(at >= texels.zw) {
        return vec4f(0.0);
    }
    let straight = textureLoad(glyphs, vec2i(texels.xy + at), 0);
    return vec4f(straight.rgb, 1.0) * straight.a;
}

@fragment
fn fragment(in: Fragment) -> @location(0) vec4f {
    if in.texels.z == 0.0 {
        let outside = abs(in.local) - in.half_size + in.radius;
        let gap = length(max(outside, vec2f(0.0))) + min(max(outside.x, outside.y), 0.0) - in.radius;
        // A box thinner than a pixel can cover only so much of one.
        let thinness = min(2.0 * min(in.half_size.x, in.half_size.y), 1.0);
        return in.color * clamp(0.5 - gap, 0.0, thinness);
    }
    // Filtered here, so that neither a glyph's neighbours nor its place in the atlas can show.
    let at = (in.local / in.half_size + 1.0) * 0.5 * in.texels.zw - 0.5;
    let first = floor(at);
    let share = at - first;
    let upper = mix(texel(in.texels, first), texel(in.texels, first + vec2f(1.0, 0.0)), share.x);
    let lower = mix(texel(in.texels, first + vec2f(0.0, 1.0)), texel(in.texels, first + 1.0), share.x);
    return in.color * mix(upper, lower, share.y);
}
