// From the scene's light to the picture: bloom, then tone mapping.

// Whether the target leaves the sRGB curve to the shader.
override ENCODE: bool = false;

struct Film {
    exposure: f32,
    bloom: f32,
}

@group(0) @binding(0) var<uniform> film: Film;
@group(0) @binding(1) var bilinear: sampler;
@group(1) @binding(0) var source: texture_2d<f32>;
@group(2) @binding(0) var halo: texture_2d<f32>;

fn peak(color: vec3f) -> f32 {
    return max(color.r, max(color.g, color.b));
}

// The mean of four samples, each `texels` away along both axes.
fn blurred(uv: vec2f, texels: f32) -> vec3f {
    let step = texels / vec2f(textureDimensions(source));
    let other = vec2f(step.x, -step.y);
    let sum = textureSampleLevel(source, bilinear, uv + step, 0.0)
        + textureSampleLevel(source, bilinear, uv - step, 0.0)
        + textureSampleLevel(source, bilinear, uv + other, 0.0)
        + textureSampleLevel(source, bilinear, uv - other, 0.0);
    return sum.rgb / 4.0;
}

// The light above about white, easing in. It is capped so that one glint does not flash.
@fragment
fn excess(pixel: Pixel) -> @location(0) vec4f {
    let color = textureSampleLevel(source, bilinear, pixel.uv, 0.0).rgb * film.exposure;
    let over = max(peak(color) - 0.8, 0.0);
    return vec4f(color * min(over * over / (over + 0.6), 24.0) / max(peak(color), 0.8), 1.0);
}

@fragment
fn shrink(pixel: Pixel) -> @location(0) vec4f {
    return vec4f(blurred(pixel.uv, 1.0), 1.0);
}

// Mixed into the next larger level, so each width of blur has its share of the halo.
@fragment
fn spread(pixel: Pixel) -> @location(0) vec4f {
    return vec4f(blurred(pixel.uv, 0.7), 0.7);
}

// Colours below the knee show as authored. Above it they roll off, and the brightest go white.
fn tone_mapped(light: vec3f) -> vec3f {
    const KNEE = 0.6;
    let color = light + 0.06 * max(peak(light) - 1.0, 0.0);
    let over = max(color - KNEE, vec3f(0.0));
    return min(color, vec3f(KNEE)) + (1.0 - KNEE) * over / (over + 1.0 - KNEE);
}

@fragment
fn develop(pixel: Pixel) -> @location(0) vec4f {
    let light = textureLoad(source, vec2i(pixel.clip.xy), 0).rgb * film.exposure
        + textureSampleLevel(halo, bilinear, pixel.uv, 0.0).rgb * film.bloom;
    // Under a level of noise hides the bands in a smooth sky.
    let grain = fract(dot(pixel.clip.xy, vec2f(0.7548777, 0.5698403))) - 0.5;
    let root = saturate(sqrt(tone_mapped(clamp(light, vec3f(0.0), vec3f(1e4)))) + grain / 300.0);
    var color = root * root;
    if ENCODE {
        color = select(1.055 * pow(color, vec3f(1.0 / 2.4)) - 0.055, 12.92 * color, color < vec3f(0.0031308));
    }
    return vec4f(color, 1.0);
}
