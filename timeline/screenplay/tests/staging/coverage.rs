use cueline_timeline::seconds;
use serde_json::{Value, json};

use crate::{Project, actor, span, talk};

#[test]
fn any_talk_is_cut_by_the_rules() {
    for seed in 0..4 {
        let cast = &["Ann", "Bob", "Cy", "Di", "Ed"][..2 + seed as usize];
        let project = Project::with(cast.iter().map(|it| actor(it, [0.0; 2], 0.0)).collect());
        project.stage(&talk(cast, 14, seed)).assert_clean();
        let shots = project.items("camera");
        assert!(shots.len() > 6 && shots.iter().map(span).all(|[start, end]| end - start > 1.499));
        assert!(
            shots[0]["camera"]["size"] == "full"
                && shots[0]["camera"]["frame"].as_array().unwrap().len() == cast.len()
        );
    }
}

#[test]
fn it_goes_closer_matches_reverses_and_shows_the_listener_of_a_long_speech() {
    let project = Project::of_two(&[]);
    let long = "It was a long road, and a cold one, and there was nobody on it but me and the crows, all the way from the coast to here.";
    project.stage(&format!(
        "{}ANN\n{long}\n\nANN\nSo.\n\n{}",
        talk(&["Ann", "Bob"], 8, 5),
        talk(&["Ann", "Bob"], 8, 6)
    ));
    let shots = project.items("camera");
    let [start, end] = project.line("It was");
    assert!(shots.iter().any(
        |it| it["camera"]["frame"] == "Bob" && (start + 2.0..end - 1.0).contains(&span(it)[0])
    ));
    let closes =
        |shots: &[Value]| shots.iter().filter(|it| it["camera"]["size"] == "close").count();
    assert!(closes(&shots[..shots.len() / 3]) == 0 && closes(&shots[shots.len() * 2 / 3..]) > 2);
    let singles =
        Vec::from_iter(shots.iter().map(|it| &it["camera"]).filter(|it| it["frame"].is_string()));
    assert!(singles.windows(2).filter(|it| it[0]["size"] != it[1]["size"]).count() < 4);
}

#[test]
fn the_camera_keeps_to_the_side_that_no_wall_blocks() {
    for side in [1.0, -1.0] {
        let wall = json!({ "name": "Wall", "transform": { "position": [0, 3, 0.5 * side] }, "shape": { "size": [30, 6, 0.2] } });
        let project = Project::of_two(&[wall]);
        project.stage(&talk(&["Ann", "Bob"], 8, 2)).assert_clean();
        let mut game = project.game();
        for [start, end] in project.items("camera").iter().map(span) {
            game.run_until(seconds((start + end) / 2.0));
            assert!(f64::from(game.world().view().unwrap().position.z) * side < 0.0);
        }
    }
}

#[test]
fn a_seed_gives_its_own_take_and_always_the_same_one() {
    let take = |seed| {
        let project = Project::of_two(&[]);
        project.try_stage(&talk(&["Ann", "Bob"], 12, 3), |it| it.seed = Some(seed)).unwrap();
        (project.text(), project.items("camera"), project.items("lines"))
    };
    let takes = [1, 2, 3, 4].map(take);
    assert_eq!(takes[0].0, take(1).0);
    for (at, one) in takes.iter().enumerate() {
        assert!(takes[..at].iter().all(|other| one.1 != other.1 && one.2 == other.2), "take {at}");
    }
}
