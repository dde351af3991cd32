//! The status bar, and finding the diagnostics of a place.

use std::path::Path;

use cueline_engine::Diagnostic;
use cueline_timeline::document::{Document, ItemAt};
use cueline_timeline::lint::Finding;
use egui::{Button, Label, RichText, ScrollArea, Ui};

use super::desk::Desk;
use crate::Workbench;
use crate::outline::Node;

/// The findings in one file, each with its pointer.
pub fn in_file<'a>(
    bench: &'a Workbench,
    file: &'a Path,
) -> impl Iterator<Item = (&'a str, &'a Finding)> {
    let is_here = move |it: &&Finding| it.diagnostic().place().is_some_and(|it| it.path() == file);
    bench.checker.findings().iter().filter(is_here).map(|it| (it.pointer().unwrap_or_default(), it))
}

/// What is left of `pointer` below `parent`, if it lies there.
pub fn below<'a>(pointer: &'a str, parent: &str) -> Option<&'a str> {
    pointer.strip_prefix(parent).filter(|rest| rest.is_empty() || rest.starts_with('/'))
}

/// The track that a pointer lies in, and the item if it lies in one.
pub fn lane_of(timeline: &Document, pointer: &str) -> Option<(usize, Option<usize>)> {
    let mut steps =
        below(pointer, timeline.timeline_pointer())?.strip_prefix("/tracks/")?.split('/');
    let track = steps.next()?.parse().ok()?;
    let is_item = steps.next() == Some(timeline.track(track).ok()?.list_name());
    Some((track, steps.next().filter(|_| is_item).and_then(|it| it.parse().ok())))
}

/// A diagnostic without its place, for showing at that place.
pub fn wording(fault: &Diagnostic) -> String {
    let help = fault.help().map(|help| format!(" ({help})"));
    format!("{}{}", fault.message(), help.unwrap_or_default())
}

pub fn colored(ui: &Ui, fault: &Diagnostic) -> RichText {
    let visuals = ui.visuals();
    let color = if fault.is_error() { visuals.error_fg_color } else { visuals.warn_fg_color };
    RichText::new(wording(fault)).color(color)
}

pub fn show(ui: &mut Ui, desk: &mut Desk) {
    ui.horizontal(|ui| {
        let findings = desk.bench.checker.findings().clone();
        let title = match findings.len() {
            0 => RichText::new("No problems"),
            1 => RichText::new("⚠ 1 problem").color(ui.visuals().warn_fg_color),
            many => RichText::new(format!("⚠ {many} problems")).color(ui.visuals().warn_fg_color),
        };
        ui.add_enabled_ui(!findings.is_empty(), |ui| {
            ui.menu_button(title, |ui| list(ui, &findings, &mut desk.bench));
        });
        if let Some(fault) = desk.notice.as_ref().or(desk.bench.stage.refusals.values().next()) {
            ui.add(Label::new(colored(ui, fault)).truncate()).on_hover_text(fault.to_string());
        }
    });
}

fn list(ui: &mut Ui, findings: &[Finding], bench: &mut Workbench) {
    ui.set_width(640.0);
    let height = ui.spacing().interact_size.y;
    ScrollArea::vertical().max_height(320.0).show_rows(ui, height, findings.len(), |ui, rows| {
        for finding in &findings[rows] {
            let line = ui.add(Button::new(colored(ui, finding.diagnostic())).truncate());
            if line.on_hover_text(finding.to_string()).clicked() {
                go_to(finding, bench);
            }
        }
    });
}

fn go_to(finding: &Finding, bench: &mut Workbench) -> Option<()> {
    let (file, pointer) = (finding.diagnostic().place()?.path(), finding.pointer()?);
    let holds_it =
        |node: &&Node| bench.scene().path() == file && below(pointer, &node.pointer).is_some();
    if let Some(node) = bench.outline.nodes().iter().rfind(holds_it).cloned() {
        bench.select_node(&node.pointer);
    } else if bench.timeline().is_none_or(|it| it.path() != file) {
        bench.open_timeline(file).ok()?;
    }
    match lane_of(bench.timeline().filter(|it| it.path() == file)?, pointer)? {
        (track, Some(index)) => bench.select_items([ItemAt { track, index }]),
        (track, None) => bench.select_track(track),
    }
    Some(())
}
