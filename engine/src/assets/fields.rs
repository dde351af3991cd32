//! Reading an object field by field, and reporting the fields that nobody asked for.

use jsonc_parser::ast::ObjectProp;
use smallvec::SmallVec;

use super::{Diagnostic, FromJson, Json, Place, closest};

/// The fields of a JSON object being read. It remembers which were asked for, so that a misspelt
/// one is reported with what was likely meant. A field that is `null` counts as absent.
pub struct Fields<'a> {
    json: Json<'a>,
    fields: &'a [ObjectProp<'a>],
    /// Set when a bare value is shorthand for an object with only this field.
    short: Option<&'static str>,
    asked: SmallVec<[&'a str; 16]>,
    accepts_any: bool,
    /// What else an unknown field may have been meant as.
    advice: Option<&'static str>,
}

impl<'a> Fields<'a> {
    pub(super) fn new(json: Json<'a>, fields: &'a [ObjectProp<'a>]) -> Self {
        Self { json, fields, short: None, asked: SmallVec::new(), accepts_any: false, advice: None }
    }

    /// An object that has `value` under `key`, and nothing else.
    pub(crate) fn of_one(key: &'static str, value: Json<'a>) -> Self {
        Self { short: Some(key), ..Self::new(value, &[]) }
    }

    /// The object itself.
    pub fn whole(&self) -> Json<'a> {
        self.json
    }

    /// The value of a field, unread.
    pub fn json(&mut self, key: &'static str) -> Option<Json<'a>> {
        if self.short == Some(key) {
            return Some(self.json);
        }
        if !self.asked.contains(&key) {
            self.asked.push(key);
        }
        let mut named = self.fields.iter().rev().filter(|field| field.name.as_str() == key);
        let last = named.next()?;
        if let Some(earlier) = named.next() {
            let message = format!("`{key}` is given twice; only the last one counts");
            self.json.report(Diagnostic::warning(message).at(self.place_of(earlier)));
        }
        Some(Json { ast: &last.value, ..self.json }).filter(|json| !json.is_null())
    }

    /// A field's value, to point a fault at. If there is none, it is the object itself.
    pub fn at(&mut self, key: &'static str) -> Json<'a> {
        self.json(key).unwrap_or(self.json)
    }

    /// An optional field.
    pub fn get<T: FromJson<'a>>(&mut self, key: &'static str) -> Result<Option<T>, Diagnostic> {
        self.json(key).map(T::from_json).transpose()
    }

    /// A field that has a default.
    pub fn get_or<T: FromJson<'a>>(
        &mut self,
        key: &'static str,
        default: T,
    ) -> Result<T, Diagnostic> {
        Ok(self.get(key)?.unwrap_or(default))
    }

    /// An optional field whose fault is reported without spoiling the object.
    pub fn lenient<T: FromJson<'a>>(&mut self, key: &'static str) -> Option<T> {
        self.lenient_with(key, T::from_json)
    }

    /// As [`lenient`](Self::lenient), with a reader of your own.
    pub fn lenient_with<T>(
        &mut self,
        key: &'static str,
        read: impl FnOnce(Json<'a>) -> Result<T, Diagnostic>,
    ) -> Option<T> {
        let outcome = read(self.json(key)?);
        outcome.map_err(|fault| self.json.leave_out(fault, &format!("`{key}` is ignored"))).ok()
    }

    /// A field that must be there.
    pub fn need<T: FromJson<'a>>(&mut self, key: &'static str) -> Result<T, Diagnostic> {
        self.get(key)?.ok_or_else(|| self.missing(key))
    }

    /// A field that is one of `words`, in any case. The first is the default.
    ///
    /// # Panics
    /// If `words` is empty.
    pub fn word<T: Copy>(
        &mut self,
        key: &'static str,
        words: &[(&str, T)],
    ) -> Result<T, Diagnostic> {
        self.json(key).map_or(Ok(words[0].1), |json| json.word(words))
    }

    /// Reads each object of the list in a field. One that is malformed is reported and left out.
    pub fn items<T>(
        &mut self,
        key: &'static str,
        read: impl FnMut(&mut Fields<'a>) -> Result<T, Diagnostic>,
    ) -> Vec<T> {
        self.json(key).map_or_else(Vec::new, |list| list.items(key, read))
    }

    /// Accepts fields that mean nothing to the reader, so that they are not reported.
    pub fn allow(&mut self, keys: &[&'static str]) {
        self.asked.extend_from_slice(keys);
    }

    /// Accepts a field whose key is not known until run time, and says whether it is there.
    #[doc(hidden)]
    pub fn allow_named(&mut self, key: &str) -> bool {
        let field = self.fields.iter().rfind(|field| field.name.as_str() == key);
        self.asked.extend(field.map(|field| field.name.as_str()));
        field.is_some_and(|field| !Json { ast: &field.value, ..self.json }.is_null())
    }

    /// Adds `advice` to the help for an unknown field.
    pub(crate) fn advise(&mut self, advice: &'static str) {
        self.advice = Some(advice);
    }

    /// Accepts every field, for an object that is passed over whole.
    pub fn allow_any(&mut self) {
        self.accepts_any = true;
    }

    /// The fault of lacking `key`, which points at a misspelling of it if there is one.
    pub fn missing(&self, key: &str) -> Diagnostic {
        let strangers = || self.unknown().map(|field| field.name.as_str());
        let slip = closest(key, strangers())
            .and_then(|name| self.unknown().find(|field| field.name.as_str() == name));
        match slip {
            Some(field) => self.unknown_field(field).with_help(format!("did you mean `{key}`?")),
            None => self.json.fault(format!("`{key}` is missing")),
        }
    }

    pub(super) fn report_unknown(&self) {
        for field in self.unknown().filter(|_| !self.accepts_any) {
            let fault =
                self.unknown_field(field).with_outcome("it is ignored").with_help(self.help());
            self.json
                .report(fault.with_suggestion(field.name.as_str(), self.asked.iter().copied()));
        }
    }

    fn help(&self) -> String {
        let mut known = self.asked.clone();
        known.sort_unstable();
        known.dedup();
        let fields = match known.is_empty() {
            true => "this object takes no fields".to_owned(),
            false => format!("the fields here are `{}`", known.join("`, `")),
        };
        self.advice.iter().fold(fields, |fields, advice| format!("{fields}; {advice}"))
    }

    fn unknown(&self) -> impl Iterator<Item = &'a ObjectProp<'a>> {
        self.fields.iter().filter(|field| !self.asked.contains(&field.name.as_str()))
    }

    fn unknown_field(&self, field: &ObjectProp<'_>) -> Diagnostic {
        Diagnostic::warning(format!("unknown field `{}`", field.name.as_str()))
            .with_code("unknown-field")
            .at(self.place_of(field))
    }

    fn place_of(&self, field: &ObjectProp<'_>) -> Place {
        self.json.file.source.place(field.range.start)
    }
}
