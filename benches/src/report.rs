//! Prints figures beside their limits.

/// What a figure is held to.
#[derive(Clone, Copy, Debug)]
pub enum Limit {
    /// No more than this.
    AtMost(f64),
    /// No less than this.
    AtLeast(f64),
    /// Less than this.
    Under(f64),
    /// Nothing: it is given for what it tells.
    None,
}

/// Prints the heading of the lines that [`figure`] prints.
pub fn heading() {
    println!("{:<50} {:>15} {:<7} {:<8} from", "measure", "figure      ", "limit", "");
}

/// Prints one figure, whether it meets its limit, and what it was worked out `from`.
pub fn figure(measure: &str, figure: f64, unit: &str, limit: Limit, from: &str) {
    let (limit, is_met) = match limit {
        Limit::AtMost(most) => (format!("<= {most}"), Some(figure <= most)),
        Limit::AtLeast(least) => (format!(">= {least}"), Some(figure >= least)),
        Limit::Under(bound) => (format!("< {bound}"), Some(figure < bound)),
        Limit::None => (String::new(), None),
    };
    let verdict = is_met.map_or("", |is_met| if is_met { "met" } else { "NOT MET" });
    println!("{measure:<50} {figure:>9.2} {unit:<5} {limit:<7} {verdict:<8} {from}");
}

/// Prints the ratio of two times, given in nanoseconds.
pub fn ratio(measure: &str, over: f64, under: f64, limit: Limit) {
    figure(measure, over / under, "x", limit, &format!("{} / {}", time(over), time(under)));
}

/// Nanoseconds in the unit that reads best.
pub fn time(nanoseconds: f64) -> String {
    match nanoseconds {
        ..1e3 => format!("{nanoseconds:.2} ns"),
        1e3..1e6 => format!("{:.2} µs", nanoseconds / 1e3),
        _ => format!("{:.2} ms", nanoseconds / 1e6),
    }
}
