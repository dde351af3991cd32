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

    /// A file name that holds no folder, and is its own on any system, even where case does not count.
    pub fn file(&mut self, stem: &str, suffix: &str) -> String {
        let safe = |c: char| if c.is_alphanumeric() || "-_.".contains(c) { c } else { '-' };
        let stem: String = stem.chars().take(48).map(safe).collect();
        let stem = Some(stem.trim_matches(['.', '-'])).filter(|stem| !stem.is_empty());
        let (stem, suffix) = (stem.unwrap_or("unnamed"), suffix.replace(['/', '\\'], "-"));
        let stem = if is_device(stem) { format!("_{stem}") } else { stem.to_owned() };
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

/// Windows takes these names for devices, whatever suffix follows.
fn is_device(stem: &str) -> bool {
    let name = stem.split('.').next().unwrap_or_default().to_lowercase();
    let is_port = |kind| name.strip_prefix(kind).is_some_and(|it: &str| it.parse::<u8>().is_ok());
    ["con", "prn", "aux", "nul"].contains(&name.as_str()) || is_port("com") || is_port("lpt")
}

#[cfg(test)]
mod tests {
    use super::Names;

    #[test]
    fn a_file_name_suits_every_system() {
        let mut names = Names::default();
        let made = ["Aux", "nul.old", "COM1", "auxiliary", "AUXILIARY", "a:b/c"]
            .map(|stem| names.file(stem, ".wav"));
        assert_eq!(
            made,
            [
                "_Aux.wav",
                "_nul.old.wav",
                "_COM1.wav",
                "auxiliary.wav",
                "AUXILIARY-2.wav",
                "a-b-c.wav"
            ]
        );
    }
}
