//! Named instants, which other systems call markers. Here each is a label and a signal.

use std::collections::BTreeSet;

use serde_json::{Value, json};

/// The labels and signals of one timeline.
#[derive(Default)]
pub(crate) struct Marks {
    labels: Vec<Value>,
    signals: Vec<Value>,
    taken: BTreeSet<String>,
}

impl Marks {
    /// Adds a label. A namesake of an earlier one gets a number, so that both can be sought.
    pub fn label(&mut self, time: f64, name: &str) {
        let (mut label, mut number) = (name.to_owned(), self.labels.len());
        while !self.taken.insert(label.clone()) {
            number += 1;
            label = format!("{name} {number}");
        }
        self.labels.push(json!({ "t": time, "label": label }));
    }

    pub fn signal(&mut self, time: f64, action: &str, params: Option<Value>) {
        let mut signal = json!({ "t": time, "action": action });
        if let Some(params) = params {
            signal["params"] = params;
        }
        self.signals.push(signal);
    }

    /// A flow track and a signal track, unless they would be empty.
    pub fn into_tracks(self) -> impl Iterator<Item = Value> {
        [("flow", "Labels", "items", self.labels), ("signal", "Markers", "markers", self.signals)]
            .into_iter()
            .filter(|(.., items)| !items.is_empty())
            .map(|(kind, name, list, items)| json!({ "type": kind, "name": name, list: items }))
    }
}
