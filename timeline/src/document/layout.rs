//! How a new value is written: on one line, except that a list of objects has one to a line, as
//! has a long table of them.

use serde_json::Value;

const STEP: &str = "  ";
/// The most bytes that a table of objects has on one line.
pub(super) const LONGEST: usize = 100;

/// The start of a fresh line at some depth: the file's line ending, then indentation.
pub(super) struct Layout {
    pub newline: String,
}

impl Layout {
    /// That of the line which holds `offset`.
    pub fn at(text: &str, offset: usize) -> Self {
        let line = &text[text[..offset].rfind('\n').map_or(0, |at| at + 1)..];
        let indent = &line[..line.len() - line.trim_start_matches([' ', '\t']).len()];
        let is_crlf = text.find('\n').is_some_and(|at| text[..at].ends_with('\r'));
        Self { newline: format!("{}{indent}", if is_crlf { "\r\n" } else { "\n" }) }
    }

    pub fn deeper(&self) -> Self {
        let step = if self.newline.ends_with('\t') { "\t" } else { STEP };
        Self { newline: self.newline.clone() + step }
    }

    pub fn write(&self, value: &Value) -> String {
        match value {
            Value::Array(list) if list.iter().any(Value::is_object) => {
                let inner = self.deeper();
                let lines =
                    list.iter().map(|element| inner.newline.clone() + &inner.write(element));
                format!("[{}{}]", lines.collect::<Vec<_>>().join(","), self.newline)
            }
            Value::Array(list) => {
                let elements: Vec<_> = list.iter().map(|element| self.write(element)).collect();
                format!("[{}]", elements.join(", "))
            }
            Value::Object(fields)
                if fields.values().all(Value::is_object) && value.to_string().len() > LONGEST =>
            {
                let inner = self.deeper();
                let lines =
                    fields.iter().map(|(key, it)| inner.newline.clone() + &inner.field(key, it));
                format!("{{{}{}}}", lines.collect::<Vec<_>>().join(","), self.newline)
            }
            Value::Object(fields) if !fields.is_empty() => {
                let fields: Vec<_> = fields.iter().map(|(key, it)| self.field(key, it)).collect();
                format!("{{ {} }}", fields.join(", "))
            }
            _ => value.to_string(),
        }
    }

    pub fn field(&self, key: &str, value: &Value) -> String {
        format!("{}: {}", Value::from(key), self.write(value))
    }
}
