// What the scene pass and the shadow pass share: a mesh, posed. Positions are offsets from the eye,
// along the world's axes, so that they are as precise far from the origin as at it.

// Three rows for each joint, and (first offset, weight) for each morph target in use.
@group(1) @binding(0) var<storage> poses: array<vec4f>;

@group(2) @binding(0) var<storage> morph_offsets: array<vec4f>;
@group(2) @binding(1) var<storage> more_influences: array<Influences>;
@group(2) @binding(2) var<storage> details: array<Detail>;
@group(2) @binding(3) var base_map: texture_2d<f32>;
@group(2) @binding(4) var base_sampler: sampler;
@group(2) @binding(5) var emissive_map: texture_2d<f32>;
@group(2) @binding(6) var emissive_sampler: sampler;
@group(2) @binding(7) var metal_map: texture_2d<f32>;
@group(2) @binding(8) var metal_sampler: sampler;
@group(2) @binding(9) var normal_map: texture_2d<f32>;
@group(2) @binding(10) var normal_sampler: sampler;
@group(2) @binding(11) var occlusion_map: texture_2d<f32>;
@group(2) @binding(12) var occlusion_sampler: sampler;

struct Influences {
    joints: vec4u,
    weights: vec4f,
}

struct Detail {
    emissive_metal_uv: vec4f,
    normal_occlusion_uv: vec4f,
    tangent: vec4f,
}

// As in `Instance`.
const SKINNED = 1u;
const FLAT = 2u;
const UNLIT = 4u;
const ADDITIVE = 8u;
const USES_ALPHA = 16u;
const EIGHT_JOINTS = 32u;
const GLOSSY = 64u;

struct Vertex {
    @builtin(vertex_index) index: u32,
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    @location(2) uv: vec2f,
    @location(3) color: vec4f,
    @location(4) joints: vec4u,
    @location(5) weights: vec4f,
}

struct Instance {
    @location(6) row_x: vec4f,
    @location(7) row_y: vec4f,
    @location(8) row_z: vec4f,
    @location(9) color: vec4f,
    @location(10) emissive_cutoff: vec4f,
    @location(11) glow_opacity: vec4f,
    // Metallic, roughness, normal scale, softness.
    @location(12) finish: vec4f,
    // First joint row, first morph, morph count, flags.
    @location(13) pose: vec4u,
    @location(14) specular_occlusion: vec4f,
}

struct Posed {
    position: vec3f,
    normal: vec3f,
    // W is the sign of the bitangent.
    tangent: vec4f,
}

fn moved(rows: mat3x4f, from_here: Posed) -> Posed {
    // The cofactors turn a normal rightly under uneven scale, and need no division.
    let cofactors = mat3x3f(
        cross(rows[1].xyz, rows[2].xyz),
        cross(rows[2].xyz, rows[0].xyz),
        cross(rows[0].xyz, rows[1].xyz),
    );
    let handedness = select(1.0, -1.0, dot(rows[0].xyz, cofactors[0]) < 0.0);
    let normal = from_here.normal * cofactors * handedness;
    let unit = normal * inverseSqrt(max(dot(normal, normal), 1e-36));
    let tangent = vec4f(vec4f(from_here.tangent.xyz, 0.0) * rows, from_here.tangent.w * handedness);
    return Posed(vec4f(from_here.position, 1.0) * rows, unit, tangent);
}

fn joint(first_row: u32, index: u32) -> mat3x4f {
    let row = first_row + 3u * index;
    return mat3x4f(poses[row], poses[row + 1u], poses[row + 2u]);
}

fn skinning(first_row: u32, by: Influences) -> mat3x4f {
    return joint(first_row, by.joints.x) * by.weights.x
        + joint(first_row, by.joints.y) * by.weights.y
        + joint(first_row, by.joints.z) * by.weights.z
        + joint(first_row, by.joints.w) * by.weights.w;
}

fn placed(vertex: Vertex, instance: Instance, tangent: vec4f) -> Posed {
    var posed = Posed(vertex.position, vertex.normal, tangent);
    for (var morph = 0u; morph < instance.pose.z; morph++) {
        let used = poses[instance.pose.y + morph];
        let offset = 2u * (u32(used.x) + vertex.index);
        posed.position += used.y * morph_offsets[offset].xyz;
        posed.normal += used.y * morph_offsets[offset + 1u].xyz;
    }
    if (instance.pose.w & SKINNED) != 0u {
        var rows = skinning(instance.pose.x, Influences(vertex.joints, vertex.weights));
        if (instance.pose.w & EIGHT_JOINTS) != 0u {
            rows += skinning(instance.pose.x, more_influences[vertex.index]);
        }
        posed = moved(rows, posed);
    }
    return moved(mat3x4f(instance.row_x, instance.row_y, instance.row_z), posed);
}
