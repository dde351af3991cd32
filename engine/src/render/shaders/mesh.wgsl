// What the scene pass and the shadow pass share: a mesh, posed. Positions are offsets from the eye,
// along the world's axes, so that they are as precise far from the origin as at it.

// Three rows for each joint, and (first offset, weight) for each morph target in use.
@group(1) @binding(0) var<storage> poses: array<vec4f>;

@group(2) @binding(0) var<storage> morph_offsets: array<vec4f>;
@group(2) @binding(1) var base_map: texture_2d<f32>;
@group(2) @binding(2) var base_sampler: sampler;
@group(2) @binding(3) var emissive_map: texture_2d<f32>;
@group(2) @binding(4) var emissive_sampler: sampler;
@group(2) @binding(5) var metal_map: texture_2d<f32>;
@group(2) @binding(6) var metal_sampler: sampler;
@group(2) @binding(7) var normal_map: texture_2d<f32>;
@group(2) @binding(8) var normal_sampler: sampler;

// As in `Instance`.
const SKINNED = 1u;
const FLAT = 2u;
const UNLIT = 4u;
const ADDITIVE = 8u;
const USES_ALPHA = 16u;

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
}

struct Posed {
    position: vec3f,
    normal: vec3f,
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
    return Posed(vec4f(from_here.position, 1.0) * rows, unit);
}

fn joint(first_row: u32, index: u32) -> mat3x4f {
    let row = first_row + 3u * index;
    return mat3x4f(poses[row], poses[row + 1u], poses[row + 2u]);
}

fn placed(vertex: Vertex, instance: Instance) -> Posed {
    var posed = Posed(vertex.position, vertex.normal);
    for (var morph = 0u; morph < instance.pose.z; morph++) {
        let used = poses[instance.pose.y + morph];
        let offset = 2u * (u32(used.x) + vertex.index);
        posed.position += used.y * morph_offsets[offset].xyz;
        posed.normal += used.y * morph_offsets[offset + 1u].xyz;
    }
    if (instance.pose.w & SKINNED) != 0u {
        let first = instance.pose.x;
        let rows = joint(first, vertex.joints.x) * vertex.weights.x
            + joint(first, vertex.joints.y) * vertex.weights.y
            + joint(first, vertex.joints.z) * vertex.weights.z
            + joint(first, vertex.joints.w) * vertex.weights.w;
        posed = moved(rows, posed);
    }
    return moved(mat3x4f(instance.row_x, instance.row_y, instance.row_z), posed);
}
