use cueline_engine::assets::Encoding;

use super::*;

fn parse(text: &str) -> Result<Screenplay, Diagnostic> {
    read(&Source::new("a.fountain".as_ref(), text.into(), Encoding::Utf8))
}

/// Each element as `kind: text`, and a line as `character (parenthetical): text`.
fn elements(text: &str) -> Vec<String> {
    let show = |Element { kind, text, .. }| match kind {
        Kind::Line(it) => {
            let marks =
                [(it.is_off_screen, " off"), (it.is_dual, " dual"), (it.continues, " more")];
            let marks = String::from_iter(marks.iter().filter(|it| it.0).map(|it| it.1));
            format!("{}{marks} ({}): {text}", it.character, it.parenthetical)
        }
        Kind::Note { is_in_speech } => {
            format!("{}: {text}", if is_in_speech { "Aside" } else { "Note" })
        }
        other => format!("{other:?}: {text}"),
    };
    parse(text).unwrap().elements.into_iter().map(show).collect()
}

const ALL: &str = "Title:\n\t_**The Toll**_\nAuthor: Nobody\n\nFADE IN:\n\n# Act one\n= They meet.\n\n\
    ext. bridge - day #1A#\n\nA troll waits.\nIt rains. [[sound: rain]]\n\n/* KNIGHT\n\nCut. */\n\
    TROLL (CONT'D)\n(softly)\nWho goes\nthere? [[Troll looks at Knight]]\n(beat)\nWell?\n\n\
    @McKay (V.O.) ^\nMe.\n\n!BANG\nGoes the gate.\n\n===\n\n.LATER\n\n...and so on.\n\nSMASH CUT TO:\n\n> Burn to white.\n\n> THE END <\n";

#[test]
fn every_kind_of_element_is_read() {
    assert_eq!(parse(ALL).unwrap().title.as_deref(), Some("The Toll"));
    assert_eq!(
        elements(ALL),
        [
            "Transition: FADE IN:",
            "Section: Act one",
            "Heading: ext. bridge - day",
            "Action: A troll waits.\nIt rains.",
            "Note: sound: rain",
            "Aside: Troll looks at Knight",
            "TROLL (softly): Who goes there?",
            "TROLL more (beat): Well?",
            "McKay off dual (): Me.",
            "Action: BANG\nGoes the gate.",
            "Heading: LATER",
            "Action: ...and so on.",
            "Transition: SMASH CUT TO:",
            "Transition: Burn to white.",
            "Centered: THE END",
        ]
    );
}

#[test]
fn line_ends_indents_and_padding_make_no_difference() {
    let padded = |before: &str, after: &str| {
        String::from_iter(ALL.lines().map(|it| format!("{before}{it}{after}")))
    };
    for text in [
        padded("", "\r\n"),
        padded("", "\r"),
        padded("", "  \n"),
        padded("\t", "\n"),
        padded("\u{a0} ", " \n"),
        format!("\n\n{ALL}"),
    ] {
        assert_eq!(elements(&text), elements(ALL), "{text:?}");
        assert_eq!(parse(&text).unwrap().title.as_deref(), Some("The Toll"), "{text:?}");
    }
}

#[test]
fn two_spaces_keep_a_speech_open_and_a_shout_is_no_name() {
    assert_eq!(elements("A\nOne.\n  \nTwo.\n  \nB\nThree."), ["A (): One. Two.", "B (): Three."]);
    assert_eq!(elements("CRASH!\nA pot falls."), ["Action: CRASH!\nA pot falls."]);
}

#[test]
fn emphasis_is_taken_out_and_other_marks_stay() {
    assert_eq!(
        emphasis::strip("I *did* **not** _see_ it"),
        ("I did not see it".into(), vec![2, 6, 10])
    );
    assert_eq!(emphasis::strip("_a *b* c_").0, "a b c");
    for kept in ["2 * 3 * 4", "f***ing snake_case_name", "*unclosed", "ends with \\"] {
        assert_eq!(emphasis::strip(kept).0, kept);
    }
    assert_eq!(emphasis::strip(r"\*69\*").0, "*69*");
}

#[test]
fn a_long_speech_is_cut_between_sentences_and_loses_no_word() {
    for speech in [
        "The river is high, and the bridge is down. ".repeat(9),
        "橋".repeat(400),
        "word ".repeat(80),
    ] {
        let lines = parse(&format!("A\n{speech}")).unwrap().elements;
        assert!(lines.iter().all(|it| (1..=LONGEST_LINE).contains(&it.text.chars().count())));
        assert!(!speech.contains('.') || lines.iter().all(|it| it.text.ends_with('.')));
        assert_eq!(
            String::from_iter(lines.iter().map(|it| it.text.replace(' ', ""))),
            speech.replace(' ', "")
        );
    }
}

#[test]
fn what_is_never_closed_is_an_error_at_its_start() {
    for text in ["A\nHi. [[one\n\n[[two]]", "A\nHi. /* gone"] {
        let fault = parse(text).err().unwrap();
        assert_eq!(fault.place().unwrap().line_and_column(), Some((2, 5)), "{fault}");
    }
}
