//! Walks the node tree, without recursion, and keeps as nodes only those that an animation moves.

use glam::{Affine3A, Mat4, Quat, Vec3};

use super::schema::{self, Document, Whole};
use crate::scene::animation::{Anchor, Node, unit_rotation};
use crate::scene::load_error::{Result, ensure};

pub struct Hierarchy {
    /// The animated nodes, parents first.
    pub nodes: Vec<Node>,
    /// For each of the file's nodes, its place among those.
    pub animated: Vec<Option<usize>>,
    /// For each of the file's nodes, where it is.
    pub anchors: Vec<Anchor>,
    /// The visible nodes of the default scene, in the file's order.
    pub shown: Vec<Whole>,
}

impl Hierarchy {
    pub fn new(document: &Document) -> Result<Self> {
        let count = document.nodes.len();
        let parents = parents(document)?;
        let roots: Vec<_> = document.nodes.indices().filter(|node| parents[node.0].is_none()).collect();
        let targets = document.animations.iter().flat_map(|animation| animation.channels.iter());
        let is_target = marked(document, targets.filter_map(|channel| Some(channel.target.on_node()?.0)))?;
        let in_scene = match document.scenes.is_empty() {
            true => vec![true; count],
            false => {
                let scene = document.scene.unwrap_or_default();
                document.scenes.with(scene, |scene| marked(document, scene.nodes.iter().copied()))?
            }
        };

        let (animated, anchors) = (vec![None; count], vec![Anchor::default(); count]);
        let mut hierarchy = Self { nodes: Vec::new(), animated, anchors, shown: Vec::new() };
        let mut reached = vec![false; count];
        let mut pending: Vec<_> = roots.into_iter().map(|root| (root, Anchor::default(), false, true)).collect();
        while let Some((index, parent, parent_in_scene, parent_visible)) = pending.pop() {
            let node = &document.nodes[index.0];
            let anchor = match is_target[index.0] {
                true => hierarchy.add_animated(document, index, parent),
                false => parent.then(node.transform()),
            };
            let in_scene = parent_in_scene || in_scene[index.0];
            let visible = parent_visible && node.extensions.visibility.as_ref().and_then(|v| v.visible) != Some(false);
            hierarchy.shown.extend((in_scene && visible).then_some(index));
            hierarchy.anchors[index.0] = anchor;
            reached[index.0] = true;
            pending.extend(node.children.iter().map(|&child| (child, anchor, in_scene, visible)));
        }
        let stranded = document.nodes.indices().find(|node| !reached[node.0]).map(|node| document.nodes.label(node));
        ensure!(stranded.is_none(), "the node hierarchy has a cycle, at or above {}", stranded.unwrap_or_default());
        hierarchy.shown.sort_unstable();
        Ok(hierarchy)
    }

    fn add_animated(&mut self, document: &Document, index: Whole, parent: Anchor) -> Anchor {
        let node = &document.nodes[index.0];
        let (scale, rotation, translation) = match node.matrix {
            Some(_) => node.transform().to_scale_rotation_translation(),
            None => node.parts(),
        };
        self.animated[index.0] = Some(self.nodes.len());
        self.nodes.push(Node { parent, translation, rotation, scale, morph_weights: Vec::new() });
        Anchor { node: self.animated[index.0], offset: Affine3A::IDENTITY }
    }
}

fn parents(document: &Document) -> Result<Vec<Option<Whole>>> {
    let mut parents = vec![None; document.nodes.len()];
    for parent in document.nodes.indices() {
        document.nodes.with(parent, |node| {
            for &child in node.children.iter() {
                document.nodes.at(child)?;
                let is_first = parents[child.0].replace(parent).is_none();
                ensure!(is_first, "its child {child} already has a parent, so the nodes form a cycle or share a child");
            }
            Ok(())
        })?;
    }
    Ok(parents)
}

fn marked(document: &Document, nodes: impl Iterator<Item = Whole>) -> Result<Vec<bool>> {
    let mut marks = vec![false; document.nodes.len()];
    for node in nodes {
        document.nodes.at(node)?;
        marks[node.0] = true;
    }
    Ok(marks)
}

impl schema::Node {
    fn parts(&self) -> (Vec3, Quat, Vec3) {
        let rotation = self.rotation.map_or(Quat::IDENTITY, unit_rotation);
        (self.scale.map_or(Vec3::ONE, Vec3::from), rotation, self.translation.into())
    }

    fn transform(&self) -> Affine3A {
        let (scale, rotation, translation) = self.parts();
        match &self.matrix {
            Some(matrix) => Affine3A::from_mat4(Mat4::from_cols_array(matrix)),
            None => Affine3A::from_scale_rotation_translation(scale, rotation, translation),
        }
    }
}
