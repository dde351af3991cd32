// Transitions between two finished pictures, and the bars of a letterbox.

// Whether the pictures hold sRGB values, rather than linear light.
override ENCODED: bool = false;

struct Framing {
    // Its alpha is negative where the backdrop is the picture `before`.
    backdrop: vec4f,
    size: vec2f,
    progress: f32,
    pattern: u32,
    // The height of a bar, in pixels.
    bar: f32,
}

@group(0) @binding(0) var<uniform> framing: Framing;
@group(1) @binding(0) var before: texture_2d<f32>;
@group(1) @binding(1) var after: texture_2d<f32>;

// From 0 to 1. Integer arithmetic gives the same on every GPU.
fn random(cell: vec2f) -> f32 {
    let whole = bitcast<vec2u>(vec2i(cell));
    var bits = (whole.x * 0x9e3779b1u) ^ (whole.y * 0x85ebca77u + 0x27d4eb2fu);
    bits = (bits ^ (bits >> 16u)) * 0x7feb352du;
    bits = (bits ^ (bits >> 15u)) * 0x846ca68bu;
    return f32(bits >> 8u) / 16777216.0;
}

fn hills(point: vec2f) -> f32 {
    let cell = floor(point);
    let along = smoothstep(vec2f(0.0), vec2f(1.0), point - cell);
    let near = mix(random(cell), random(cell + vec2f(1.0, 0.0)), along.x);
    let far = mix(random(cell + vec2f(0.0, 1.0)), random(cell + 1.0), along.x);
    return mix(near, far, along.y);
}

// Ragged hills, about evenly spread from 0 to 1 so that the change keeps its pace.
fn drifts(place: vec2f) -> f32 {
    var point = place * 3.0 + 11.3;
    var weight = 0.5;
    var sum = 0.0;
    for (var octave = 0; octave < 5; octave++) {
        point = mat2x2f(0.8, 0.6, -0.6, 0.8) * point;
        sum += weight * (hills(point) - 0.5);
        point *= 2.1;
        weight *= 0.5;
    }
    return 0.5 + 0.5 * tanh(6.0 * sum);
}

// How far a front, `soft` wide, has passed over a point whose `turn` is from 0 to 1. The front
// starts wholly before 0 and ends wholly after 1.
fn passed(turn: f32, soft: f32) -> f32 {
    return saturate((framing.progress * (1.0 + soft) - turn) / soft);
}

fn eased(share: f32) -> f32 {
    return smoothstep(0.0, 1.0, share);
}

// Hexagons that each open from their middle, roughly from left to right.
fn cells(place: vec2f, half_width: f32) -> f32 {
    const ACROSS = 8.0;
    const PERIOD = vec2f(1.0, 1.7320508);
    let point = place * ACROSS / PERIOD;
    let even = round(point);
    let odd = floor(point) + 0.5;
    let is_even = length((point - even) * PERIOD) < length((point - odd) * PERIOD);
    let centre = select(odd, even, is_even);
    let offset = abs(point - centre) * PERIOD;
    let reach = 2.0 * max(offset.x, dot(offset, PERIOD / 2.0));
    let sweep = saturate(0.5 + 0.5 * centre.x / ACROSS / half_width);
    let opened = passed(mix(sweep, random(2.0 * centre), 0.45), 0.5);
    let rim = 2.0 * ACROSS / framing.size.y;
    return saturate((opened * (1.0 + rim) - reach) / rim);
}

// Mixing is done on these values, in which equal steps look about equal.
fn tone(stored: vec3f) -> vec3f {
    return select(sqrt(max(stored, vec3f(0.0))), stored, ENCODED);
}

@fragment
fn transition(pixel: Pixel) -> @location(0) vec4f {
    let texel = vec2i(pixel.clip.xy);
    let present = tone(textureLoad(after, texel, 0).rgb);
    var past = mix(present, tone(framing.backdrop.rgb), framing.backdrop.a);
    if framing.backdrop.a < 0.0 {
        past = tone(textureLoad(before, texel, 0).rgb);
    }
    // From the middle, in picture heights, so that a pattern is the same at any resolution.
    let corner = 0.5 * framing.size / framing.size.y;
    let place = (2.0 * pixel.uv - 1.0) * corner;
    var share = framing.progress;
    switch framing.pattern {
        case 1u: {
            share = eased(passed(pixel.uv.x, 0.08));
        }
        case 2u: {
            share = eased(passed(length(place) / length(corner), 0.06));
        }
        case 3u: {
            // The old picture scorches, glows along the edge, and is gone.
            let burnt = passed(drifts(place), 0.16);
            let ember = mix(vec3f(0.85, 0.25, 0.04), vec3f(1.0, 0.86, 0.55), smoothstep(0.6, 0.8, burnt));
            past = mix(past * (1.0 - 0.8 * smoothstep(0.0, 0.5, burnt)), ember, smoothstep(0.4, 0.68, burnt));
            share = smoothstep(0.72, 1.0, burnt);
        }
        case 4u: {
            share = cells(place, corner.x);
        }
        default: {}
    }
    let mixed = mix(past, present, share);
    return vec4f(select(mixed * mixed, mixed, ENCODED), 1.0);
}

// The row that a bar's edge crosses is partly covered, so that the bars slide smoothly.
@fragment
fn bars(pixel: Pixel) -> @location(0) vec4f {
    let from_edge = min(pixel.clip.y, framing.size.y - pixel.clip.y) - 0.5;
    return vec4f(0.0, 0.0, 0.0, saturate(framing.bar - from_edge));
}
