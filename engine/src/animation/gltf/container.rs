//! Opens `.gltf` and `.glb` files.

use std::path::Path;
use std::sync::Arc;

use base64::Engine;
use base64::alphabet::STANDARD;
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};
use gltf::json::Root;
use serde_json::Value;

use super::buffers::Buffers;
use super::items;
use crate::Diagnostic;
use crate::assets::{Loader, Source, as_whole, parse_json};

/// The extensions that a file may require.
const SUPPORTED: [&str; 17] = [
    "EXT_mesh_gpu_instancing",
    "EXT_meshopt_compression",
    "EXT_texture_webp",
    "KHR_animation_pointer",
    "KHR_draco_mesh_compression",
    "KHR_lights_punctual",
    "KHR_materials_emissive_strength",
    "KHR_materials_pbrSpecularGlossiness",
    "KHR_materials_unlit",
    "KHR_mesh_quantization",
    "KHR_meshopt_compression",
    "KHR_node_visibility",
    "KHR_texture_basisu",
    "KHR_texture_transform",
    "KHR_xmp_json_ld",
    "VRM",
    "VRMC_vrm",
];

/// Stands for the node of a channel that has none.
pub(super) const NO_NODE: u32 = u32::MAX;

pub(super) struct File {
    pub root: Root,
    /// The same description, for the extensions that the gltf crate does not read.
    pub json: Value,
    pub buffers: Buffers,
    /// For each mesh, the name of each morph target that has one.
    pub target_names: Vec<Vec<Option<Arc<str>>>>,
}

/// Opens a `.gltf` or `.glb` file.
pub(super) fn open(bytes: &[u8], loader: &mut Loader<'_>) -> Result<File, Diagnostic> {
    refuse_other_formats(bytes, loader.path())?;
    let (json, embedded) =
        if bytes.starts_with(b"glTF") { split_binary(bytes)? } else { (bytes.to_vec(), None) };
    let source = Source::decode(loader.path(), &json)?;
    let mut description = parse_json(&source, &mut Vec::new(), |root| Ok(root.to_value()))?;
    let version =
        description.pointer("/asset/version").and_then(Value::as_str).unwrap_or("unknown");
    if !version.starts_with("2.") {
        return Err(Diagnostic::error(format!("this is not glTF 2: its version is {version}")));
    }
    let target_names = target_names(&description);
    simplify(&mut description);
    mend(&mut description);
    let root: Root = serde_path_to_error::deserialize(&description)
        .map_err(|fault| Diagnostic::error(format!("`{}`: {}", fault.path(), fault.inner())))?;
    if let Some(needed) = root.extensions_required.iter().find(|it| !SUPPORTED.contains(&&***it)) {
        return Err(Diagnostic::error(format!("it needs `{needed}`, which is not supported"))
            .with_help("export it without that extension"));
    }
    note_parts(&root, loader);
    let buffers =
        Buffers::read(&root, &description, embedded, loader).map_err(Diagnostic::error)?;
    Ok(File { root, json: description, buffers, target_names })
}

fn refuse_other_formats(bytes: &[u8], path: &Path) -> Result<(), Diagnostic> {
    let suffix = path.extension().unwrap_or_default().to_string_lossy().to_uppercase();
    let (format, help) = match &*suffix {
        _ if bytes.starts_with(b"glTF") => return Ok(()),
        _ if suffix == "FBX" || bytes.starts_with(b"Kaydara FBX") => (
            "FBX",
            "convert it with `cueline import FILE --out DIR`, and name the `.glb` that it writes",
        ),
        "BVH" | "OBJ" | "DAE" | "BLEND" | "STL" | "PLY" | "USDZ" => {
            (&*suffix, "import or open it in Blender, and export it as glTF")
        }
        _ => return Ok(()),
    };
    Err(Diagnostic::error(format!("this is {format}, and a model must be glTF")).with_help(help))
}

/// Images count even if nothing draws them, since the file is not whole without them.
fn note_parts(root: &Root, loader: &Loader<'_>) {
    let buffers = root.buffers.iter().map(|buffer| ("buffer", &buffer.uri));
    for (noun, uri) in buffers.chain(root.images.iter().map(|image| ("image", &image.uri))) {
        if let Some(uri) = uri.as_deref().filter(|uri| !uri.starts_with("data:")) {
            let decoded = percent_encoding::percent_decode_str(uri).decode_utf8_lossy();
            loader.note_beside(noun, &[&decoded, uri]);
        }
    }
}

/// The format has no place for these, and exporters agree on one among the `extras`.
fn target_names(description: &Value) -> Vec<Vec<Option<Arc<str>>>> {
    let name = |name: &Value| name.as_str().filter(|name| !name.is_empty()).map(Arc::from);
    let names = |mesh: &Value| items(&mesh["extras"]["targetNames"]).map(name).collect();
    items(&description["meshes"]).map(names).collect()
}

fn split_binary(bytes: &[u8]) -> Result<(Vec<u8>, Option<Vec<u8>>), Diagnostic> {
    const HEADER: usize = 12;
    let damaged = |why: &str| Diagnostic::error(format!("the file is cut short or damaged: {why}"));
    // The gltf crate subtracts the header from this length without looking.
    let stated =
        bytes.get(8..).and_then(|it| Some(u32::from_le_bytes(*it.first_chunk()?) as usize));
    let whole = stated.filter(|&length| length >= HEADER).and_then(|length| bytes.get(..length));
    let whole = whole.ok_or_else(|| damaged("its length is not what its header says"))?;
    let glb = gltf::Glb::from_slice(whole).map_err(|fault| damaged(&fault.to_string()))?;
    // Some exporters pad the text with zeros in place of spaces.
    let end = glb.json.iter().rposition(|&byte| byte != 0).map_or(0, |last| last + 1);
    Ok((glb.json[..end].to_vec(), glb.bin.map(Into::into)))
}

/// The bytes that a `data:` URI holds, or that a relative one points at.
pub(super) fn read_uri(uri: &str, loader: &Loader<'_>) -> Result<Vec<u8>, String> {
    if let Some(data) = uri.strip_prefix("data:") {
        let (_, encoded) = data.split_once(";base64,").ok_or("its data is not in base64")?;
        let any_padding =
            GeneralPurposeConfig::new().with_decode_padding_mode(DecodePaddingMode::Indifferent);
        return GeneralPurpose::new(&STANDARD, any_padding)
            .decode(encoded)
            .map_err(|fault| format!("broken base64: {fault}"));
    }
    let decoded = percent_encoding::percent_decode_str(uri).decode_utf8_lossy();
    loader
        .read_beside(&decoded)
        .or_else(|fault| loader.read_beside(uri).map_err(|_| fault.message().to_owned()))
}

/// The format lets an index or a count be written as `2.0`, and `extras` be of any type. The gltf
/// crate takes neither.
fn simplify(json: &mut Value) {
    match json {
        Value::Number(number) => as_whole(number).into_iter().for_each(|whole| *number = whole),
        Value::Array(list) => list.iter_mut().for_each(simplify),
        Value::Object(fields) => {
            fields.swap_remove("extras");
            fields.values_mut().for_each(simplify);
        }
        _ => {}
    }
}

/// Rewrites what the format allows but the gltf crate refuses.
fn mend(description: &mut Value) {
    fn list<'a>(object: &'a mut Value, key: &str) -> impl Iterator<Item = &'a mut Value> + use<'a> {
        object.get_mut(key).and_then(Value::as_array_mut).into_iter().flatten()
    }
    for scene in list(description, "scenes").filter_map(Value::as_object_mut) {
        scene.entry("nodes").or_insert(Value::Array(Vec::new()));
    }
    for channel in list(description, "animations").flat_map(|it| list(it, "channels")) {
        if let Some(target) = channel.get_mut("target").and_then(Value::as_object_mut) {
            target.entry("node").or_insert(NO_NODE.into());
        }
    }
}
