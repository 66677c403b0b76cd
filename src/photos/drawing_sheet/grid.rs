//! Arithmetic on grids of pixels or cells: connected patches, interpolation and quantiles.

/// The indices of each patch of marked cells that touch side to side, in rows of `width`.
pub fn patches(mut marked: Vec<bool>, width: usize) -> Vec<Vec<usize>> {
    let mut patches = Vec::new();
    for start in 0..marked.len() {
        if marked[start] {
            patches.push(take_patch(&mut marked, width, start));
        }
    }
    patches
}

/// Unmarks the patch that holds `start`, and returns it.
fn take_patch(marked: &mut [bool], width: usize, start: usize) -> Vec<usize> {
    marked[start] = false;
    let mut patch = vec![start];
    let mut visited = 0;
    while visited < patch.len() {
        let at = patch[visited];
        visited += 1;
        let mut take = |next: usize| {
            if next < marked.len() && marked[next] {
                marked[next] = false;
                patch.push(next);
            }
        };
        take(at.wrapping_sub(width));
        take(at + width);
        let column = at % width;
        if column > 0 {
            take(at - 1);
        }
        if column + 1 < width {
            take(at + 1);
        }
    }
    patch
}

/// Bilinear interpolation in a grid of unit cells, with rows of `width` and at least two each way.
/// `channels` reads a cell. Past the grid's edge, the result is that at the edge.
pub fn interpolate<T, const N: usize>(
    cells: &[T],
    width: usize,
    [x, y]: [f32; 2],
    channels: impl Fn(&T) -> [f32; N],
) -> [f32; N] {
    let x = (x - 0.5).max(0.0).min(width as f32 - 1.001);
    let y = (y - 0.5).max(0.0).min((cells.len() / width) as f32 - 1.001);
    let (column, row) = (x as usize, y as usize);
    let (across, down) = (x - column as f32, y - row as f32);
    let at = row * width + column;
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
