//! The test kit: running until something happens, scripts, and golden files.

use cueline_engine::seconds;
use cueline_tests::Probe;
use cueline_tests::recipes::*;
use cueline_timeline::testing::{Golden, Headless, Script};

/// `bell` rings off the frame grid; a jump at 2 leads to `far`, a hold and the end.
fn errand() -> Headless {
    let items = flow(
        r#"{ "t": 1.507, "label": "near" }, { "t": 2, "label": "fork" }, { "t": 2, "jump": "far" },
        { "t": 3, "label": "never" }, { "t": 4, "label": "far" }, { "t": 5, "hold": "wait" }"#,
    );
    play("", &timeline(6.0, &[SLIDE, &items, &signal(r#"{ "t": 1.003, "action": "bell" }"#)]), "")
}

#[test]
fn each_wait_stops_on_its_instant_whatever_the_step() {
    for step in [1.0 / 60.0, 100.0] {
        let (mut game, limit) = (errand(), seconds(10.0));
        game.set_step(seconds(step));
        game.run_until_marker("bell", limit).unwrap();
        assert_eq!(game.playhead("Stage"), 1.003);
        game.run_until_label("Stage", "near", limit).unwrap();
        assert_eq!(game.playhead("Stage"), 1.507);
        game.run_until_label("Stage", "fork", limit).unwrap();
        assert_eq!(game.playhead("Stage"), 4.0);
        assert_eq!(game.run_until_held("Stage", limit).unwrap().hold.as_deref(), Some("wait"));
        game.director("Stage").unwrap().release(None, None);
        game.run_to_end("Stage", limit).unwrap();
        assert_eq!(game.world().clock().now(), seconds(4.0));
    }
}

#[test]
fn a_wait_that_runs_out_says_what_happened_instead() {
    let limit = seconds(4.0);
    let fault = errand().run_until_marker("bel", limit).unwrap_err().to_string();
    assert!(
        fault.contains("no marker `bel` fired within 4 s") && fault.contains("`bell`"),
        "{fault}"
    );
    let fault = errand().run_to_end("Stage", limit).unwrap_err();
    assert_eq!(fault.message(), "`Stage` did not finish within 4 s: it is held by `wait` at 5 s");
    assert!(errand().run_until_label("Stage", "never", limit).is_err(), "it was jumped over");
    assert!(errand().at(1.5).run_until_marker("bell", limit).is_err(), "it had fired already");
}

#[test]
fn a_script_runs_and_the_journal_is_kept() {
    let script = r#"[{ "at": 0.5, "op": "seek", "entity": "Stage", "value": "far" }, { "at": 0.75, "op": "dump" },
        { "at": 1, "op": "play", "entity": "Nobody" }, { "at": 2, "op": "release", "entity": "Stage" }]"#;
    let mut game = errand();
    game.set_step(seconds(9.0));
    game.run_script(Script::parse(script).unwrap());
    assert_eq!(story(&game, 0.0), "0 start, 0.5 jump far, 1.5 hold wait, 2 release wait");
    assert_eq!((game.world().clock().tick(), game.world().diagnostics().len()), (1, 1));
    assert_eq!(game.dumps()[0]["entities"][0]["director"]["time"], 4.25);
}

#[test]
fn a_golden_file_must_exist_and_only_serves_other_step_sizes_without_ticks() {
    let folder = tempfile::tempdir().unwrap();
    let (mut fine, mut coarse) = (errand(), errand());
    coarse.set_step(seconds(9.0));
    let (fine, coarse) = (fine.at(9.0).journal(), coarse.at(9.0).journal());
    for name in ["new/errand.txt", "errand.jsonl"] {
        let golden = Golden::new(folder.path().join(name)).updating(false);
        assert!(golden.check(&fine).unwrap_err().to_string().contains("CUELINE_UPDATE=1"));
        for (golden, serves_both) in [(golden.clone(), false), (golden.without_ticks(), true)] {
            golden.clone().updating(true).assert_matches(&fine);
            golden.assert_matches(&fine);
            assert_eq!(golden.check(&coarse).is_ok(), serves_both);
        }
    }
    let json = std::fs::read_to_string(folder.path().join("errand.jsonl")).unwrap();
    assert!(json.starts_with(r#"{"at":0"#) && json.lines().count() == 4, "{json}");
}

#[test]
fn a_golden_failure_shows_the_first_difference_among_its_neighbours() {
    let folder = tempfile::tempdir().unwrap();
    let golden = Golden::new(folder.path().join("errand.txt")).without_ticks();
    golden.clone().updating(true).assert_matches(&errand().at(2.5).journal());
    let fault = golden.updating(false).check(&errand().at(1.5).journal()).unwrap_err();
    let expected = r#"at line 3
            1 | 0 Stage start  timeline="main.timeline.json" t=0.0
            2 | 1.003 Stage marker bell  timeline="main.timeline.json" target="Stage" t=1.003
expected    3 | 2 Stage jump far  timeline="main.timeline.json" t=2.0
   found      | (nothing more)"#;
    assert!(fault.to_string().contains(expected), "{fault}");
}
