//! The world's properties by name.

use std::any::TypeId;
use std::marker::PhantomData;
use std::ops::RangeInclusive;
use std::sync::Arc;

use hecs::Component;
use rustc_hash::FxHashMap;
use serde_json::json;

use super::property::Definition;
use super::storage::{Active, Clamped, Field, NamedValue, StandIn};
use super::{Animatable, Kind, Property, PropertyId, Storage, Value};
use crate::{Diagnostic, World};

/// Fields that one kind of track owns have names that no file can ask for.
const RESERVED: char = '@';
const ACTIVE: &str = "@active";

pub(crate) struct Properties {
    by_name: FxHashMap<Arc<str>, Arc<Definition>>,
    pub families: Vec<Family>,
    fallback: Option<Fallback>,
}

/// Is asked about each name that is not known, and may define it or explain why not.
type Fallback = fn(&mut World, &str) -> Option<Result<Property, Diagnostic>>;

/// Numbers whose names follow a pattern, such as `morph.<name>`. If a name is one of them, this
/// gives its usual spelling and where its value is kept.
type Family = fn(&str) -> Option<(String, Arc<dyn Storage>)>;

impl Default for Properties {
    fn default() -> Self {
        let mut properties =
            Self { by_name: FxHashMap::default(), families: Vec::new(), fallback: None };
        properties.define(ACTIVE, Some(Kind::Flag), Arc::new(Active));
        properties
    }
}

impl Properties {
    pub fn define(&mut self, name: &str, kind: Option<Kind>, storage: Arc<dyn Storage>) {
        let id = self.by_name.get(name).map_or(PropertyId(self.by_name.len() as u32), |old| old.id);
        self.by_name
            .insert(name.into(), Arc::new(Definition { id, name: name.into(), kind, storage }));
    }

    /// # Panics
    /// If the engine did not define it.
    pub fn reserved(&self, name: &str) -> Property {
        Property { definition: self.by_name[name].clone(), euler: false, lane: None }
    }

    /// The wanted definitions, by name.
    fn sorted(&self, is_wanted: fn(&Definition) -> bool) -> impl Iterator<Item = &Definition> {
        let mut all =
            Vec::from_iter(self.by_name.values().map(|it| &**it).filter(|it| is_wanted(it)));
        all.sort_unstable_by_key(|it| &it.name);
        all.into_iter()
    }

    /// The properties that are fields of components, each with its component's type.
    pub fn fields(&self) -> impl Iterator<Item = (Property, TypeId)> {
        let fields = self.sorted(|it| it.storage.component().is_some());
        fields.filter_map(|it| Some((self.reserved(&it.name), it.storage.component()?)))
    }

    /// The property `name`, defined first if it is new.
    fn get_or_define(&mut self, name: &str, kind: Option<Kind>, at: Arc<dyn Storage>) -> Property {
        if !self.by_name.contains_key(name) {
            self.define(name, kind, at);
        }
        self.reserved(name)
    }

    fn whole(&self, name: &str) -> Option<Property> {
        self.by_name.contains_key(name).then(|| self.reserved(name))
    }

    /// A field, or `….euler` for the angles of `….rotation`.
    fn field(&self, name: &str) -> Option<Property> {
        self.whole(name).or_else(|| {
            let rotation = self.whole(&format!("{}.rotation", name.strip_suffix(".euler")?))?;
            (rotation.kind() == Some(Kind::Rotation))
                .then_some(Property { euler: true, ..rotation })
        })
    }

    fn lane(&self, name: &str) -> Option<Property> {
        let (field, axis) = name.rsplit_once('.')?;
        let field = self.field(field)?;
        let vectors = [Kind::Vec2, Kind::Vec3, Kind::Vec4];
        let width = 2 + vectors.iter().position(|&kind| field.kind() == Some(kind))?;
        let lane = ["x", "y", "z", "w"][..width].iter().position(|&other| other == axis)?;
        Some(Property { lane: Some(lane as u8), ..field })
    }

    fn find(&self, name: &str) -> Option<Property> {
        self.field(name).or_else(|| self.lane(name)).filter(|_| !name.starts_with(RESERVED))
    }

    /// Every name that a file can ask for, apart from those of `values`.
    fn names(&self) -> Vec<String> {
        let names = self.sorted(|_| true).map(|it| &it.name);
        let fields = names.flat_map(|name| [name.to_string(), name.replace(".rotation", ".euler")]);
        let parts = fields
            .flat_map(|name| ["", ".x", ".y", ".z", ".w"].map(|axis| format!("{name}{axis}")));
        parts.filter(|name| self.find(name).is_some()).collect()
    }
}

/// A property that has just been added, to say more about.
pub struct PropertyOptions<'a> {
    properties: &'a mut Properties,
    name: &'a str,
}

impl PropertyOptions<'_> {
    /// Keeps what is written to it within `range`: a number, or each number of a vector.
    ///
    /// # Panics
    /// If the range is empty.
    pub fn range(self, range: RangeInclusive<f64>) {
        assert!(!range.is_empty(), "the range of `{}` is empty", self.name);
        let old = self.properties.reserved(self.name).definition;
        self.properties.define(self.name, old.kind, Arc::new(Clamped(old.storage.clone(), range)));
    }
}

impl World {
    /// Makes a field of a component animatable under `name`, for files loaded from now on.
    ///
    /// A vector can also be animated by `.x`, `.y`, `.z` and `.w`, and a `….rotation` by `….euler`.
    pub fn add_property<'a, C: Component, T: Animatable>(
        &'a mut self,
        name: &'a str,
        field: impl Fn(&mut C) -> &mut T + Send + Sync + 'static,
    ) -> PropertyOptions<'a> {
        self.add_stored_property(name, T::KIND, Arc::new(Field(field, PhantomData)))
    }

    /// As [`add_property`](Self::add_property), for a value that is not simply a field.
    #[doc(hidden)]
    pub fn add_stored_property<'a>(
        &'a mut self,
        name: &'a str,
        kind: Kind,
        storage: Arc<dyn Storage>,
    ) -> PropertyOptions<'a> {
        self.properties.define(name, Some(kind), storage);
        PropertyOptions { properties: &mut self.properties, name }
    }

    /// The property of exactly that name, if it has been defined.
    #[doc(hidden)]
    pub fn defined_property(&self, name: &str) -> Option<Property> {
        self.properties.find(name)
    }

    /// Lets a host define properties as files ask for them.
    #[doc(hidden)]
    pub fn set_property_fallback(&mut self, fallback: Fallback) {
        self.properties.fallback = Some(fallback);
    }

    /// Lets files animate a property whose code is not here, unless one of that name is known. It is
    /// kept among its entity's values, and starts at zero. With no `kind`, the keys decide it.
    #[doc(hidden)]
    pub fn add_stand_in_property(&mut self, name: &str, kind: Option<Kind>) {
        if name.starts_with(RESERVED) || self.property(name).is_ok() {
            return;
        }
        let zeros = [json!(0), json!(false), json!([0, 0]), json!([0, 0, 0]), json!([0, 0, 0, 0])];
        let zero = match kind {
            Some(Kind::Word) => Some(Value::Word("".into())),
            _ => kind.and_then(|kind| zeros.iter().find_map(|zero| Value::parse(kind, zero))),
        };
        let storage = StandIn(NamedValue(name.into()), zero.unwrap_or_default());
        self.properties.define(name, kind, Arc::new(storage));
    }

    /// The whole properties defined so far, with the kind of each that has a fixed one.
    #[doc(hidden)]
    pub fn property_kinds(&self) -> impl Iterator<Item = (&str, Option<Kind>)> {
        self.properties.sorted(|it| !it.name.starts_with(RESERVED)).map(|it| (&*it.name, it.kind))
    }

    /// The property of that name. An exact match wins; otherwise case is ignored.
    pub fn property(&mut self, name: &str) -> Result<Property, Diagnostic> {
        let properties = &mut self.properties;
        if let Some(property) = properties.find(name) {
            return Ok(property);
        }
        if let Some((owner, value)) = name.split_once('.')
            && owner.eq_ignore_ascii_case("values")
            && !value.is_empty()
        {
            let storage = Arc::new(NamedValue(value.into()));
            return Ok(properties.get_or_define(&format!("values.{value}"), None, storage));
        }
        if let Some((name, storage)) = properties.families.iter().find_map(|family| family(name)) {
            return Ok(properties.get_or_define(&name, Some(Kind::Number), storage));
        }
        let hosted = properties.fallback.and_then(|fallback| fallback(self, name));
        if let Some(Ok(property)) = hosted {
            return Ok(property);
        }
        let known = self.properties.names();
        let alike = known.iter().find(|other| other.eq_ignore_ascii_case(name));
        alike.and_then(|name| self.properties.find(name)).map(Ok).or(hosted).unwrap_or_else(|| {
            Err(Diagnostic::warning(format!("unknown property `{name}`"))
                .with_code("unknown-property")
                .with_suggestion(name, known.iter().map(String::as_str)))
        })
    }

    /// An entity's active flag as a property. Files reach it only through activation tracks.
    #[doc(hidden)]
    pub fn active_property(&self) -> Property {
        self.properties.reserved(ACTIVE)
    }
}
