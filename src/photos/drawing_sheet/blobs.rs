//! The connected patches of a grid.

/// Each patch of marked cells that touch side to side, as their indices. The grid has rows of `width`.
pub fn patches(mut marked: Vec<bool>, width: usize) -> Vec<Vec<usize>> {
    let marked = marked.as_mut_slice();
    let mut patches = Vec::new();
    for start in 0..marked.len() {
        if marked[start] {
            patches.push(take_patch(marked, width, start));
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
