//! The two-sided sheet that measures a printer, and the sums that turn its readings into a
//! correction.
//!
//! The front has three pointers, placed so that turning the sheet on either edge leaves them where
//! they were. The back has a scale behind each, so a reading is how far the back must move.

use super::axis::Axis;
use super::sheet::Correction;
use super::text::Shaper;
use crate::base::color::Color;
use crate::base::diag::{Result, error};
use crate::base::geom::{Length, Point, Size, mm, point, pt, rect};
use crate::deck::Align;
use crate::fonts::Fonts;
use crate::frame::{Frame, Item, Stroke};
use crate::source::Paper;

/// Each scale runs this many millimetres either side of zero.
pub const REACH: i8 = 10;

/// What was read from the sheet, in millimetres.
#[derive(serde::Deserialize)]
pub struct Readings {
    pub top: f32,
    pub bottom: f32,
    pub middle: f32,
    pub across: Option<f32>,
    pub down: Option<f32>,
}

/// The test sheet for one size of paper.
pub struct TestSheet {
    page: Size,
    /// The true lengths of the two lines that show the printer's scale. The pointers at the top and
    /// the bottom are `down` apart.
    pub across: Length,
    pub down: Length,
}

/// A pointer on the front, and the scale behind it.
#[derive(Clone, Copy)]
struct TestPoint {
    name: &'static str,
    at: Point,
    /// The way that the scale runs. The pointer crosses it.
    axis: Axis,
}

impl Readings {
    /// Refuses a reading that is not on its scale.
    pub fn validate(&self) -> Result<()> {
        let mut readings = [self.top, self.middle, self.bottom].into_iter();
        match readings.find(|reading| reading.abs() > REACH.into()) {
            Some(reading) => Err(
                error!(InvalidValue, "no scale reads {reading}").hint(format!(
                    "give a number from -{REACH} to {REACH}, such as -1.5"
                )),
            ),
            None => Ok(()),
        }
    }
}

impl TestSheet {
    /// Fails if the paper is too small for the scales and the instructions.
    pub fn new(paper: Paper) -> Result<Self> {
        let page = paper.0;
        if page.w < mm(140.0) || page.h < mm(200.0) {
            let fault = error!(DoesNotFit, "{paper} paper is too small for the test sheet");
            return Err(fault.hint("use paper of 140 x 200 mm or more"));
        }
        let round = |side: Length| mm(((side.mm() - 40.0) / 10.0).floor() * 10.0);
        Ok(Self {
            page,
            across: round(page.w),
            down: round(page.h),
        })
    }

    /// `printed_with` is the correction that the sheet already had, so a second round refines
    /// the first.
    pub fn correction(&self, readings: &Readings, printed_with: Correction) -> Correction {
        let [x, y] = printed_with.back_offset_mm;
        let [scale_across, scale_down] = printed_with.scale;
        let shift_across = (readings.top + readings.bottom) / 2.0;
        let slope = (readings.top - readings.bottom) / self.down.mm();
        let turn = slope.atan().to_degrees();
        Correction {
            back_offset_mm: [x + shift_across, y + readings.middle],
            back_rotation_degrees: printed_with.back_rotation_degrees + turn,
            scale: [
                scale_across * stretch(self.across, readings.across),
                scale_down * stretch(self.down, readings.down),
            ],
        }
    }

    /// The front and the back. `command` is how to save the readings, unless they are typed in the page.
    pub fn draw(&self, command: Option<&str>, correction: Correction) -> [Frame; 2] {
        let fonts = Fonts::bundled();
        let mut shaper = Shaper::new(&fonts, "en");
        let front = self.front(command, &mut shaper);
        let back = self.back(&mut shaper);
        let sides = [
            (correction.front(self.page), front),
            (correction.back(self.page), back),
        ];
        sides.map(|(shift, items)| Frame::new(self.page, vec![Item::transformed(shift, items)]))
    }

    fn test_points(&self) -> [TestPoint; 3] {
        let centre = self.page.rect().centre();
        let test_point = |name, down, axis| {
            let at = Axis::Down.step(centre, down);
            TestPoint { name, at, axis }
        };
        [
            test_point("Top", -self.down / 2.0, Axis::Across),
            test_point("Middle", Length::ZERO, Axis::Down),
            test_point("Bottom", self.down / 2.0, Axis::Across),
        ]
    }

    fn front(&self, command: Option<&str>, shaper: &mut Shaper) -> Vec<Item> {
        let Self { across, down, .. } = *self;
        let centre = self.page.rect().centre();
        let left = centre.x - across / 2.0;
        let top = centre.y - down / 2.0;
        let pointers = self.test_points().map(TestPoint::pointer);
        let mut items = vec![
            Item::lines(pointers, Stroke::new(Color::BLACK, pt(0.8))),
            gauge(point(left, top + down - mm(22.0)), Axis::Across, across),
            gauge(point(left - mm(5.0), top), Axis::Down, down),
        ];

        let steps = format!(
            "**Printer test: front**\n\
             1. Print both pages on one sheet, at actual size, just as you will print cards.\n\
             2. Hold it up to a light with the **back** towards you. Three thick lines show \
             through.\n\
             3. Read where each line crosses its scale, to half a millimetre.\n\
             4. On this side, measure the two long lines: {across} across and {down} down if true."
        );
        let save = match command {
            Some(command) => format!(
                "5. Save your five readings, in place of the capitals:\n\n**{}**",
                command.replace('*', "\\*")
            ),
            None => "5. Type your five readings into cutdeck, under **Printer test**.".to_owned(),
        };
        for (text, y) in [(steps, top + mm(16.0)), (save, centre.y + mm(18.0))] {
            let area = rect(left + mm(2.0), y, across - mm(2.0), Length::ZERO);
            items.extend(shaper.note(&text, pt(10.0)).draw(area, Align::Left));
        }
        items
    }

    fn back(&self, shaper: &mut Shaper) -> Vec<Item> {
        let mut items = Vec::new();
        for test_point in self.test_points() {
            items.push(test_point.ticks());
            items.extend(test_point.labels(shaper));
        }
        let title = "**Printer test: back.** Read this side.";
        let at = Axis::Down.step(self.page.rect().centre(), -self.down / 4.0);
        items.extend(centred(title, at, 11.0, shaper));
        items
    }
}

impl TestPoint {
    fn pointer(self) -> [Point; 2] {
        crossbar(self.at, self.axis, mm(9.0))
    }

    /// The place on the scale that reads `millimetres`.
    fn mark(self, millimetres: i8) -> Point {
        self.axis.step(self.at, mm(millimetres.into()))
    }

    fn ticks(self) -> Item {
        let mut lines = Vec::new();
        for step in -REACH..=REACH {
            let reach = if step % 5 == 0 { mm(4.0) } else { mm(2.2) };
            lines.push(crossbar(self.mark(step), self.axis, reach));
        }
        Item::lines(lines, Stroke::new(Color::BLACK, pt(0.3)))
    }

    /// The scale's numbers and its name.
    fn labels(self, shaper: &mut Shaper) -> Vec<Item> {
        let mut items = Vec::new();
        for step in (-REACH..=REACH).step_by(5) {
            let number = match step {
                0 => "0".to_owned(),
                _ => format!("{step:+}"),
            };
            let at = self.axis.other().step(self.mark(step), mm(7.5));
            items.extend(centred(&number, at, 7.0, shaper));
        }
        let name = format!("**{}**", self.name);
        let at = Axis::Across.step(self.at, mm(-23.0));
        items.extend(centred(&name, at, 11.0, shaper));
        items
    }
}

/// The scale that makes a line print at the length that it was `drawn`.
fn stretch(drawn: Length, measured_mm: Option<f32>) -> f32 {
    measured_mm.map_or(1.0, |measured| drawn.mm() / measured)
}

/// A line to measure, with a stop at each end.
fn gauge(start: Point, axis: Axis, length: Length) -> Item {
    let end = axis.step(start, length);
    let lines = [
        [start, end],
        crossbar(start, axis, mm(2.0)),
        crossbar(end, axis, mm(2.0)),
    ];
    Item::lines(lines, Stroke::new(Color::BLACK, pt(0.4)))
}

/// A line through `at` that crosses `axis`, and runs `reach` to either side of it.
fn crossbar(at: Point, axis: Axis, reach: Length) -> [Point; 2] {
    [axis.other().step(at, -reach), axis.other().step(at, reach)]
}

fn centred(text: &str, at: Point, points: f32, shaper: &mut Shaper) -> Vec<Item> {
    let top = at.y - pt(points * 0.62);
    let area = rect(at.x - mm(40.0), top, mm(80.0), Length::ZERO);
    shaper.note(text, pt(points)).draw(area, Align::Centre)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::geom::{rotation, translate};

    #[test]
    fn readings_undo_a_printers_drift() {
        let sheet = TestSheet::new(Paper::A4).unwrap();
        let drift =
            translate(mm(2.5), mm(-1.5)).pre_concat(rotation(0.4, sheet.page.rect().centre()));
        // A pointer is seen at the place on the back's scale that the printer put behind it.
        let [top, middle, bottom] = sheet.test_points().map(|TestPoint { at, axis, .. }| {
            let seen = at.transformed(drift.invert().unwrap());
            axis.pick([seen.x - at.x, seen.y - at.y]).mm()
        });
        let readings = Readings {
            top,
            middle,
            bottom,
            across: None,
            down: None,
        };
        let back = sheet
            .correction(&readings, Correction::default())
            .back(sheet.page);
        for corner in sheet.page.rect().corners() {
            let printed = corner.transformed(back).transformed(drift);
            let [x, y] = [printed.x - corner.x, printed.y - corner.y].map(Length::mm);
            assert!(x.hypot(y) < 0.05, "{printed:?} {corner:?}");
        }
    }
}
