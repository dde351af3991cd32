//! The notes that are directions, such as `[[Keeper walks to Door]]`.

use cueline_engine::Diagnostic;
use cueline_engine::assets::{closest, parse_value};
use serde_json::{Value, json};

/// The code of a fault that spoils only its own direction.
pub const BAD_DIRECTION: &str = "bad-direction";
const KEYWORDS: [&str; 7] = ["choice", "id", "marker", "pause", "set", "shot", "sound"];
const VERBS: [(&str, Verb); 9] = [
    ("walks to", Verb::Walk),
    ("goes to", Verb::Walk),
    ("runs to", Verb::Run),
    ("stands at", Verb::Stand),
    ("turns to", Verb::Turn),
    ("looks at", Verb::Look),
    ("gives", Verb::Give),
    ("hands", Verb::Give),
    ("plays", Verb::Play),
];
pub const SIZES: [&str; 5] = ["extremeClose", "close", "medium", "full", "wide"];
/// A note with a name of more words than this is prose.
const LONGEST_NAME: usize = 3;
/// In seconds.
const LONGEST_PAUSE: f64 = 3600.0;

#[derive(Clone, Copy, PartialEq)]
pub enum Verb {
    Walk,
    Run,
    Stand,
    Turn,
    Look,
    Give,
    Play,
}

/// In the order of [`SIZES`].
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Size {
    ExtremeClose,
    Close,
    #[default]
    Medium,
    Full,
    Wide,
}

impl Size {
    const ALL: [Self; 5] = [Self::ExtremeClose, Self::Close, Self::Medium, Self::Full, Self::Wide];
}

pub enum Direction {
    /// `object` is a place, a prop or a clip. Only `Give` has a `taker`.
    Business {
        who: String,
        verb: Verb,
        object: String,
        taker: Option<String>,
    },
    Shot {
        size: Size,
        on: Vec<String>,
        over: Option<String>,
    },
    Sound(String),
    Marker {
        action: String,
        params: Option<Value>,
    },
    /// Each option is its words and its section.
    Choice {
        variable: String,
        options: Vec<(String, String)>,
    },
    GoTo {
        section: String,
        condition: Option<Value>,
    },
    Pause(f64),
    /// The id of the next line.
    Id(String),
}

impl Direction {
    /// `None` for a note that is the writer's own. A warning means that it is left as one.
    pub fn read(note: &str, is_known: impl Fn(&str) -> bool) -> Result<Option<Self>, Diagnostic> {
        if let Some(rest) = after(note, "go to").or(after(note, "goto")) {
            let rest = rest.trim_start_matches(':');
            let (section, test) = split(rest, "if").map_or((rest, None), |it| (it.0, Some(it.1)));
            let condition = test.map(read_condition).transpose()?;
            return Ok(Some(Self::GoTo { section: section.trim().into(), condition }));
        }
        let keyed = note.split_once(':').map(|(head, rest)| Self::keyed(head.trim(), rest.trim()));
        if let Some(direction) = keyed.transpose()?.flatten() {
            return Ok(Some(direction));
        }
        let is_terse = note.split(' ').count() < 6 || note.contains("->");
        match KEYWORDS.iter().find(|it| after(note, it).is_some() && is_terse && !is_known(it)) {
            Some(keyword) => Err(unknown(note).with_help(format!("put a colon after `{keyword}`"))),
            None => Self::business(note.trim_end_matches('.'), is_known),
        }
    }

    /// Whether a note is one that marks an instant, such as `pause: 2`.
    pub fn is_instant(note: &str) -> bool {
        let keyword = note.split_once(':').map(|it| it.0.trim().to_lowercase());
        keyword.is_some_and(|it| it != "id" && KEYWORDS.contains(&&*it))
    }

    fn keyed(head: &str, rest: &str) -> Result<Option<Self>, Diagnostic> {
        let (keyword, variable) = head.split_once(' ').unwrap_or((head, ""));
        let expected = |example: &str| {
            Diagnostic::error(format!("cannot read this `{keyword}`"))
                .with_help(format!("write it as `[[{example}]]`"))
        };
        Ok(Some(match (&*keyword.to_lowercase(), variable) {
            ("choice", _) => {
                let options = rest.split('|').map(|it| {
                    let (words, section) = it.rsplit_once("->").or(it.rsplit_once('→'))?;
                    Some((words.trim().to_owned(), section.trim().to_owned()))
                        .filter(|it| !it.0.is_empty())
                });
                let options = options.collect::<Option<_>>();
                let variable = if variable.is_empty() { "choice" } else { variable }.to_owned();
                Self::Choice {
                    variable,
                    options: options
                        .ok_or_else(|| expected("choice: Pay him -> Paid | Run -> Chase"))?,
                }
            }
            ("id", "") => {
                let is_plain = !rest.is_empty()
                    && rest.chars().all(|it| it.is_alphanumeric() || "-_".contains(it));
                is_plain
                    .then(|| Self::Id(rest.into()))
                    .ok_or_else(|| expected("id: keeper-halt"))?
            }
            ("marker", "") => {
                let (action, params) = rest.split_once(' ').unwrap_or((rest, "null"));
                let params = parse_value(&params.replace(['“', '”'], "\""))
                    .ok()
                    .filter(|_| !action.is_empty());
                let params = params.ok_or_else(|| expected(r#"marker: openGate {"speed": 2}"#))?;
                Self::Marker {
                    action: action.into(),
                    params: Some(params).filter(|it| !it.is_null()),
                }
            }
            ("pause", "") => {
                let length = rest
                    .trim_end_matches(char::is_alphabetic)
                    .trim()
                    .replace(',', ".")
                    .parse()
                    .ok();
                Self::Pause(
                    length
                        .filter(|it| (0.0..=LONGEST_PAUSE).contains(it))
                        .ok_or_else(|| expected("pause: 1.5"))?,
                )
            }
            ("set", "") => {
                let (name, value) = assignment(rest)
                    .filter(|it| is_variable(it.0))
                    .ok_or_else(|| expected("set: trust = 2"))?;
                let params = json!({ "name": name, "value": value.unwrap_or(true.into()) });
                Self::Marker { action: "setVariable".into(), params: Some(params) }
            }
            ("shot", "") => {
                let (size, subjects) = split(rest, "on").unwrap_or((rest, ""));
                let (on, over) =
                    split(subjects, "over").map_or((subjects, None), |it| (it.0, Some(name(it.1))));
                let written = size.replace([' ', '-'], "");
                let size = SIZES
                    .iter()
                    .position(|it| it.eq_ignore_ascii_case(written.trim_end_matches("up")));
                let size = size.ok_or_else(|| {
                    expected("shot: close on Keeper").with_suggestion(&written, SIZES)
                })?;
                let on = on
                    .split(',')
                    .flat_map(|it| it.split(" and "))
                    .map(name)
                    .filter(|it| !it.is_empty());
                Self::Shot { size: Size::ALL[size], on: on.collect(), over }
            }
            ("sound", "") => Self::Sound(rest.replace('\\', "/")),
            _ => {
                let meant = closest(head, KEYWORDS)
                    .filter(|it| it.len() > 2 && head.len() > 2 && variable.is_empty());
                return meant
                    .map_or(Ok(None), |_| Err(unknown(head).with_suggestion(head, KEYWORDS)));
            }
        }))
    }

    fn business(note: &str, is_known: impl Fn(&str) -> bool) -> Result<Option<Self>, Diagnostic> {
        let is_short = |it: &str| (1..=LONGEST_NAME).contains(&it.split_whitespace().count());
        let found = VERBS.iter().filter_map(|&(words, verb)| Some((split(note, words)?, verb)));
        if let Some(((who, rest), verb)) = found.min_by_key(|it| it.0.0.len()) {
            let (object, taker) = match split(rest, "to").filter(|_| verb == Verb::Give) {
                Some((object, taker)) => (name(object), Some(name(taker))),
                None => (name(rest), None),
            };
            let who = name(who);
            // A known name with more words after it is no new one.
            let is_new = |it: &str| {
                let runs_on = it.match_indices(' ').any(|(at, _)| {
                    is_known(&it[..at]) && it[at + 1..].starts_with(char::is_lowercase)
                });
                is_short(it) && !runs_on && !it.contains([',', '?', '!', ':'])
            };
            let is_named = |it: &String| is_known(it) || is_new(it);
            let is_someone = is_known(&who)
                || is_named(&who) && who.split(' ').all(|it| it.starts_with(char::is_uppercase));
            if is_someone
                && is_named(&object)
                && taker.as_ref().map_or(verb != Verb::Give, is_named)
            {
                return Ok(Some(Self::Business { who, verb, object, taker }));
            }
        }
        let words = Vec::from_iter(note.split(' '));
        let Some(at) =
            (1..words.len().min(LONGEST_NAME + 1)).rfind(|&at| is_known(&words[..at].join(" ")))
        else {
            return Ok(None);
        };
        let fault = unknown(note);
        for (verb, _) in VERBS {
            let end = words.len().min(at + verb.split(' ').count());
            let written = words[at..end].join(" ").to_lowercase();
            if strsim::osa_distance(&written, verb) == 1
                && is_short(&words[end..].join(" ").replace(" to ", " "))
            {
                return Err(Diagnostic::error(format!("`{written}` is no direction"))
                    .with_help(format!("did you mean `{verb}`?")));
            }
        }
        Err(fault.with_help(format!("the verbs are `{}`", VERBS.map(|it| it.0).join("`, `"))))
    }
}

fn unknown(words: &str) -> Diagnostic {
    Diagnostic::warning(format!("`{words}` is no direction")).with_outcome("it stays a note")
}

/// What follows the first words of `text`, whatever their case.
fn after<'a>(text: &'a str, words: &str) -> Option<&'a str> {
    let (head, rest) = text.split_at_checked(words.len())?;
    (head.eq_ignore_ascii_case(words) && rest.starts_with([' ', ':'])).then(|| rest.trim())
}

/// What lies on each side of some whole words.
fn split<'a>(text: &'a str, words: &str) -> Option<(&'a str, &'a str)> {
    text.match_indices(' ').find_map(|(at, _)| Some((&text[..at], after(&text[at + 1..], words)?)))
}

fn name(written: &str) -> String {
    let is_adverb = |it: &str| it.starts_with(char::is_lowercase) && it.ends_with("ly");
    let written = written.trim();
    let written = written
        .rsplit_once(' ')
        .filter(|it| is_adverb(it.1) && it.0.contains(char::is_uppercase))
        .map_or(written, |it| it.0);
    ["the", "a", "an"].iter().find_map(|it| after(written, it)).unwrap_or(written).to_owned()
}

/// `name`, or `name = value`. A value that is no JSON is text.
fn assignment(text: &str) -> Option<(&str, Option<Value>)> {
    let Some((name, value)) = text.split_once('=') else { return Some((text.trim(), None)) };
    let value = value.trim_start_matches('=').trim().replace(['“', '”'], "\"");
    let is_plain = !value.is_empty() && !value.contains(['=', '"']);
    Some((name.trim(), Some(serde_json::from_str(&value).ok().or(is_plain.then(|| value.into()))?)))
}

fn is_variable(name: &str) -> bool {
    name.ends_with(char::is_alphanumeric)
        && name.chars().all(|it| it.is_alphanumeric() || "_-.".contains(it))
}

fn read_condition(text: &str) -> Result<Value, Diagnostic> {
    let negated = after(text, "not");
    let (name, value) = assignment(negated.unwrap_or(text)).unwrap_or_default();
    let variable = name.strip_suffix(['>', '!']).filter(|_| value.is_some()).unwrap_or(name).trim();
    if !is_variable(variable)
        || name.ends_with('>') && !value.as_ref().is_some_and(Value::is_number)
    {
        let fault = Diagnostic::error(format!("cannot read the condition `{text}`"));
        return Err(fault.with_help("write `met`, `not met`, `reply = Run` or `coins >= 3`"));
    }
    let test = match value {
        Some(value) if name.ends_with('>') => json!({ "variable": variable, "atLeast": value }),
        Some(value) => json!({ "variable": variable, "equals": value }),
        None => json!({ "variable": variable }),
    };
    Ok(if negated.is_some() != name.ends_with('!') { json!({ "not": test }) } else { test })
}
