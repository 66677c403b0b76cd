//! The JSON Schema of deck files, made from the same declarations that the reader uses.

use serde_json::{Map, Value, json};

use crate::deck::file_section;
use crate::source::{Section, Type};

/// The schema with which editors complete and check deck files.
pub fn deck_schema() -> Value {
    let mut definitions = SchemaDefinitions::default();
    let mut schema = json!({ "$schema": "http://json-schema.org/draft-07/schema#" });
    for (keyword, value) in definitions.table(&file_section()) {
        schema[keyword] = value;
    }
    schema["required"] = json!(["name"]);
    schema["definitions"] = definitions.0.into();
    schema
}

/// The schema of each section met so far, by its id.
#[derive(Default)]
struct SchemaDefinitions(Map<String, Value>);

impl SchemaDefinitions {
    fn table(&mut self, section: &Section) -> Map<String, Value> {
        let mut properties = Map::new();
        for key in &section.keys {
            let mut schema = self.value(&key.kind);
            schema["description"] = key.meaning.into();
            properties.insert(key.name.to_owned(), schema);
        }
        Map::from_iter([
            ("title".to_owned(), section.title.into()),
            ("type".to_owned(), "object".into()),
            ("properties".to_owned(), properties.into()),
            ("additionalProperties".to_owned(), section.open.into()),
        ])
    }

    fn reference(&mut self, section: &Section) -> Value {
        if !self.0.contains_key(section.id) {
            // The name is entered first, because an item holds items.
            self.0.insert(section.id.to_owned(), Value::Null);
            self.0[section.id] = self.table(section).into();
        }
        json!({ "allOf": [{ "$ref": format!("#/definitions/{}", section.id) }] })
    }

    fn value(&mut self, kind: &Type) -> Value {
        match kind {
            Type::Any => json!({}),
            Type::Text => json!({ "type": ["string", "number"] }),
            Type::String => json!({ "type": "string" }),
            Type::Texts => json!({ "type": ["string", "array"], "items": { "type": "string" } }),
            Type::Whole => or_template(json!({ "type": "integer", "minimum": 0 })),
            Type::Number => or_template(json!({ "type": "number" })),
            Type::Flag => or_template(json!({ "type": "boolean" })),
            Type::Length => {
                let pattern = "mm|cm|in|pt|%|^0?$|^auto$|\\{\\{";
                json!({ "anyOf": [{ "const": 0 }, { "type": "string", "pattern": pattern }] })
            }
            Type::OneOf(words) => or_template(json!({ "enum": words() })),
            Type::Table(section) => self.reference(&section()),
            Type::List(item) => json!({ "type": "array", "items": self.value(item) }),
            Type::Map(item) => {
                json!({ "type": "object", "additionalProperties": self.value(item) })
            }
            Type::Either(one, other) => json!({ "anyOf": [self.value(one), self.value(other)] }),
        }
    }
}

fn or_template(schema: Value) -> Value {
    json!({ "anyOf": [schema, { "type": "string", "pattern": "\\{[{%]" }] })
}
