//! Files as earlier releases saved them. They must keep opening, so never edit or remake them:
//! a new version of a format gets a folder of its own.

use cueline_engine::snapshot::Snapshot;
use cueline_tests::Probe;
use cueline_timeline::Subtitles;
use cueline_timeline::testing::Headless;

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
