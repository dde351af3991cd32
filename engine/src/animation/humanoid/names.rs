//! What a joint's name says about it, in any of the usual conventions.

/// Words that mark a joint which steers or tips a bone, and is not one itself.
const HELPERS: [&str; 14] = [
    "ik",
    "pole",
    "target",
    "twist",
    "roll",
    "control",
    "ctrl",
    "mch",
    "tweak",
    "end",
    "nub",
    "socket",
    "slot",
    "metacarpal",
];

#[derive(Clone, Default)]
pub struct Name {
    /// 0 for the left, and 1 for the right.
    pub side: Option<usize>,
    pub is_helper: bool,
    /// The last digit in it. Biped only numbers its fingers, from the thumb at 0.
    pub number: Option<char>,
    /// Its words run together in lower case, without the side, numbers or a prefix.
    letters: String,
}

impl Name {
    pub fn parse(written: &str) -> Self {
        let mut name =
            Self { number: written.chars().rfind(char::is_ascii_digit), ..Self::default() };
        for word in words(written.rsplit([':', '|']).next().unwrap_or_default()) {
            let sides = [("left", "l"), ("right", "r")].into_iter().enumerate();
            let mut sided = sides.filter_map(|(side, (long, short))| {
                Some((side, word.strip_prefix(long).or((word == short).then_some(""))?))
            });
            let (side, rest) = sided.next().map_or((None, &*word), |(side, it)| (Some(side), it));
            name.side = name.side.or(side);
            name.is_helper |= HELPERS.contains(&rest);
            name.letters += rest;
        }
        // A thumb's metacarpal is its first bone. Those of the fingers lie inside the palm.
        name.is_helper &= !name.letters.ends_with("thumbmetacarpal");
        name
    }

    pub fn has(&self, words: &[&str]) -> bool {
        words.iter().any(|word| self.letters.contains(word))
    }

    pub fn is_like(&self, other: &Self) -> bool {
        self.side == other.side && self.letters == other.letters
    }

    /// Which finger it is, from the thumb at 0.
    pub fn finger(&self) -> Option<usize> {
        let words = [&["thumb"][..], &["index"], &["middle"], &["ring"], &["little", "pinky"]];
        words.iter().rposition(|words| self.has(words))
    }
}

/// `LeftUpLeg`, `upper_leg.L` and `LThigh01` are split at marks, numbers and changes of case.
fn words(name: &str) -> Vec<String> {
    let (letters, mut words) = (Vec::from_iter(name.chars()), vec![String::new()]);
    for (at, letter) in letters.iter().enumerate() {
        let is_lower = |at: usize| letters.get(at).is_some_and(|it| it.is_lowercase());
        let begins = letter.is_uppercase() && (is_lower(at.wrapping_sub(1)) || is_lower(at + 1));
        if begins || !letter.is_alphabetic() {
            words.push(String::new());
        }
        if let Some(word) = words.last_mut().filter(|_| letter.is_alphabetic()) {
            word.extend(letter.to_lowercase());
        }
    }
    words
}
