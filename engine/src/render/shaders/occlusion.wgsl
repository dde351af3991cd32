// How much of the sky the things nearby hide from each point of the view.

struct View {
    half_extent: vec2f,
    near: f32,
    far: f32,
}

@group(0) @binding(0) var<uniform> view: View;
@group(0) @binding(1) var maps: texture_depth_2d_array;

// The point that a texel shows. Z is its depth.
fn seen(at: vec2i) -> vec3f {
    let size = vec2i(textureDimensions(maps));
    let stored = textureLoad(maps, clamp(at, vec2i(0), size - 1), textureNumLayers(maps) - 1u, 0);
    let depth = view.near / (1.0 - stored * (1.0 - view.near / view.far));
    return vec3f((2.0 * (vec2f(at) + 0.5) / vec2f(size) - 1.0) * view.half_extent, 1.0) * depth;
}

// The way along the surface, from the neighbour that is not across an outline.
fn along(at: vec2i, here: vec3f, step: vec2i) -> vec3f {
    let ahead = seen(at + step) - here;
    let behind = here - seen(at - step);
    return normalize(select(ahead, behind, abs(behind.z) < abs(ahead.z)));
}

@fragment
fn occlusion(pixel: Pixel) -> @location(0) vec4f {
    const TAPS = 12.0;
    const GOLDEN_TURN = mat2x2f(-0.7373688, 0.6754903, -0.6754903, -0.7373688);
    let own = vec2i(pixel.clip.xy);
    let size = vec2f(textureDimensions(maps));
    // Off the border, so that it has a neighbour on each side.
    let at = clamp(2 * own, vec2i(1), vec2i(size) - 2);
    let here = seen(at);
    let normal = normalize(cross(along(at, here, vec2i(0, 1)), along(at, here, vec2i(1, 0))));
    // Half a metre, or less in a close-up, whose creases are smaller.
    let reach = min(0.5, 0.25 * here.z * view.half_extent.y);
    let texels = reach / here.z / view.half_extent * size / 2.0;
    // Each texel of a 4x4 block looks at other places.
    let turn = (f32((own.x & 3) + 4 * (own.y & 3)) + 0.5) / 16.0;
    var direction = vec2f(cos(43.98 * turn), sin(43.98 * turn));
    var hidden = 0.0;
    for (var tap = turn; tap < TAPS; tap += 1.0) {
        direction = GOLDEN_TURN * direction;
        let offset = seen(at + vec2i(round(direction * texels * tap / TAPS))) - here;
        let gap = max(length(offset), 1e-5);
        hidden += saturate(dot(offset, normal) / gap - 0.15) * saturate(2.0 - gap / reach * 1.3);
    }
    return vec4f(1.0 - exp(-4.0 * hidden / TAPS), here.z, 0.0, 1.0);
}
