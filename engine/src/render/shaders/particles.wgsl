struct Look {
    world_to_clip: mat4x4f,
    eye: vec3f,
    glow: f32,
    right: vec3f,
    stretch: f32,
    up: vec3f,
    ragged: f32,
    grid: vec2u,
    cycles: f32,
    // 1 for alpha blending, 0 for additive.
    cover: f32,
    fog_color: vec3f,
    fog: f32,
    is_textured: u32,
    // The rest is for sprites, whose `right` and `up` reach from the middle to the sides.
    is_sprite: u32,
    is_nearest: u32,
    ring: f32,
    // In pixels, or zero for the whole picture.
    region: vec4f,
}

@group(0) @binding(0) var<uniform> look: Look;
@group(1) @binding(0) var picture: texture_2d<f32>;
@group(1) @binding(1) var smooth_sampler: sampler;

struct Particle {
    @location(0) position_size: vec4f,
    @location(1) velocity_angle: vec4f,
    @location(2) color: vec4f,
    @location(3) progress_variant: vec2f,
}

struct Corner {
    @builtin(position) clip: vec4f,
    // From -1 to 1 across the quad.
    @location(0) offset: vec2f,
    @location(1) uv: vec2f,
    // Linear light, and alpha.
    @location(2) @interpolate(flat) color: vec4f,
    // Where in the noise this particle looks.
    @location(3) @interpolate(flat) drift: vec2f,
    @location(4) @interpolate(flat) cell: vec2f,
}

fn linear(srgb: vec3f) -> vec3f {
    return select(pow((srgb + 0.055) / 1.055, vec3f(2.4)), srgb / 12.92, srgb <= vec3f(0.04045));
}

@vertex
fn vertex(@builtin(vertex_index) index: u32, particle: Particle) -> Corner {
    let offset = vec2f(f32(index & 1u), f32(index >> 1u)) * 2.0 - 1.0;
    let middle = particle.position_size.xyz;
    let radius = particle.position_size.w / 2.0;
    let progress = particle.progress_variant.x;
    let variant = particle.progress_variant.y;
    let range = distance(middle, look.eye);
    let ray = (middle - look.eye) / max(range, 1e-6);

    let angle = particle.velocity_angle.w;
    var across = (look.right * cos(angle) + look.up * sin(angle)) * radius;
    var along = (look.up * cos(angle) - look.right * sin(angle)) * radius;
    let path = particle.velocity_angle.xyz * look.stretch;
    let seen = path - ray * dot(path, ray);
    if length(seen) > 1e-5 {
        across = cross(ray, normalize(seen)) * radius;
        along = normalize(seen) * radius + seen / 2.0;
    }

    let frames = look.grid.x * look.grid.y;
    let phase = select(fract(progress * look.cycles), variant, look.cycles == 0.0);
    let frame = min(u32(phase * f32(frames)), frames - 1u);
    let cell = vec2f(f32(frame % look.grid.x), f32(frame / look.grid.x));

    let clear = exp(-look.fog * range);
    let light = mix(look.fog_color * look.cover, linear(particle.color.rgb) * look.glow, clear);
    // One that reaches the eye would otherwise fill the picture and then vanish.
    let fade = saturate(range / max(radius, 1e-6) - 0.5);
    let alpha = particle.color.a * select(fade, 1.0, look.is_sprite == 1u);

    var corner: Corner;
    corner.clip = look.world_to_clip * vec4f(middle + across * offset.x + along * offset.y, 1.0);
    corner.offset = offset;
    corner.cell = cell;
    corner.uv = (cell + vec2f(0.5, -0.5) * offset + 0.5) / vec2f(look.grid);
    corner.color = vec4f(light, alpha);
    corner.drift = vec2f(variant * 251.0, fract(variant * 97.0) * 251.0 - progress) + 16.0;
    return corner;
}

fn lattice(cell: vec2u) -> f32 {
    var bits = cell.x * 0x9e3779b9u + cell.y * 0x85ebca6bu;
    bits = (bits ^ (bits >> 15u)) * 0x846ca68bu;
    return f32(bits >> 8u) / 16777216.0;
}

fn noise(at: vec2f) -> f32 {
    let cell = vec2u(at);
    let share = smoothstep(vec2f(0.0), vec2f(1.0), fract(at));
    let below = mix(lattice(cell), lattice(cell + vec2u(1u, 0u)), share.x);
    let above = mix(lattice(cell + vec2u(0u, 1u)), lattice(cell + vec2u(1u, 1u)), share.x);
    return mix(below, above, share.y);
}

// A soft dot, which noise eats into from the rim.
fn puff(offset: vec2f, drift: vec2f) -> vec4f {
    // A ring is the same dot, swept round a circle.
    let circle = 0.94 * look.ring;
    let away = (length(offset) - circle) / (1.0 - circle);
    let dome = saturate(1.0 - away * away);
    // Light has a bright core and a wide halo; what covers is more even.
    let soft = dome * dome * mix(1.0 / (1.0 + 14.0 * away * away), dome, look.cover);
    if look.ragged == 0.0 {
        return vec4f(soft);
    }
    let at = offset * 1.7 + drift;
    let billow = 0.55 * noise(at) + 0.3 * noise(at * 2.1) + 0.15 * noise(at * 4.3);
    let torn = smoothstep(0.0, 0.9, dome * (0.35 + billow) - 0.55 * (1.0 - billow));
    // Lighter where it is thick, which gives smoke some body.
    let shade = mix(1.0, 0.55 + 0.9 * billow, look.ragged);
    return vec4f(vec3f(shade), 1.0) * mix(soft, torn, look.ragged);
}

// Half a pixel inside its frame, so that the frames around it do not bleed in.
fn sprite_pixel(uv: vec2f, cell: vec2f) -> vec4f {
    let whole = vec2f(textureDimensions(picture));
    let sheet = select(look.region.zw, whole, look.region.z == 0.0);
    let side = sheet / vec2f(look.grid);
    let first = look.region.xy + cell * side;
    let exact = look.region.xy + uv * sheet;
    let at = min(max(exact, first + 0.5), min(first + side, whole) - 0.5);
    let blended = textureSampleGrad(picture, smooth_sampler, at / whole, dpdx(exact) / whole, dpdy(exact) / whole);
    return select(blended, textureLoad(picture, vec2i(at), 0), look.is_nearest == 1u);
}

@fragment
fn fragment(corner: Corner) -> @location(0) vec4f {
    // Both are multiplied by their alpha already.
    var shape: vec4f;
    if look.is_textured == 1u && look.is_sprite == 1u {
        shape = sprite_pixel(corner.uv, corner.cell);
    } else if look.is_textured == 1u {
        shape = textureSample(picture, smooth_sampler, corner.uv);
    } else {
        shape = puff(corner.offset, corner.drift);
    }
    return shape * vec4f(corner.color.rgb, look.cover) * corner.color.a;
}
