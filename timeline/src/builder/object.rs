//! The JSON object behind every builder, and the macros that declare their methods.

use serde::Serialize;
use serde_json::{Map, Value};

/// A JSON object being written, with the first value that JSON could not hold.
#[derive(Clone, Debug, Default)]
pub(super) struct Object {
    fields: Map<String, Value>,
    fault: Option<String>,
}

impl Object {
    pub fn with(mut self, key: &str, value: impl Serialize) -> Self {
        match serde_json::to_value(value) {
            Ok(value) => _ = self.fields.insert(key.to_owned(), value),
            Err(why) => _ = self.fault.get_or_insert(format!("`{key}` is not JSON: {why}")),
        }
        self
    }

    /// serde would write a number that is not finite as `null`, which reads as absent.
    pub fn number(mut self, key: &str, number: f64) -> Self {
        if !number.is_finite() {
            self.fault.get_or_insert(format!("`{key}` is {number}"));
        }
        self.with(key, number)
    }

    pub fn nest(mut self, key: &str, inner: Self) -> Self {
        self.fault = self.fault.or(inner.fault);
        self.with(key, inner.fields)
    }

    /// Adds to the list under `key`.
    pub fn push(mut self, key: &str, item: Self) -> Self {
        self.fault = self.fault.or(item.fault);
        self.push_value(key, item.fields.into())
    }

    pub fn push_value(mut self, key: &str, item: Value) -> Self {
        match self.fields.entry(key).or_insert(Value::Array(Vec::new())) {
            Value::Array(list) => list.push(item),
            _ => _ = self.fault.get_or_insert(format!("`{key}` has been set to what is no list")),
        }
        self
    }

    /// Changes the object under `key`.
    pub fn within(self, key: &str, change: impl FnOnce(Self) -> Self) -> Self {
        let fields = self.fields.get(key).and_then(Value::as_object).cloned().unwrap_or_default();
        self.nest(key, change(Self { fields, fault: None }))
    }

    pub fn fault(&self) -> Option<&str> {
        self.fault.as_deref()
    }

    pub fn to_json(&self) -> Value {
        self.fields.clone().into()
    }
}

/// Declares a part of a timeline, with a method for each of these fields.
macro_rules! part {
    ($(#[$doc:meta])* $name:ident { $($(#[$about:meta])* $method:ident: $key:literal $how:tt,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Debug)]
        #[must_use]
        pub struct $name(pub(super) Object);

        impl $name {
            $(setter!($(#[$about])* $method $key $how);)*
            setter!(#[doc = "Sets its `id`."] id "id" text);

            /// Sets any field, as a file would have it.
            pub fn field(self, key: &str, value: impl serde::Serialize) -> Self {
                Self(self.0.with(key, value))
            }
        }
    };
}

/// A method that sets one field: to its argument, or to the value in brackets.
macro_rules! setter {
    ($(#[$doc:meta])* $method:ident $key:literal number) => {
        $(#[$doc])*
        pub fn $method(self, value: f64) -> Self {
            Self(self.0.number($key, value))
        }
    };
    ($(#[$doc:meta])* $method:ident $key:literal text) => {
        setter!($(#[$doc])* $method $key (&str));
    };
    ($(#[$doc:meta])* $method:ident $key:literal ease) => {
        $(#[$doc])*
        pub fn $method(self, ease: cueline_engine::animation::Ease) -> Self {
            Self(self.0.with($key, ease.to_json()))
        }
    };
    ($(#[$doc:meta])* $method:ident $key:literal condition) => {
        $(#[$doc])*
        pub fn $method(self, condition: super::If) -> Self {
            Self(self.0.nest($key, condition.0))
        }
    };
    ($(#[$doc:meta])* $method:ident $key:literal ($type:ty)) => {
        $(#[$doc])*
        pub fn $method(self, value: $type) -> Self {
            Self(self.0.with($key, value))
        }
    };
    ($(#[$doc:meta])* $method:ident $key:literal [$value:literal]) => {
        $(#[$doc])*
        pub fn $method(self) -> Self {
            Self(self.0.with($key, $value))
        }
    };
    ($(#[$doc:meta])* $method:ident $key:literal {$item:ty}) => {
        $(#[$doc])*
        pub fn $method(self, item: $item) -> Self {
            Self(self.0.push($key, item.0))
        }
    };
}
