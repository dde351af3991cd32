//! Taking the marks of `*italics*`, `**bold**` and `_underlining_` out of text.

/// The plain text with single spaces, and where in it each emphasis begins, in order.
pub fn strip(marked: &str) -> (String, Vec<usize>) {
    let letters = Vec::from_iter(Vec::from_iter(marked.split_whitespace()).join(" ").chars());
    // Each run of marks that opens or closes an emphasis, by its first letter.
    let (mut paired, mut open, mut at) = (vec![None; letters.len()], [Vec::new(), Vec::new()], 0);
    while let Some(&letter) = letters.get(at) {
        let kind = ['*', '_'].iter().position(|&it| it == letter);
        let length = letters[at..].iter().take_while(|&&it| it == letter && kind.is_some()).count();
        let (before, after) = (at.checked_sub(1).map(|it| letters[it]), letters.get(at + length));
        if let Some(open) = kind.map(|it| &mut open[it]) {
            if let Some((start, run)) = open.pop_if(|_| before != Some(' ')) {
                (paired[start], paired[at]) = (Some((run, true)), Some((length, false)));
            } else if after.is_some_and(|&it| it != ' ')
                && !before.is_some_and(char::is_alphanumeric)
            {
                open.push((at, length));
            }
        }
        at += if letter == '\\' { 2 } else { length.max(1) };
    }

    let (mut plain, mut stresses, mut at) = (String::new(), Vec::new(), 0);
    while at < letters.len() {
        if let Some((length, opens)) = paired[at] {
            stresses.extend(opens.then_some(plain.len()));
            at += length;
            continue;
        }
        at += usize::from(letters[at] == '\\' && matches!(letters.get(at + 1), Some('*' | '_')));
        plain.push(letters[at]);
        at += 1;
    }
    (plain, stresses)
}
