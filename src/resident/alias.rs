//! Alias tables, from which a shader draws by weight in constant time (Vose 1991).

use glam::Vec3;

use crate::gpu::shared::AliasEntry;

/// From each item's number, weight and light. The weights must be positive.
pub fn alias_table(items: &[(u32, f32, Vec3)]) -> Vec<AliasEntry> {
    let total: f64 = items.iter().map(|&(_, weight, _)| f64::from(weight)).sum();
    let mut shares: Vec<_> =
        items.iter().map(|&(_, weight, _)| f64::from(weight) / total * items.len() as f64).collect();
    let entry = |(row, &(item, weight, light))| AliasEntry {
        threshold: 1.0,
        alias: row,
        probability: (f64::from(weight) / total) as f32,
        item,
        light,
    };
    let mut table: Vec<_> = (0..).zip(items).map(entry).collect();
    let (mut short, mut long): (Vec<_>, Vec<_>) = (0..items.len()).partition(|&row| shares[row] < 1.0);
    while let (Some(row), Some(&donor)) = (short.pop(), long.last()) {
        (table[row].threshold, table[row].alias) = (shares[row] as f32, donor as u32);
        shares[donor] -= 1.0 - shares[row];
        if shares[donor] < 1.0 {
            short.extend(long.pop());
        }
    }
    table
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_row_is_drawn_with_its_stated_probability() {
        let mut rng = fastrand::Rng::with_seed(5);
        for count in 1..60 {
            let items: Vec<_> = (0..count).map(|item| (item, rng.f32().powi(6) + 1e-9, Vec3::ZERO)).collect();
            let table = alias_table(&items);
            let mut drawn = vec![0.0; table.len()];
            for (row, entry) in table.iter().enumerate() {
                drawn[row] += entry.threshold / count as f32;
                drawn[entry.alias as usize] += (1.0 - entry.threshold) / count as f32;
            }
            let total: f32 = items.iter().map(|item| item.1).sum();
            for ((entry, drawn), item) in table.iter().zip(drawn).zip(&items) {
                assert!((entry.probability - drawn).abs() < 1e-5 && (entry.probability - item.1 / total).abs() < 1e-5);
            }
        }
    }
}
