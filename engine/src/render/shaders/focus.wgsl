// Depth of field. Beside its colour, a pixel has its blur: the radius of its circle of confusion in
// pixels, which is negative before the focus. So of two pixels, the nearer has the lesser blur.

// As in `Lens`.
struct Lens {
    far_blur: f32,
    sharp_depth: f32,
    widest: f32,
}

@group(0) @binding(0) var<uniform> lens: Lens;
@group(0) @binding(1) var depths: texture_depth_multisampled_2d;
@group(0) @binding(2) var source: texture_2d<f32>;
@group(0) @binding(3) var small: texture_2d<f32>;
@group(0) @binding(4) var blurred: texture_2d<f32>;

fn texel(picture: texture_2d<f32>, at: vec2i) -> vec4f {
    return textureLoad(picture, clamp(at, vec2i(0), vec2i(textureDimensions(picture)) - 1), 0);
}

// A pixel on an outline has some of the nearer thing's colour, so it counts as that thing.
@fragment
fn measure(pixel: Pixel) -> @location(0) vec4f {
    let at = vec2i(pixel.clip.xy);
    let nearest = max(
        max(textureLoad(depths, at, 0), textureLoad(depths, at, 1)),
        max(textureLoad(depths, at, 2), textureLoad(depths, at, 3)),
    );
    let blur = lens.far_blur * (1.0 - nearest / lens.sharp_depth);
    return vec4f(texel(source, at).rgb, clamp(blur, -lens.widest, lens.widest));
}

// Keeps the farthest of four pixels, so that a subject's colour stays out of its background.
@fragment
fn shrink(pixel: Pixel) -> @location(0) vec4f {
    let at = 2 * vec2i(pixel.clip.xy);
    let four = mat4x4f(
        texel(source, at),
        texel(source, at + vec2i(1, 0)),
        texel(source, at + vec2i(0, 1)),
        texel(source, at + 1),
    );
    let blurs = transpose(four)[3];
    let farthest = max(max(blurs.x, blurs.y), max(blurs.z, blurs.w));
    let shares = saturate(1.0 + blurs - farthest);
    return four * shares / dot(shares, vec4f(1.0));
}

// Sums the circles that reach a pixel. Alpha is how much of it those of nearer things cover.
@fragment
fn gather(pixel: Pixel) -> @location(0) vec4f {
    const TAPS = 64.0;
    const GOLDEN_TURN = mat2x2f(-0.7373688, 0.6754903, -0.6754903, -0.7373688);
    let at = vec2i(pixel.clip.xy);
    let centre = texel(source, at);
    let stride = lens.widest / 2.0 / TAPS;
    var behind = vec4f(centre.rgb, 1.0) * 1e-4;
    var before = vec4f(0.0);
    var direction = vec2f(1.0, 0.0);
    // Evenly spaced in radius, so that a small circle still has several.
    for (var tap = 0.5; tap < TAPS; tap += 1.0) {
        direction = GOLDEN_TURN * direction;
        let offset = round(direction * tap * stride);
        let other = texel(source, at + vec2i(offset));
        // What is behind a pixel shows only through that pixel's own blur.
        let radius = max(abs(min(other.a, centre.a)) / 2.0, 0.5);
        let share = saturate(radius + 0.5 - length(offset)) * 2.0 * tap * stride * stride / (radius * radius);
        let nearer = saturate(centre.a - other.a - 1.0);
        before += vec4f(other.rgb, 1.0) * share * nearer;
        behind += vec4f(other.rgb, 1.0) * share * (1.0 - nearer);
    }
    let covered = saturate(before.a);
    return vec4f(mix(behind.rgb / behind.a, before.rgb / max(before.a, 1e-6), covered), covered);
}

// Enlarges the blur from texels of the pixel's own depth, and leaves a sharp pixel as it is.
@fragment
fn blend(pixel: Pixel) -> @location(0) vec4f {
    let own = texel(source, vec2i(pixel.clip.xy));
    let place = pixel.clip.xy / 2.0 - 0.5;
    var sum = vec4f(0.0);
    var total = 0.0;
    for (var corner = 0; corner < 4; corner++) {
        let at = vec2i(floor(place)) + vec2i(corner & 1, corner >> 1u);
        let near = 1.0 - abs(place - vec2f(at));
        let gap = texel(small, at).a - own.a;
        let share = near.x * near.y / (0.1 + gap * gap);
        sum += share * texel(blurred, at);
        total += share;
    }
    let soft = sum / total;
    let amount = max(smoothstep(0.6, 2.0, abs(own.a)), saturate(8.0 * soft.a));
    return vec4f(mix(own.rgb, soft.rgb, amount), 1.0);
}
