@group(0) @binding(0) var larger: texture_2d<f32>;
@group(0) @binding(1) var bilinear: sampler;

@fragment
fn halve(pixel: Pixel) -> @location(0) vec4f {
    return textureSampleLevel(larger, bilinear, pixel.uv, 0.0);
}
