//! Any of the protocol's messages, to and from a dictionary with the same keys.
//!
//! Vectors, boxes and rotations are Godot's own types, and an enum's value is its name in lower
//! case, without the prefix.

use godot::prelude::*;
use prost::Message;
use prost_reflect::{
    DescriptorPool, DynamicMessage, EnumDescriptor, FieldDescriptor, Kind, MessageDescriptor,
    ReflectMessage, Value,
};

pub struct Messages(DescriptorPool);

impl Default for Messages {
    fn default() -> Self {
        Self(DescriptorPool::decode(hindbrain_proto::DESCRIPTORS).unwrap_or_default())
    }
}

impl Messages {
    fn named(&self, name: &str) -> Result<MessageDescriptor, String> {
        let found = self.0.get_message_by_name(&format!("hindbrain.v1.{name}"));
        found.ok_or_else(|| format!("the protocol has no {name}"))
    }

    /// What is missing is the message's default.
    pub fn read<M: Message + Default>(
        &self,
        name: &str,
        given: Option<Variant>,
    ) -> Result<M, String> {
        let Some(given) = given else { return Ok(M::default()) };
        let message =
            read_message(self.named(name)?, &given).map_err(|fault| format!("{name}{fault}"))?;
        message.transcode_to().map_err(|fault| format!("{name}: {fault}"))
    }

    pub fn write(&self, name: &str, message: &impl Message) -> VarDictionary {
        let Ok(mut dynamic) = self.named(name).map(DynamicMessage::new) else {
            return VarDictionary::new();
        };
        let _ = dynamic.transcode_from(message);
        write_fields(&dynamic)
    }
}

fn of_numbers(kind: MessageDescriptor, numbers: &[f32]) -> DynamicMessage {
    let mut message = DynamicMessage::new(kind);
    (1..).zip(numbers).for_each(|(field, &it)| message.set_field_by_number(field, Value::F32(it)));
    message
}

/// A fault starts with the way to it, as in `.bots[2].name is not a string`.
fn read_message(kind: MessageDescriptor, given: &Variant) -> Result<DynamicMessage, String> {
    let mut fields = VarDictionary::new();
    match (kind.name(), given.get_type()) {
        ("Vec3", VariantType::VECTOR3) => {
            return Ok(of_numbers(kind, &given.to::<Vector3>().to_array()));
        }
        ("Rotation", VariantType::QUATERNION) => {
            let Quaternion { x, y, z, w } = given.to();
            return Ok(of_numbers(kind, &[x, y, z, w]));
        }
        ("Aabb", VariantType::AABB) => {
            let bounds = given.to::<Aabb>().abs();
            fields.set("min", bounds.position);
            fields.set("max", bounds.end());
        }
        _ => {}
    }
    let fields = if fields.is_empty() { given.clone() } else { fields.to_variant() };
    let fields = fields
        .try_to::<AnyDictionary>()
        .map_err(|_| format!(" is {given}, which is not a {}", kind.name()))?;
    let mut message = DynamicMessage::new(kind.clone());
    for (key, value) in fields.iter_shared().filter(|(_, value)| !value.is_nil()) {
        let key = key.to_string();
        let field = kind.get_field_by_name(&key).ok_or_else(|| {
            let known: Vec<_> = kind.fields().map(|it| it.name().to_owned()).collect();
            format!(" has no {key:?}; it has {}", known.join(", "))
        })?;
        let value = read_field(&field, &value).map_err(|fault| format!(".{key}{fault}"))?;
        message.try_set_field(&field, value).map_err(|fault| format!(".{key}: {fault}"))?;
    }
    Ok(message)
}

fn read_field(field: &FieldDescriptor, given: &Variant) -> Result<Value, String> {
    let kind = field.kind();
    if !field.is_list() {
        return read_value(&kind, given);
    }
    let items: Vec<Variant> = match given.get_type() {
        VariantType::PACKED_VECTOR3_ARRAY => {
            let points = given.to::<PackedVector3Array>();
            if kind == Kind::Float {
                let numbers = points.as_slice().iter().flat_map(Vector3::to_array);
                return Ok(Value::List(numbers.map(Value::F32).collect()));
            }
            points.as_slice().iter().map(ToGodot::to_variant).collect()
        }
        VariantType::PACKED_INT32_ARRAY => {
            given.to::<PackedInt32Array>().as_slice().iter().map(ToGodot::to_variant).collect()
        }
        _ => given.try_to::<AnyArray>().map_err(|_| " is not an array")?.iter_shared().collect(),
    };
    let read = |(index, item)| read_value(&kind, item).map_err(|fault| format!("[{index}]{fault}"));
    items.iter().enumerate().map(read).collect::<Result<_, _>>().map(Value::List)
}

fn read_value(kind: &Kind, given: &Variant) -> Result<Value, String> {
    let whole = || given.try_to::<i64>().ok();
    let number = || given.try_to::<f64>().ok().or_else(|| Some(whole()? as f64));
    let is_text = matches!(given.get_type(), VariantType::STRING | VariantType::STRING_NAME);
    let (value, wanted) = match kind {
        Kind::Message(kind) => return read_message(kind.clone(), given).map(Value::Message),
        Kind::Enum(kind) => {
            let names = || kind.values().map(|it| (short_name(kind, it.name()), it.number()));
            let found = names().find(|(name, _)| *name == given.to_string());
            let known = || names().map(|(name, _)| name).collect::<Vec<_>>().join(", ");
            let fault = || format!(" is {given}, which is none of {}", known());
            return found.map(|(_, number)| Value::EnumNumber(number)).ok_or_else(fault);
        }
        Kind::Float => (number().map(|it| Value::F32(it as f32)), "a number"),
        Kind::Double => (number().map(Value::F64), "a number"),
        Kind::Uint32 => {
            (whole().and_then(|it| it.try_into().ok()).map(Value::U32), "a whole number from 0 up")
        }
        Kind::Uint64 => (whole().map(|it| Value::U64(it as u64)), "a whole number"),
        Kind::Bool => (given.try_to().ok().map(Value::Bool), "true or false"),
        _ => (is_text.then(|| Value::String(given.to_string())), "a string"),
    };
    value.ok_or_else(|| format!(" is {given}, which is not {wanted}"))
}

/// Each enum's first value is its prefix and `UNSPECIFIED`.
fn short_name(kind: &EnumDescriptor, name: &str) -> String {
    let prefix = kind.default_value().name().len().saturating_sub("UNSPECIFIED".len());
    name.get(prefix..).unwrap_or(name).to_lowercase()
}

/// An optional field that is absent has no key.
fn write_fields(message: &DynamicMessage) -> VarDictionary {
    let mut fields = VarDictionary::new();
    for field in message.descriptor().fields() {
        if !field.supports_presence() || message.has_field(&field) {
            fields.set(field.name(), &write_value(&field.kind(), &message.get_field(&field)));
        }
    }
    fields
}

fn write_value(kind: &Kind, value: &Value) -> Variant {
    match (value, kind) {
        (Value::List(items), _) => {
            items.iter().map(|it| write_value(kind, it)).collect::<VarArray>().to_variant()
        }
        (Value::Message(message), Kind::Message(kind)) if kind.name() == "Vec3" => {
            let part = |field| message.get_field_by_number(field).and_then(|it| it.as_f32());
            Vector3::from_array([1, 2, 3].map(|field| part(field).unwrap_or(0.0))).to_variant()
        }
        (Value::Message(message), _) => write_fields(message).to_variant(),
        (&Value::EnumNumber(number), Kind::Enum(kind)) => {
            let value = kind.get_value(number).filter(|_| number != 0);
            value.map(|it| short_name(kind, it.name())).unwrap_or_default().to_variant()
        }
        (Value::Bool(it), _) => it.to_variant(),
        (Value::F32(it), _) => it.to_variant(),
        (Value::F64(it), _) => it.to_variant(),
        (Value::U32(it), _) => it.to_variant(),
        (&Value::U64(it), _) => (it as i64).to_variant(),
        (Value::String(it), _) => it.to_variant(),
        _ => Variant::nil(),
    }
}
