//! Files as earlier releases saved them. They must keep opening, so never edit or remake them:
//! a new version of a format gets a folder of its own.

use std::fs;
use std::path::{Path, PathBuf};

use cueline_engine::Diagnostic;
use cueline_engine::journal::Entry;
use cueline_engine::snapshot::Snapshot;
use cueline_tests::Probe;
use cueline_timeline::document::Document;
use cueline_timeline::lint::check_paths;
use cueline_timeline::schema::{FileKind, track_styles};
use cueline_timeline::testing::{Golden, Headless, Script, state};
use cueline_timeline::{Subtitles, manifest};

/// A project with a file of every kind, and every kind of track.
const WHOLE: &str = "stored/v1/whole";

fn file(name: &str) -> PathBuf {
    Path::new(WHOLE).join(name)
}

fn json_files() -> impl Iterator<Item = PathBuf> {
    let paths = fs::read_dir(WHOLE).unwrap().map(|entry| entry.unwrap().path());
    paths.filter(|path| path.extension().unwrap() == "json")
}

fn open_toll(mut game: Headless) -> Result<Headless, Diagnostic> {
    manifest::read(game.world_mut(), WHOLE)?;
    game.spawn_scene(file("toll.scene.json")).map(|()| game)
}

fn toll_script() -> Script {
    Script::load(file("toll.script.json")).unwrap()
}

#[track_caller]
fn assert_journal(game: &Headless, frozen: impl AsRef<Path>) {
    assert!(game.world().diagnostics().is_empty(), "{:?}", game.world().diagnostics());
    Golden::new(frozen).updating(false).assert_matches(&game.journal());
}

/// What the journal does not show, from the wait for the French voice to the end.
#[track_caller]
fn assert_states(game: &mut Headless) {
    let heights = |game: &Headless| ["Hero/Arm", "Bridge/Bar"].map(|path| game.position(path)[1]);
    assert_eq!((heights(game.at(3.75)), game.x("Hero")), ([6.0, 2.0], 30.0));
    assert_eq!(game.position("Bridge/Lamp/Flame"), [0.0, 1.0, 0.0]);
    assert!(game.is_active("Bridge/Ghost") && game.x("Bridge/Lamp") == 3.0);
    let voices: Vec<_> = game.world().voices().map(|voice| voice.position.as_seconds()).collect();
    assert_eq!(voices, [0.25, 1.75]);

    assert_eq!((heights(game.at(6.5)), game.is_active("Bridge/Ghost")), ([1.0, 4.0], false));
    let options = game.status("Bridge").unwrap().options;
    assert_eq!(options.iter().map(|option| &option.text).collect::<Vec<_>>(), ["Oui", "Non"]);

    assert_eq!((game.at(11.0).x("Hero"), game.has("Bridge/Lamp")), (0.0, false));
    assert_eq!([game.value("Hero", "mood"), game.value("Hero", "torch.heat")], [2.0, 5.0]);
}

#[test]
fn version_1_has_every_kind_of_file_and_of_track_and_no_fault() {
    for kind in FileKind::ALL {
        assert!(json_files().any(|path| FileKind::of(path) == Some(*kind)), "{kind:?}");
    }
    let toll = Document::open(file("toll.timeline.json")).unwrap();
    let kinds = track_styles(Headless::new().world()).into_iter().map(|style| style.kind);
    for kind in kinds.filter(|it| !["attach", "look", "path", "reach", "time"].contains(&&**it)) {
        assert!(toll.tracks().any(|track| track.kind() == kind), "{kind}");
    }
    let report = check_paths([WHOLE]);
    assert!(report.is_clean(), "{:?}", report.findings());
}

#[test]
fn version_1_gives_its_journals() {
    let mut game = open_toll(Headless::new()).unwrap();
    game.set_script(toll_script());
    assert_states(&mut game);
    assert_journal(&game, file("toll.journal.jsonl"));

    let mut game = Headless::load("stored/v1/main.scene.json").unwrap();
    game.at(3.0).director("Stage").unwrap().release(None, None);
    assert_journal(game.at(9.0), "stored/v1/main.journal.jsonl");
}

#[test]
fn version_1_goes_on_from_a_snapshot_with_every_kind_of_track_under_way() {
    let mut game = open_toll(Headless::new()).unwrap();
    game.world_mut().restore(&Snapshot::open(file("voice.snapshot.json")).unwrap()).unwrap();
    game.set_script(toll_script().after(game.world().clock().now()));
    assert_states(&mut game);
    assert_journal(&game, file("voice.journal.jsonl"));
}

#[test]
fn a_newer_version_of_any_kind_of_file_is_refused_by_name() {
    let is_refusal = |fault: &Diagnostic| fault.message().contains("version 999 is newer");
    for path in json_files() {
        let newer =
            fs::read_to_string(&path).unwrap().replace(r#""version": 1"#, r#""version": 999"#);
        let faults = match FileKind::of(&path) {
            Some(FileKind::Script) => Vec::from_iter(Script::parse(r#"{ "version": 999 }"#).err()),
            _ if path.ends_with("voice.snapshot.json") => {
                let newer = newer.replacen(r#""version":1"#, r#""version":999"#, 1);
                let fault = serde_json::from_str::<Snapshot>(&newer).err();
                Vec::from_iter(fault.map(|fault| Diagnostic::error(fault.to_string())))
            }
            _ => {
                assert!(is_refusal(&Document::from_text(&path, &newer).unwrap_err()), "{path:?}");
                let mut game = Headless::new();
                game.add_file(&path, newer);
                let opened = open_toll(game);
                opened.map_or_else(|fault| vec![fault], |game| game.world().diagnostics().to_vec())
            }
        };
        assert!(faults.iter().any(is_refusal), "{path:?}: {faults:?}");
    }
}

#[test]
fn version_1_opens_whole_and_goes_on_from_its_snapshot() {
    let mut game = Headless::load("stored/v1/main.scene.json").unwrap();
    game.world_mut().restore(&Snapshot::open("stored/v1/held.snapshot.json").unwrap()).unwrap();
    assert!(game.world().diagnostics().is_empty(), "{:?}", game.world().diagnostics());
    assert_eq!((game.x("Stage/Hero"), game.has("Stage/Box")), (20.0, true));
    assert!(game.world().screen().is_input_locked && game.world().subtitles().len() == 1);

    game.director("Stage").unwrap().release(None, None);
    assert_eq!(
        game.at(9.0).journal().of_kind("@sequence").lines(),
        ["4.5 Stage end", "5 Stage end"]
    );
    assert_eq!((game.x("Stage/Hero"), game.has("Stage/Box")), (7.0, false));
}

/// Reverse, ping-pong, a crossfade with root motion, sockets, a contested child and effects.
fn motion() -> Headless {
    let mut game = Headless::load("stored/v1/motion/motion.scene.json").unwrap();
    game.set_script(motion_script());
    game
}

fn motion_script() -> Script {
    Script::load("stored/v1/motion/motion.script.json").unwrap()
}

#[test]
fn a_snapshot_of_each_version_goes_on_as_an_unbroken_run_does() {
    let frozen = Golden::new("stored/v1/motion/motion.journal.jsonl").without_ticks();
    // When it was frozen, an effect that a clip starts was left out of the journal.
    let was_told =
        |entry: &Entry| entry.text("director").is_some_and(|it| !it.starts_with("Walk/"));
    frozen.updating(false).assert_matches(&motion().at(7.0).journal().filter(was_told));
    let seen = |game: &Headless| {
        let world = game.world();
        let places = world.entities().map(|it| format!("{:.3?}", world.world_transform(it)));
        (Vec::from_iter(places), state(world)["entities"].take())
    };
    for name in [
        "v1/motion/early",
        "v1/motion/crossfade",
        "v1/motion/late",
        "v1/motion/ended",
        "v2/crossfade",
    ] {
        let snapshot = Snapshot::open(format!("stored/{name}.snapshot.json")).unwrap();
        let (saved_at, mut unbroken, mut resumed) = (snapshot.instant(), motion(), motion());
        resumed.world_mut().restore(&snapshot).unwrap();
        resumed.set_script(motion_script().after(saved_at));
        unbroken.run_until(saved_at);
        unbroken.world_mut().journal_mut().drain().for_each(drop);
        for later in [0.0, 0.25, 1.0, 7.0].map(|it| saved_at.as_seconds() + it) {
            assert_eq!(seen(resumed.at(later)), seen(unbroken.at(later)), "{name} at {later}");
        }
        assert_eq!(resumed.journal().lines(), unbroken.journal().lines(), "{name}");
        assert!(resumed.world().diagnostics().is_empty(), "{:?}", resumed.world().diagnostics());
    }
}

/// A staged screenplay with an edit, and the kinds of track that version 1 lacks. Its save is from the
/// middle of a hand-over.
#[test]
fn a_staged_project_gives_its_journal_and_goes_on_from_its_snapshot() {
    let load = || Headless::load("stored/v2/staged/main.scene.json").unwrap();
    let finish = |game: &mut Headless| {
        game.at(9.0).director("Stage").unwrap().release(None, Some("Leave".into()));
        game.at(20.0);
        let cup = game.world().find("Stage/Cup").unwrap();
        let holder = game.world().attached_to(cup).map(|it| game.world().path(it));
        assert_eq!(holder.as_deref(), Some("Stage/Bob/leftHand"));
        game.position("Stage/Bob")
    };
    let (mut unbroken, mut resumed) = (load(), load());
    let snapshot = Snapshot::open("stored/v2/staged/handover.snapshot.json").unwrap();
    resumed.world_mut().restore(&snapshot).unwrap();
    assert_eq!(finish(&mut resumed), finish(&mut unbroken));
    assert!(resumed.world().diagnostics().is_empty(), "{:?}", resumed.world().diagnostics());
    Golden::new("stored/v2/staged/main.journal.jsonl").assert_matches(&unbroken.journal());
}
