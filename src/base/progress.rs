//! Tells whoever is listening how far long work has come.

/// Shows progress. It is called from any thread.
pub trait Meter: Send + Sync {
    /// Begins a stage of `steps` steps.
    fn start(&self, stage: &'static str, steps: u64);
    /// Adds steps to the stage.
    fn lengthen(&self, steps: u64);
    /// Counts steps as done.
    fn advance(&self, steps: u64);
}

/// A meter, or by default none.
#[derive(Default)]
pub struct Progress(Option<Box<dyn Meter>>);

impl Progress {
    /// Progress that `meter` shows until this is dropped.
    pub fn shown_by(meter: impl Meter + 'static) -> Self {
        Self(Some(Box::new(meter)))
    }

    /// Begins a stage of `steps` steps.
    pub fn start(&self, stage: &'static str, steps: u64) {
        if let Some(meter) = &self.0 {
            meter.start(stage, steps);
        }
    }

    /// Adds steps to the stage.
    pub fn lengthen(&self, steps: u64) {
        if let Some(meter) = &self.0 {
            meter.lengthen(steps);
        }
    }

    /// Counts steps as done.
    pub fn advance(&self, steps: u64) {
        if let Some(meter) = &self.0 {
            meter.advance(steps);
        }
    }

    /// Counts one step, and passes its result on.
    pub fn counting<T>(&self, result: T) -> T {
        self.advance(1);
        result
    }
}
