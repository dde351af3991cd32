//! The fields of what is selected. They are read from the file's schema, so that none is missed and
//! a game's own actions and tracks have theirs.

mod change;
mod form;
mod leaves;
mod names;
mod typing;

use std::collections::HashMap;
use std::path::PathBuf;

use cueline_engine::Entity;
use cueline_timeline::document::{Document, ItemAt};
use cueline_timeline::schema::{FileKind, Shape};
use egui::{Frame, Panel, RichText, ScrollArea, Ui};
use serde_json::Value;

use self::change::Change;
use self::form::Form;
use self::names::Names;
use self::typing::Typing;
use super::desk::Desk;
use super::problems;
use crate::Workbench;
use crate::library::stem;
use crate::workbench::Subject;

const FINDINGS_HEIGHT: f32 = 84.0;

#[derive(Default)]
pub struct Inspector {
    schemas: HashMap<PathBuf, Value>,
    typing: Typing,
    /// How many undo steps there were before the drag that is going on.
    steps_before_drag: Option<usize>,
}

struct Page<'a> {
    title: String,
    file: &'a Document,
    pointer: String,
    /// Fields that other parts of the panel show.
    hidden: Vec<&'a str>,
    /// The entity whose clips are offered.
    entity: Option<Entity>,
    /// The pointers of the other items that are edited with it.
    others: Vec<String>,
}

impl Inspector {
    pub fn show(&mut self, ui: &mut Ui, desk: &mut Desk) {
        // Findings come from another thread at any moment. If they took more or less room, the
        // fields would move under the pointer.
        let foot = Panel::bottom("findings").exact_size(FINDINGS_HEIGHT).resizable(false);
        foot.frame(Frame::NONE.inner_margin(4)).show(ui, |ui| {
            let area = ScrollArea::vertical().auto_shrink(false).min_scrolled_height(0.0);
            area.show(ui, |ui| Page::of(&desk.bench).map(|it| it.show_findings(ui, &desk.bench)));
        });
        let area = ScrollArea::vertical().auto_shrink(false);
        let keyed = desk.bench.keyed_values();
        let changes = area.show(ui, |ui| self.page(ui, &desk.bench, &keyed)).inner;
        for change in self.typing.end_frame() {
            self.apply(change, desk);
        }
        for change in changes {
            let before = *self.steps_before_drag.get_or_insert(desk.bench.files.undo_steps());
            self.apply(change, desk);
            if desk.bench.files.undo_steps() > before + 1 {
                desk.bench.files.join_last_steps();
            }
        }
        if !ui.input(|input| input.pointer.any_down()) {
            self.steps_before_drag = None;
        }
    }

    /// Writes what has been typed and not yet entered.
    pub fn finish_typing(&mut self, desk: &mut Desk) {
        if let Some(change) = self.typing.finish() {
            self.apply(change, desk);
        }
    }

    fn apply(&self, change: Change, desk: &mut Desk) {
        if let Some(schema) = self.schemas.get(&change.file) {
            desk.attempt(|bench| change.apply(schema, bench));
        }
    }

    fn page(&mut self, ui: &mut Ui, bench: &Workbench, keyed: &[(String, Value)]) -> Vec<Change> {
        let Some(Page { title, file, pointer, hidden, entity, others }) = Page::of(bench) else {
            ui.strong(format!("{} items", bench.selection.items.len()));
            ui.weak("Select items of one kind to see their fields.");
            return Vec::new();
        };
        ui.label(RichText::new(title).strong().size(15.0));
        ui.separator();
        let read =
            || FileKind::of(file.path()).unwrap_or(FileKind::Timeline).schema_for(bench.world());
        let schema = self.schemas.entry(file.path().into()).or_insert_with(read);
        let shape = Shape::at(schema, file.value(), &pointer);
        let names = Names { bench, file, entity };
        let mut form = Form {
            names,
            keyed,
            page: (&pointer, &others),
            typing: &mut self.typing,
            changes: Vec::new(),
        };
        ui.push_id((file.path(), &pointer), |ui| form.record(ui, &shape, &pointer, &hidden));
        form.changes
    }
}

impl<'a> Page<'a> {
    fn show_findings(&self, ui: &mut Ui, bench: &Workbench) {
        let is_shown = |place: &str| {
            let field = problems::below(place, &self.pointer).map(|rest| rest.split('/').nth(1));
            field.is_some_and(|field| field.is_none_or(|it| !self.hidden.contains(&it)))
        };
        let findings = problems::in_file(bench, self.file.path()).filter(|it| is_shown(it.0));
        let mut findings = findings.take(20).peekable();
        if findings.peek().is_none() {
            ui.weak("No problems in these fields");
        }
        for (_, finding) in findings {
            ui.label(problems::colored(ui, finding.diagnostic()));
        }
    }

    /// `None` when items of several kinds are selected.
    fn of(bench: &'a Workbench) -> Option<Self> {
        let (scene, selection) = (bench.scene(), &bench.selection);
        let page = |title, file, pointer, hidden: &[&'a str], entity| {
            Some(Self {
                title,
                file,
                pointer,
                hidden: [hidden, &["$schema", "version"]].concat(),
                entity,
                others: Vec::new(),
            })
        };
        match (selection.subject, bench.timeline()) {
            (Subject::Entity, _) => {
                let node = bench.selected_node()?;
                page(node.path.clone(), scene, node.pointer.clone(), &["children"], node.entity)
            }
            (Subject::Timeline, Some(file)) => {
                let title = format!("Timeline {}", stem(file.path()));
                page(title, file, file.timeline_pointer().into(), &["tracks"], None)
            }
            (Subject::Track | Subject::Items, Some(file)) => {
                let index = selection.track?;
                let (track, target) = (file.track(index).ok()?, bench.target_of_track(index));
                let title = |noun| format!("{} {noun}", form::spaced(&track.kind()));
                match bench.selected_items()[..] {
                    [] => page(
                        title("track"),
                        file,
                        file.track_pointer(index),
                        &[track.list_name()],
                        target,
                    ),
                    [at] => {
                        let noun = track.list_name().trim_end_matches('s');
                        page(title(noun), file, file.item_pointer(at).ok()?, &[], target)
                    }
                    [first, ref rest @ ..] => {
                        let is_alike = |at: &ItemAt| {
                            file.track(at.track).is_ok_and(|it| it.kind() == track.kind())
                        };
                        let others = rest
                            .iter()
                            .map(|at| file.item_pointer(*at).ok().filter(|_| is_alike(at)));
                        let title =
                            format!("{} {} {}", rest.len() + 1, track.kind(), track.list_name());
                        let own = page(
                            title,
                            file,
                            file.item_pointer(first).ok()?,
                            &["id", "t", "start", "end"],
                            target,
                        );
                        Some(Self { others: others.collect::<Option<_>>()?, ..own? })
                    }
                }
            }
            _ => page(
                stem(scene.path()),
                scene,
                String::new(),
                &["entities", "layers", "timeline"],
                None,
            ),
        }
    }
}
