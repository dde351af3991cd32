//! What a frame of the panel costs as the timeline grows. Both sizes fill the screen alike.

use criterion::{BenchmarkId, Criterion};
use cueline_editor::{Editor, Setup, Workbench};
use cueline_engine::{Diagnostic, seconds};
use egui::{Context, Pos2, RawInput, Rect, vec2};
use serde_json::{Value, json};

const ITEMS_PER_TRACK: u32 = 50;

fn track(index: usize) -> Value {
    let times = (0..ITEMS_PER_TRACK).map(|item| f64::from(item) / 5.0);
    if index.is_multiple_of(2) {
        let keys: Value = times.map(|t| json!({ "t": t, "value": t })).collect();
        json!({ "type": "property", "property": format!("values.v{index}"), "keys": keys })
    } else {
        let spans: Value = times.map(|t| json!({ "start": t, "end": t + 0.125 })).collect();
        json!({ "type": "screen", "scenes": spans })
    }
}

fn frame(ctx: &Context, editor: &mut Editor) -> usize {
    let screen_rect = Some(Rect::from_min_size(Pos2::ZERO, vec2(1600.0, 900.0)));
    let mut output = ctx.run_ui(RawInput { screen_rect, ..Default::default() }, |ui| editor.ui(ui));
    output.textures_delta.clear();
    ctx.tessellate(output.shapes, 1.0).len()
}

fn main() -> Result<(), Diagnostic> {
    let mut criterion = Criterion::default().configure_from_args();
    let mut group = criterion.benchmark_group("panel");
    for tracks in [20, 200] {
        // The file is never saved.
        let scene = std::env::temp_dir().join("cueline-panel-bench.scene.json");
        let mut bench = Workbench::open(scene, Setup::new())?;
        bench.set_autosaving(false);
        bench
            .edit(|timeline| timeline.set("/tracks", (0..tracks).map(track).collect::<Value>()))?;
        bench.findings();
        let (ctx, mut editor, mut count) = (Context::default(), Editor::new(bench), 0);
        group.bench_function(BenchmarkId::new("still", tracks), |it| {
            it.iter(|| frame(&ctx, &mut editor));
        });
        group.bench_function(BenchmarkId::new("scrub", tracks), |it| {
            it.iter(|| {
                count += 1;
                editor.workbench_mut().scrub(seconds(f64::from(count % 300) / 30.0));
                frame(&ctx, &mut editor)
            });
        });
        group.bench_function(BenchmarkId::new("edit", tracks), |it| {
            it.iter(|| {
                count += 1;
                let edit =
                    editor.workbench_mut().edit(|it| it.set("/tracks/0/keys/0/value", count));
                (edit, frame(&ctx, &mut editor))
            });
        });
    }
    group.finish();
    Ok(())
}
