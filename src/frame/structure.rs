//! A document's reading structure, which tagged PDF carries beside the pages.

/// A node's index in its [`Structure`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct NodeId(pub usize);

/// What a screen reader is told that a node is.
#[derive(Clone, Debug, PartialEq)]
pub enum StructureRole {
    Document,
    Heading {
        level: u8,
        text: String,
        anchor: String,
    },
    Paragraph,
    List {
        ordered: bool,
    },
    ListItem,
    Label,
    ListBody,
    Table,
    Row,
    HeaderCell,
    Cell,
    Quote,
    /// Blocks that belong together: a call-out, or a table's row that is set as a stack.
    Entry,
    Contents,
    ContentsItem,
    Figure {
        description: String,
    },
    Link {
        target: String,
    },
    /// A leaf, whose content is an [`Item::Tagged`](super::Item::Tagged) on some page.
    Content,
}

/// One element of the structure.
pub struct StructureNode {
    pub role: StructureRole,
    pub children: Vec<NodeId>,
}

/// A state to which a [`Structure`] can be rewound.
#[derive(Clone, Copy)]
pub struct StructureCheckpoint {
    parent: NodeId,
    children: usize,
    nodes: usize,
}

/// A tree whose children are in reading order.
pub struct Structure {
    pub nodes: Vec<StructureNode>,
}

impl Structure {
    pub const ROOT: NodeId = NodeId(0);

    /// A structure of only the root.
    pub fn new() -> Self {
        Self {
            nodes: vec![StructureNode {
                role: StructureRole::Document,
                children: Vec::new(),
            }],
        }
    }

    /// The present state, before something is tried under `parent`.
    pub fn checkpoint(&self, parent: NodeId) -> StructureCheckpoint {
        StructureCheckpoint {
            parent,
            children: self.node(parent).children.len(),
            nodes: self.nodes.len(),
        }
    }

    /// Removes all that was added since the checkpoint.
    pub fn rewind(&mut self, to: StructureCheckpoint) {
        self.nodes[to.parent.0].children.truncate(to.children);
        self.nodes.truncate(to.nodes);
    }

    pub fn node(&self, id: NodeId) -> &StructureNode {
        &self.nodes[id.0]
    }

    /// Adds a node as `parent`'s last child.
    pub fn add(&mut self, parent: NodeId, role: StructureRole) -> NodeId {
        let id = NodeId(self.nodes.len());
        self.nodes.push(StructureNode {
            role,
            children: Vec::new(),
        });
        self.nodes[parent.0].children.push(id);
        id
    }
}
