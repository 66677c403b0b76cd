//! Arithmetic on grids of pixels or cells: connected patches, interpolation and quantiles.

use std::ops::Range;

/// Some marked cells that follow one another in a row.
pub struct CellRun {
    pub row: usize,
    pub columns: Range<usize>,
}

/// The indices of each patch of marked cells that touch side to side, in rows of `width`.
pub fn patches(marked: &[bool], width: usize) -> Vec<Vec<usize>> {
    let mut patches = Vec::new();
    for (patch, CellRun { row, columns }) in numbered_runs(marked, width) {
        patches.resize_with(patches.len().max(patch + 1), Vec::new);
        patches[patch].extend(columns.map(|column| row * width + column));
    }
    patches
}

/// Each run of marked cells, with the number of its patch. Both are in the order of reading.
pub fn numbered_runs(marked: &[bool], width: usize) -> Vec<(usize, CellRun)> {
    let runs = runs(marked, width);
    // For each run, an earlier one of its patch, or itself.
    let mut links = Vec::from_iter(0..runs.len());
    let mut above = 0;
    for (index, run) in runs.iter().enumerate() {
        while (runs[above].row + 1, runs[above].columns.end) <= (run.row, run.columns.start) {
            above += 1;
        }
        let touches =
            |other: &CellRun| other.row < run.row && other.columns.start < run.columns.end;
        for other in (above..index).take_while(|&other| touches(&runs[other])) {
            let (own, others) = (first_of(&mut links, index), first_of(&mut links, other));
            links[own.max(others)] = own.min(others);
        }
    }
    // Each link becomes the number of its patch.
    let mut count = 0;
    for index in 0..links.len() {
        let is_first = links[index] == index;
        links[index] = if is_first { count } else { links[links[index]] };
        count += usize::from(is_first);
    }
    links.into_iter().zip(runs).collect()
}

fn first_of(links: &mut [usize], mut index: usize) -> usize {
    while links[index] != index {
        links[index] = links[links[index]];
        index = links[index];
    }
    index
}

fn runs(marked: &[bool], width: usize) -> Vec<CellRun> {
    let mut runs = Vec::new();
    let mut edges = vec![0; width + 2];
    for (row, cells) in marked.chunks(width).enumerate() {
        // This has no branch, since a photo's would be taken at random.
        let (mut count, mut last) = (0, false);
        for (column, &cell) in cells.iter().enumerate() {
            edges[count] = column;
            count += usize::from(cell != last);
            last = cell;
        }
        edges[count] = width;
        for &[start, end] in edges[..=count].as_chunks().0 {
            let columns = start..end;
            runs.push(CellRun { row, columns });
        }
    }
    runs
}

/// Bilinear interpolation in a grid of unit cells, with rows of `width` and at least two each way.
/// `channels` reads a cell. Past the grid's edge, the result is that at the edge.
#[inline]
pub fn interpolate<T, const N: usize>(
    cells: &[T],
    width: usize,
    [x, y]: [f32; 2],
    channels: impl Fn(&T) -> [f32; N],
) -> [f32; N] {
    let x = (x - 0.5).max(0.0).min(width as u32 as f32 - 1.001);
    let y = (y - 0.5)
        .max(0.0)
        .min((cells.len() as u32 / width as u32) as f32 - 1.001);
    let (column, row) = (x as u32, y as u32);
    let (across, down) = (x - column as f32, y - row as f32);
    let at = row as usize * width + column as usize;
    let upper = [channels(&cells[at]), channels(&cells[at + 1])];
    let lower = [
        channels(&cells[at + width]),
        channels(&cells[at + width + 1]),
    ];
    std::array::from_fn(|channel| {
        let upper = mix(upper[0][channel], upper[1][channel], across);
        mix(
            upper,
            mix(lower[0][channel], lower[1][channel], across),
            down,
        )
    })
}

/// The value that is `share` of the way from one to the other.
pub fn mix(from: f32, to: f32, share: f32) -> f32 {
    from + (to - from) * share
}

/// The value that this share of the values is below. `None` if there are none.
pub fn quantile(mut values: Vec<f32>, share: f32) -> Option<f32> {
    let rank = (values.len().checked_sub(1)? as f32 * share) as usize;
    Some(*values.select_nth_unstable_by(rank, f32::total_cmp).1)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cells_make_one_patch_only_if_they_touch_side_to_side() {
        let rows = ["#.#.#", "#.#.#", "###.#", "...#.", ".....", "#..##"];
        let marked = Vec::from_iter(rows.concat().chars().map(|cell| cell == '#'));
        let u = vec![0, 2, 5, 7, 10, 11, 12];
        let expected = [u, vec![4, 9, 14], vec![18], vec![25], vec![28, 29]];
        assert_eq!(patches(&marked, 5), expected);
    }
}
