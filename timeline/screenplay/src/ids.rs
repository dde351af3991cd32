//! Ids for beats, which last through rewrites.

use std::collections::{HashMap, HashSet};

use heck::ToKebabCase;
use similar::{Algorithm, DiffTag, capture_diff_slices};

use crate::fountain::Kind;
use crate::record::StagedBeat;
use crate::script::{Beat, key};

/// How alike two texts must be for one to count as a rewrite of the other, wherever in a changed passage.
const ALIKE: f64 = 0.5;
/// How far to each side such a text is looked for.
const NEARBY: usize = 12;

/// A line's speaker, or else the kind of beat.
pub fn role(beat: &Beat) -> String {
    match &beat.kind {
        Kind::Line(line) => key(&line.character),
        Kind::Heading => "(scene)".into(),
        Kind::Action => "(action)".into(),
        Kind::Centered => "(title)".into(),
        Kind::Transition => "(transition)".into(),
        Kind::Section => "(section)".into(),
        Kind::Note { .. } => "(do)".into(),
    }
}

/// A beat keeps the id that it had in `old`. A new one is named after its first words, so that the
/// same screenplay gives the same ids anywhere. Gives the old and the new id of each that the writer has named anew.
pub fn give(beats: &mut [Beat], old: &[StagedBeat], prefix: &str) -> Vec<[String; 2]> {
    let roles = Vec::from_iter(beats.iter().map(role));
    let now = Vec::from_iter(roles.iter().zip(&*beats).map(|(role, it)| (&**role, &*it.text)));
    let pairs = align(&Vec::from_iter(old.iter().map(|it| (&*it.role, &*it.text))), &now);
    let mut taken = HashSet::<_>::from_iter(beats.iter().map(|it| it.id.to_lowercase()));
    let (named, mut renamed) = (taken.clone(), Vec::new());
    for (beat, was) in beats.iter_mut().zip(pairs) {
        let Some(was) = was.map(|it| &old[it]) else { continue };
        if beat.id.is_empty() && taken.insert(was.id.to_lowercase()) {
            beat.id.clone_from(&was.id);
        }
        if beat.id != was.id && !beat.id.is_empty() && !named.contains(&was.id.to_lowercase()) {
            renamed.push([was.id.clone(), beat.id.clone()]);
        }
    }
    taken.extend(old.iter().map(|it| it.id.to_lowercase()));
    let mut counts = HashMap::<_, usize>::new();
    for (beat, role) in beats.iter_mut().zip(&roles).filter(|it| it.0.id.is_empty()) {
        let words = beat.text.replace(['\'', '’'], "").to_lowercase().to_kebab_case();
        let words = Vec::from_iter(words.split('-').take(3)).join(" ");
        let short = |it: &str| String::from_iter(it.chars().take(20));
        let stem = format!("{} {} {}", short(prefix), short(role), short(&words)).to_kebab_case();
        let count = counts.entry(stem.clone()).or_default();
        while beat.id.is_empty() || !taken.insert(beat.id.clone()) {
            *count += 1;
            beat.id = if *count == 1 { stem.clone() } else { format!("{stem}-{count}") };
        }
    }
    renamed
}

/// The text of a timeline, with new ids for some lines and for the items that go with them.
pub fn rename(timeline: &str, renamed: &[[String; 2]]) -> String {
    let forms = renamed
        .iter()
        .flat_map(|ids| ['"', '+'].map(|end| ids.each_ref().map(|id| format!("\"{id}{end}"))));
    forms.fold(timeline.to_owned(), |text, [old, new]| text.replace(&old, &new))
}

/// For each of `new`, which of `old` it is: unchanged, moved, or rewritten where it stands.
fn align(old: &[(&str, &str)], new: &[(&str, &str)]) -> Vec<Option<usize>> {
    let (mut pairs, mut passages) = (vec![None; new.len()], Vec::new());
    for (tag, was, is) in
        capture_diff_slices(Algorithm::Myers, old, new).iter().map(|it| it.as_tag_tuple())
    {
        match tag {
            DiffTag::Equal => is.zip(was).for_each(|(is, was)| pairs[is] = Some(was)),
            _ => passages.push((was, is)),
        }
    }
    let mut free = HashSet::<_>::from_iter(passages.iter().flat_map(|it| it.0.clone()));
    let gone = HashMap::<_, _>::from_iter(
        passages.iter().flat_map(|it| it.0.clone()).map(|at| (old[at], at)),
    );
    for at in passages.iter().flat_map(|it| it.1.clone()) {
        pairs[at] = gone.get(&new[at]).copied().filter(|it| free.remove(it));
    }
    for least in [ALIKE, 0.0] {
        for (was, is) in &passages {
            for (at, across) in is.clone().zip(was.start..) {
                let near =
                    across.saturating_sub(NEARBY).max(was.start)..was.end.min(across + NEARBY);
                let is_line = |it: (&str, &str)| !it.0.starts_with('(');
                let fits = |it: &usize| {
                    let is_recast =
                        old[*it].1 == new[at].1 && is_line(old[*it]) && is_line(new[at]);
                    pairs[at].is_none()
                        && free.contains(it)
                        && (old[*it].0 == new[at].0 || is_recast)
                };
                let scored =
                    near.filter(fits).map(|it| (strsim::sorensen_dice(old[it].1, new[at].1), it));
                let best = scored
                    .filter(|it| it.0 >= least)
                    .max_by(|one, other| one.0.total_cmp(&other.0));
                pairs[at] = pairs[at].or(best.map(|it| it.1).filter(|it| free.remove(it)));
            }
        }
    }
    pairs
}
