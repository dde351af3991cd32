//! A dark box at one side of the picture, filled from the top with rows of one height.

use std::ops::Range;

use cueline_engine::overlay::{Edge, Overlay, Spot, Text};
use cueline_engine::properties::Color;

pub const ROW: f32 = 15.0;
const MARGIN: f32 = 16.0;
const PADDING: f32 = 7.0;
const TEXT_SIZE: f32 = 11.5;

pub const BRIGHT: u32 = 0xf4f1ea;
pub const DIM: u32 = 0xa9b2c3;
pub const ACCENT: u32 = 0xffd166;

/// Places in it are measured inward from its own side of the picture, and text hangs from there.
pub struct Panel {
    corner: Spot,
    inward: f32,
    pub width: f32,
    rows: usize,
    boxes: Vec<(Spot, Spot, Color)>,
    texts: Vec<Text>,
}

impl Panel {
    pub fn left() -> Self {
        Self::new(Spot::TOP_LEFT, 1.0, 500.0)
    }

    pub fn right() -> Self {
        Self::new(Spot::TOP_RIGHT, -1.0, 380.0)
    }

    fn new(corner: Spot, inward: f32, width: f32) -> Self {
        Self { corner, inward, width, rows: 0, boxes: Vec::new(), texts: Vec::new() }
    }

    /// Begins a row, which the calls that follow draw in.
    pub fn next_row(&mut self) {
        self.rows += 1;
    }

    /// A row that holds only these words.
    pub fn line(&mut self, words: &str, color: u32) {
        self.next_row();
        self.write(0.0..self.width, words, color);
    }

    /// Fills a box. `down` is measured from the row's top, and may reach into other rows.
    pub fn fill(&mut self, across: Range<f32>, down: Range<f32>, color: Color) {
        self.boxes.push((
            self.spot(across.start, down.start),
            self.spot(across.end, down.end),
            color,
        ));
    }

    /// Writes as much of `words` as fits.
    pub fn write(&mut self, across: Range<f32>, words: &str, color: u32) {
        let Some(words) = shortened(words, across.end - across.start) else { return };
        let text = Text::new(words).at(self.spot(across.start, 0.0)).with_size(TEXT_SIZE);
        self.texts.push(text.with_color(Color::from_hex(color)).with_edge(Edge::None));
    }

    pub fn show(self, overlay: &mut Overlay) {
        let far = self.spot(self.width + PADDING, ROW + PADDING);
        let near = self.corner.offset(self.inward * (MARGIN - PADDING), MARGIN - PADDING);
        overlay.rectangle(near, far, tint(0x0b0e16, 0.94));
        self.boxes.into_iter().for_each(|(from, to, color)| overlay.rectangle(from, to, color));
        self.texts.into_iter().for_each(|text| overlay.text(text));
    }

    fn spot(&self, across: f32, down: f32) -> Spot {
        let top = MARGIN + (self.rows as f32 - 1.0) * ROW;
        self.corner.offset(self.inward * (MARGIN + across), top + down)
    }
}

pub fn tint(rgb: u32, alpha: f32) -> Color {
    Color::from_srgba(Color::from_hex(rgb).srgba().with_w(alpha))
}

/// `words` on one line, cut to `room` with an ellipsis; `None` if too little would be left to read.
fn shortened(words: &str, room: f32) -> Option<String> {
    let letters = || words.chars().map(|letter| if letter.is_control() { ' ' } else { letter });
    let fitting = |mut room: f32| {
        letters().take_while(move |&letter| {
            room -= breadth(letter);
            room >= 0.0
        })
    };
    if fitting(room).count() == letters().count() {
        return (!words.is_empty()).then(|| letters().collect());
    }
    let kept: String = fitting(room - breadth('…')).collect();
    (kept.chars().count() >= 3).then(|| kept + "…")
}

/// An estimate that errs on the wide side, since only the renderer has the fonts.
fn breadth(letter: char) -> f32 {
    let ems = match letter {
        ' ' | '.' | ',' | ':' | 'i' | 'j' | 'l' | 'I' => 0.3,
        'f' | 'r' | 't' | '/' => 0.4,
        'm' | 'w' | 'M' | 'W' | '%' | '\u{2000}'.. => 1.0,
        _ if letter.is_uppercase() => 0.75,
        _ => 0.62,
    };
    ems * TEXT_SIZE
}
