//! What passes between the page and the engine: a line of JSON, then the bytes of any file.

use std::fmt::Display;
use std::str::FromStr;

use anyhow::{Context, Result};
use serde::de::{DeserializeOwned, Error};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

#[derive(Clone, Copy)]
pub struct Request<'a> {
    pub json: &'a [u8],
    pub file: &'a [u8],
}

impl<'a> Request<'a> {
    pub fn new(message: &'a [u8]) -> Self {
        let mut parts = message.splitn(2, |&byte| byte == b'\n');
        Self { json: parts.next().unwrap_or_default(), file: parts.next().unwrap_or_default() }
    }

    /// What the request asks for.
    pub fn name(self) -> Result<String> {
        #[derive(Deserialize)]
        struct Named {
            r#do: String,
        }
        Ok(self.keys::<Named>()?.r#do)
    }

    /// The keys that `T` has. Any others are for someone else.
    pub fn keys<T: DeserializeOwned>(self) -> Result<T> {
        serde_json::from_slice(self.json).context("a bad request")
    }
}

#[derive(Serialize)]
#[serde(rename_all = "lowercase")]
enum Reply<T> {
    Result(T),
    Progress(T),
    Error(T),
}

fn line(reply: &Reply<impl Serialize>) -> Vec<u8> {
    let mut bytes = serde_json::to_vec(reply).expect("every key is text");
    bytes.push(b'\n');
    bytes
}

pub fn result(value: impl Serialize) -> Vec<u8> {
    line(&Reply::Result(value))
}

pub fn progress(value: impl Serialize) -> Vec<u8> {
    line(&Reply::Progress(value))
}

pub fn or_error(reply: Result<Vec<u8>>) -> Vec<u8> {
    reply.unwrap_or_else(|error| line(&Reply::Error(format!("{error:#}"))))
}

/// A value that travels as the text which the library reads and prints, in small letters.
#[derive(Clone, Copy, Debug)]
pub struct Text<T>(pub T);

impl<T: Display> Serialize for Text<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&self.0.to_string().to_ascii_lowercase())
    }
}

impl<'de, T: FromStr<Err: Display>> Deserialize<'de> for Text<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer)?.parse().map(Self).map_err(D::Error::custom)
    }
}

pub fn texts<T>(values: impl IntoIterator<Item = T>) -> Vec<Text<T>> {
    values.into_iter().map(Text).collect()
}
