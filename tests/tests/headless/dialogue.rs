//! Lines, their subtitles and their voices.

mod languages;
mod overrun;
mod pace;
mod translation;

use cueline_engine::overlay::Mark;
use cueline_engine::{Time, seconds};
use cueline_tests::recipes::{flow, nesting, story};
use cueline_tests::{Probe, try_scene};
use cueline_timeline::builder::{DialogueTrack, Line, TimelineBuilder};
use cueline_timeline::testing::Headless;
use cueline_timeline::{Director, DirectorHandle, Sequencing, SubtitleStyle, Subtitles};

/// A sound of so many milliseconds.
pub fn speech(milliseconds: usize) -> Vec<u8> {
    crate::audio::wav(1000, 1, vec![0.5; milliseconds])
}

fn lines(lines: &str) -> String {
    format!(r#"{{ "type": "dialogue", "name": "talk", "lines": [{lines}] }}"#)
}

/// `Stage` plays `tracks` for 6 s with the table `strings`, and has a child, `Kid`. The sounds
/// `1.wav` to `4.wav` last that many seconds.
fn talk_with(tracks: &[&str], strings: &str, kid: &[&str]) -> Headless {
    let mut game = Headless::new();
    (1..=4).for_each(|length| game.add_file(format!("{length}.wav"), speech(length * 1000)));
    let main = format!(
        r#"{{ "duration": 6, "strings": "talk.strings.json", "tracks": [{}] }}"#,
        tracks.join(", ")
    );
    let kid = format!(r#"{{ "duration": 4, "tracks": [{}] }}"#, kid.join(", "));
    let strings = format!(r#"{{ "languages": {{ {strings} }} }}"#);
    let entities = r#"[{ "name": "Stage", "director": { "timeline": "main.timeline.json" },
        "children": [{ "name": "Kid" }] }]"#;
    let files = [
        ("main.timeline.json", &*main),
        ("kid.timeline.json", &kid),
        ("talk.strings.json", &strings),
    ];
    try_scene(game, entities, &files).unwrap()
}

fn talk(tracks: &[&str]) -> Headless {
    talk_with(tracks, "", &[])
}

trait Audience {
    fn stage(&mut self) -> DirectorHandle<'_>;
    /// The subtitles, as `Speaker: text | text`.
    fn said(&self) -> String;
    /// The voices, as `file@seconds`.
    fn heard(&self) -> String;
    fn save(&mut self, path: &str, text: &str);
}

impl Audience for Headless {
    fn stage(&mut self) -> DirectorHandle<'_> {
        self.director("Stage").unwrap()
    }

    fn said(&self) -> String {
        let lines = self.world().subtitles().into_iter().map(|line| match line.speaker {
            Some(speaker) => format!("{speaker}: {}", line.text),
            None => line.text.to_string(),
        });
        lines.collect::<Vec<_>>().join(" | ")
    }

    fn heard(&self) -> String {
        let voices = self.world().voices();
        let voices = voices.map(|it| format!("{}@{}", it.playback.label, it.position.as_seconds()));
        voices.collect::<Vec<_>>().join(" ")
    }

    fn save(&mut self, path: &str, text: &str) {
        self.add_file(path, text);
        assert!(self.world_mut().reload(path).unwrap());
        self.app_mut().step_simulation(Time::ZERO);
    }
}

const TWO: &str = r#"{ "start": 2, "end": 4, "text": "Me" },
    { "start": 1, "end": 3, "id": "who", "speaker": "Keeper", "text": "Who?", "voice": "2.wav" }"#;

#[test]
fn a_line_is_shown_heard_and_journaled_from_its_start_up_to_its_end() {
    let mut game = talk(&[&lines(TWO)]);
    assert_eq!(game.at(0.5).said(), "");
    assert_eq!(game.at(1.0).said(), "Keeper: Who?");
    assert_eq!(game.at(2.5).heard(), "2.wav@1.5");
    assert_eq!(&*game.world().voices().next().unwrap().playback.bus, "voice");
    assert_eq!((game.at(3.0).said(), game.heard()), ("Me".into(), String::new()));
    assert_eq!(story(game.at(5.0), 0.5), "1 line begin, 2 line begin, 3 line end, 4 line end");
    let first = game.journal().of_kind("@line").entries()[0].to_json();
    assert_eq!([&first["item"], &first["speaker"], &first["text"]], ["who", "Keeper", "Who?"]);
}

#[test]
fn subtitles_come_in_order_of_start_however_the_playhead_got_there() {
    let kid = lines(r#"{ "start": 0.5, "end": 4, "text": "Kid" }"#);
    let make = || talk_with(&[&lines(TWO), &nesting(r#""start": 1"#)], "", &[&kid]);
    let mut games = [make(), make(), make(), make(), make()];
    games[0].at(2.5);
    games[1].stage().seek(seconds(2.5));
    games[2].at(3.5).stage().scrub(seconds(2.5));
    games[3].at(4.5).stage().set_speed(-1.0);
    games[3].at(6.5);
    let snapshot = games[0].world_mut().snapshot().unwrap();
    games[4].world_mut().restore(&snapshot).unwrap();
    for game in &games {
        assert_eq!(game.said(), "Keeper: Who? | Kid | Me");
    }
}

#[test]
fn nothing_is_said_after_a_stop_a_skip_a_mute_or_a_despawn() {
    let endings: [fn(&mut Headless); 4] = [
        |game| _ = game.stage().stop(),
        |game| _ = game.stage().skip(),
        |game| _ = game.stage().set_muted("talk", true),
        |game| {
            let stage = game.stage().entity();
            game.world_mut().despawn(stage);
            game.world_mut().settle_directors();
        },
    ];
    for end in endings {
        let mut game = talk(&[&lines(TWO)]);
        end(game.at(2.5));
        assert_eq!(game.said() + &game.heard(), "");
    }
}

#[test]
fn a_disabled_childs_lines_are_left_out_until_it_comes_back() {
    let kid = lines(
        r#"{ "start": 0, "end": 1, "text": "never" },
           { "start": 1, "end": 4, "text": "late", "voice": "3.wav" }"#,
    );
    let switch =
        r#"{ "type": "activation", "target": "Kid", "spans": [{ "start": 2, "end": 3 }] }"#;
    let mut game = talk_with(&[switch, &nesting(r#""start": 0"#)], "", &[&kid]);
    assert_eq!(game.at(1.5).said() + &game.heard(), "");
    assert_eq!((game.at(2.5).said(), game.heard()), ("late".into(), "3.wav@1.5".into()));
    assert_eq!(game.at(3.5).said() + &game.heard(), "");
    let told = game.at(5.0).journal().of_kind("@line").lines();
    assert_eq!(told, ["2 Stage/Kid line begin", "3 Stage/Kid line end"]);
}

#[test]
fn a_reloaded_line_reads_anew_at_once() {
    let mut game = talk(&[&lines(TWO)]);
    let main = format!(r#"{{ "tracks": [{}] }}"#, lines(&TWO.replace("Who?", "Halt!")));
    game.at(1.5).save("main.timeline.json", &main);
    assert_eq!((game.said(), game.heard()), ("Keeper: Halt!".into(), "2.wav@0.5".into()));
}

#[test]
fn a_malformed_line_is_reported_and_one_with_a_missing_voice_is_still_shown() {
    let mut game = talk(&[&lines(
        r#"{ "start": 2, "end": 1, "text": "backward" }, { "start": 0, "text": "endless" },
           { "start": 0, "end": 2, "text": "mute", "voice": "gone.wav" }"#,
    )]);
    let faults = game.world().diagnostics();
    let causes = ["ends before it starts", "`end` is missing", "cannot find the sound `gone.wav`"];
    assert_eq!(faults.len(), 3, "{faults:#?}");
    assert!(causes.iter().all(|cause| faults.iter().any(|it| it.message().contains(cause))));
    assert_eq!(game.at(1.5).said(), "mute");
}

#[test]
fn the_engine_draws_lines_and_options_unless_the_game_does() {
    let ask =
        flow(r#"{ "t": 2, "hold": "ask", "options": [{ "text": "Yes" }, { "text": "No" }] }"#);
    let mut game = talk(&[&lines(TWO), &ask]);
    let drawn = |game: &Headless| match game.world().overlay().marks() {
        [Mark::Column(column)] => {
            column.rows().iter().map(|row| row.1.content.to_string()).collect()
        }
        _ => Vec::new(),
    };
    assert_eq!(drawn(game.at(3.0)), ["Keeper", "Who?", "1.  Yes", "2.  No"]);
    game.world_mut().resource_or_default::<SubtitleStyle>().draws_lines = false;
    assert_eq!(drawn(game.at(3.5)), ["1.  Yes", "2.  No"]);
    game.world_mut().resource_or_default::<SubtitleStyle>().draws_options = false;
    assert!(game.at(4.0).world().overlay().marks().is_empty());
    assert_eq!(game.said(), "Keeper: Who?");
}

#[test]
fn a_selection_lasts_only_as_long_as_its_hold() {
    let options = r#""options": [{ "text": "Yes" }, { "text": "No" }]"#;
    let holds =
        format!(r#"{{ "t": 1, "hold": "a", {options} }}, {{ "t": 1, "hold": "b", {options} }}"#);
    let mut game = talk(&[&flow(&holds)]);
    let selected = |game: &Headless| game.status("Stage").unwrap().selected_option;
    game.at(2.0).stage().select_option(Some(2));
    assert_eq!(selected(&game), None);
    game.stage().select_option(Some(1));
    assert_eq!(selected(game.at(3.0)), Some(1));
    game.stage().release(None, None);
    assert_eq!(selected(game.at(4.0)), None);
}

#[test]
fn a_built_line_has_every_field() {
    let mut game = talk_with(&[], r#""fr": { "hi": "Salut" }"#, &[]);
    let line = Line::new(0.0..1.0, "Hi").id("hi").speaker("Ana").voice("3.wav").holding();
    let timeline = TimelineBuilder::new("built", 2.0).strings("talk.strings.json");
    let timeline = timeline.track(DialogueTrack::new().line(line)).build(game.world_mut()).unwrap();
    game.world_mut().set_language("fr");
    game.world_mut().play(Director::new(timeline), None);
    assert_eq!((game.at(2.5).said(), game.heard()), ("Ana: Salut".into(), "3.wav@2.5".into()));
}
