//! Hints for a name that was not found.

/// The one of `known` that `written` is most likely a slip for, if any is close enough.
#[doc(hidden)]
pub fn closest<'a>(written: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    // Nobody mistypes a name this long, and the distance costs the product of the lengths.
    if written.len() > 128 {
        return None;
    }
    let written = written.to_lowercase();
    let distance_to = |name: &str| {
        let name = name.to_lowercase();
        let distance = strsim::osa_distance(&written, &name);
        let (shorter, longer) = (written.len().min(name.len()), written.len().max(name.len()));
        let slip = distance <= (longer / 3).max(1) && distance < shorter;
        let abbreviation = shorter > 0
            && distance <= 3
            && (written.starts_with(&name) || name.starts_with(&written));
        (slip || abbreviation).then_some(distance)
    };
    let near = known.into_iter().filter(|name| name.len() <= 128);
    near.filter_map(|name| Some((distance_to(name)?, name))).min().map(|(_, name)| name)
}

/// What one slip of the hand could have turned into `written`: a letter or a digit that is lost,
/// added or wrong, or two that have changed places.
pub(crate) fn slips(written: &str) -> impl Iterator<Item = String> {
    let places = written.char_indices().map(|it| it.0).chain([written.len()]);
    places.take_while(|_| written.len() <= 128).flat_map(move |at| {
        let (before, after) = written.split_at(at);
        let mut rest = after.chars();
        let (first, beyond) = (rest.next(), rest.as_str());
        let swapped =
            first.zip(rest.next()).map(|(a, b)| format!("{before}{b}{a}{}", rest.as_str()));
        let letters = (b'0'..=b'z').filter(u8::is_ascii_alphanumeric).map(char::from);
        let typed = letters.flat_map(move |letter| {
            [after, beyond].map(|end| [before, letter.encode_utf8(&mut [0]), end].concat())
        });
        typed.chain(swapped).chain([[before, beyond].concat()])
    })
}

/// The first eight of `names` in quotes, and how many more there are. `None` if there are none.
pub(crate) fn first_few<'a>(names: impl ExactSizeIterator<Item = &'a str>) -> Option<String> {
    const SHOWN: usize = 8;
    let count = names.len();
    let listed = names.take(SHOWN).map(|name| format!("`{name}`")).collect::<Vec<_>>().join(", ");
    match count {
        0 => None,
        1..=SHOWN => Some(listed),
        _ => Some(format!("{listed} and {} more", count - SHOWN)),
    }
}

#[cfg(test)]
mod tests {
    use super::{closest, slips};

    #[test]
    fn each_kind_of_slip_leads_back_to_the_name() {
        for written in ["Tür", "Tür77", "Tür8", "Tü7r"] {
            assert!(slips(written).any(|it| it == "Tür7"), "{written}");
        }
    }

    #[test]
    fn finds_slips_and_abbreviations_but_not_strangers() {
        let known = ["t", "action", "duration"];
        assert_eq!(closest("tme", known), Some("t"));
        assert_eq!(closest("Duraiton", known), Some("duration"));
        assert_eq!(closest("colour", known), None);
        assert_eq!(closest("x", known), None);
    }
}
