//! An effect's layers, and the members of one that a timeline can drive.

use cueline_engine::Diagnostic;
use cueline_engine::assets::{Fields, Json};
use serde_json::{Value, json};

use super::asset::Asset;
use super::curve::Kind;
use super::read_numbers;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Member {
    Enabled,
    Playing,
    Opacity,
    Size,
    Position,
    Color,
    Rate,
    Velocity,
    Play,
    Stop,
    Burst,
}

/// By their ids in Epok's reflection.
const MEMBERS: [(&str, Member); 11] = [
    ("af33a70b-5855-4430-8cba-bc2b38119e86", Member::Enabled),
    ("37e43711-dba0-4bca-8499-952a73450d44", Member::Playing),
    ("775f36b0-2b5b-4920-aa9f-981b166507ef", Member::Opacity),
    ("dbd149e3-2164-4bd8-87bc-92f53bdc0f74", Member::Size),
    ("a8ab3325-89dd-416f-a946-082292c297c6", Member::Position),
    ("c06779d1-42a0-43ae-8712-fbac4a641bcf", Member::Color),
    ("286d0bc0-1d5e-4b47-974d-b87119cb63df", Member::Rate),
    ("41c3e62b-b9df-4df6-86b8-638e7851c4f3", Member::Velocity),
    ("a5cd1cfd-e3a5-4b6e-96d0-c8c5bb5f43f5", Member::Play),
    ("52f8c306-ee5f-4a2b-957b-bca9d99d9ec3", Member::Stop),
    ("c2650304-c940-408c-a8a8-05641c2a0489", Member::Burst),
];

impl Member {
    pub fn of(id: &str) -> Option<Self> {
        MEMBERS.iter().find(|(known, _)| known.eq_ignore_ascii_case(id)).map(|&(_, member)| member)
    }

    /// The kind of its value, unless it is a function.
    pub fn kind(self) -> Option<Kind> {
        match self {
            Self::Enabled | Self::Playing => Some(Kind::Flag),
            Self::Opacity | Self::Size | Self::Rate => Some(Kind::Number),
            Self::Position | Self::Color | Self::Velocity => Some(Kind::Vector(3)),
            Self::Play | Self::Stop | Self::Burst => None,
        }
    }
}

/// What a layer's tracks must know of it.
pub(super) struct Layer {
    pub is_enabled: bool,
    /// Its picture's own colour and opacity, which keys multiply.
    pub tint: [f64; 3],
    pub opacity: f64,
    pub emission: Option<Emission>,
}

pub(super) struct Emission {
    pub plays_on_start: bool,
    /// Births a second while it plays. One that is not continuous has none.
    pub rate: Option<f64>,
    /// Births when it starts to play.
    pub burst: u32,
}

/// A `sprite` object, which emitters have too.
struct Picture {
    size: [f64; 2],
    tint: [f64; 3],
    opacity: f64,
    blend: &'static str,
    /// The fields that only a sprite of ours has.
    placing: Value,
}

impl Layer {
    /// Reads a layer's `content`, and gives `entity` the component for it.
    pub fn read(
        content: &mut Fields<'_>,
        is_enabled: bool,
        seed: u32,
        entity: &mut Value,
    ) -> Result<Self, Diagnostic> {
        if content.word("kind", &[("sprite", false), ("emitter", true)])? {
            let emitter: Json<'_> = content.need("emitter")?;
            return emitter.object(|emitter| read_emitter(emitter, is_enabled, seed, entity));
        }
        // Frames go with the texture, whose loss is reported.
        content.allow(&["frames", "columns", "frame_ticks"]);
        let Picture { size, tint, opacity, blend, placing: mut sprite } =
            content.need::<Json<'_>>("sprite")?.object(read_picture)?;
        (sprite["size"], sprite["color"]) = (json!(size), json!(tint));
        (sprite["opacity"], sprite["blend"]) = (opacity.into(), blend.into());
        entity["sprite"] = sprite;
        Ok(Self { is_enabled, tint, opacity, emission: None })
    }

    /// For a timeline that comes without its effect: makes `entity` a layer at Epok's defaults, if
    /// the slot is driven as one.
    pub fn stand_in(asset: &Asset<'_>, slot: usize, entity: &mut Value) -> Option<Self> {
        let properties = asset.tracks.iter().map(|track| (track.slot, track.property));
        let ids = properties.chain(asset.events.iter().map(|track| (track.slot, track.function)));
        let members = ids.filter(|&(other, _)| other == slot).filter_map(|(_, id)| Member::of(id));
        let emits = |member| {
            use Member::{Burst, Play, Playing, Rate, Stop, Velocity};
            matches!(member, Playing | Rate | Velocity | Play | Stop | Burst)
        };
        let emits = members.map(emits).max()?;
        if emits {
            entity["emitter"] = json!({ "rate": 8, "size": 1, "sizeOverLife": [0.2] });
        } else {
            entity["sprite"] = json!({});
        }
        let emission =
            emits.then_some(Emission { plays_on_start: true, rate: Some(8.0), burst: 0 });
        Some(Self { is_enabled: true, tint: [1.0; 3], opacity: 1.0, emission })
    }
}

fn numbers_or<const N: usize>(
    fields: &mut Fields<'_>,
    key: &'static str,
    default: [f64; N],
) -> Result<[f64; N], Diagnostic> {
    fields.json(key).map_or(Ok(default), read_numbers)
}

fn read_picture(sprite: &mut Fields<'_>) -> Result<Picture, Diagnostic> {
    sprite.allow(&["texture", "region", "depth_bias"]);
    if let Some(unlit) = sprite.json("unlit").filter(|it| it.read::<bool>().is_ok_and(|it| !it)) {
        unlit.report(unlit.fault("sprites take no light here").with_outcome("it is drawn unlit"));
    }
    let blends = [
        ("Add", ("additive", 1.0)),
        ("AddQuarter", ("additive", 0.25)),
        ("Average", ("alpha", 0.5)),
        ("Cutout", ("alpha", 1.0)),
        ("Opaque", ("alpha", 1.0)),
    ];
    let facings = [
        ("Spherical", "camera"),
        ("Upright", "upright"),
        ("Cylindrical", "upright"),
        ("Fixed", "plane"),
    ];
    let (blend, opacity) =
        sprite.lenient_with("blend", |it| it.word(&blends)).unwrap_or(("alpha", 1.0));
    Ok(Picture {
        size: numbers_or(sprite, "size", [1.0; 2])?,
        tint: numbers_or(sprite, "color", [1.0; 3])?,
        opacity: if sprite.get_or("enabled", true)? { opacity } else { 0.0 },
        blend,
        placing: json!({
            "facing": sprite.lenient_with("orientation", |it| it.word(&facings)).unwrap_or("camera"),
            "pivot": numbers_or(sprite, "pivot", [0.5; 2])?,
            "flipX": sprite.get_or("flip_x", false)?,
            "flipY": sprite.get_or("flip_y", false)?,
        }),
    })
}

fn read_emitter(
    emitter: &mut Fields<'_>,
    is_enabled: bool,
    seed: u32,
    entity: &mut Value,
) -> Result<Layer, Diagnostic> {
    emitter.allow(&["seed", "frames", "frame_columns", "frame_duration"]);
    let picture = emitter.need::<Json<'_>>("sprite")?.object(read_picture)?;
    let opacity = if emitter.get_or("enabled", true)? { picture.opacity } else { 0.0 };
    let (rate, burst): (f64, _) = (emitter.get_or("rate", 8.0)?, emitter.get_or("burst", 0)?);
    let is_continuous = emitter.get_or("continuous", true)?;
    let emission = Emission {
        plays_on_start: emitter.get_or("play_on_start", true)?,
        rate: is_continuous.then_some(rate),
        burst: if is_continuous { 0 } else { burst },
    };
    let lifetime: f64 = emitter.get_or("lifetime", 1.0)?;
    if let Some(limit) = emitter.json("max_particles")
        && limit.read::<f64>()? < emission.rate.map_or(burst.into(), |rate| rate * lifetime)
    {
        let fault = limit.fault("an emitter has no limit of its own here");
        limit.report(fault.with_outcome("it shows more particles than in Epok"));
    }
    let spread = numbers_or(emitter, "spread", [0.0; 3])?;
    if let Some(json) = emitter.json("spread").filter(|_| spread != [spread[0]; 3]) {
        let fault = json.fault("a spread cannot differ by axis here");
        json.report(fault.with_outcome("its mean is used in every direction"));
    }
    // The root mean square of a speed that is drawn evenly from within ±spread on each axis.
    let outward = (spread.iter().map(|axis| axis * axis).sum::<f64>() / 3.0).sqrt();
    let sizes: [f64; 2] = [emitter.get_or("start_size", 1.0)?, emitter.get_or("end_size", 1.0)?];
    entity["emitter"] = json!({
        "rate": emission.rate.filter(|_| emission.plays_on_start).unwrap_or(0.0),
        "seed": seed,
        "lifetime": lifetime,
        "velocity": numbers_or(emitter, "velocity", [0.0, 1.0, 0.0])?,
        "spread": 0,
        "outward": outward,
        "gravity": numbers_or(emitter, "gravity", [0.0; 3])?,
        "space": if emitter.get_or("local_space", false)? { "local" } else { "world" },
        "size": 1,
        "sizeOverLife": sizes.map(|size| size * picture.size[0]),
        "color": picture.tint,
        "colorOverLife": [
            numbers_or(emitter, "start_color", [1.0; 3])?,
            numbers_or(emitter, "end_color", [1.0; 3])?,
        ],
        "opacity": opacity,
        "blend": picture.blend,
        "vary": { "lifetime": 0, "speed": 0, "size": 0 },
    });
    Ok(Layer { is_enabled, tint: picture.tint, opacity, emission: Some(emission) })
}
