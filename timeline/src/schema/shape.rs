//! What a JSON Schema says of one place in a file.

use serde_json::{Map, Value, json};

use crate::object::escape;

/// A part of a schema, with its references followed.
#[doc(hidden)]
#[derive(Clone)]
pub struct Shape<'a> {
    root: &'a Value,
    /// All the schemas that apply, the most particular first.
    parts: Vec<&'a Value>,
    /// The definition that it refers to.
    pub name: &'a str,
}

impl<'a> Shape<'a> {
    /// The shape of the place at `pointer`, before its value has chosen among variants.
    pub fn at(root: &'a Value, file: &Value, pointer: &str) -> Self {
        let (mut shape, mut value) = (Self::of(root, [root]), file);
        for step in pointer.split('/').skip(1) {
            shape = shape.settle(value).child(&step.replace("~1", "/").replace("~0", "~"));
            value = value.pointer(&format!("/{step}")).unwrap_or(&Value::Null);
        }
        shape
    }

    /// Calls `visit` with the pointer, the shape and the value of `value` and of all within it.
    pub fn walk(&self, pointer: &str, value: &Value, visit: &mut impl FnMut(&str, &Self, &Value)) {
        let shape = self.settle(value);
        visit(pointer, &shape, value);
        for (key, inner) in value.as_object().into_iter().flatten() {
            shape.child(key).walk(&format!("{pointer}/{}", escape(key)), inner, visit);
        }
        for (index, inner) in value.as_array().into_iter().flatten().enumerate() {
            shape.child("0").walk(&format!("{pointer}/{index}"), inner, visit);
        }
    }

    /// What a string of this shape names, such as `target` or `label`.
    pub fn names(&self) -> &'a str {
        self.get("x-names").as_str().unwrap_or_default()
    }

    fn of(root: &'a Value, schemas: impl IntoIterator<Item = &'a Value>) -> Self {
        let link = |schema: &'a Value| schema["$ref"].as_str()?.strip_prefix('#');
        let chain =
            |schema| std::iter::successors(Some(schema), move |&it| root.pointer(link(it)?));
        // A game's schema could refer to itself.
        let parts: Vec<_> = schemas.into_iter().flat_map(|it| chain(it).take(8)).collect();
        let name = parts.iter().find_map(|&it| link(it)?.rsplit('/').next()).unwrap_or_default();
        Self { root, parts, name }
    }

    pub fn get(&self, keyword: &str) -> &'a Value {
        self.parts.iter().find_map(|part| part.get(keyword)).unwrap_or(&Value::Null)
    }

    pub fn list(&self, keyword: &str) -> &'a [Value] {
        listed(self.get(keyword))
    }

    pub fn kind(&self) -> &'a str {
        let kind = self.get("type");
        kind.as_str().or(kind[0].as_str()).unwrap_or_default()
    }

    pub fn child(&self, step: &str) -> Self {
        let named: Vec<_> = self.parts.iter().filter_map(|it| it["properties"].get(step)).collect();
        let keyword = if self.kind() == "object" { "additionalProperties" } else { "items" };
        let others = self.parts.iter().filter_map(|it| it.get(keyword));
        Self::of(self.root, if named.is_empty() { others.collect() } else { named })
    }

    pub fn fields(&self) -> Vec<&'a str> {
        let mut fields = Vec::new();
        for name in self
            .parts
            .iter()
            .rev()
            .filter_map(|it| it["properties"].as_object())
            .flat_map(Map::keys)
        {
            if !fields.contains(&name.as_str()) {
                fields.push(name.as_str());
            }
        }
        fields
    }

    pub fn requires(&self, field: &str) -> bool {
        self.parts.iter().any(|part| listed(&part["required"]).iter().any(|it| it == field))
    }

    /// The fields that may not stand beside `field`.
    pub fn rivals(&self, field: &str) -> Vec<&'a str> {
        let ban = self.get("not");
        let pairs = listed(&ban["anyOf"]).iter().chain([ban]).map(|it| listed(&it["required"]));
        let pairs = pairs.filter(|pair| pair.iter().any(|it| it == field));
        pairs.flatten().filter_map(Value::as_str).filter(|&it| it != field).collect()
    }

    /// How many numbers it has, if it is a vector.
    pub fn lanes(&self) -> Option<usize> {
        let count = self
            .get("maxItems")
            .as_u64()
            .filter(|&most| most <= 4 && self.get("minItems") == most)?;
        matches!(self.child("0").kind(), "number" | "integer").then_some(count as usize)
    }

    /// The forms that it may take; none if it has only one.
    pub fn variants(&self) -> Vec<Self> {
        self.variants_within(4)
    }

    fn variants_within(&self, depth: usize) -> Vec<Self> {
        let forms = if self.kind().is_empty() && depth > 0 { self.list("anyOf") } else { &[] };
        let mut variants = Vec::new();
        for form in forms.iter().map(|form| Self::of(self.root, [form])) {
            let inner = form.variants_within(depth - 1);
            variants.extend(if inner.is_empty() { vec![form] } else { inner });
        }
        for variant in &mut variants {
            variant.parts.extend(&self.parts);
            variant.name = if variant.name.is_empty() { self.name } else { variant.name };
        }
        variants
    }

    /// Takes the variant that fits `value` best, and what follows from the fields that it has.
    pub fn settle(&self, value: &Value) -> Self {
        let best = self.variants().into_iter().rev().max_by_key(|variant| variant.fit(value));
        let mut shape = best.unwrap_or_else(|| self.clone());
        let holds = |rule: &&Value| {
            let mut tests = rule["if"]["properties"].as_object().into_iter().flatten();
            tests.all(|(field, test)| is_named(test, &value[field]))
        };
        let rules = shape.list("allOf").iter().filter(holds).filter_map(|rule| rule.get("then"));
        shape.parts.splice(0..0, Self::of(self.root, rules).parts);
        shape
    }

    /// Whether `value` is of its kind.
    pub fn takes(&self, value: &Value) -> bool {
        match (self.kind(), value) {
            ("array", Value::Array(items)) => self.lanes().is_none_or(|lanes| lanes == items.len()),
            ("number" | "integer", Value::Number(_))
            | ("string", Value::String(_))
            | ("boolean", Value::Bool(_))
            | ("object", Value::Object(_)) => true,
            _ => false,
        }
    }

    fn fit(&self, value: &Value) -> (bool, i32) {
        let score = |field: &str| match (self.child(field), value.get(field)) {
            (child, Some(it)) if child.parts.iter().any(|test| is_named(test, it)) => 4,
            (child, Some(_)) if !child.get("const").is_null() => -8,
            (_, Some(_)) => 1,
            (_, None) => -4 * i32::from(self.requires(field)),
        };
        (self.takes(value), self.fields().into_iter().map(score).sum())
    }

    /// The least value that has this shape.
    pub fn blank(&self) -> Value {
        self.adapt(&Value::Null, 4)
    }

    /// A value of this shape, with as much of `old` as it can hold.
    pub fn converted(&self, old: &Value) -> Value {
        self.adapt(old, 4)
    }

    fn adapt(&self, old: &Value, depth: usize) -> Value {
        if let Some(first) = self.variants().first() {
            return first.adapt(old, depth);
        }
        let mut given =
            [old, self.get("const"), self.get("default"), &self.get("enum")[0]].into_iter();
        let inner = |step: &str| self.child(step).adapt(&Value::Null, depth - 1);
        match self.kind() {
            "object" if depth > 0 => {
                let is_fixed = |field: &str| !self.child(field).get("const").is_null();
                let field = |name: &str| match old.get(name).filter(|_| !is_fixed(name)) {
                    Some(kept) => Some((name.into(), kept.clone())),
                    None if !self.requires(name) => None,
                    // The short form of a value is mostly the first field of the long one.
                    None => Some((name.into(), self.child(name).adapt(old, depth - 1))),
                };
                Value::Object(self.fields().into_iter().filter_map(field).collect())
            }
            _ if let Some(value) = given.find(|it| self.takes(it)) => value.clone(),
            "array" if depth > 0 => {
                let part = |index: usize| {
                    Some(if old.is_number() { old } else { old.get(index)? }.clone())
                };
                let count = self.get("minItems").as_u64().unwrap_or(0).min(16) as usize;
                (0..count)
                    .map(|index| part(index).filter(Value::is_number).unwrap_or_else(|| inner("0")))
                    .collect()
            }
            "number" | "integer" => match self.get("minimum") {
                least if least.as_f64().is_some_and(|it| it > 0.0) => least.clone(),
                _ => i32::from(!self.get("exclusiveMinimum").is_null()).into(),
            },
            "boolean" => false.into(),
            "string" if self.name == "Color" => "#ffffff".into(),
            "string" => "".into(),
            _ => json!({}),
        }
    }
}

fn listed(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

fn is_named(test: &Value, value: &Value) -> bool {
    test.get("const") == Some(value) || listed(&test["enum"]).contains(value)
}
