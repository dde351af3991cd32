//! Changes the structure of a head, since changed bytes seldom get through a JSON parser.

use std::collections::HashMap;
use std::sync::OnceLock;

use fastrand::Rng;
use libfuzzer_sys::fuzzer_mutate;
use serde_json::{Map, Value, json};

use crate::split;

/// The edges of our limits, of a flick and of each machine type, among plain values.
#[rustfmt::skip]
const NUMBERS: &[f64] = &[
    0.0, 0.0, 1.0, 1.0, 2.0, 3.0, 4.0, 0.5, 0.1, 0.999_999_999, 180.0, 255.0, 256.0, 1e3, 65_536.0,
    1e6, 315_576_000.0, 2_147_483_647.0, 4_294_967_295.0, 4_294_967_296.0, 1e12, 2.3e18, 9.2e18,
    1e19, 1e30, 3.4e38, 1e39, 1e308, 1e-3, 1e-6, 1.5e-9, 1e-10, 1e-20, 1e-38, 1e-45, 5e-324,
];
const WORDS: &[&str] = &[
    "",
    " ",
    ".",
    "..",
    "./",
    "$",
    "#",
    "#0",
    "#4294967296",
    "#ééé",
    "é",
    "İ旅𝄞",
    "a/b",
    "a.b",
    "a~b",
    "%",
    "\n",
    "NaN",
    "inf",
    "1e999",
    "-1",
    "true",
];

/// Objects from the seeds and the schemas, by each key that they have.
type Donors = HashMap<String, Vec<&'static Map<String, Value>>>;

fn donors(target: &str) -> &'static Donors {
    static DONORS: OnceLock<Donors> = OnceLock::new();
    DONORS.get_or_init(|| {
        let path = format!("{}/corpus/{target}.donors.json", env!("CARGO_MANIFEST_DIR"));
        let bytes = std::fs::read(path).expect("run fuzz/seed.py first");
        let objects: Vec<Map<_, _>> = serde_json::from_slice(&bytes).unwrap();
        let mut donors = Donors::new();
        for object in &*objects.leak() {
            object.keys().for_each(|key| donors.entry(key.clone()).or_default().push(object));
        }
        donors
    })
}

/// Changes the input in the first `size` bytes of `buffer`, and gives its new size.
pub fn mutate(target: &str, buffer: &mut [u8], size: usize, most: usize, seed: u32) -> usize {
    let mut rng = Rng::with_seed(seed.into());
    let (head, tail) = split(&buffer[..size]);
    let mut tail = tail.to_vec();
    let Some(mut json) = serde_json::from_slice(head).ok().filter(|_| rng.u8(..40) > 0) else {
        return fuzzer_mutate(buffer, size, most);
    };
    for _ in 0..1 << rng.u8(..4) {
        if rng.u8(..6) == 0 {
            mutate_bytes(&mut tail);
        } else {
            mutate_value(&mut json, donors(target), &mut rng);
        }
    }
    let input = [json.to_string().as_bytes(), &[0], &tail].concat();
    if input.len() > most {
        return fuzzer_mutate(buffer, size, most);
    }
    buffer[..input.len()].copy_from_slice(&input);
    input.len()
}

fn mutate_bytes(bytes: &mut Vec<u8>) {
    let size = bytes.len();
    bytes.resize(size + 8, 0);
    let size = fuzzer_mutate(bytes, size, size + 8);
    bytes.truncate(size);
}

/// Every value within `json`, with its key.
fn walk<'a>(json: &'a Value, key: &'a str, found: &mut Vec<(&'a str, &'a Value)>) {
    found.push((key, json));
    match json {
        Value::Array(list) => list.iter().for_each(|value| walk(value, key, found)),
        Value::Object(fields) => fields.iter().for_each(|(key, value)| walk(value, key, found)),
        _ => {}
    }
}

/// The value that [`walk`] finds after skipping `skipped` others.
fn nth<'a>(json: &'a mut Value, skipped: &mut usize) -> Option<&'a mut Value> {
    if *skipped == 0 {
        return Some(json);
    }
    *skipped -= 1;
    match json {
        Value::Array(list) => list.iter_mut().find_map(|value| nth(value, skipped)),
        Value::Object(fields) => fields.values_mut().find_map(|value| nth(value, skipped)),
        _ => None,
    }
}

fn mutate_value(root: &mut Value, donors: &Donors, rng: &mut Rng) {
    let mut all = Vec::new();
    walk(root, "", &mut all);
    let mut index = rng.usize(..all.len());
    let (key, old) = all[index];
    let mut other = |is_wanted: &dyn Fn(&str, &Value) -> bool| {
        let wanted: Vec<_> = all.iter().filter(|(key, value)| is_wanted(key, value)).collect();
        rng.choice(wanted).map_or(old, |(_, value)| value)
    };
    let cousin = other(&|other, value| other == key && value.is_array() == old.is_array());
    let (any, word) = (other(&|_, _| true), other(&|_, value| value.is_string()));
    let donated = |key: &str, rng: &mut Rng| donors.get(key).and_then(|all| rng.choice(all));

    let new = match (old, rng.u8(..20)) {
        (_, 0) => rng.choice([json!(null), json!([]), json!({}), json!([old])]).unwrap(),
        (_, 1) => any.clone(),
        (_, 2 | 3) => cousin.clone(),
        (_, 4) => donated(key, rng).map_or(old, |donor| &donor[key]).clone(),
        (Value::Bool(flag), _) => json!(!flag),
        (Value::Number(number), 5..=8) => match number.as_i64() {
            Some(whole) => json!(whole.saturating_add(rng.i64(-2..=2))),
            None => json!(number.as_f64().map(|it| it * [-1.0, 0.5, 1e3, 1e-3][rng.usize(..4)])),
        },
        (Value::Number(_), 9) => json!([i64::MAX, i64::MIN][rng.usize(..2)]),
        (Value::Number(_) | Value::Null, _) => number(rng),
        (Value::String(_), 5..=7) => json!(rng.choice(WORDS)),
        (Value::String(text), 8) => json!(format!("{text}{}", rng.choice(WORDS).unwrap())),
        (Value::String(text), 9) => {
            let mut bytes = text.clone().into_bytes();
            mutate_bytes(&mut bytes);
            json!(String::from_utf8_lossy(&bytes))
        }
        (Value::String(_), 10..=12) => word.clone(),
        (Value::String(_), _) => donated(key, rng).map_or(cousin, |donor| &donor[key]).clone(),
        (Value::Array(list), choice) => {
            let (mut list, at) = (list.clone(), rng.usize(..=list.len()));
            let source = donated(key, rng).map_or(cousin, |donor| &donor[key]).as_array();
            match choice {
                5..=7 if at < list.len() => _ = list.remove(at),
                8 => rng.shuffle(&mut list),
                9 => list.extend_from_within(..),
                10 | 11 if list.iter().all(Value::is_number) => list.fill(number(rng)),
                10..=13 => list.insert(at, rng.choice(&list).unwrap_or(any).clone()),
                _ => list.insert(at, source.and_then(|it| rng.choice(it)).unwrap_or(any).clone()),
            }
            list.into()
        }
        (Value::Object(fields), choice) => {
            let own = rng.choice(old.as_object().unwrap().keys()).map_or(key, String::as_str);
            // Of a few donors, the one most like it is likely to be the same kind of thing.
            let tried: Vec<_> = (0..6).filter_map(|_| donated(own, rng)).collect();
            let donor = tried
                .into_iter()
                .max_by_key(|donor| donor.keys().filter(|key| fields.contains_key(*key)).count());
            let mut fields = fields.clone();
            match donor.and_then(|donor| rng.choice(donor.iter())).filter(|_| choice > 6) {
                Some((key, Value::Number(_))) if rng.bool() => {
                    fields.insert(key.clone(), number(rng))
                }
                Some((key, value)) => fields.insert(key.clone(), value.clone()),
                None => fields.shift_remove(own),
            };
            fields.into()
        }
    };
    *nth(root, &mut index).unwrap() = new;
}

fn number(rng: &mut Rng) -> Value {
    let number = rng.choice(NUMBERS).unwrap() * if rng.u8(..4) == 0 { -1.0 } else { 1.0 };
    if number.fract() == 0.0 && number.abs() < 1e19 { json!(number as i64) } else { json!(number) }
}
