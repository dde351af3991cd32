// The frame's light, and the sky that it comes from.

struct Lamp {
    from_eye: vec3f,
    range: f32,
    color: vec3f,
    // The cosine at which the cone ends, and the inverse width of its soft edge.
    cone_end: f32,
    direction: vec3f,
    cone_sharpness: f32,
    shadows: u32,
    layer: u32,
    texel: f32,
}

struct Subject {
    from_eye: vec3f,
    radius: f32,
    to_key: vec3f,
    key: f32,
    to_rim: vec3f,
    rim: f32,
}

// As in `Globals`.
struct Globals {
    from_eye_to_clip: mat4x4f,
    from_eye_to_shadow: array<mat4x4f, 9>,
    shadow_texels: vec4f,
    cascade_count: u32,
    exposure: f32,
    occlusion: f32,
    seconds: f32,
    // From the middle of the picture to its edges, a metre ahead.
    right: vec3f,
    fog: f32,
    up: vec3f,
    ambient: f32,
    forward: vec3f,
    clouds: f32,
    to_sun: vec3f,
    stars: f32,
    sun: vec3f,
    lamp_count: u32,
    sky: vec4f,
    horizon: vec4f,
    ground: vec4f,
    subject: Subject,
    lamps: array<Lamp, 32>,
}

@group(0) @binding(0) var<uniform> globals: Globals;

fn fourth_power(x: f32) -> f32 {
    let square = x * x;
    return square * square;
}

// The sky with nothing in it, which is also the colour of the fog in that direction.
fn haze(direction: vec3f) -> vec3f {
    let low = fourth_power(1.0 - saturate(direction.y));
    // Mixed as the eye sees it: mixed as light, the brighter colour would swamp the other.
    let root = mix(sqrt(globals.sky.rgb), sqrt(globals.horizon.rgb), low);
    let wide = fourth_power(saturate(dot(direction, globals.to_sun)));
    let narrow = fourth_power(fourth_power(wide * wide));
    return root * root + globals.sun * (0.08 * wide * wide * low + 0.09 * narrow);
}

fn backdrop(direction: vec3f) -> vec3f {
    return mix(haze(direction), globals.ground.rgb, smoothstep(0.0, 0.5, -direction.y));
}

// The light of sky and ground on a matt surface. The horizon counts for more on the sun's side,
// which gives form to what is in shade.
fn skylight(normal: vec3f) -> vec3f {
    let sunward = dot(normal.xz, globals.to_sun.xz);
    let above = mix(globals.horizon.rgb, globals.sky.rgb, 0.6 + 0.15 * normal.y - 0.3 * sunward);
    return mix(globals.ground.rgb, above, 0.55 + 0.45 * normal.y);
}

fn random(cell: vec3i) -> vec3f {
    var bits = bitcast<vec3u>(cell) * 747796405u + 2891336453u;
    bits += bits.yzx * bits.zxy;
    bits ^= bits >> vec3u(15u);
    bits += bits.yzx * bits.zxy;
    return vec3f(bits >> vec3u(8u)) / 16777216.0;
}

fn noise(point: vec2f) -> f32 {
    let cell = vec2i(floor(point));
    var bits = (bitcast<vec4u>(cell.x + vec4i(0, 1, 0, 1)) * 1597334677u)
        ^ (bitcast<vec4u>(cell.y + vec4i(0, 0, 1, 1)) * 3812015801u);
    bits = (bits ^ (bits >> vec4u(15u))) * 747796405u;
    let corners = vec4f(bits >> vec4u(8u)) / 16777216.0;
    let within = smoothstep(vec2f(0.0), vec2f(1.0), fract(point));
    let rows = mix(corners.xz, corners.yw, within.x);
    return mix(rows.x, rows.y, within.y);
}

fn starlight(direction: vec3f, pixel: f32) -> vec3f {
    const CELLS = 70.0;
    let cell = floor(direction * CELLS);
    let chance = random(vec3i(cell));
    let star = normalize(cell + 0.3 + 0.4 * chance);
    // A star narrower than a pixel would flicker, so it is spread and dimmed.
    let radius = max(0.0013, 1.2 * pixel);
    let spot = saturate(1.0 - distance(direction, star) / radius) * (0.0013 / radius);
    let brightness = fourth_power(fourth_power(fract(chance.x * 61.0)));
    let tint = mix(vec3f(0.7, 0.8, 1.0), vec3f(1.0, 0.9, 0.8), chance.y);
    return tint * spot * spot * brightness * 2.0 * smoothstep(0.03, 0.35, direction.y);
}

// Its colour, and how much it hides.
fn cloud(direction: vec3f, behind: vec3f) -> vec4f {
    let ceiling = direction.xz / (max(direction.y, 0.0) + 0.12);
    let point = ceiling * vec2f(0.8, 1.1) + globals.seconds * vec2f(0.012, 0.004);
    let billows = 0.55 * noise(point) + 0.27 * noise(point * 2.3 + 7.0)
        + 0.12 * noise(point * 5.1 + 3.0) + 0.06 * noise(point * 11.3);
    let thickness = smoothstep(0.0, 0.3, billows - mix(0.8, 0.15, globals.clouds));
    let sunward = fourth_power(0.5 + 0.5 * dot(direction, globals.to_sun));
    let lit = 0.7 * globals.horizon.rgb + globals.sun * (0.1 + 0.14 * sunward);
    let color = mix(lit, 0.5 * lit + 0.3 * behind, thickness);
    return vec4f(color, 0.9 * thickness * smoothstep(0.0, 0.15, direction.y));
}

struct Ray {
    @builtin(position) clip: vec4f,
    @location(0) direction: vec3f,
}

@vertex
fn sky_vertex(@builtin(vertex_index) index: u32) -> Ray {
    let corner = vec2f(vec2u(index & 1u, index >> 1u)) * 4.0 - 1.0;
    let direction = globals.forward + corner.x * globals.right + corner.y * globals.up;
    return Ray(vec4f(corner, 0.0, 1.0), direction);
}

@fragment
fn sky_fragment(ray: Ray) -> @location(0) vec4f {
    let direction = normalize(ray.direction);
    let pixel = length(dpdy(direction));
    let plain = backdrop(direction);
    let disc = saturate((0.018 - distance(direction, globals.to_sun)) / max(pixel, 0.002));
    var color = plain + 6.0 * globals.sun * disc * saturate(direction.y / pixel);
    if globals.stars > 0.0 {
        color += globals.stars * starlight(direction, pixel);
    }
    if globals.clouds > 0.0 {
        let cloud = cloud(direction, plain);
        color = mix(color, cloud.rgb, cloud.a);
    }
    return vec4f(min(color, vec3f(BRIGHTEST)), 1.0);
}

// Well within a 16-bit float, so that sums stay finite.
const BRIGHTEST = 200.0;
