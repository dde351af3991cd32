//! A canvas on a page. The browser owns the loop, so nothing here may wait.

use web_sys::wasm_bindgen::JsCast;
use winit::platform::web::{EventLoopExtWebSys, WindowAttributesExtWebSys};
use winit::window::WindowAttributes;

use super::running::Running;
use super::{Controls, Settings, Window, macos};
use crate::render::Gpu;
use crate::{App, Diagnostic, World};

impl Window {
    /// Fails if the browser has no WebGPU.
    pub async fn new(title: &str) -> Result<Self, Diagnostic> {
        let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle());
        let gpu = Gpu::open(&instance, None).await?;
        let event_loop = macos::event_loop_builder().build();
        let event_loop = event_loop.map_err(|fault| Diagnostic::error(fault.to_string()))?;
        Ok(Self::on(event_loop, Graphics { instance, gpu }, title))
    }

    /// Runs on the page's first `<canvas>`, at the size that the page gives it, until it is told to
    /// [`quit`](Controls::quit). Time stands still while the page is hidden.
    ///
    /// Call it after a click: until then, browsers allow no sound.
    pub async fn run(
        self,
        app: App,
        each_frame: impl FnMut(&mut World, &mut Controls) + 'static,
    ) -> Result<(), Diagnostic> {
        let (sender, fault) = futures_channel::oneshot::channel();
        let (app, on_fault) = (Box::leak(Box::new(app)), |fault| _ = sender.send(fault));
        self.event_loop.spawn_app(Running::new(
            self.settings,
            self.graphics,
            app,
            each_frame,
            on_fault,
        ));
        // A loop that ends well drops the sender.
        fault.await.map_or(Ok(()), Err)
    }
}

pub(super) struct Graphics {
    pub instance: wgpu::Instance,
    /// Opened beforehand, since a frame cannot wait for one.
    gpu: Gpu,
}

impl Graphics {
    pub fn gpu_for(&self, _: &wgpu::Surface<'_>) -> Result<Gpu, Diagnostic> {
        Ok(self.gpu.clone())
    }
}

pub(super) fn attributes(settings: &Settings) -> WindowAttributes {
    let canvas = || web_sys::window()?.document()?.query_selector("canvas").ok()??.dyn_into().ok();
    WindowAttributes::default().with_title(&settings.title).with_canvas(canvas()).with_append(true)
}
