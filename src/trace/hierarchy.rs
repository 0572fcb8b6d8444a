//! One level of the compute tracer: obvhs' tree, in the compact nodes that the shader walks.

use glam::{UVec2, UVec3, Vec3};
use obvhs::BvhBuildParams;
use obvhs::aabb::Aabb;
use obvhs::bvh2::Bvh2;
use obvhs::bvh2::builder::build_bvh2;

use crate::gpu::shared::{BVH_GRID_STEPS, BVH_LEAF, BVH_MAX_DEPTH, BVH_MAX_LEAF_ITEMS, BvhNode};
use crate::scene::Bounds;

/// The grid of 16-bit steps on which a hierarchy's boxes are measured.
#[derive(Clone, Copy, Debug)]
pub struct Grid {
    pub origin: Vec3,
    pub step: f32,
}

impl Grid {
    pub fn over(bounds: Bounds) -> Self {
        // A step finer than the coordinates' own precision would make the padding of a box vanish.
        let precision = bounds.min.abs().max(bounds.max.abs()).max_element() * 4.0 * f32::EPSILON;
        let step = (bounds.size().max_element() / BVH_GRID_STEPS).max(precision).max(1e-20);
        Self { origin: bounds.min - 2.0 * step, step }
    }

    /// Rounded outward, and padded against the traversal's own rounding. `refit.comp.hlsl` does the same.
    fn measure(self, bounds: Bounds) -> UVec3 {
        let steps = |position: Vec3| position.clamp(Vec3::ZERO, Vec3::splat(65535.0)).as_uvec3();
        let low = steps(((bounds.min - self.origin) / self.step - 0.5).floor());
        low | steps(((bounds.max - self.origin) / self.step + 0.5).ceil()) << 16
    }
}

pub struct Hierarchy {
    pub grid: Grid,
    /// Level by level from the root, so that a refit can climb them.
    pub nodes: Vec<BvhNode>,
    /// Where each level starts in `nodes`, and where the last one ends.
    pub level_starts: Vec<u32>,
    /// The items, in the order that the leaves count them.
    pub order: Vec<u32>,
}

/// A subtree that is waiting for its node.
enum Subtree {
    Built(usize),
    /// Items to be halved as they come.
    Listed(Vec<u32>),
}

impl Hierarchy {
    /// There must be at least one box.
    pub fn new(boxes: &[Bounds], params: BvhBuildParams) -> Self {
        let aabbs: Vec<_> = boxes.iter().map(|bounds| Aabb::new(bounds.min.into(), bounds.max.into())).collect();
        let tree = build_bvh2(&aabbs, params, &mut Default::default());
        let most_leaf_items = params.max_prims_per_leaf.min(BVH_MAX_LEAF_ITEMS) as usize;
        Flattener { tree: &tree, boxes, most_leaf_items }.flatten()
    }
}

struct Flattener<'a> {
    tree: &'a Bvh2,
    boxes: &'a [Bounds],
    most_leaf_items: usize,
}

impl Flattener<'_> {
    fn flatten(&self) -> Hierarchy {
        let grid = Grid::over(self.bounds(&Subtree::Built(0)));
        let mut result = Hierarchy { grid, nodes: Vec::new(), level_starts: vec![0], order: Vec::new() };
        let mut level = vec![Subtree::Built(0)];
        while !level.is_empty() {
            let depth = result.level_starts.len() as u32;
            let next_start = (result.nodes.len() + level.len()) as u32;
            let mut next = Vec::new();
            for subtree in level {
                let children = self.split(subtree, depth).map(|child| {
                    let measured = grid.measure(self.bounds(&child));
                    let Some(items) = self.leaf_items(&child) else {
                        next.push(child);
                        return (measured, next_start + next.len() as u32 - 1);
                    };
                    let leaf = BVH_LEAF | (result.order.len() as u32 * BVH_MAX_LEAF_ITEMS + items.len() as u32 - 1);
                    result.order.extend(items);
                    (measured, leaf)
                });
                let [(first_box, first), (second_box, second)] = children;
                result.nodes.push(BvhNode { boxes: [first_box, second_box], children: UVec2::new(first, second) });
            }
            result.level_starts.push(next_start);
            level = next;
        }
        result
    }

    fn split(&self, subtree: Subtree, depth: u32) -> [Subtree; 2] {
        let mut items = match subtree {
            Subtree::Listed(items) => items,
            Subtree::Built(index) => {
                let node = &self.tree.nodes[index];
                // Halving from here on is sure to end within the traversal's stack.
                let has_room = depth + 1 + self.boxes.len().ilog2() < BVH_MAX_DEPTH;
                if has_room && !node.is_leaf() {
                    return [0, 1].map(|side| Subtree::Built(node.first_index as usize + side));
                }
                self.items_under(index)
            }
        };
        // A lone item at the root needs a sibling. Its own box again would have it met twice, so that one is empty.
        let second = items.split_off(items.len().div_ceil(2));
        [Subtree::Listed(items), Subtree::Listed(second)]
    }

    fn leaf_items<'s>(&'s self, subtree: &'s Subtree) -> Option<&'s [u32]> {
        const NOTHING: &[u32] = &[crate::gpu::shared::NO_INDEX];
        match subtree {
            Subtree::Listed(items) if items.is_empty() => Some(NOTHING),
            Subtree::Listed(items) => Some(&items[..]),
            Subtree::Built(index) => self.built_leaf(*index),
        }
        .filter(|items| items.len() <= self.most_leaf_items)
    }

    fn built_leaf(&self, index: usize) -> Option<&[u32]> {
        let node = &self.tree.nodes[index];
        node.is_leaf().then(|| &self.tree.primitive_indices[node.first_index as usize..][..node.prim_count as usize])
    }

    fn items_under(&self, index: usize) -> Vec<u32> {
        let (mut items, mut waiting) = (Vec::new(), vec![index]);
        while let Some(index) = waiting.pop() {
            match self.built_leaf(index) {
                Some(leaf) => items.extend(leaf),
                None => waiting.extend([0, 1].map(|side| self.tree.nodes[index].first_index as usize + side)),
            }
        }
        items
    }

    fn bounds(&self, subtree: &Subtree) -> Bounds {
        match subtree {
            Subtree::Built(index) => {
                let aabb = self.tree.nodes[*index].aabb();
                Bounds { min: aabb.min.into(), max: aabb.max.into() }
            }
            Subtree::Listed(items) if items.is_empty() => Bounds::around([self.boxes[0].min]),
            Subtree::Listed(items) => {
                items.iter().map(|&item| self.boxes[item as usize]).fold(Bounds::EMPTY, Bounds::union)
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::gpu::shared::NO_INDEX;

    /// Checks that every item under `child` lies inside `measured`, and returns those items.
    fn items_inside(hierarchy: &Hierarchy, boxes: &[Bounds], child: u32, measured: UVec3) -> Vec<u32> {
        let items = if child & BVH_LEAF == 0 {
            let node = hierarchy.nodes[child as usize];
            [0, 1].map(|side| items_inside(hierarchy, boxes, node.children[side], node.boxes[side])).concat()
        } else {
            let (first, count) = ((child & !BVH_LEAF) / BVH_MAX_LEAF_ITEMS, child % BVH_MAX_LEAF_ITEMS + 1);
            hierarchy.order[first as usize..][..count as usize]
                .iter()
                .copied()
                .filter(|&item| item != NO_INDEX)
                .collect()
        };
        let [low, high] = [measured & 0xFFFF, measured >> 16]
            .map(|steps| hierarchy.grid.origin + steps.as_vec3() * hierarchy.grid.step);
        for &item in &items {
            assert!(low.cmple(boxes[item as usize].min).all() && high.cmpge(boxes[item as usize].max).all());
        }
        items
    }

    #[test]
    fn every_item_is_in_one_leaf_inside_every_box_above_it_and_within_the_stack() {
        let mut rng = fastrand::Rng::with_seed(7);
        for case in 0..60 {
            let count = [1, 2, 3, 9, 300][case % 5];
            let boxes: Vec<_> = (0..count)
                .map(|index| {
                    let corner = Vec3::new(rng.f32(), rng.f32(), rng.f32());
                    match case % 4 {
                        0 => Bounds::around([corner, corner + 0.1 * rng.f32()]),
                        1 => Bounds::around([Vec3::ONE]),
                        2 => Bounds::around([corner + 1e5, corner * 0.5 + 1e5]),
                        // Each far larger than the last, which makes the best tree a chain.
                        _ => Bounds::around([Vec3::ZERO, Vec3::splat(1.15f32.powi(index - 150))]),
                    }
                })
                .collect();
            let params = BvhBuildParams { max_prims_per_leaf: 1 + case as u32 % 3, ..BvhBuildParams::fast_build() };
            let hierarchy = Hierarchy::new(&boxes, params);
            let mut items = items_inside(&hierarchy, &boxes, 0, UVec3::splat(0xFFFF_0000));
            items.sort_unstable();
            assert!(items.into_iter().eq(0..count as u32));
            assert!(hierarchy.level_starts.len() <= BVH_MAX_DEPTH as usize + 1);
        }
    }
}
