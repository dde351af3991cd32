//! Other systems' names, made fit for files and entities.

use std::collections::BTreeSet;

/// Hands out names that differ from one another.
#[derive(Default)]
pub(crate) struct Names {
    taken: BTreeSet<String>,
    last_number: usize,
}

impl Names {
    /// A name for an entity, which a path can reach: `wanted` itself, as a rule.
    pub fn entity(&mut self, wanted: &str) -> String {
        let name = wanted.replace(['/', '\\'], "_");
        let name = match name.as_str() {
            "" => "Unnamed".to_owned(),
            "." | ".." => format!("_{name}"),
            _ if name.starts_with('$') => format!("_{name}"),
            _ => name,
        };
        self.claim(|number| number.map_or(name.clone(), |it| format!("{name} {it}")), str::to_owned)
    }

    /// A file name that holds no folder, and is its own even where case does not count.
    pub fn file(&mut self, stem: &str, suffix: &str) -> String {
        let safe = |c: char| if c.is_alphanumeric() || "-_.".contains(c) { c } else { '-' };
        let stem: String = stem.chars().take(48).map(safe).collect();
        let stem = Some(stem.trim_matches(['.', '-'])).filter(|stem| !stem.is_empty());
        let (stem, suffix) = (stem.unwrap_or("unnamed"), suffix.replace(['/', '\\'], "-"));
        let spell = |number: Option<usize>| match number {
            Some(number) => format!("{stem}-{number}{suffix}"),
            None => format!("{stem}{suffix}"),
        };
        self.claim(spell, str::to_lowercase)
    }

    fn claim(
        &mut self,
        spell: impl Fn(Option<usize>) -> String,
        key: fn(&str) -> String,
    ) -> String {
        let mut name = spell(None);
        while !self.taken.insert(key(&name)) {
            // One count for all names, so that a thousand namesakes do not each start from 2.
            self.last_number = self.last_number.max(1) + 1;
            name = spell(Some(self.last_number));
        }
        name
    }
}
