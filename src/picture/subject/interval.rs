//! A part of a line, such as the columns of a picture that a head takes up.

/// From `start` to `end`. Along a picture, these are shares of its side.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Interval {
    pub start: f32,
    pub end: f32,
}

impl Interval {
    /// All of a picture's side.
    pub const WHOLE: Self = Self::starting(0.0, 1.0);

    pub const fn starting(start: f32, length: f32) -> Self {
        let end = start + length;
        Self { start, end }
    }

    pub fn length(self) -> f32 {
        self.end - self.start
    }

    pub fn middle(self) -> f32 {
        (self.start + self.end) / 2.0
    }

    /// Whether the point is in it, or on an end.
    pub fn holds(self, point: f32) -> bool {
        (self.start..=self.end).contains(&point)
    }

    /// The length that the two have in common.
    pub fn overlap(self, other: Self) -> f32 {
        (self.end.min(other.end) - self.start.max(other.start)).max(0.0)
    }

    /// The share of this that lies in the other.
    pub fn share_in(self, other: Self) -> f32 {
        self.overlap(other) / self.length()
    }

    /// The smallest interval that holds both this and the point.
    pub fn extended_to(self, point: f32) -> Self {
        Self {
            start: self.start.min(point),
            end: self.end.max(point),
        }
    }

    /// Longer at each end by a share of its length, but not past the picture.
    pub fn grown(self, before: f32, after: f32) -> Self {
        Self {
            start: (self.start - before * self.length()).max(0.0),
            end: (self.end + after * self.length()).min(1.0),
        }
    }
}
