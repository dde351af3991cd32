//! Any reflected field as a property: `Health.current`, `PointLight.radius`, `Node.left.0`.

use std::any::TypeId;
use std::sync::Arc;

use bevy_color::{Color, LinearRgba, Srgba};
use bevy_ecs::prelude::*;
use bevy_math::{Quat, Vec2, Vec3, Vec4};
use bevy_reflect::enums::{DynamicEnum, DynamicVariant, VariantInfo};
use bevy_reflect::{
    Access, OffsetAccess, ParsedPath, PartialReflect, Reflect, ReflectPath, TypeInfo,
};
use bevy_transform::components::Transform;

use crate::convert::Convert;
use crate::engine::properties::{Animatable, Kind, Property, Storage, Value};
use crate::engine::{self, Diagnostic};
use crate::host::both;
use crate::mirror;

pub(crate) fn install(engine: &mut engine::World, bevy: &World) {
    if let Some(registry) = bevy.get_resource::<AppTypeRegistry>() {
        engine.insert_resource(registry.clone());
    }
    engine.set_property_fallback(find);
}

/// `None` unless `name` begins with that of a reflected component.
fn find(engine: &mut engine::World, name: &str) -> Option<Result<Property, Diagnostic>> {
    let (component, path) = name.split_at(name.find(['.', '[']).unwrap_or(name.len()));
    let info = {
        let registry = engine.resource::<AppTypeRegistry>()?.read();
        let found = registry.get_with_short_type_path(component);
        let found = found.or_else(|| registry.get_with_type_path(component))?;
        found.data::<ReflectComponent>().map(|_| found.type_info())?
    };
    let property = if info.is::<Transform>() {
        engine.defined_property(&format!("transform{}", path.replace(".translation", ".position")))
    } else {
        // A lane or an angle is a view of its whole field, so that tracks on both are layered.
        let whole = path.replace(".euler", ".rotation");
        let vector = [".x", ".y", ".z", ".w"].iter().find_map(|lane| whole.strip_suffix(lane));
        vector.into_iter().chain([&*whole]).find_map(|path| {
            let (field, own_name) = (Field::new(info, path)?, format!("{component}{path}"));
            if engine.defined_property(&own_name).is_none() {
                engine.add_stored_property(&own_name, field.codec.kind, Arc::new(field));
            }
            engine.defined_property(name)
        })
    };
    Some(property.ok_or_else(|| {
        let fields = info.as_struct().map(|it| it.field_names()).unwrap_or_default();
        let names = Vec::from_iter(fields.iter().map(|field| format!("{component}.{field}")));
        Diagnostic::warning(format!(
            "`{name}` is not a field of `{component}` that can be animated"
        ))
        .with_code("unknown-property")
        .with_help(
            "a path must end at a number, flag, string, vector, rotation, colour or plain enum",
        )
        .with_suggestion(name, names.iter().map(String::as_str).filter(|it| *it != name))
    }))
}

struct Field {
    component: TypeId,
    path: ParsedPath,
    codec: Codec,
}

impl Field {
    fn new(component: &TypeInfo, path: &str) -> Option<Self> {
        let path = ParsedPath::parse(path).ok()?;
        Some(Self { component: component.type_id(), codec: Codec::at(component, &path.0)?, path })
    }
}

fn entity_of(engine: &mut engine::World, bevy: &mut World, twin: engine::Entity) -> Option<Entity> {
    mirror::node_entity(engine, twin).or_else(|| mirror::show(engine, bevy, twin))
}

impl Storage for Field {
    fn get(&self, engine: &mut engine::World, twin: engine::Entity) -> Option<Value> {
        both(engine, |engine, bevy| {
            let entity = entity_of(engine, bevy, twin)?;
            let components = bevy.components();
            components
                .get_info(components.get_valid_id(self.component)?)
                .filter(|it| it.mutable())?;
            let component = bevy.get_reflect(entity, self.component).ok()?;
            (self.codec.get)((&self.path).reflect_element(component.as_partial_reflect()).ok()?)
        })?
    }

    fn set(&self, engine: &mut engine::World, twin: engine::Entity, value: &Value) {
        // Bevy's change detection is to see only real changes.
        if self.get(engine, twin).is_none_or(|old| old == *value) {
            return;
        }
        both(engine, |engine, bevy| {
            let entity = entity_of(engine, bevy, twin)?;
            let mut component = bevy.get_reflect_mut(entity, self.component).ok()?;
            let field =
                (&self.path).reflect_element_mut(component.as_partial_reflect_mut()).ok()?;
            (self.codec.set)(field, value)
        });
    }

    fn component(&self) -> Option<TypeId> {
        Some(self.component)
    }
}

/// How one type of field is read and written.
struct Codec {
    kind: Kind,
    get: fn(&dyn PartialReflect) -> Option<Value>,
    set: fn(&mut dyn PartialReflect, &Value) -> Option<()>,
}

impl Codec {
    /// That of the field at the end of `path`. In an enum it may lead through any variant.
    fn at(info: &TypeInfo, path: &[OffsetAccess]) -> Option<Self> {
        let Some((step, rest)) = path.split_first() else { return Self::of(info) };
        let below = |info: Option<&TypeInfo>| Self::at(info?, rest);
        match (info, &step.access) {
            (TypeInfo::Struct(it), Access::Field(name)) => below(it.field(name)?.type_info()),
            (TypeInfo::Struct(it), Access::FieldIndex(at)) => below(it.field_at(*at)?.type_info()),
            (TypeInfo::TupleStruct(it), Access::TupleIndex(at)) => {
                below(it.field_at(*at)?.type_info())
            }
            (TypeInfo::Tuple(it), Access::TupleIndex(at)) => below(it.field_at(*at)?.type_info()),
            (TypeInfo::List(it), Access::ListIndex(_)) => below(it.item_info()),
            (TypeInfo::Array(it), Access::ListIndex(_)) => below(it.item_info()),
            (TypeInfo::Enum(it), access) => it.iter().find_map(|variant| match (variant, access) {
                (VariantInfo::Struct(it), Access::Field(name)) => {
                    below(it.field(name)?.type_info())
                }
                (VariantInfo::Tuple(it), Access::TupleIndex(at)) => {
                    below(it.field_at(*at)?.type_info())
                }
                _ => None,
            }),
            _ => None,
        }
    }

    fn of(info: &TypeInfo) -> Option<Self> {
        macro_rules! try_types {
            ($($type:ty)*) => {$(
                if info.is::<$type>() {
                    return Some(Self::converted::<$type>());
                }
            )*};
        }
        try_types!(f32 f64 bool String i8 i16 i32 i64 u8 u16 u32 u64 usize);
        try_types!(Vec2 Vec3 Vec4 Quat Color Srgba LinearRgba);
        let is_plain = info.as_enum().ok()?.iter().all(|it| matches!(it, VariantInfo::Unit(_)));
        is_plain.then_some(Self {
            kind: Kind::Word,
            get: |field| {
                Some(Value::Word(field.reflect_ref().as_enum().ok()?.variant_name().into()))
            },
            set: |field, value| {
                let name = String::from_value(value)?;
                field.try_apply(&DynamicEnum::new(name, DynamicVariant::Unit)).ok()
            },
        })
    }

    fn converted<T: Reflect + Convert<Engine: Animatable>>() -> Self {
        Self {
            kind: T::Engine::KIND,
            get: |field| Some(field.try_downcast_ref::<T>()?.to_engine().to_value()),
            set: |field, value| {
                *field.try_downcast_mut::<T>()? = T::from_engine(T::Engine::from_value(value)?);
                Some(())
            },
        }
    }
}
