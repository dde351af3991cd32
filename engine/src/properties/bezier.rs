//! Cubic Béziers, for eases and keyframes.

/// One coordinate of a cubic Bézier at parameter `s`.
pub(crate) fn bezier([p0, p1, p2, p3]: [f64; 4], s: f64) -> f64 {
    let r = 1.0 - s;
    r * r * (r * p0 + 3.0 * s * p1) + s * s * (3.0 * r * p2 + s * p3)
}

/// The parameter at which the Bézier through 0, `x1`, `x2` and 1 reaches `x`.
/// With all three in `[0, 1]` there is exactly one.
pub(crate) fn parameter_at(x1: f64, x2: f64, x: f64) -> f64 {
    let (mut low, mut high, mut s) = (0.0, 1.0, x);
    for _ in 0..48 {
        let miss = bezier([0.0, x1, x2, 1.0], s) - x;
        if miss.abs() < 1e-12 {
            break;
        }
        *(if miss > 0.0 { &mut high } else { &mut low }) = s;
        let r = 1.0 - s;
        let slope = 3.0 * (r * r * x1 + 2.0 * r * s * (x2 - x1) + s * s * (1.0 - x2));
        // Newton's step, unless a flat stretch would throw it out of the bracket.
        let guess = s - miss / slope;
        s = if low < guess && guess < high { guess } else { (low + high) / 2.0 };
    }
    s
}
