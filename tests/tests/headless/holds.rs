//! Holds at the ends of nested timelines, and the ways out of a hold.

use cueline_engine::seconds;
use cueline_tests::Probe;
use cueline_tests::recipes::*;
use cueline_timeline::testing::{Headless, Laws};
use cueline_timeline::{Director, Sequencing, Subtitles};

/// 0 until two seconds, and then 9.
const STEP: &str = r#"{ "type": "property", "property": "transform.position.x",
    "keys": [{ "t": 0, "value": 0, "ease": "step" }, { "t": 2, "value": 9 }] }"#;

fn line(start: f64, text: &str) -> String {
    let end = start + 1.0;
    format!(
        r#"{{ "type": "dialogue", "lines": [{{ "start": {start}, "end": {end}, "text": "{text}" }}] }}"#
    )
}

/// Lines end and begin at two seconds, on tracks before and after that of a clip which holds then.
fn nested(clip: &str, hold: f64) -> Headless {
    let kid = timeline(
        1.0,
        &[&flow(&format!(r#"{{ "t": {hold}, "hold": "wait" }}"#)), &line(0.0, "kid")],
    );
    let [a, b, c, d] =
        [(1.0, "a"), (2.0, "b"), (1.0, "c"), (2.0, "d")].map(|(at, text)| line(at, text));
    play("", &timeline(4.0, &[STEP, &a, &b, &nesting(clip), &c, &d]), &kid)
}

const AT_TWO: [(&str, f64); 5] = [
    (r#""start": 2"#, 0.0),
    (r#""start": 1"#, 1.0),
    (r#""start": 1.5, "duration": 0.5"#, 0.5),
    (r#""start": 2, "clipIn": 0.5"#, 0.5),
    (r#""start": 1.5, "clipIn": 0.5, "loop": true"#, 0.0),
];

#[test]
fn a_scrub_or_seek_to_a_hold_at_either_end_of_a_clip_shows_what_play_does_and_then_holds() {
    let shown = |game: &Headless| {
        let lines = game.world().subtitles().into_iter().map(|it| it.text.to_string());
        (game.x("Stage"), lines.collect::<Vec<_>>())
    };
    for (clip, hold) in AT_TWO {
        let played = shown(nested(clip, hold).at(3.0));
        for seeks in [false, true] {
            let mut game = nested(clip, hold);
            let mut director = game.at(0.5).director("Stage").unwrap();
            _ = if seeks { director.seek(seconds(2.0)) } else { director.scrub(seconds(2.0)) };
            assert_eq!(shown(&game), played, "{clip}, seek: {seeks}");
            assert_eq!(
                game.at(1.0).status("Stage").unwrap().hold.as_deref(),
                Some("wait"),
                "{clip}"
            );
        }
        Laws::of(|| Ok(nested(clip, hold))).check().unwrap().assert_kept();
    }
}

#[test]
fn every_way_out_of_a_hold_leaves_the_values_that_were_showing() {
    let ways: [fn(&mut Headless); 4] = [
        |game| _ = game.director("Stage").unwrap().stop(),
        |game| _ = game.director("Stage").unwrap().restart().pause(),
        |game| _ = game.director("Stage").unwrap().pause().release(None, None),
        |game| {
            let stage = game.world().find("Stage").unwrap();
            game.world_mut().ecs_mut().remove_one::<Director>(stage).unwrap();
            game.world_mut().settle_directors();
        },
    ];
    let hold = flow(r#"{ "t": 2, "hold": "wait" }"#);
    for (way, leave) in ways.into_iter().enumerate() {
        let mut game = play(
            "",
            &timeline(4.0, &[STEP, &nesting(r#""start": 0"#)]),
            &timeline(3.0, &[STEP, &hold]),
        );
        leave(game.at(3.0));
        assert_eq!([game.at(4.0).x("Stage"), game.x("Stage/Kid")], [0.0; 2], "way {way}");
    }
}

#[test]
fn a_disabled_director_goes_on_showing_its_children_s_lines() {
    let mut game = play(
        "",
        &timeline(4.0, &[&nesting(r#""start": 0"#)]),
        &timeline(1.0, &[&line(0.0, "kid")]),
    );
    let [stage, kid] = ["Stage", "Stage/Kid"].map(|path| game.world().find(path).unwrap());
    game.at(0.5).world_mut().set_active(stage, false);
    assert_eq!(game.at(2.0).world().subtitles().len(), 1);
    game.world_mut().set_active(kid, false);
    assert_eq!(game.at(3.0).world().subtitles().len(), 0);
}
