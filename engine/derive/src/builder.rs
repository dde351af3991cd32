//! The builders of `cueline-timeline`, whose methods each write one field of a record.
//!
//! `#[record(builder = Cue)]` declares one, and `track = "audio"` makes it that of a track.
//!
//! | On a field | The method |
//! |---|---|
//! | `#[set(f64)]` | has the field's name, and sets it to its argument |
//! | `#[set(only_if: If)]` | has another name |
//! | `#[set(looping = true)]` | takes no argument |
//! | `#[add(cue: Cue)]` | adds to a list |

use proc_macro2::{TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::{Attribute, DeriveInput, Result};

use crate::input::{Field, Options, is};

pub fn expand(input: &DeriveInput, record: &Options, fields: &[Field<'_>]) -> Result<TokenStream> {
    let Some(name) = record.get("builder") else { return Ok(quote!()) };
    let mut methods = Vec::new();
    for field in fields {
        let is_method = |it: &&Attribute| it.path().is_ident("set") || it.path().is_ident("add");
        for attribute in field.declared.attrs.iter().filter(is_method) {
            methods.push(method(field, attribute)?);
        }
    }
    let docs = input.attrs.iter().filter(|it| it.path().is_ident("doc"));
    let track = record.get("track").into_iter();
    Ok(quote! {
        #(#docs)*
        #[derive(Clone, Debug)]
        #[must_use]
        pub struct #name(pub(crate) crate::object::Object);

        impl #name { #(#methods)* }
        crate::object::part!(#name);
        #(crate::tracks::track_builder!(#name, #track);)*
    })
}

fn method(
    Field { name, key, description, .. }: &Field<'_>,
    from: &Attribute,
) -> Result<TokenStream> {
    let tokens = Vec::from_iter(from.meta.require_list()?.tokens.clone());
    let join = |tokens: &[TokenTree]| TokenStream::from_iter(tokens.iter().cloned());
    let (name, argument, value) = match &tokens[..] {
        [name, mark, value @ ..] if is(mark, '=') => {
            (name.to_token_stream(), None, Some(join(value)))
        }
        [name, mark, kind @ ..] if is(mark, ':') => {
            (name.to_token_stream(), Some(join(kind)), None)
        }
        kind => (name.to_token_stream(), Some(join(kind)), None),
    };
    let field = key.to_string().replace('"', "`");
    let (change, doc) = match (&argument, &value) {
        _ if from.path().is_ident("add") => (quote!(push), format!("Adds to {field}.")),
        (_, Some(value)) => (quote!(set), format!("Sets {field} to `{value}`.")),
        (Some(any), _) if any.to_string().starts_with("impl") => {
            (quote!(with), format!("Sets {field}."))
        }
        _ => (quote!(set), format!("Sets {field}.")),
    };
    let (argument, value) = (argument.into_iter(), value.unwrap_or(quote!(value)));
    Ok(quote! {
        #[doc = #doc]
        #[doc = #description]
        pub fn #name(self #(, value: #argument)*) -> Self {
            Self(self.0.#change(#key, #value))
        }
    })
}
