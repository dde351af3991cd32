use cueline_timeline::seconds;

use crate::{Project, actor, span, talk};

#[test]
fn pauses_follow_punctuation_and_beats_and_dual_dialogue_overlaps() {
    let project = Project::of_two(&[]);
    project.stage("ANN\nOne--\n\nBOB\nTwo.\n\nANN\nThree...\n\nBOB\nFour.\n(beat)\nFive.\n\nANN\nSix, at some length.\n\nBOB ^\nSeven.\n\nBOB\nEight.");
    let gap = |one, other| project.line(other)[0] - project.line(one)[1];
    assert!(gap("One", "Two") < gap("Two", "Three") && gap("Two", "Three") < gap("Three", "Four"));
    assert!((gap("Four", "Five") - gap("Two", "Three") - 1.0).abs() < 0.011);
    assert!(gap("Six", "Seven") < -1.0 && gap("Six", "Eight") > 0.0);
    project.assert_clean();
}

#[test]
fn listeners_look_at_the_speaker_who_looks_at_the_one_addressed() {
    let project = Project::with(["Ann", "Bob", "Cy"].map(|it| actor(it, [0.0; 2], 0.0)).into());
    project.stage("ANN\nWho has the key?\n\nCY\nI have it here.\n\nANN\n(to Bob)\nYou owe me a coin.\n\nBOB\nThank you, Cy.");
    for (line, looks) in [
        ("Who", ["Cy", "Ann", "Ann"]),
        ("I have", ["Cy", "Cy", "Ann"]),
        ("You", ["Bob", "Ann", "Ann"]),
        ("Thank", ["Bob", "Cy", "Bob"]),
    ] {
        let time = project.line(line)[1] - 0.3;
        let at = |who: &str| {
            project
                .items(&format!("{who} look"))
                .into_iter()
                .rfind(|it| span(it)[0] < time)
                .unwrap()["at"]
                .clone()
        };
        assert_eq!(["Ann", "Bob", "Cy"].map(at), looks, "during `{line}`");
    }
}

#[test]
fn gestures_follow_parentheticals_and_never_repeat() {
    let project = Project::of_two(&[]);
    project.stage(&format!(
        "ANN\n(shrugging)\nWho knows?\n\nBOB\n(angrily)\nYou do!\n\nANN\n(bows)\nI do.\n\n{}",
        talk(&["Ann", "Bob"], 30, 1)
    ));
    let [ann, bob] = ["Ann", "Bob"].map(|it| {
        Vec::from_iter(project.items(&format!("{it} gestures")).iter().map(|it| it["clip"].clone()))
    });
    assert_eq!([&ann[0], &bob[0], &ann[1]], ["shrug", "angry", "bow"]);
    assert!(
        [ann, bob].iter().all(|it| it.len() > 6 && it.windows(2).all(|pair| pair[0] != pair[1]))
    );
    assert_eq!(project.items("Bob angry").len(), 4);
}

#[test]
fn actors_stay_on_their_marks_and_those_on_one_spot_form_a_group() {
    let apart = Project::of_two(&[]);
    let mut game = apart.stage(&talk(&["Ann", "Bob"], 3, 0)).game();
    game.run_for(seconds(3.0));
    assert_eq!(game.transform("Talk/Bob").unwrap().position.to_array(), [1.4, 0.0, 0.0]);

    for count in 2..=6 {
        let cast = &["A", "B", "C", "D", "E", "F"][..count];
        let project = Project::with(cast.iter().map(|it| actor(it, [3.0, 1.0], 40.0)).collect());
        let mut game = project
            .stage(&String::from_iter(
                cast.iter().map(|it| format!("{it}\nHere I am, as you asked.\n\n")),
            ))
            .game();
        game.run_for(seconds(0.5));
        let places = Vec::from_iter(
            cast.iter().map(|it| game.transform(&format!("Talk/{it}")).unwrap().position),
        );
        for one in &places {
            let nearest = places
                .iter()
                .filter(|it| *it != one)
                .map(|it| it.distance(*one))
                .fold(f32::MAX, f32::min);
            assert!((0.9..1.5).contains(&nearest), "{count}: {places:?}");
        }
        project.assert_clean();
    }
}
