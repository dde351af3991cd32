//! A JSON Schema for a type, found by probing its `Deserialize`.

use std::marker::PhantomData;

use serde::de::DeserializeOwned;
use serde_json::{Map, Value, json};

use super::probe::{Findings, Probe, Shape, Step};
use super::schema::{ASSET_KEYWORD, TARGET_KEYWORD};
use crate::assets::{ASSET, ENTITY, Mentions};

const MAX_DEPTH: usize = 16;
const MAX_PARTS: usize = 5000;

pub(super) fn schema_of<T: DeserializeOwned>() -> Value {
    let run = |probe: Probe<'_>| drop(probe.enter(PhantomData::<T>));
    Tracer { run, route: Vec::new(), within: Vec::new(), parts: 0 }.part(false).schema
}

/// What is known of one part of a type.
struct Part {
    schema: Value,
    /// A value that it accepts, to get past it to whatever is read later.
    sample: Option<Value>,
}

struct Tracer {
    run: fn(Probe<'_>),
    route: Vec<Step>,
    /// The structs and enums that the route is inside, to notice one that holds itself.
    within: Vec<Shape>,
    parts: usize,
}

impl Tracer {
    fn probe(&self, offer: Option<&Value>) -> Findings {
        let (findings, mentions) = (Findings::default(), Mentions::default());
        (self.run)(Probe { route: &self.route, offer, findings: &findings, mentions: &mentions });
        findings
    }

    fn offer(&self, value: &Value) -> Result<(), String> {
        self.probe(Some(value)).verdict.take().unwrap_or(Err(String::new()))
    }

    fn at<T>(&mut self, step: Step, look: impl FnOnce(&mut Self) -> T) -> T {
        self.route.push(step);
        let found = look(self);
        self.route.pop();
        found
    }

    /// The part at the end of the route. An optional field is just not `required`.
    fn part(&mut self, is_field: bool) -> Part {
        self.parts += 1;
        let findings = self.probe(None);
        let shape = findings.shape.get();
        let is_again = self.within.iter().any(|outer| match (*outer, shape) {
            (Shape::Struct(one, these), Shape::Struct(other, those))
            | (Shape::Enum(one, these), Shape::Enum(other, those)) => {
                (one, these) == (other, those)
            }
            _ => false,
        });
        let is_endless = is_again || self.route.len() > MAX_DEPTH || self.parts > MAX_PARTS;
        self.within.push(shape);
        let Part { mut schema, sample } =
            self.shape(if is_endless { Shape::Unknown } else { shape });
        self.within.pop();
        if findings.is_optional.get() && !is_field && schema != json!({}) {
            schema = json!({ "anyOf": [schema, { "type": "null" }] });
        }
        let guesses = [json!(1), json!("a"), json!(true), json!([]), json!({}), Value::Null];
        let sample = sample.into_iter().chain(guesses).find(|guess| self.offer(guess).is_ok());
        Part { schema, sample }
    }

    fn shape(&mut self, shape: Shape) -> Part {
        let schema = match shape {
            Shape::Unknown | Shape::UnitVariant => json!({}),
            Shape::Plain(name) => json!({ "type": name }),
            Shape::Integer(least, most) => {
                let mut schema = json!({ "type": "integer" });
                least.into_iter().for_each(|least| schema["minimum"] = least.into());
                most.into_iter().for_each(|most| schema["maximum"] = most.into());
                schema
            }
            Shape::List => {
                let items = self.at(Step::After(Vec::new()), |this| this.part(false));
                json!({ "type": "array", "items": items.schema })
            }
            Shape::Map => {
                let values = self.at(Step::Key("?"), |this| this.part(false));
                json!({ "type": "object", "additionalProperties": values.schema })
            }
            Shape::Struct(ASSET, [noun, ..]) => json!({ "type": "string", ASSET_KEYWORD: noun }),
            Shape::Struct(ENTITY, _) => json!({ "type": "string", TARGET_KEYWORD: true }),
            Shape::Struct(_, fields) => return self.fields(fields),
            Shape::Tuple(length) => return self.tuple(length),
            Shape::Enum(_, variants) => return self.variants(variants),
        };
        Part { schema, sample: None }
    }

    fn tuple(&mut self, length: usize) -> Part {
        let (mut items, mut samples) = (Vec::new(), Vec::new());
        while samples.len() < length {
            let part = self.at(Step::After(samples.clone()), |this| this.part(false));
            items.push(part.schema);
            let Some(sample) = part.sample else { break };
            samples.push(sample);
        }
        let mut schema = json!({ "type": "array", "minItems": length, "maxItems": length });
        if items.len() == length && items.iter().all(|item| *item == items[0]) {
            schema["items"] = items.pop().unwrap_or(json!({}));
        } else {
            schema["prefixItems"] = items.into();
        }
        Part { schema, sample: Some(samples.into()) }
    }

    fn fields(&mut self, names: &'static [&'static str]) -> Part {
        let parts: Vec<_> = names
            .iter()
            .map(|&name| (name, self.at(Step::Key(name), |it| it.part(true))))
            .collect();
        let blamed = |sample: &Value, fault: &str| {
            let why = self.offer(sample).err()?;
            parts.iter().find(|(name, _)| why == format!("{fault} field `{name}`"))
        };
        // serde names only the first field that is missing, so they are supplied one by one.
        let (mut sample, mut required) = (json!({}), Vec::new());
        while let Some((name, part)) =
            blamed(&sample, "missing").filter(|(name, _)| !required.contains(name))
        {
            required.push(*name);
            sample[name] = part.sample.clone().unwrap_or_default();
        }
        // A field that has an alias can be given under either name, so neither is required.
        for (name, part) in parts.iter().filter(|(name, _)| sample.get(name).is_none()) {
            let mut both = sample.clone();
            both[name] = part.sample.clone().unwrap_or_default();
            if let Some((aliased, _)) = blamed(&both, "duplicate") {
                required.retain(|name| name != aliased);
            }
        }
        let properties: Map<_, _> =
            parts.into_iter().map(|(name, part)| (name.to_owned(), part.schema)).collect();
        let mut schema = json!({ "type": "object", "properties": properties });
        if !required.is_empty() {
            schema["required"] = required.into();
        }
        if self.offer(&json!({ "?": 0 })).is_err_and(|why| why.starts_with("unknown field")) {
            schema["additionalProperties"] = false.into();
        }
        Part { schema, sample: Some(sample) }
    }

    fn variants(&mut self, names: &'static [&'static str]) -> Part {
        let (mut words, mut choices, mut sample) = (Vec::new(), Vec::new(), None);
        for &name in names {
            self.at(Step::Key(name), |this| {
                if matches!(this.probe(None).shape.get(), Shape::UnitVariant) {
                    return words.push(name);
                }
                let part = this.part(false);
                sample = sample.take().or(part.sample.map(|sample| json!({ name: sample })));
                choices.push(json!({
                    "type": "object", "properties": { name: part.schema }, "required": [name]
                }));
            });
        }
        let sample = words.first().map(|&word| word.into()).or(sample);
        // With `#[serde(other)]`, any word will do.
        let is_open = self.offer(&json!("?")).is_ok();
        let word = if is_open { json!({ "type": "string" }) } else { json!({ "enum": words }) };
        if choices.is_empty() {
            return Part { schema: word, sample };
        }
        choices.splice(..0, (!words.is_empty()).then_some(word));
        Part { schema: json!({ "anyOf": choices }), sample }
    }
}
