use std::time::Duration;

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};

const TICKS: u32 = 1_000_000;
/// Shorter runs show nothing.
const DELAY: Duration = Duration::from_millis(500);

/// A progress bar with the time left. It shows only if standard error is a terminal.
pub struct Bar(ProgressBar);

impl Bar {
    pub fn new() -> Self {
        // Dropping the bar clears it.
        Self(ProgressBar::with_draw_target(Some(TICKS.into()), ProgressDrawTarget::hidden()))
    }

    #[expect(
        clippy::cast_possible_truncation,
        clippy::cast_sign_loss,
        reason = "a fraction of TICKS"
    )]
    pub fn set(&self, fraction: f64) {
        if self.0.elapsed() > DELAY
            && self.0.is_hidden()
            && std::io::IsTerminal::is_terminal(&std::io::stderr())
        {
            let style = ProgressStyle::with_template("{wide_bar} {percent:>3}%  {eta} left");
            self.0.set_style(style.expect("the template is valid"));
            self.0.set_draw_target(ProgressDrawTarget::stderr());
        }
        self.0.set_position((fraction * f64::from(TICKS)) as u64);
    }

    #[expect(clippy::cast_precision_loss, reason = "a bar needs no precision")]
    pub fn set_parts(&self, done: usize, parts: usize) {
        self.set(done as f64 / parts as f64);
    }
}
