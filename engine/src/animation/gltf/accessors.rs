//! Unpacks a glTF file's buffers into numbers.

use std::sync::Arc;

use gltf::json::accessor::sparse::Sparse;
use gltf::json::accessor::{ComponentType, GenericComponentType, IndexComponentType};
use gltf::json::buffer::View;
use gltf::json::validation::Checked::Valid;
use gltf::json::{Accessor, Index};
use rustc_hash::FxHashMap;

use super::buffers::PAST_END;
use super::container::File;
use super::entry;

/// Reads a file's accessors, within a budget: a small file can ask for any amount of memory.
pub(super) struct Accessors<'a> {
    pub file: &'a File,
    read: FxHashMap<usize, Arc<[f32]>>,
    numbers_left: usize,
}

impl<'a> Accessors<'a> {
    pub fn new(file: &'a File) -> Self {
        let numbers_left = (256 << 20) / size_of::<f32>();
        Self { file, read: FxHashMap::default(), numbers_left }
    }

    pub fn spend(&mut self, numbers: usize) -> Result<(), String> {
        let left = self.numbers_left.checked_sub(numbers);
        let left = left.ok_or("its data would unpack to more than the limit of 256 MiB")?;
        // The budget is one file's, and a scene may have many. It asks once for each MiB.
        if left >> 18 != self.numbers_left >> 18 {
            // Twice over, since the numbers are copied as they are shared.
            crate::assets::check_room(2 * numbers * size_of::<f32>())?;
        }
        self.numbers_left = left;
        Ok(())
    }

    /// Gives an accessor the numbers that a codec has unpacked for it.
    #[cfg(feature = "render")]
    pub fn fill(&mut self, index: Index<Accessor>, numbers: Vec<f32>) {
        self.read.insert(index.value(), numbers.into());
    }

    /// All the numbers of an accessor, one element after another.
    pub fn floats(&mut self, index: Index<Accessor>) -> Result<Arc<[f32]>, String> {
        if let Some(numbers) = self.read.get(&index.value()) {
            return Ok(numbers.clone());
        }
        let accessor = entry(&self.file.root.accessors, index, "accessor")?;
        let numbers = self.unpack(accessor).map_err(|why| format!("accessor {index}: {why}"))?;
        let numbers = Arc::<[f32]>::from(numbers);
        self.read.insert(index.value(), numbers.clone());
        Ok(numbers)
    }

    fn unpack(&mut self, accessor: &Accessor) -> Result<Vec<f32>, String> {
        let (Valid(GenericComponentType(component)), Valid(shape)) =
            (accessor.component_type, accessor.type_)
        else {
            return Err("its type is unknown".to_owned());
        };
        let (count, width) = (accessor.count.0 as usize, shape.multiplicity());
        self.spend(count.saturating_mul(width))?;
        let mut numbers = vec![0.0; count * width];
        let decode = |bytes: &[u8], element: &mut [f32]| {
            let fields = bytes.chunks_exact(component.size()).zip(element);
            fields.for_each(|(field, number)| {
                *number = normalize(accessor, decode(component, field))
            });
        };
        let size = component.size() * width;
        if let Some(view) = accessor.buffer_view {
            let offset = accessor.byte_offset.map_or(0, |offset| offset.0);
            let elements = self.elements(view, offset, count, size)?;
            elements.zip(numbers.chunks_exact_mut(width)).for_each(|(from, to)| decode(from, to));
        }
        if let Some(Sparse { count, indices, values, .. }) = &accessor.sparse {
            let Valid(IndexComponentType(index_type)) = indices.component_type else {
                return Err("the type of its sparse indices is unknown".to_owned());
            };
            let (count, step) = (count.0 as usize, index_type.size());
            let indices = self.elements(indices.buffer_view, indices.byte_offset.0, count, step)?;
            let values = self.elements(values.buffer_view, values.byte_offset.0, count, size)?;
            for (index, bytes) in indices.zip(values) {
                let index = self::decode(index_type, index) as usize;
                let element = numbers.chunks_exact_mut(width).nth(index);
                let past_end = || format!("its sparse index {index} is past its end");
                decode(bytes, element.ok_or_else(past_end)?);
            }
        }
        let is_finite = numbers.iter().all(|number| number.is_finite());
        if is_finite { Ok(numbers) } else { Err("it holds a number that is not finite".to_owned()) }
    }

    /// The bytes of `count` elements of `size` bytes each, from `offset` into a buffer view.
    fn elements(
        &self,
        view: Index<View>,
        offset: u64,
        count: usize,
        size: usize,
    ) -> Result<impl Iterator<Item = &'a [u8]> + use<'a>, String> {
        let bytes = self.file.view(view)?;
        let view = &self.file.root.buffer_views[view.value()];
        let stride = view.byte_stride.map_or(size, |stride| stride.0.max(size));
        let needed =
            count.checked_sub(1).map_or(0, |last| last.saturating_mul(stride).saturating_add(size));
        let bytes = bytes.get(offset as usize..).and_then(|it| it.get(..needed)).ok_or(PAST_END)?;
        Ok(bytes.chunks(stride).map(move |element| &element[..size]))
    }
}

/// What a stored number of an accessor means.
pub(super) fn normalize(accessor: &Accessor, number: f64) -> f32 {
    let full = match accessor.component_type {
        _ if !accessor.normalized => return number as f32,
        Valid(GenericComponentType(ComponentType::I8)) => 127.0,
        Valid(GenericComponentType(ComponentType::I16)) => 32767.0,
        Valid(GenericComponentType(ComponentType::U8)) => 255.0,
        Valid(GenericComponentType(ComponentType::U16)) => 65535.0,
        Valid(GenericComponentType(ComponentType::U32)) => f64::from(u32::MAX),
        _ => return number as f32,
    };
    (number / full).max(-1.0) as f32
}

fn decode(component: ComponentType, field: &[u8]) -> f64 {
    let mut word = [0; 4];
    word[..field.len()].copy_from_slice(field);
    let bits = u32::from_le_bytes(word);
    match component {
        ComponentType::F32 => f32::from_bits(bits).into(),
        ComponentType::I8 => (bits as i8).into(),
        ComponentType::I16 => (bits as i16).into(),
        ComponentType::U8 | ComponentType::U16 | ComponentType::U32 => bits.into(),
    }
}
