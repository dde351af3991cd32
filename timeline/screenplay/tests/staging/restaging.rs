use std::fs;

use cueline_screenplay::Prefer;
use cueline_timeline::document::{Document, Timing};
use cueline_timeline::seconds;
use serde_json::{Value, json};

use crate::{Project, span, talk};

fn staged() -> (Project, String) {
    let (project, text) = (Project::of_two(&[]), talk(&["Ann", "Bob"], 12, 4));
    project.stage(&text);
    (project, text)
}

impl Project {
    fn edit(&self, edit: impl FnOnce(&mut Document)) {
        let mut timeline = Document::open(self.path("talk.timeline.json")).unwrap();
        edit(&mut timeline);
        timeline.save().unwrap();
    }

    /// Sets a field of the last item that has begun by `time` on a track.
    fn set(&self, track: &str, time: f64, field: &str, value: Value) {
        let item = self.items(track).iter().rposition(|it| span(it)[0] <= time).unwrap();
        self.edit(|timeline| {
            let track = timeline.tracks().position(|it| it.value()["id"] == track).unwrap();
            let list = timeline.track(track).unwrap().list_name().to_owned();
            timeline.set(&format!("/tracks/{track}/{list}/{item}/{field}"), value).unwrap();
        });
    }

    fn add_marker(&self, time: f64) {
        let track = json!({ "id": "mine", "type": "signal", "markers": [{ "t": time, "action": "thunder" }] });
        self.edit(|it| _ = it.add_track(track).unwrap());
    }

    fn marker(&self) -> f64 {
        self.items("mine")[0]["t"].as_f64().unwrap()
    }
}

#[test]
fn a_rewritten_line_keeps_its_id_and_changes_only_what_is_near_it() {
    let (project, text) = staged();
    let tracks = ["lines", "camera", "Ann look", "Bob look", "Ann gestures", "Bob gestures"];
    let (before, [start, end]) = (tracks.map(|it| project.items(it)), project.line("Line 5"));
    project.stage(&text.replace("Line 5 ", "Line 5, as it is now, "));
    let longer = project.line("Line 5")[1] - end;
    assert!(
        longer > 0.5
            && project.items("lines").iter().zip(&before[0]).all(|(is, was)| is["id"] == was["id"])
    );
    for (track, before) in tracks.iter().zip(before) {
        let after = project.items(track);
        for item in before {
            let Timing { start: from, end: to, .. } = Timing::of(&item).unwrap();
            if to.unwrap() < seconds(start - 2.0) {
                assert!(after.contains(&item), "{item}");
            } else if from > seconds(end + 4.0) {
                assert!(
                    after.contains(&cueline_timeline::document::shifted(&item, seconds(longer))),
                    "{item}"
                );
            }
        }
    }
}

#[test]
fn edits_additions_deletions_and_comments_move_with_their_lines() {
    let (project, text) = staged();
    let [start, _] = project.line("Line 8");
    project.set("camera", start + 0.5, "camera/roll", 7.into());
    project.set("lines", start, "text", "Line 8, in other words.".into());
    project.add_marker(start + 0.4);
    let gesture = project.items("Ann gestures")[0]["id"].clone();
    project.edit(|it| {
        it.remove(&format!(
            "/tracks/{}/clips/0",
            it.tracks().position(|it| it.value()["id"] == "Ann gestures").unwrap()
        ))
        .unwrap()
    });
    fs::write(
        project.path("talk.timeline.json"),
        project.text().replace("\"roll\"", "/* Dutch */ \"roll\""),
    )
    .unwrap();

    project
        .stage(&format!("@Bob\nA new beginning, which takes a while to say.\n\n{text}"))
        .assert_clean();
    let [moved, _] = project.line("Line 8, in other words.");
    assert!(moved > start + 2.0 && (project.marker() - moved - 0.4).abs() < 1e-6);
    let shot = project.items("camera").into_iter().rfind(|it| span(it)[0] <= moved + 0.5).unwrap();
    assert!(shot["camera"]["roll"] == 7 && project.text().contains("/* Dutch */"));
    assert!(project.items("Ann gestures").iter().all(|it| it["id"] != gesture));
}

#[test]
fn time_that_was_inserted_stays_before_its_line() {
    let (project, text) = staged();
    let gap = || project.line("Line 7")[0] - project.line("Line 6")[1];
    let (at, before) = (project.line("Line 6")[1] + 0.1, gap());
    project.edit(|it| it.ripple(seconds(at), seconds(3.0)).unwrap());
    project.stage(&format!("@Bob\nA new beginning.\n\n{text}@Ann\nAnd a new end.")).assert_clean();
    assert!((gap() - before - 3.0).abs() < 1e-6);
}

#[test]
fn staging_an_unchanged_screenplay_changes_no_edit() {
    for seed in 0..6 {
        let ((project, text), mut luck) = (staged(), fastrand::Rng::with_seed(seed));
        for _ in 0..8 {
            project.edit(|it| {
                let track = luck.usize(..it.tracks().len());
                let count = it.track(track).unwrap().items().len();
                let item =
                    cueline_timeline::document::ItemAt { track, index: luck.usize(..count.max(1)) };
                let (time, by) =
                    (seconds(f64::from(luck.u8(..40))), seconds(f64::from(luck.i8(-9..9)) / 10.0));
                match luck.u8(..4) {
                    0 => it.ripple(time, by),
                    1 => it.move_items(&[item], by),
                    2 => it.remove_items(&[item]),
                    _ => it.split_item(item, time).map(drop),
                }
                .ok();
            });
        }
        let edited = project.text();
        assert_eq!(project.stage(&text).text(), edited, "seed {seed}");
    }
}

#[test]
fn a_conflict_writes_nothing_until_a_side_is_preferred() {
    for (prefer, kept) in [(Prefer::Timeline, "Mine."), (Prefer::Screenplay, "Line 3 again")] {
        let (project, text) = staged();
        project.set("lines", project.line("Line 3")[0], "text", "Mine.".into());
        project.add_marker(project.line("Line 9")[0] + 0.2);
        let rest = text.split_inclusive("\n\n").filter(|it| !it.contains("Line 9"));
        let (edited, text) =
            (project.text(), String::from_iter(rest).replace("Line 3", "Line 3 again"));

        let said = project.try_stage(&text, |_| {}).unwrap_err();
        for words in ["2 conflicts", "\"Mine.\"", "talk.timeline.json:", "no longer has"] {
            assert!(said.contains(words), "{said}");
        }
        assert_eq!(project.text(), edited);
        assert!(project.try_stage(&text, |it| it.prefer = Some(prefer)).unwrap().contains("Mine."));
        project.line(kept);
        assert_eq!(project.items("mine").len(), usize::from(prefer == Prefer::Timeline));
    }
}

#[test]
fn a_timeline_that_was_never_staged_keeps_its_tracks() {
    let project = Project::of_two(&[]);
    fs::write(project.path("talk.timeline.json"), r#"{ "name": "Mine", "duration": 2 }"#).unwrap();
    project.add_marker(1.0);
    project.stage(&talk(&["Ann", "Bob"], 4, 0)).assert_clean();
    assert!(project.marker() == 1.0 && project.text().contains("\"Mine\""));
    project.try_stage(&talk(&["Ann", "Bob"], 4, 0), |it| it.discards_edits = true).unwrap();
    assert!(project.items("mine").is_empty());
}

#[test]
fn the_first_version_of_the_record_still_serves() {
    let project = Project::of_two(&[]);
    let frozen = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/stored/v1");
    for name in ["talk.staging.json", "talk.timeline.json"] {
        fs::copy(frozen.join(name), project.path(name)).unwrap();
    }
    project.stage("BOB\nWait.\n\nANN\nWho is there?\n\nBOB\nA friend.");
    let ids = Vec::from_iter(project.items("lines").iter().map(|it| it["id"].clone()));
    assert_eq!(ids, ["talk-bob-wait", "talk-ann-who-goes-there", "talk-bob-a-friend"]);
    assert!((project.marker() - project.line("A friend")[0] - 0.5).abs() < 1e-6);
}

#[test]
fn branches_that_change_places_flow_as_in_a_fresh_staging() {
    let branch = |name: &str| format!("# {name}\n\nBOB\nI will {name}.\n\n[[go to end]]\n\n");
    let text = |names: [&str; 3]| {
        format!(
            "ANN\nWell?\n\n[[choice: A -> Pay | B -> Leave | C -> Fight]]\n\n{}",
            String::from_iter(names.map(branch))
        )
    };
    let flow = |project: &Project| {
        let mut items = project.items("flow");
        items.iter_mut().for_each(|it| it["id"] = Value::Null);
        items
    };
    let (again, fresh) = (Project::of_two(&[]), Project::of_two(&[]));
    again
        .stage(&text(["Pay", "Leave", "Fight"]))
        .stage(&text(["Fight", "Leave", "Pay"]))
        .assert_clean();
    assert_eq!(flow(&again), flow(fresh.stage(&text(["Fight", "Leave", "Pay"]))));
}

#[test]
fn time_that_was_removed_or_inserted_goes_once_with_its_line() {
    for is_removed in [true, false] {
        let ((project, text), fresh) = (staged(), Project::of_two(&[]));
        let [start, end] = project.line("Line 1 ");
        let (at, by) =
            if is_removed { (start - 0.1, start - end - 0.2) } else { (start + 0.5, 5.0) };
        project.edit(|it| it.ripple(seconds(at), seconds(by)).unwrap());
        let text =
            String::from_iter(text.split_inclusive("\n\n").filter(|it| !it.contains("Line 1 ")));
        project.stage(&text).assert_clean();
        assert_eq!(project.items("lines"), fresh.stage(&text).items("lines"));
    }
}

#[test]
fn a_line_that_was_moved_far_takes_no_other_with_it() {
    let (project, text) = staged();
    let [start, end] = project.line("Line 11");
    project.set("lines", start, "end", (0.25 + end - start).into());
    project.set("lines", start, "start", 0.25.into());
    project.stage(&format!("{text}@Ann\nOne more."));
    assert!(project.line("Line 11")[0] == 0.25 && project.line("One more")[0] > end);
}

#[test]
fn a_deleted_track_comes_back_only_with_what_is_new_and_a_new_id_keeps_edits() {
    let project = Project::of_two(&[]);
    project.stage("ANN\nHello there.\n\n[[marker: old]]\n\nBOB\nWell met.");
    project.edit(|it| {
        let track = it.tracks().position(|it| it.value()["id"] == "markers").unwrap();
        it.remove_track(track).unwrap();
    });
    project.set("lines", 3.0, "text", "Hi.".into());
    project.stage(
        "ANN [[id: hello]]\nHello there.\n\n[[marker: old]]\n\nBOB\nWell met.\n\n[[set: met]]",
    );
    assert_eq!(
        Vec::from_iter(project.items("markers").iter().map(|it| it["action"].clone())),
        ["setVariable"]
    );
    assert!(
        project.items("lines")[0]["id"] == "hello" && project.items("lines")[0]["text"] == "Hi."
    );
}

#[test]
fn time_that_is_inserted_at_a_cut_leaves_no_gap() {
    let (project, text) = staged();
    project
        .edit(|it| it.ripple(seconds(span(&project.items("camera")[3])[0]), seconds(2.0)).unwrap());
    project.stage(&format!("@Bob\nA new beginning.\n\n{text}")).assert_clean();
}
