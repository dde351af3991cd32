use std::fs;

use cueline_timeline::seconds;
use cueline_timeline::testing::Laws;
use serde_json::json;

use crate::{Project, actor, span};

const TOLL: &str = "INT. HALL - DAY\n\nANN\nPay or go?\n\n[[choice toll: Pay up -> Paid]]\n[[choice: Leave -> Left]]\n\n\
    # Paid\n\n[[Bob gives the Coin to Ann]]\n[[set: paid = true]]\n[[go to end]]\n\n\
    # Left\n\n[[marker: sulk {\"much\": 2}]]\n[[Bob walks to Door]]\n[[Bob plays wave]]\n[[shot: close on Ann]]\n\nANN\nGood riddance.\n\nFADE OUT.\n";

fn hall() -> Project {
    Project::of_two(&[
        json!({ "name": "Coin", "shape": { "size": 0.05 } }),
        json!({ "name": "Door", "transform": { "position": [3, 1, -2.5] }, "shape": { "size": [1, 2, 0.1] } }),
    ])
}

#[test]
fn each_branch_of_a_choice_plays_its_own_directions() {
    let project = hall();
    project.stage(TOLL).assert_clean();
    for (option, paid) in [(0, true), (1, false)] {
        let mut game = project.game();
        game.set_step(seconds(0.25));
        let options = game.run_until_held("Talk", seconds(30.0)).unwrap().options;
        game.director("Talk").unwrap().release(Some("toll"), Some(options[option].value.clone()));
        game.run_to_end("Talk", seconds(60.0)).unwrap();
        let (world, bob) = (game.world(), game.transform("Talk/Bob").unwrap().position);
        assert_eq!(game.journal().markers(), [if paid { "setVariable" } else { "sulk" }]);
        let holder = world.attached_to(world.find("Talk/Coin").unwrap()).map(|it| world.path(it));
        assert_eq!(holder.is_some_and(|it| it.starts_with("Talk/Ann")), paid);
        assert_eq!(bob.distance([3.0, 0.0, -2.5].into()) < 0.8 && bob.y == 0.0, !paid, "{bob}");
    }
    let [start, end] = project.line("Good");
    let shot = project.items("camera").into_iter().rfind(|it| span(it)[0] <= start).unwrap();
    assert!(
        shot["camera"]["size"] == "close"
            && shot["camera"]["frame"] == "Ann"
            && span(&shot)[1] >= end
    );
    let scenes = project.items("screen");
    assert!(
        scenes[0]["name"] == "INT. HALL - DAY" && scenes[0]["transitionOut"]["color"] == "#000000"
    );
}

#[test]
fn what_is_staged_keeps_the_laws() {
    let project = hall();
    project.stage("BOB\nHere. [[Bob gives Coin to Ann]]\n");
    Laws::of(|| Ok(project.game())).check().unwrap().assert_kept();
}

#[test]
fn a_slip_names_its_line_and_the_likely_spelling_and_nothing_is_written() {
    let project = hall();
    for (slip, meant) in [
        ("BOBB\nHello.", "Bob"),
        ("[[Bob walks to Dor]]", "Door"),
        ("[[Bbo walks to Door]]", "Bob"),
        ("[[Bob wlaks to Door]]", "walks to"),
        ("[[Bob plays wav]]", "wave"),
        ("[[shot: clse on Bob]]", "close"),
        ("[[go to Strat]]", "Start"),
    ] {
        let said =
            project.try_stage(&format!("# Start\n\nANN\nHi.\n\n{slip}\n"), |_| {}).unwrap_err();
        assert!(
            said.contains("talk.fountain:6:1")
                && said.contains(&format!("did you mean `{meant}`?")),
            "{said}"
        );
        assert!(!project.path("talk.timeline.json").exists());
    }
}

#[test]
fn a_writers_own_notes_are_left_alone_and_doubtful_ones_are_pointed_out() {
    let project = hall();
    project.stage("ANN\nHi. [[TODO: better]] [[I think he looks at her here]] [[cut this?]]\n\nRADIO (V.O.)\nRain later.");
    for (text, warning) in [
        ("[[Bob dances]]", "is no direction"),
        ("[[soud: rain]]", "`sound`"),
        ("Bob\nHello.", "nobody speaks"),
    ] {
        let said = project.try_stage(&format!("ANN\nHi.\n\n{text}"), |_| {}).unwrap();
        assert!(said.contains(warning) && said.contains(":4:1"), "{said}");
    }
}

#[test]
fn a_slot_comes_before_an_entity_and_names_match_in_any_case() {
    let project = Project::with(Vec::new());
    let director = json!({ "name": "Talk", "director": { "timeline": "talk.timeline.json", "bindings": { "hero": "Player" } },
        "children": [actor("Hero", [9.0, 9.0], 0.0), actor("OldMan", [1.4, 0.0], -90.0)] });
    let scene = json!({ "entities": [actor("Player", [0.0; 2], 90.0), director] });
    fs::write(project.path("main.scene.json"), scene.to_string()).unwrap();
    project.stage("HERO\nGood day.\n\nOLD MAN\nIs it?").assert_clean();
    assert!(
        project.text().contains(r#""speakers": { "Hero": "$hero", "Old Man": "OldMan" }"#),
        "{}",
        project.text()
    );
}

#[test]
fn a_direction_that_could_be_misread_is_refused_or_pointed_out() {
    let project = hall();
    let stage = |note: &str| {
        project.try_stage(
            &format!("ANN\nWell?\n\n[[choice: Go -> Run]]\n\n# Run\n\n[[{note}]]"),
            |_| {},
        )
    };
    for note in [
        "set: coins += 1",
        "set: a = true, b = false",
        "go to end if choice = Run and paid",
        "go to end if coins >= many",
    ] {
        assert!(stage(note).is_err_and(|it| it.contains(":8:1")), "{note}");
    }
    for note in
        ["pause 2", "shot close on Ann", "Ann walks to Door: at once", "Ann looks at Bob in anger"]
    {
        assert!(stage(note).is_ok_and(|it| it.contains("stays a note")), "{note}");
    }
    assert_eq!(stage("goto end if choice = run"), Ok(String::new()));
    assert_eq!(project.items("flow")[3]["if"]["equals"], "Run");
}

#[test]
fn directions_come_where_they_are_written() {
    let project = hall();
    project.stage("ANN\nWait.\n[[pause: 3]]\nCome back.\n[[marker: bell]]\n\n[[shot: extreme close-up on Bob]]\n\nINT. HALL\n\nBOB\nNever.");
    assert!(project.line("Come")[0] - project.line("Wait")[1] > 3.0);
    assert!(project.items("markers")[0]["t"].as_f64().unwrap() > project.line("Come")[1]);
    let chosen =
        project.items("camera").into_iter().filter(|it| it["camera"]["size"] == "extremeClose");
    let [[start, end]] = Vec::from_iter(chosen.map(|it| span(&it)))[..] else {
        panic!("not one shot")
    };
    assert!(
        project.line("Come")[1] < start
            && start < project.line("Never")[0]
            && project.line("Never")[1] <= end
    );
}

#[test]
fn an_actor_is_in_one_place_where_branches_meet() {
    let project = hall();
    project.stage("ANN\nWell?\n\n[[choice: Go -> Far | Stay -> Near]]\n\n# Far\n\n[[Ann walks to Door]]\n[[go to Both]]\n\n# Near\n\nBOB\nGood.\n\n# Both\n\nANN\nHere.");
    let places = ["Far", "Near"].map(|option| {
        let mut game = project.game();
        game.set_step(seconds(0.25));
        game.run_until_held("Talk", seconds(30.0)).unwrap();
        game.director("Talk").unwrap().release(None, Some(option.into()));
        game.run_to_end("Talk", seconds(60.0)).unwrap();
        game.transform("Talk/Ann").unwrap().position
    });
    assert!(places[0].distance(places[1]) < 0.01, "{places:?}");
}

#[test]
fn a_walk_goes_round_scenery_and_over_a_rug() {
    let thing = |name: &str, z: f64, size: [f64; 3], heading: f64| {
        let transform = json!({ "position": [1.4, size[1] / 2.0, z], "rotation": [0, heading, 0] });
        json!({ "name": name, "transform": transform, "shape": { "size": size } })
    };
    for (height, heading) in [(0.02, 0.0), (0.8, 0.0), (0.8, 30.0), (2.5, -70.0)] {
        let mark = json!({ "name": "Mark", "transform": { "position": [1.4, 0, -6] } });
        let project = Project::of_two(&[thing("Table", -3.0, [2.0, height, 1.0], heading), mark]);
        project.stage("[[Bob walks to Mark]]\n");
        let mut game = project.game();
        let table = game.transform("Talk/Table").unwrap().to_affine().inverse();
        let gaps = (0..200).map(|_| {
            game.run_for(seconds(0.1));
            let bob = game.transform("Talk/Bob").unwrap().position;
            let own = table.transform_point3(bob).abs();
            (own.x - 1.0).max(own.z - 0.5)
        });
        let gap = gaps.fold(f32::MAX, f32::min);
        assert!(if height < 0.1 { gap < 0.0 } else { gap > 0.15 }, "{height} {heading}: {gap}");
        let bob = game.transform("Talk/Bob").unwrap().position;
        assert!(bob.distance([1.4, 0.0, -6.0].into()) < 0.01, "{bob}");
    }
}
