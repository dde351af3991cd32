//! Every shader, as the pieces of WGSL that it is made of.

use super::gpu::Gpu;

/// A name for messages, and the source.
pub(super) struct Shader(&'static str, &'static str);

macro_rules! shaders {
    ($($name:ident = $($piece:literal)+;)*) => {
        $(pub(super) const $name: Shader =
            Shader(stringify!($name), concat!($(include_str!(concat!("shaders/", $piece, ".wgsl"))),+));)*
        #[cfg(test)]
        const ALL: &[Shader] = &[$($name),*];
    };
}

shaders! {
    SKY = "sky";
    SURFACE = "mesh" "sky" "shade" "surface";
    SHADOW = "mesh" "shadow";
    PARTICLES = "particles";
    OVERLAY = "overlay";
    FILM = "cover" "film";
    FOCUS = "cover" "focus";
    MIPMAP = "cover" "mipmap";
    OCCLUSION = "cover" "occlusion";
    TRANSITION = "cover" "transition";
}

impl Shader {
    pub fn compile(&self, gpu: &Gpu) -> wgpu::ShaderModule {
        let (label, source) = (Some(self.0), wgpu::ShaderSource::Wgsl(self.1.into()));
        gpu.device.create_shader_module(wgpu::ShaderModuleDescriptor { label, source })
    }
}

#[cfg(test)]
mod tests {
    use naga::back::{hlsl, msl, pipeline_constants::process_overrides};
    use naga::valid::{Capabilities, ValidationFlags, Validator};

    use super::*;

    #[test]
    fn every_shader_translates_for_direct3d_and_metal() {
        for (Shader(name, source), switch) in ALL.iter().flat_map(|it| [(it, 0.0), (it, 1.0)]) {
            let module = naga::front::wgsl::parse_str(source).expect(name);
            let mut validator = Validator::new(ValidationFlags::all(), Capabilities::default());
            let info = validator.validate(&module).expect(name);
            let switches = module.overrides.iter().filter_map(|it| it.1.name.clone());
            let switches = switches.map(|it| (it, switch)).collect();
            let (module, info) = process_overrides(&module, &info, None, &switches).expect(name);

            let mut text = String::new();
            let hlsl = hlsl::Writer::new(&mut text, &Default::default(), &Default::default())
                .write(&module, &info, None);
            let options = msl::Options { lang_version: (2, 4), ..Default::default() };
            let (_, msl) =
                msl::write_string(&module, &info, &options, &Default::default()).expect(name);
            let hlsl = hlsl.expect(name).entry_point_names.into_iter().filter(Result::is_ok);
            let msl = msl.entry_point_names.into_iter().filter(Result::is_ok);
            assert_eq!([hlsl.count(), msl.count()], [module.entry_points.len(); 2], "{name}");
        }
    }
}
