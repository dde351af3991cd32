//! A file's buffers, and the views into them. A view that meshopt has packed is unpacked when first read.

use std::cell::{Cell, OnceCell};

use gltf::json::buffer::View;
use gltf::json::{Index, Root};
use meshoptimizer_rs::Workspace;
use meshoptimizer_rs::codec::{self, Mode};
use serde::Deserialize;
use serde_json::Value;

use super::container::{File, read_uri};
use super::entry;
use crate::assets::{Loader, check_room};

pub(super) const PAST_END: &str = "it reaches past the end of its buffer";
const MAX_BYTES: usize = 256 << 20;

pub(super) struct Buffers {
    stored: Vec<Vec<u8>>,
    /// By view.
    unpacked: Vec<OnceCell<Result<Vec<u8>, String>>>,
    unpacked_bytes: Cell<usize>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Packed {
    buffer: usize,
    #[serde(default)]
    byte_offset: usize,
    byte_length: usize,
    byte_stride: usize,
    count: usize,
    mode: String,
    filter: Option<String>,
}

fn meshopt(object: &Value) -> Option<&Value> {
    let names = ["KHR_meshopt_compression", "EXT_meshopt_compression"];
    names.into_iter().find_map(|name| object["extensions"].get(name))
}

impl Buffers {
    /// `embedded` is the binary part of a `.glb`.
    pub fn read(
        root: &Root,
        json: &Value,
        mut embedded: Option<Vec<u8>>,
        loader: &Loader<'_>,
    ) -> Result<Self, String> {
        let is_packed = root.extensions_used.iter().any(|it| it.ends_with("_meshopt_compression"));
        let mut total = 0;
        let stored = root.buffers.iter().enumerate().map(|(index, buffer)| {
            let is_fallback =
                meshopt(&json["buffers"][index]).is_some_and(|it| it["fallback"] == true);
            let bytes = match &buffer.uri {
                _ if is_fallback => Ok(Vec::new()),
                Some(uri) => read_uri(uri, loader),
                None => embedded
                    .take()
                    .or(is_packed.then(Vec::new))
                    .ok_or_else(|| "it has no data".to_owned()),
            };
            total += bytes.as_ref().map_or(0, Vec::len);
            let too_large = "the buffers are larger than the limit of 256 MiB";
            let bytes = if total > MAX_BYTES { Err(too_large.to_owned()) } else { bytes };
            bytes.map_err(|why| format!("`buffers[{index}]`: {why}"))
        });
        Ok(Self {
            stored: stored.collect::<Result<_, _>>()?,
            unpacked: vec![OnceCell::new(); root.buffer_views.len()],
            unpacked_bytes: Cell::new(0),
        })
    }

    fn slice(&self, buffer: usize, start: usize, length: usize) -> Result<&[u8], String> {
        let bytes =
            self.stored.get(buffer).ok_or_else(|| format!("there is no buffer {buffer}"))?;
        Ok(bytes.get(start..).and_then(|rest| rest.get(..length)).ok_or(PAST_END)?)
    }

    fn unpack(&self, packed: &Value) -> Result<Vec<u8>, String> {
        let Packed { buffer, byte_offset, byte_length, byte_stride: stride, count, mode, filter } =
            Packed::deserialize(packed).map_err(|why| format!("its meshopt extension: {why}"))?;
        let size = count.saturating_mul(stride);
        self.unpacked_bytes.update(|bytes| bytes.saturating_add(size));
        if self.unpacked_bytes.get() > MAX_BYTES {
            return Err("its data would unpack to more than the limit of 256 MiB".to_owned());
        }
        check_room(size)?;
        let source = self.slice(buffer, byte_offset, byte_length)?;
        // The crate's own reader of views takes neither the newer streams of KHR nor its filter.
        let decode = |workspace: &mut Workspace| {
            let mut bytes = match Mode::parse(&mode)? {
                Mode::Attributes => codec::decode_vertex_buffer(count, stride, source, workspace),
                Mode::Triangles => codec::decode_index_buffer(count, stride, source, workspace),
                Mode::Indices => codec::decode_index_sequence(count, stride, source, workspace),
            }?;
            let filter = match filter.as_deref() {
                None | Some("NONE") => return Ok(bytes),
                Some("OCTAHEDRAL") => codec::decode_filter_oct,
                Some("QUATERNION") => codec::decode_filter_quat,
                Some("EXPONENTIAL") => codec::decode_filter_exp,
                Some("COLOR") => codec::decode_filter_color,
                Some(_) => return Err(meshoptimizer_rs::Error::InvalidParameter),
            };
            filter(&mut bytes, count, stride, workspace).map(|()| bytes)
        };
        decode(&mut Workspace::default())
            .map_err(|why| format!("its meshopt data is damaged ({why})"))
    }
}

impl File {
    /// The bytes of a buffer view.
    pub fn view(&self, index: Index<View>) -> Result<&[u8], String> {
        let (view, buffers) =
            (entry(&self.root.buffer_views, index, "buffer view")?, &self.buffers);
        let Some(packed) = meshopt(&self.json["bufferViews"][index.value()]) else {
            let start = view.byte_offset.map_or(0, |offset| offset.0);
            return buffers.slice(view.buffer.value(), start as usize, view.byte_length.0 as usize);
        };
        buffers.unpacked[index.value()]
            .get_or_init(|| buffers.unpack(packed))
            .as_deref()
            .map_err(Clone::clone)
    }
}
