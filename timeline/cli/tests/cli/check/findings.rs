//! Each kind of finding fires, and goes when its fault is mended.

use cueline_timeline::lint::{Lint, Report};

/// `Ruin` plays `a`, which lasts 5 s. `Lift` has a director of its own, which plays `b`.
const SCENE: &str = r#"{ "entities": [{ "name": "Hero" },
  { "name": "Ruin", "director": { "timeline": "a.timeline.json", "bindings": {} }, "children": [
    { "name": "Door", "animator": { "clips": [{ "name": "swing", "clip": "c.anim.json" }] } },
    { "name": "Lift", "director": { "timeline": "b.timeline.json", "playing": false } }] }] }"#;
const OPEN: &str = r#"{ "type": "signal", "markers": [
    { "t": 3, "action": "setVariable", "params": { "name": "open", "value": true } }] }"#;
const DRIVE_LIFT: &str =
    r#"{ "type": "control", "target": "Lift", "clips": [{ "start": 0, "subdirector": true }] }"#;
const RISE: &str = r#"{ "type": "property", "target": "Door", "property": "transform.position.y",
    "keys": [{ "t": 0, "value": 1 }] }"#;

#[derive(Clone)]
struct Case {
    files: Vec<(&'static str, String)>,
    given: &'static str,
}

fn timeline(tracks: &str) -> String {
    format!(r#"{{ "duration": 5, "tracks": [{tracks}] }}"#)
}

/// The scene, with these tracks in `a`.
fn case(tracks: &str) -> Case {
    Case { files: Vec::new(), given: "main.scene.json" }
        .with("main.scene.json", SCENE)
        .with("a.timeline.json", &timeline(tracks))
        .with("b.timeline.json", &timeline(""))
        .with("c.anim.json", r#"{ "tracks": [] }"#)
}

fn flow(items: &str) -> String {
    format!(r#"{{ "type": "flow", "items": [{items}] }}"#)
}

fn marker(target: &str, fields: &str) -> String {
    format!(r#"{{ "type": "signal", "target": "{target}", "markers": [{{ "t": 1, {fields} }}] }}"#)
}

impl Case {
    fn with(mut self, name: &'static str, text: &str) -> Self {
        self.files.retain(|(other, _)| *other != name);
        self.files.push((name, text.to_owned()));
        self
    }

    fn child(self, tracks: &str) -> Self {
        self.with("b.timeline.json", &timeline(tracks))
    }

    /// Changes the first `from` in the first file that has one.
    #[track_caller]
    fn edit(mut self, from: &str, to: &str) -> Self {
        let (_, text) = self.files.iter_mut().find(|(_, text)| text.contains(from)).expect(from);
        *text = text.replacen(from, to, 1);
        self
    }

    fn only(self, given: &'static str) -> Self {
        Self { given, ..self }
    }

    fn report(&self) -> Report {
        let lint = Lint::new().with_file("set/v.wav", crate::tools::wav(8000, [0; 8000]));
        let add =
            |lint: Lint, (name, text): &(_, String)| lint.with_file(format!("set/{name}"), &**text);
        self.files.iter().fold(lint, add).check([format!("set/{}", self.given)])
    }

    #[track_caller]
    fn is_clean(&self) {
        assert!(self.report().is_clean(), "{:#?}", self.report().findings());
    }

    /// There is just one finding. `at` is its file's first letter and its pointer.
    #[track_caller]
    fn finds(self, code: &str, at: &str, says: &str) -> Self {
        let report = self.report();
        let [finding] = report.findings() else { panic!("{:#?}", report.findings()) };
        let json = finding.to_json();
        let place =
            format!("{}{}", &json["file"].as_str().unwrap()[4..5], finding.pointer().unwrap());
        assert_eq!((finding.code(), place.as_str()), (code, at), "{finding}");
        assert!(finding.to_string().contains(says), "{finding}");
        assert!(json["line"].is_u64() && json["column"].is_u64() && json["help"].is_string());
        assert!(include_str!("../../../../../docs/rules.md").contains(&format!("| `{code}` |")));
        self
    }

    #[track_caller]
    fn mend(self, from: &str, to: &str) -> Self {
        self.clone().edit(from, to).is_clean();
        self
    }
}

#[test]
fn missing_targets_of_tracks_shots_and_params() {
    case(&RISE.replace("Door", "Dor"))
        .finds("lost-target", "a/tracks/0/target", "a child `Door`")
        .mend("\"Dor\"", "\"Door\"")
        .mend("\"target\"", "\"muted\": true, \"target\"");
    case(r#"{ "type": "camera", "shots": [{ "start": 0, "end": 1, "camera": { "lookAt": "Lft" } }] }"#)
        .finds("lost-target", "a/tracks/0/shots/0/camera", "`Lift`")
        .mend("Lft", "Lift");
    case(&marker("", r#""action": "aim", "params": "Lft""#))
        .with("actions.json", r#"[{ "name": "aim", "params": { "x-target": true } }]"#)
        .finds("lost-target", "a/tracks/0/markers/0/params", "`Lift`")
        .mend("Lft", "Lift");
}

#[test]
fn a_target_may_lie_in_any_instance_that_is_spawned() {
    let spawns = r#"{ "type": "control", "clips": [{ "start": 0, "duration": 1, "prefab": "p.prefab.json" },
        { "start": 2, "prefab": "q.prefab.json" }] }"#;
    case(&format!("{spawns}, {}", RISE.replace("Door", "Fx/Sparc")))
        .with("p.prefab.json", r#"{ "root": { "name": "Fx", "children": [{ "name": "Spark" }] } }"#)
        .with("q.prefab.json", r#"{ "root": { "name": "Fx", "children": [{ "name": "Smoke" }] } }"#)
        .finds("lost-target", "a/tracks/1/target", "Fx/Sparc")
        .mend("Sparc", "Spark")
        .mend("Sparc", "Smoke");
}

#[test]
fn siblings_of_one_name_matter_where_a_path_passes_them() {
    let twin = (r#""children": ["#, r#""children": [{ "name": "Door", "id": "x" },"#);
    case("").edit(twin.0, twin.1).is_clean();
    case(RISE)
        .edit(twin.0, twin.1)
        .finds("ambiguous-target", "a/tracks/0/target", "more than one `Door`")
        .mend(r#""Door", "id""#, r#""Hatch", "id""#);
    case("")
        .edit(r#"{ "name": "Hero" }"#, r#"{ "name": "Hero" }, { "name": "Hero" }"#)
        .edit("{}", r#"{ "hero": "Hero" }"#)
        .finds("ambiguous-target", "m/entities/2/director", "top of the scene")
        .mend("Hero", "Twin");
}

#[test]
fn missing_clips() {
    case(
        r#"{ "type": "animation", "target": "Door", "clips": [{ "start": 0, "clip": "swnig" }] }"#,
    )
    .finds("missing-clip", "a/tracks/0/clips/0/clip", "`swing`?")
    .mend("swnig", "swing");
    case(&marker("Door", r#""action": "engine.playClip", "params": { "clip": "swnig" }"#))
        .finds("missing-clip", "a/tracks/0/markers/0", "`swing`?")
        .mend("swnig", "swing");
}

#[test]
fn missing_and_ambiguous_assets() {
    case(r#"{ "type": "audio", "cues": [{ "t": 0, "clip": "w.wav" }] }"#)
        .finds("missing-asset", "a/tracks/0/cues/0/clip", "`v.wav`?")
        .mend("w.wav", "v.wav");
    let prefab = r#"{ "id": "dust", "root": { "name": "Dust" } }"#;
    case(r#"{ "type": "control", "clips": [{ "start": 0, "prefab": "dust" }] }"#)
        .with("p.prefab.json", prefab)
        .with("q.prefab.json", prefab)
        .finds("ambiguous-id", "a/tracks/0/clips/0/prefab", "q.prefab.json")
        .mend(r#""id": "dust""#, r#""id": "grit""#);
}

#[test]
fn missing_labels() {
    let label = r#"{ "t": 4, "label": "finale" }"#;
    case(&flow(&format!(r#"{{ "t": 1, "jump": "finlae" }}, {label}"#)))
        .finds("no-such-label", "a/tracks/0/items/0", "`finale`?")
        .mend("finlae", "finale");
    case(&marker("Lift", r#""action": "director.seek", "params": { "to": "finlae" }"#))
        .child(&flow(label))
        .finds("no-such-label", "a/tracks/0/markers/0", "`finale`?")
        .mend("finlae", "finale")
        .mend("finlae", "2.5");
}

#[test]
fn missing_translations_even_in_a_drivers_table() {
    let table =
        r#"{ "languages": { "fr": { "hi": "Salut" }, "fr-CA": {}, "de": { "ho": "Hallo" } } }"#;
    let texts = [
        (
            r#"{ "type": "dialogue", "lines": [{ "id": "hi", "start": 0, "end": 1, "text": "Hi" }] }"#,
            "lines",
        ),
        (
            r#"{ "type": "screen", "scenes": [{ "id": "hi", "start": 0, "end": 1, "title": "Hi" }] }"#,
            "scenes",
        ),
        (
            &flow(
                r#"{ "t": 1, "hold": "h", "variable": "v", "options": [{ "id": "hi", "text": "Hi" }] }"#,
            ),
            "items",
        ),
    ];
    for (track, list) in texts {
        case(DRIVE_LIFT)
            .edit("\"duration\"", r#""strings": "s.strings.json", "duration""#)
            .child(track)
            .with("s.strings.json", table)
            .finds("missing-translation", &format!("b/tracks/0/{list}/0"), "into `de`\n")
            .mend("\"ho\"", "\"hi\"");
    }
}

#[test]
fn unknown_names_and_wrong_types() {
    let slips = [
        ("position.y", "positon.y", "unknown-property", "a/tracks/0/property"),
        ("\"value\": 1", "\"value\": [1]", "wrong-type", "a/tracks/0/keys/0/value"),
        ("\"t\": 0", "\"t\": true", "wrong-type", "a/tracks/0/keys/0/t"),
        ("\"keys\"", "\"kyes\"", "unknown-field", "a/tracks/0/kyes"),
        ("\"property\",", "\"propety\",", "unknown-track", "a/tracks/0/type"),
        ("transform.position.y", "light.range", "unfit-track", "a/tracks/0/target"),
        ("\"t\": 0,", "\"id\": \"k\",", "malformed", "a/tracks/0/keys/0"),
        ("\"duration\"", "\"version\": 2, \"duration\"", "newer-version", "a/version"),
    ];
    for (right, wrong, code, at) in slips {
        case(RISE).edit(right, wrong).finds(code, at, "").mend(wrong, right);
    }
}

#[test]
fn unknown_actions_and_wrong_params_given_a_list() {
    let actions =
        r#"[{ "name": "pay", "params": { "properties": { "coins": { "type": "integer" } } } }]"#;
    let misspelt = case(&marker("", r#""action": "pya""#));
    misspelt.is_clean();
    misspelt
        .with("actions.json", actions)
        .finds("unknown-action", "a/tracks/0/markers/0", "`pay`?")
        .mend("pya", "pay");
    case("")
        .with("actions.json", actions)
        .edit("\"director\"", r#""onSequence": { "onEnd": "pya" }, "director""#)
        .finds("unknown-action", "m/entities/1/onSequence/onEnd", "`pay`?")
        .mend("pya", "pay");
    case(&marker("", r#""action": "pay", "params": { "coins": "lots" }"#))
        .with("actions.json", actions)
        .finds("wrong-params", "a/tracks/0/markers/0/params", "coins")
        .mend("\"lots\"", "3");
}

#[test]
fn targets_that_cannot_obey() {
    case(&DRIVE_LIFT.replace("Lift", "Door"))
        .finds("no-director", "a/tracks/0/clips/0", "`Ruin/Door`")
        .mend("\"subdirector\"", r#""timeline": "b.timeline.json", "subdirector""#);
    case(&marker("Door", r#""action": "director.play""#))
        .finds("no-director", "a/tracks/0/markers/0", "`Ruin/Door`")
        .mend(r#""target": "Door""#, r#""target": "Lift""#);
    case(r#"{ "type": "control", "target": "Door", "clips": [{ "start": 0, "particle": true }] }"#)
        .finds("unfit-track", "a/tracks/0/clips/0", "no emitter")
        .mend("\"animator\"", r#""emitter": {}, "animator""#);
}

#[test]
fn lasting_markers_that_a_skip_cannot_reach() {
    let over = flow(r#"{ "t": 1, "jump": "end" }, { "t": 4, "label": "end" }"#);
    case(&format!("{OPEN}, {over}"))
        .finds("unreachable-marker", "a/tracks/0/markers/0", "deliver")
        .mend("\"jump\"", r#""deliver": true, "jump""#)
        .mend("\"jump\"", r#""if": { "variable": "rush" }, "jump""#)
        .mend("\"t\": 3", "\"t\": 4");
    case(&DRIVE_LIFT.replace("\"start\": 0", "\"start\": 0, \"duration\": 2"))
        .child(OPEN)
        .finds("unreachable-marker", "b/tracks/0/markers/0", "cut off")
        .mend("\"duration\": 2", "\"duration\": 3")
        .mend("true }]", r#"true }, { "start": 2, "clipIn": 2, "subdirector": true }]"#);
    case(&DRIVE_LIFT.replace("\"start\": 0", "\"start\": 2.5"))
        .child(OPEN)
        .finds("unreachable-marker", "b/tracks/0/markers/0", "cut off")
        .mend("2.5", "2.5, \"speed\": 2");
}

#[test]
fn a_director_on_its_own_clock_with_lasting_markers() {
    let play = marker("Lift", r#""action": "director.play""#);
    case(&play).is_clean();
    case(&play)
        .child(OPEN)
        .finds("own-clock", "a/tracks/0/markers/0", "played")
        .mend(&play, DRIVE_LIFT);
    let enable =
        r#"{ "type": "activation", "target": "Lift", "spans": [{ "start": 1, "end": 5 }] }"#;
    case(enable)
        .edit("\"playing\": false", "\"playing\": true")
        .child(OPEN)
        .finds("own-clock", "a/tracks/0/target", "enabled")
        .mend(enable, &format!("{enable}, {DRIVE_LIFT}"));
    let spawn = r#"{ "type": "control", "clips": [{ "start": 0, "prefab": "p.prefab.json" }] }"#;
    case(spawn)
        .with(
            "p.prefab.json",
            r#"{ "root": { "name": "P", "director": { "timeline": "b.timeline.json" } } }"#,
        )
        .child(OPEN)
        .is_clean();
}

#[test]
fn slots() {
    let slots = r#""slots": [{ "name": "hero", "required": true }], "duration""#;
    let cast = case(&RISE.replace("Door", "$hero")).edit("\"duration\"", slots);
    cast.clone()
        .finds("unbound-slot", "m/entities/1/director", "`hero`")
        .mend("{}", r#"{ "hero": "Hero" }"#)
        .mend("\"required\": true", "\"required\": false");
    cast.edit("\"required\": true", "\"required\": false")
        .edit("{}", r#"{ "hero": "Nobody" }"#)
        .finds("lost-target", "a/tracks/0/target", "bound to `Nobody`")
        .mend("Nobody", "Hero");
    case(DRIVE_LIFT)
        .with("b.timeline.json", &timeline("").replace("\"duration\"", slots))
        .finds("unbound-slot", "m/entities/1/children/1/director", "`hero`")
        .mend("{}", r#"{ "hero": "Hero" }"#);
}

#[test]
fn cycles() {
    let drive_parent = DRIVE_LIFT.replace("Lift", "..");
    case(DRIVE_LIFT)
        .child(&drive_parent)
        .finds("cycle", "b/tracks/0/clips/0", "`Ruin`")
        .mend(&drive_parent, "");
    let spawn = r#"{ "type": "control", "clips": [{ "start": 0, "prefab": "p.prefab.json" }] }"#;
    case("")
        .child(spawn)
        .with(
            "p.prefab.json",
            r#"{ "root": { "name": "P", "director": { "timeline": "b.timeline.json" } } }"#,
        )
        .finds("cycle", "b/tracks/0/clips/0/prefab", "spawns itself")
        .mend(spawn, "");
}

#[test]
fn a_diamond_is_two_drivers_at_once() {
    let nested = r#"{ "type": "control", "clips": [
        { "start": 1, "subdirector": true, "timeline": "d.timeline.json" }] }"#;
    case(&format!("{DRIVE_LIFT}, {nested}"))
        .with("d.timeline.json", &timeline(DRIVE_LIFT))
        .finds("diamond", "d/tracks/0/clips/0", "`Ruin/Lift` at 1 s")
        .mend("\"start\": 0", "\"start\": 0, \"duration\": 1");
}

#[test]
fn writes_of_equal_priority() {
    let other = RISE.replace("position.y\"", "position.y\", \"id\": \"x\"");
    let both = case(&format!("{RISE}, {other}"))
        .finds("equal-priority", "a/tracks/1/target", "`Ruin/Door`")
        .mend("\"id\": \"x\"", "\"priority\": 1")
        .mend("\"id\": \"x\"", "\"blend\": \"additive\"")
        .mend("position.y", "position.x");
    let (rising, own) = ("position.y\",\n", "\"id\": \"x\"");
    both.clone().edit(rising, "position.y\", \"end\": 2,").mend(own, "\"start\": 2");
    both.clone().edit("position.y", "euler.x").mend("position.y", "euler.y");
    both.edit(rising, r#"position.y", "if": { "variable": "way", "equals": 1 },"#)
        .mend(own, r#""if": { "variable": "way", "atLeast": 2 }"#)
        .edit(own, r#""if": { "variable": "way" }"#)
        .finds("equal-priority", "a/tracks/1/target", "priority");
}

#[test]
fn two_directors_that_write_one_property() {
    case(&RISE.replace("Door", "Lift"))
        .child(&RISE.replace("Door", ""))
        .edit("\"playing\": false", "\"playing\": true")
        .finds("conflict", "b/tracks/0/target", "`Ruin` and `Ruin/Lift`")
        .mend("\"playing\": true", "\"playing\": false")
        .mend("\"tracks\": [{", &format!("\"tracks\": [{DRIVE_LIFT}, {{"));
}

#[test]
fn a_track_that_switches_off_its_own_director() {
    let track = r#"{ "type": "activation", "target": "", "spans": [{ "start": 0, "end": 2 }] }"#;
    case(track)
        .finds("self-disabled", "a/tracks/0/target", "at 2 s")
        .mend("\"end\": 2", "\"end\": 5")
        .mend("\"target\": \"\"", "\"target\": \"Door\"");
    case("").child(&track.replace("\"\"", "\"..\"")).finds(
        "self-disabled",
        "b/tracks/0/target",
        "`Ruin/Lift`",
    );
    // A child that is driven goes on while it is off.
    case(DRIVE_LIFT).child(track).is_clean();
}

#[test]
fn items_outside_the_timeline() {
    case(&OPEN.replace("\"t\": 3", "\"t\": 6"))
        .finds("outside-timeline", "a/tracks/0/markers/0", "at 6 s")
        .mend("\"t\": 6", "\"t\": 5");
    case(r#"{ "type": "activation", "target": "Door", "spans": [{ "start": -2, "end": -1 }] }"#)
        .finds("outside-timeline", "a/tracks/0/spans/0", "at -2 s")
        .mend("-1", "9");
    case(&RISE.replace("1 }]", r#"1 }, { "t": 6, "value": 2 }, { "t": 7, "value": 3 }]"#))
        .finds("outside-timeline", "a/tracks/0/keys/2", "key at 7 s")
        .mend("\"t\": 6", "\"t\": 4");
}

#[test]
fn a_voice_longer_than_its_line() {
    case(r#"{ "type": "dialogue", "lines": [{ "start": 0, "end": 0.5, "text": "Hi", "voice": "v.wav" }] }"#)
        .finds("long-voice", "a/tracks/0/lines/0/voice", "1.000 s")
        .mend("0.5", "1")
        .mend("0.5", "0.5, \"overrun\": \"hold\"");
}

#[test]
fn holds_that_cannot_work() {
    case(&flow(
        r#"{ "t": 1, "jump": "end" }, { "t": 1, "hold": "wait" }, { "t": 4, "label": "end" }"#,
    ))
    .finds("futile-hold", "a/tracks/0/items/1", "never reached")
    .mend("1, \"jump\"", "2, \"jump\"");
    case(&flow(r#"{ "t": 1, "hold": "ask", "options": [{ "text": "Yes" }] }"#))
        .finds("futile-hold", "a/tracks/0/items/0", "`variable`")
        .mend("\"options\"", r#""variable": "answer", "options""#);
}

#[test]
fn jumps_that_cannot_work() {
    case(&flow(r#"{ "t": 1, "label": "again" }, { "t": 1, "jump": "again" }"#))
        .finds("futile-jump", "a/tracks/0/items/1", "for ever")
        .mend("1, \"label\"", "0, \"label\"")
        .mend("\"again\" },", r#""again" }, { "t": 1, "hold": "wait" },"#);
    let choice = flow(
        r#"{ "t": 1, "hold": "ask", "variable": "vow", "options": [{ "text": "stay" }, { "text": "sail" }] },
        { "t": 1, "jump": "end", "if": { "variable": "vow", "equals": "sial" } }, { "t": 4, "label": "end" }"#,
    );
    case(&choice).finds("futile-jump", "a/tracks/0/items/1", "`sail`?").mend("sial", "sail");
    case(DRIVE_LIFT)
        .child(&choice.replace("sial", "sail"))
        .finds("nested-flow", "b/tracks/0/items/1", "jump")
        .mend(DRIVE_LIFT, "");
}

#[test]
fn a_timeline_that_no_scene_plays_is_checked_as_far_as_it_can_be() {
    let alone = |tracks: &str| case(tracks).only("a.timeline.json");
    let unknowable = [RISE.replace("Door", "$hero/Hand"), RISE.into(), DRIVE_LIFT.into()];
    alone(&unknowable.join(", ")).is_clean();
    alone(&RISE.replace("Door", "").replace("transform.position.y", "light.range")).is_clean();
    alone(&format!("{RISE}, {RISE}")).finds("equal-priority", "a/tracks/1/target", "`Door`");
    alone(r#"{ "type": "activation", "spans": [] }"#).finds(
        "self-disabled",
        "a/tracks/0",
        "at 0 s",
    );
    alone(r#"{ "type": "control", "clips": [{ "start": 0, "subdirector": true, "timeline": "a.timeline.json" }] }"#)
        .finds("cycle", "a/tracks/0/clips/0", "cycle");
}

#[test]
fn a_prefab_or_an_effect_by_itself_is_checked_within_itself() {
    let prefab = r#"{ "root": { "name": "P", "director": { "timeline": "a.timeline.json" },
        "children": [{ "name": "Door" }] } }"#;
    case(&format!("{}, {}", RISE.replace("Door", "Dor"), RISE.replace("Door", "../Other")))
        .with("p.prefab.json", prefab)
        .only("p.prefab.json")
        .finds("lost-target", "a/tracks/0/target", "`Door`")
        .mend("\"Dor\"", "\"Door\"");
    let late = timeline(&RISE.replace("\"t\": 0", "\"t\": 8"));
    case("")
        .with(
            "e.effect.json",
            &format!(r#"{{ "layers": [{{ "name": "Door" }}], "timeline": {late} }}"#),
        )
        .only("e.effect.json")
        .finds("outside-timeline", "e/timeline/tracks/0/keys/0", "8 s")
        .mend("\"t\": 8", "\"t\": 1");
}

#[test]
fn an_empty_translation_is_a_missing_one() {
    let line =
        r#"{ "type": "dialogue", "lines": [{ "id": "hi", "start": 0, "end": 1, "text": "Hi" }] }"#;
    for empty in [r#""""#, r#"" ""#, "{}", r#"{ "text": "", "speaker": "Gardien" }"#] {
        case(line)
            .edit("\"duration\"", r#""strings": "s.strings.json", "duration""#)
            .with(
                "s.strings.json",
                &format!(r#"{{ "languages": {{ "fr": {{ "hi": {empty} }} }} }}"#),
            )
            .finds("missing-translation", "a/tracks/0/lines/0", "into `fr`")
            .mend(&format!(r#""hi": {empty}"#), r#""hi": "Salut""#);
    }
}

#[test]
fn the_help_for_an_unknown_field_lists_the_fields_of_its_item() {
    let line = r#"{ "type": "dialogue", "lines": [{ "start": 0, "end": 1, "lipSync": true }] }"#;
    let fields =
        "help: the fields here are `end`, `id`, `overrun`, `speaker`, `start`, `text`, `voice`";
    let report = case(line).finds("unknown-field", "a/tracks/0/lines/0/lipSync", fields).report();
    assert!(report.findings()[0].to_string().ends_with(fields));
    case("").edit("\"Hero\"", "\"Hero\", \"health\": 3").finds(
        "unknown-field",
        "m/entities/0/health",
        "`values`; a game lists its own components",
    );
}

#[test]
fn an_optional_slot_that_a_nested_timeline_uses_and_nobody_fills() {
    let slots = r#""slots": [{ "name": "hero" }], "duration""#;
    let child = timeline(&RISE.replace("Door", "$hero")).replace("\"duration\"", slots);
    case(DRIVE_LIFT)
        .with("b.timeline.json", &child)
        .finds("lost-target", "b/tracks/0/target", "`hero`")
        .mend("{}", r#"{ "hero": "Hero" }"#);
}

#[test]
fn a_quoted_false_switches_off_a_director_too() {
    case(&marker("", r#""action": "setActive", "params": { "value": "false" }"#))
        .finds("self-disabled", "a/tracks/0/markers/0", "at 1 s")
        .mend("\"false\"", "\"true\"");
}

#[test]
fn directors_conflict_wherever_play_says_that_they_do() {
    let both = |first: &str, second: &str| {
        case(&RISE.replace("\"Door\"", &format!("\"Lift\"{first}")))
            .child(&RISE.replace("\"Door\"", &format!("\"\"{second}")))
            .edit("\"playing\": false", "\"playing\": true")
    };
    both("", r#", "blend": "additive""#).finds("conflict", "b/tracks/0/target", "`Ruin/Lift`");
    both(r#", "end": 1"#, r#", "start": 2"#)
        .edit("\"playing\"", r#""onConflict": "refuse", "playing""#)
        .finds("conflict", "b/tracks/0/target", "`Ruin/Lift`")
        .mend("refuse", "override");
}

/// A control track with `count` clips that have these fields, each `apart` seconds after the last.
fn many(count: u32, apart: f64, fields: &str) -> String {
    let clip = |index| format!(r#"{{ "start": {}, {fields} }}"#, f64::from(index) * apart);
    let clips: Vec<_> = (0..count).map(clip).collect();
    format!(r#"{{ "type": "control", "clips": [{}] }}"#, clips.join(", "))
}

#[test]
fn the_limits_on_nested_timelines() {
    let nested = |outer: u32, inner: u32, apart: f64| {
        let plays = |file| format!(r#""subdirector": true, "timeline": "{file}.timeline.json""#);
        case(&many(outer, 0.0, &plays("d")))
            .with("d.timeline.json", &timeline(&many(inner, apart, &plays("e"))))
            .with("e.timeline.json", r#"{ "duration": 0.001 }"#)
    };
    nested(64, 63, 0.0).is_clean();
    nested(64, 64, 0.0).finds("depth-limit", "a/tracks/0/clips/0", "4096 nested timelines at once");
    nested(100, 999, 0.002).is_clean();
    nested(100, 1000, 0.002).finds("depth-limit", "a/tracks/0/clips/0", "limit of 100000");
    let director = r#"{ "director": { "timeline": "a.timeline.json" } }"#;
    nested(100, 999, 0.002)
        .edit(r#"{ "name": "Hero" }"#, &format!("{director}, {director}"))
        .finds("depth-limit", "a/tracks/0/clips/0", "limit of 250000");
}

#[test]
fn the_limits_on_prefabs() {
    let spawns = |file: &str| format!(r#""duration": 0.01, "prefab": "{file}.prefab.json""#);
    let large = format!(r#"{{ "root": {{ "children": [{}] }} }}"#, "{},".repeat(5000));
    let crowd = |apart| case(&many(200, apart, &spawns("p"))).with("p.prefab.json", &large);
    crowd(0.02).is_clean();
    crowd(0.0).finds("spawn-limit", "a/tracks/0/clips/0/prefab", "1000000 entities");

    let nested = |count, inner: &str| {
        case(&many(count, 0.0, &spawns("p")))
            .with(
                "p.prefab.json",
                r#"{ "root": { "director": { "timeline": "d.timeline.json" } } }"#,
            )
            .with("d.timeline.json", &timeline(&many(count, 0.0, &spawns("q"))))
            .with("q.prefab.json", &format!(r#"{{ "root": {{ {inner} }} }}"#))
    };
    nested(99, "").is_clean();
    nested(100, "").finds("spawn-limit", "a/tracks/0/clips/0/prefab", "10000 instances");
    nested(33, r#""effect": "rune""#).finds("spawn-limit", "a/tracks/0/clips/0/prefab", "effects");

    let chain = |levels: u32| {
        (0..levels).fold(case(&many(1, 0.0, &spawns("p0"))), |case, level| {
            let (prefab, plays) =
                (format!("p{level}.prefab.json"), format!("t{level}.timeline.json"));
            let next =
                many(u32::from(level + 1 < levels), 0.0, &spawns(&format!("p{}", level + 1)));
            let root = format!(r#"{{ "root": {{ "director": {{ "timeline": "{plays}" }} }} }}"#);
            case.with(prefab.leak(), &root).with(plays.leak(), &timeline(&next))
        })
    };
    chain(64).is_clean();
    chain(65).finds("spawn-limit", "t/tracks/0/clips/0/prefab", "deeper than the limit of 64");
}

#[test]
fn loops_of_less_than_a_millisecond() {
    let tiny = |case: Case| case.edit("\"duration\": 5", "\"duration\": 1e-6");
    tiny(case(""))
        .edit("\"bindings\"", r#""loop": true, "bindings""#)
        .finds("turn-limit", "m/entities/1/director", "director's loop")
        .mend("1e-6", "0.001")
        .mend("\"loop\"", r#""laps": 3, "loop""#);
    case("").edit("\"bindings\"", r#""loop": "pingpong", "speed": -1e5, "bindings""#).finds(
        "turn-limit",
        "m/entities/1/director",
        "millisecond",
    );
    case(&DRIVE_LIFT.replace("\"start\"", r#""loop": true, "speed": 1e5, "start""#))
        .finds("turn-limit", "a/tracks/0/clips/0", "clip's loop")
        .mend("1e5", "100");
    case(&flow(r#"{ "t": 1, "label": "again" }, { "t": 1.00001, "jump": "again" }"#))
        .finds("turn-limit", "a/tracks/0/items/1", "jump's loop")
        .mend("\"again\" },", r#""again" }, { "t": 1, "hold": "wait" },"#);
    case(&marker("", r#""action": "director.seek", "params": { "to": 0.99999 }"#))
        .finds("turn-limit", "a/tracks/0/markers/0", "marker's loop")
        .mend("0.99999", "0.5");
    tiny(case(""))
        .edit("\"duration\"", r#""next": "a.timeline.json", "duration""#)
        .finds("turn-limit", "a/next", "`next`")
        .mend("1e-6", "1");
}

#[test]
fn a_scene_that_begins_over_the_particle_budget() {
    let emitter = r#""emitter": { "rate": 1e6, "lifetime": 10, "prewarm": true }, "animator""#;
    let crowded = case("").edit("\"animator\"", emitter).mend("1e6", "100");
    let report = crowded.report();
    assert!(matches!(report.findings(), [only] if only.code() == "particle-budget"), "{report:#?}");
}
