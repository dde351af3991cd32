use cueline_engine::assets::parse_options;
use jsonc_parser::cst::{
    CstContainerNode, CstInputValue, CstLeafNode, CstNode, CstObject, CstObjectProp, CstRootNode,
};
use serde_json::Value;

pub(super) enum Edit {
    Set(Value),
    Insert(Value),
    Remove,
}

impl Edit {
    /// `text` with this edit made at `pointer`, or why it cannot be.
    ///
    /// The syntax tree is many times the size of the text, so it lives only for the edit.
    pub fn apply(self, text: &str, pointer: &str) -> Result<String, String> {
        let root =
            CstRootNode::parse(text, &parse_options()).map_err(|broken| broken.to_string())?;
        let keys = pointer.strip_prefix('/').ok_or("a pointer begins with `/`")?.split('/');
        let mut keys: Vec<_> = keys.map(|key| key.replace("~1", "/").replace("~0", "~")).collect();
        let last = keys.pop().unwrap_or_default();
        let missing = |key: &str| format!("there is no `{key}`");
        let parent = keys.iter().try_fold(root.value().ok_or("it is empty")?, |node, key| {
            child(&node, key).ok_or_else(|| missing(key))
        })?;
        match (self, parent.as_object(), parent.as_array()) {
            (Self::Set(value), Some(object), _) => match fields(&object, &last).pop() {
                Some(field) => field.set_value(input(value)),
                None => drop(object.append(&last, input(value))),
            },
            (Self::Remove, Some(object), _) => {
                Some(fields(&object, &last))
                    .filter(|named| !named.is_empty())
                    .ok_or_else(|| missing(&last))?
                    .into_iter()
                    .for_each(CstObjectProp::remove);
            }
            (Self::Insert(value), _, Some(list)) if last == "-" => drop(list.append(input(value))),
            (Self::Insert(value), _, Some(list)) => {
                let index = last
                    .parse()
                    .ok()
                    .filter(|&index| index <= list.elements().len())
                    .ok_or_else(|| missing(&last))?;
                list.insert(index, input(value));
            }
            (Self::Set(value), _, Some(_)) => {
                replace(child(&parent, &last).ok_or_else(|| missing(&last))?, input(value))
            }
            (Self::Remove, _, Some(_)) => {
                child(&parent, &last).ok_or_else(|| missing(&last))?.remove()
            }
            (Self::Insert(_), ..) => return Err("it is not in a list".to_owned()),
            _ => return Err("it is in neither an object nor a list".to_owned()),
        }
        Ok(root.to_string())
    }
}

/// The fields of that name. If there are several, the last is the one that counts.
fn fields(object: &CstObject, key: &str) -> Vec<CstObjectProp> {
    object
        .properties()
        .into_iter()
        .filter(|field| field.decoded_name().as_deref() == Some(key))
        .collect()
}

fn child(node: &CstNode, key: &str) -> Option<CstNode> {
    match node.as_object() {
        Some(object) => fields(&object, key).pop()?.value(),
        None => node.as_array()?.elements().into_iter().nth(key.parse().ok()?),
    }
}

fn replace(node: CstNode, value: CstInputValue) {
    match node {
        CstNode::Container(CstContainerNode::Object(node)) => node.replace_with(value),
        CstNode::Container(CstContainerNode::Array(node)) => node.replace_with(value),
        CstNode::Leaf(CstLeafNode::StringLit(node)) => node.replace_with(value),
        CstNode::Leaf(CstLeafNode::NumberLit(node)) => node.replace_with(value),
        CstNode::Leaf(CstLeafNode::BooleanLit(node)) => node.replace_with(value),
        CstNode::Leaf(CstLeafNode::NullKeyword(node)) => node.replace_with(value),
        _ => None,
    };
}

fn input(value: Value) -> CstInputValue {
    match value {
        Value::Null => CstInputValue::Null,
        Value::Bool(flag) => CstInputValue::Bool(flag),
        Value::Number(number) => CstInputValue::Number(number.to_string()),
        Value::String(text) => CstInputValue::String(text),
        Value::Array(list) => CstInputValue::Array(list.into_iter().map(input).collect()),
        Value::Object(fields) => CstInputValue::Object(
            fields.into_iter().map(|(key, value)| (key, input(value))).collect(),
        ),
    }
}
