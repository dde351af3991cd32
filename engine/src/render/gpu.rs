//! Opening a device, and making targets on it.

use std::sync::{Arc, Mutex, PoisonError};

use wgpu::util::{BufferInitDescriptor, DeviceExt};

use super::bindings;
use crate::Diagnostic;

/// A device and its queue. The device's errors are kept for [`check`](Self::check), where wgpu
/// would panic.
#[derive(Clone)]
pub(crate) struct Gpu {
    #[cfg_attr(not(feature = "window"), allow(dead_code))]
    pub adapter: wgpu::Adapter,
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    first_fault: Arc<Mutex<Option<String>>>,
}

impl Gpu {
    /// The best adapter, among those that can draw on `surface` if there is one.
    pub async fn adapter(
        instance: &wgpu::Instance,
        surface: Option<&wgpu::Surface<'_>>,
    ) -> Result<wgpu::Adapter, Diagnostic> {
        let options = wgpu::RequestAdapterOptions {
            power_preference: wgpu::PowerPreference::from_env()
                .unwrap_or(wgpu::PowerPreference::HighPerformance),
            compatible_surface: surface,
            ..Default::default()
        };
        let advice = match cfg!(target_os = "linux") {
            true => {
                "; install a Vulkan driver, such as `mesa-vulkan-drivers`, which needs no graphics card"
            }
            false => "",
        };
        let adapter = instance.request_adapter(&options).await;
        adapter.map_err(|_| Diagnostic::error(format!("there is no GPU to draw with{advice}")))
    }

    /// Opens the [best adapter](Self::adapter).
    pub async fn open(
        instance: &wgpu::Instance,
        surface: Option<&wgpu::Surface<'_>>,
    ) -> Result<Self, Diagnostic> {
        let adapter = Self::adapter(instance, surface).await?;
        let wanted =
            wgpu::DeviceDescriptor { required_limits: adapter.limits(), ..Default::default() };
        let (device, queue) = adapter
            .request_device(&wanted)
            .await
            .map_err(|fault| Diagnostic::error(format!("the GPU cannot be opened: {fault}")))?;
        let first_fault = Arc::new(Mutex::new(None));
        let keep = {
            let first_fault = first_fault.clone();
            move |fault: String| {
                first_fault.lock().unwrap_or_else(PoisonError::into_inner).get_or_insert(fault);
            }
        };
        let keep_loss = keep.clone();
        device.set_device_lost_callback(move |_, why| keep_loss(format!("it was lost: {why}")));
        device.on_uncaptured_error(Arc::new(move |fault: wgpu::Error| keep(fault.to_string())));
        Ok(Self { adapter, device, queue, first_fault })
    }

    /// The device's first error since the last call.
    pub fn check(&self) -> Result<(), Diagnostic> {
        let fault = self.first_fault.lock().unwrap_or_else(PoisonError::into_inner).take();
        fault.map_or(Ok(()), |fault| {
            let line = fault.split_whitespace().collect::<Vec<_>>().join(" ");
            Err(Diagnostic::error(format!("the GPU failed: {line}")))
        })
    }

    /// Refuses a picture that is empty, or larger than the device's textures can be.
    pub fn check_size(&self, [width, height]: [u32; 2]) -> Result<(), Diagnostic> {
        let limit = self.device.limits().max_texture_dimension_2d;
        if [width, height].iter().all(|side| (1..=limit).contains(side)) {
            return Ok(());
        }
        Err(Diagnostic::error(format!(
            "a picture of {width}x{height} cannot be drawn: each side must be from 1 to {limit}"
        )))
    }

    /// A buffer that holds `items`.
    pub fn buffer<T: bytemuck::Pod>(&self, usage: wgpu::BufferUsages, items: &[T]) -> wgpu::Buffer {
        let contents = bytemuck::cast_slice(items);
        self.device.create_buffer_init(&BufferInitDescriptor { label: None, contents, usage })
    }

    /// A texture of one level to draw into, which also has `usage`.
    pub fn target(
        &self,
        size: [u32; 2],
        format: wgpu::TextureFormat,
        sample_count: u32,
        usage: wgpu::TextureUsages,
    ) -> wgpu::TextureView {
        let usage = usage | wgpu::TextureUsages::RENDER_ATTACHMENT;
        let wanted =
            wgpu::TextureDescriptor { sample_count, usage, ..bindings::texture(size, format) };
        self.device.create_texture(&wanted).create_view(&Default::default())
    }
}
