//! `#[derive(Record)]`. Use it through `cueline_engine::format`, which documents it.

mod builder;
mod input;
mod record;

use proc_macro::TokenStream;

/// Makes a type's reader and its JSON Schema from its fields.
#[proc_macro_derive(Record, attributes(record, field, set, add))]
pub fn derive_record(input: TokenStream) -> TokenStream {
    let input = syn::parse_macro_input!(input as syn::DeriveInput);
    record::expand(&input).unwrap_or_else(syn::Error::into_compile_error).into()
}
