//! The JSON that Rhubarb Lip Sync writes, beside a voice.

use std::ops::Range;

use super::{Mouth, Viseme};
use crate::assets::{Fields, Loader, Source, parse_json};
use crate::{Diagnostic, Time};

const SHAPES: [(&str, Option<Viseme>); 9] = [
    ("X", None),
    ("A", Some(Viseme::Pp)),
    ("B", Some(Viseme::Dd)),
    ("C", Some(Viseme::E)),
    ("D", Some(Viseme::Aa)),
    ("E", Some(Viseme::Oh)),
    ("F", Some(Viseme::Ou)),
    ("G", Some(Viseme::Ff)),
    ("H", Some(Viseme::Nn)),
];

/// In order, and with no overlap.
pub(super) struct MouthCues(Vec<(Range<Time>, Viseme)>);

impl MouthCues {
    /// Those of `NAME.json`, for the sound `NAME.wav`. A file with no `mouthCues` is someone else's.
    pub fn beside(loader: &mut Loader<'_>) -> Option<Self> {
        let path = loader.path().with_extension("json");
        let bytes = loader.read_beside(path.file_name()?.to_str()?).ok()?;
        let source =
            Source::decode(&path, &bytes).ok().filter(|it| it.text().contains("mouthCues"))?;
        let mut faults = Vec::new();
        let cues = parse_json(&source, &mut faults, |root| root.object(Self::read));
        let cues = cues
            .map_err(|fault| faults.push(fault.with_outcome("the sound is analysed instead")))
            .ok();
        faults.into_iter().for_each(|fault| loader.warn(fault));
        cues
    }

    fn read(file: &mut Fields<'_>) -> Result<Self, Diagnostic> {
        file.allow_any();
        let cues = file.items("mouthCues", |cue| {
            cue.allow_any();
            Ok((cue.need("start")?..cue.need("end")?, cue.word("value", &SHAPES)?))
        });
        let mut cues =
            Vec::from_iter(cues.into_iter().filter_map(|(range, shape)| Some((range, shape?))));
        cues.sort_by_key(|(range, _): &(Range<Time>, _)| range.start);
        (1..cues.len())
            .for_each(|at| cues[at - 1].0.end = cues[at - 1].0.end.min(cues[at].0.start));
        Ok(Self(cues))
    }

    pub fn mouth(&self, time: Time) -> Mouth {
        Mouth::of_shapes(time, |near| {
            let begun = &self.0[..self.0.partition_point(|(range, _)| range.start < near.end)];
            begun.iter().rev().take_while(move |(range, _)| range.end > near.start).cloned()
        })
    }
}
