//! Opens `.gltf` and `.glb` files, and finds their buffers.

use std::sync::Arc;

use base64::Engine;
use base64::alphabet::STANDARD;
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};
use gltf::json::Root;
use serde_json::Value;

use crate::Diagnostic;
use crate::assets::{Loader, Source, as_whole, parse_json};

/// For each mesh, the name of each morph target that has one.
pub(super) type TargetNames = Vec<Vec<Option<Arc<str>>>>;

/// The description, the buffers, the names of the morph targets, and any roles with their nodes.
type Contents = (Root, Vec<Vec<u8>>, TargetNames, Vec<(String, usize)>);

/// Opens a `.gltf` or `.glb` file.
pub(super) fn open(bytes: &[u8], loader: &mut Loader<'_>) -> Result<Contents, Diagnostic> {
    let (json, mut embedded) =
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
    let roles = vrm_roles(&description);
    mend(&mut description, loader);
    let root: Root = serde_path_to_error::deserialize(description)
        .map_err(|fault| Diagnostic::error(format!("`{}`: {}", fault.path(), fault.inner())))?;
    if let Some(needed) =
        root.extensions_required.iter().find(|name| name.ends_with("_compression"))
    {
        return Err(Diagnostic::error(format!("it needs `{needed}`, which is not supported"))
            .with_help("export it without compression"));
    }
    note_parts(&root, loader);
    let mut total = 0;
    let buffers = root.buffers.iter().enumerate().map(|(index, buffer)| {
        let bytes = match &buffer.uri {
            Some(uri) => read_uri(uri, loader),
            None => embedded.take().ok_or_else(|| "it has no data".to_owned()),
        };
        total += bytes.as_ref().map_or(0, Vec::len);
        let too_large = "the buffers are larger than the limit of 256 MiB";
        let bytes = if total > 256 << 20 { Err(too_large.to_owned()) } else { bytes };
        bytes.map_err(|why| Diagnostic::error(format!("`buffers[{index}]`: {why}")))
    });
    let buffers = buffers.collect::<Result<_, _>>()?;
    Ok((root, buffers, target_names, roles))
}

/// The table of a VRM 1 or a VRM 0 file. The older one has other names for the thumb's bones.
fn vrm_roles(description: &Value) -> Vec<(String, usize)> {
    let table = |name: &str| &description["extensions"][name]["humanoid"]["humanBones"];
    let newer =
        table("VRMC_vrm").as_object().into_iter().flatten().map(|(role, it)| (role.clone(), it));
    let older = table("VRM").as_array().into_iter().flatten().filter_map(|bone| {
        let role = bone["bone"].as_str()?.replace("ThumbProximal", "ThumbMetacarpal");
        Some((role.replace("ThumbIntermediate", "ThumbProximal"), bone))
    });
    let roles =
        newer.chain(older).filter_map(|(role, it)| Some((role, it["node"].as_u64()? as usize)));
    // VRM has 55 roles.
    roles.take(128).collect()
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
fn target_names(description: &Value) -> TargetNames {
    fn list(json: &Value) -> impl Iterator<Item = &Value> {
        json.as_array().into_iter().flatten()
    }
    let name = |name: &Value| name.as_str().filter(|name| !name.is_empty()).map(Arc::from);
    let names = |mesh: &Value| list(&mesh["extras"]["targetNames"]).map(name).collect();
    list(&description["meshes"]).map(names).collect()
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
fn mend(description: &mut Value, loader: &mut Loader<'_>) {
    fn list<'a>(object: &'a mut Value, key: &str) -> impl Iterator<Item = &'a mut Value> + use<'a> {
        object.get_mut(key).and_then(Value::as_array_mut).into_iter().flatten()
    }
    for scene in list(description, "scenes").filter_map(Value::as_object_mut) {
        scene.entry("nodes").or_insert(Value::Array(Vec::new()));
    }
    for (index, animation) in list(description, "animations").enumerate() {
        let Some(channels) = animation.get_mut("channels").and_then(Value::as_array_mut) else {
            continue;
        };
        let mut paths = channels.iter().filter_map(|channel| channel.pointer("/target/path"));
        if paths.any(|path| path == "pointer") {
            loader.warn(Diagnostic::warning(format!("`animations[{index}]` has channels of `KHR_animation_pointer`, which are not played")));
        }
        channels.retain(|channel| channel.pointer("/target/node").is_some());
    }
}
