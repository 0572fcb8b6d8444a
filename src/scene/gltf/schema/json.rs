//! The JSON forms that glTF's objects are made of.

use std::fmt;
use std::marker::PhantomData;
use std::ops::Deref;

use serde::de::{Deserialize, Deserializer, Error, SeqAccess, Visitor};

use crate::scene::limits;
use crate::scene::load_error::{Fault, Result};

/// An index, a count or an offset. glTF allows it to be written as `3.0`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize)]
pub struct Whole(pub usize);

impl<'de> Deserialize<'de> for Whole {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let number = f64::deserialize(deserializer)?;
        if f64::from(number as u32) != number {
            return Err(D::Error::custom(format_args!("{number} is not a whole number from 0 to {}", u32::MAX)));
        }
        Ok(Self(number as usize))
    }
}

impl fmt::Display for Whole {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// Something that the file refers to by index.
pub trait Object {
    /// What messages call its kind.
    const KIND: &str;

    fn name(&self) -> Option<&str>;
}

/// An array of limited length.
#[derive(Debug)]
pub struct List<T>(Vec<T>);

impl<T: Object> List<T> {
    pub fn at(&self, index: Whole) -> Result<&T> {
        let missing = || Fault::invalid(format_args!("there is no {} {index}; the file has {}", T::KIND, self.len()));
        self.0.get(index.0).ok_or_else(missing)
    }

    /// Names an item in a message.
    pub fn label(&self, index: Whole) -> String {
        match self.0.get(index.0).and_then(T::name) {
            Some(name) => format!("{} {index} {name:?}", T::KIND),
            None => format!("{} {index}", T::KIND),
        }
    }

    /// Names an item in the scene.
    pub fn name(&self, index: Whole) -> String {
        self.0.get(index.0).and_then(T::name).map_or_else(|| self.label(index), str::to_owned)
    }

    /// Works on an item, and names it in any fault.
    pub fn with<'a, R>(&'a self, index: Whole, work: impl FnOnce(&'a T) -> Result<R>) -> Result<R> {
        work(self.at(index)?).map_err(|fault| fault.within(self.label(index)))
    }

    pub fn indices(&self) -> impl Iterator<Item = Whole> + use<T> {
        (0..self.len()).map(Whole)
    }
}

impl<T> Default for List<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T> Deref for List<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        &self.0
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for List<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_seq(ListVisitor(PhantomData))
    }
}

struct ListVisitor<T>(PhantomData<T>);

impl<'de, T: Deserialize<'de>> Visitor<'de> for ListVisitor<T> {
    type Value = List<T>;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("an array")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut array: A) -> Result<List<T>, A::Error> {
        let mut items = Vec::with_capacity(1);
        while let Some(item) = array.next_element()? {
            if items.len() as u64 == limits::LIST_ITEMS {
                return Err(A::Error::custom(format_args!("the list is past the limit of {} items", items.len())));
            }
            items.push(item);
        }
        Ok(List(items))
    }
}
