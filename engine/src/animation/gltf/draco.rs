//! Unpacks a primitive that Draco has packed.

use draco_core::decode_limits::DecodeLimits;
use draco_core::{DecoderBuffer, Mesh, MeshDecoder};
use gltf::json::mesh::Primitive;
use gltf::json::validation::Checked::Valid;
use serde_json::Value;

use super::accessors::{Accessors, normalize};
use super::{entry, index};

/// Fills the accessors of the primitive's attributes, and gives its indices. `packed` is its extension.
pub(super) fn unpack(
    primitive: &Primitive,
    packed: &Value,
    accessors: &mut Accessors<'_>,
) -> Result<Vec<u32>, String> {
    let file = accessors.file;
    let bytes = file.view(index(&packed["bufferView"]).ok_or("its Draco data has no view")?)?;
    let limits = DecodeLimits::default().with_max_faces(1 << 23).with_max_decoded_bytes(256 << 20);
    let mut mesh = Mesh::new();
    MeshDecoder::new()
        .decode(&mut DecoderBuffer::new(bytes).with_limits(limits), &mut mesh)
        .map_err(|why| format!("its Draco data is damaged ({why})"))?;
    for (semantic, &at) in &primitive.attributes {
        let (Valid(semantic), accessor) = (semantic, entry(&file.root.accessors, at, "accessor")?)
        else {
            continue;
        };
        let name = semantic.to_string();
        let (Some(id), Valid(shape)) = (packed["attributes"][&name].as_u64(), accessor.type_)
        else {
            continue;
        };
        let attribute = mesh.attribute_by_unique_id(id as u32);
        let attribute = attribute.ok_or_else(|| format!("its Draco data has no `{name}`"))?;
        accessors.spend(mesh.num_points().saturating_mul(shape.multiplicity()))?;
        let mut numbers = attribute.read_f32s(mesh.num_points(), shape.multiplicity());
        if attribute.data_type().is_integral() {
            numbers.iter_mut().for_each(|number| *number = normalize(accessor, (*number).into()));
        }
        accessors.fill(at, numbers);
    }
    Ok(mesh.faces().as_flattened().iter().map(|point| point.0).collect())
}
