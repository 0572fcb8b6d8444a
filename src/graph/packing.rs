//! Lays items out in memory so that only rivals are kept apart.

use std::ops::Range;

/// Gives each item in turn the lowest bytes that overlap none of its earlier rivals'.
pub(super) fn pack(sizes: &[u64], are_rivals: impl Fn(usize, usize) -> bool) -> Vec<Range<u64>> {
    let mut places: Vec<Range<u64>> = Vec::new();
    for (item, &size) in sizes.iter().enumerate() {
        let mut taken = Vec::from_iter((0..item).filter(|&other| are_rivals(item, other)).map(|other| &places[other]));
        taken.sort_by_key(|place| place.start);
        let start = taken.iter().fold(0, |start, place| match overlap(&(start..start + size), place) {
            true => place.end,
            false => start,
        });
        places.push(start..start + size);
    }
    places
}

/// Cuts the memory wherever that cuts no item, so that no one allocation need hold it all.
pub(super) fn pieces(places: &[Range<u64>]) -> Vec<Range<u64>> {
    let mut pieces = places.to_vec();
    pieces.sort_by_key(|place| place.start);
    pieces.dedup_by(|next, piece| {
        let joins = overlap(next, piece);
        piece.end = if joins { piece.end.max(next.end) } else { piece.end };
        joins
    });
    pieces
}

pub(super) fn overlap(a: &Range<u64>, b: &Range<u64>) -> bool {
    a.start < b.end && b.start < a.end
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rivals_never_overlap_and_each_item_lies_in_one_piece() {
        let mut rng = fastrand::Rng::with_seed(1);
        for count in 0..60 {
            let sizes = Vec::from_iter((0..count).map(|_| rng.u64(1..50)));
            let moments = Vec::from_iter((0..count).map(|_| rng.u16(..) & rng.u16(..) & rng.u16(..)));
            let places = pack(&sizes, |a, b| moments[a] & moments[b] != 0);
            let pieces = pieces(&places);
            for (item, place) in places.iter().enumerate() {
                assert_eq!(place.end - place.start, sizes[item]);
                assert!((0..item).all(|other| moments[item] & moments[other] == 0 || !overlap(place, &places[other])));
                let touched = Vec::from_iter(pieces.iter().filter(|piece| overlap(piece, place)));
                assert!(matches!(touched[..], [piece] if piece.start <= place.start && place.end <= piece.end));
            }
        }
    }

    #[test]
    fn an_item_takes_the_lowest_gap_that_holds_it() {
        let rivals = [(1, 0), (2, 0), (2, 1), (3, 0), (3, 2), (4, 0), (4, 2)];
        let places = pack(&[4, 2, 4, 3, 2], |a, b| rivals.contains(&(a, b)));
        assert_eq!(places, [0..4, 4..6, 6..10, 10..13, 4..6]);
        assert_eq!(pieces(&places), [0..4, 4..6, 6..10, 10..13]);
    }
}
