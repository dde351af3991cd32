//! What the attributes and comments of a type say.

use heck::ToLowerCamelCase;
use proc_macro2::{TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::ext::IdentExt;
use syn::{Attribute, Error, Ident, Result, Type};

/// The contents of `#[record(…)]` or `#[field(…)]`: each `name` or `name = value`.
#[derive(Default)]
pub struct Options {
    named: Vec<(String, TokenStream)>,
    /// What has no known name, which is a field's codec.
    pub other: Option<TokenStream>,
}

impl Options {
    pub fn parse(attributes: &[Attribute], attribute: &str, names: &[&str]) -> Result<Self> {
        let mut options = Self::default();
        for attribute in attributes.iter().filter(|it| it.path().is_ident(attribute)) {
            let tokens = Vec::from_iter(attribute.meta.require_list()?.tokens.clone());
            for option in tokens.split(|token| is(token, ',')).filter(|it| !it.is_empty()) {
                let name = option[0].to_string();
                if names.contains(&&*name) && option.get(1).is_none_or(|it| is(it, '=')) {
                    options.named.push((name, option.iter().skip(2).cloned().collect()));
                } else if options.other.replace(option.iter().cloned().collect()).is_some() {
                    return Err(Error::new(option[0].span(), format!("expected one of {names:?}")));
                }
            }
        }
        Ok(options)
    }

    pub fn get(&self, name: &str) -> Option<&TokenStream> {
        self.named.iter().find(|(other, _)| other == name).map(|(_, value)| value)
    }

    pub fn has(&self, name: &str) -> bool {
        self.get(name).is_some()
    }

    /// The expression after `default`, which alone stands for the type's own.
    pub fn default_value(&self) -> Option<TokenStream> {
        let written = self.get("default")?;
        Some(if written.is_empty() { quote!(Default::default()) } else { written.clone() })
    }
}

pub fn is(token: &TokenTree, mark: char) -> bool {
    matches!(token, TokenTree::Punct(punct) if punct.as_char() == mark)
}

pub struct Field<'a> {
    pub name: &'a Ident,
    pub key: TokenStream,
    pub description: String,
    pub options: Options,
    pub declared: &'a syn::Field,
}

impl<'a> Field<'a> {
    pub fn parse(declared: &'a syn::Field) -> Result<Self> {
        let names = ["default", "key", "lenient", "strict", "flatten", "skip", "as"];
        let options = Options::parse(&declared.attrs, "field", &names)?;
        let unnamed = || Error::new_spanned(declared, "a record's fields have names");
        let name = declared.ident.as_ref().ok_or_else(unnamed)?;
        let key = options.get("key").cloned().unwrap_or_else(|| key_of(name).to_token_stream());
        Ok(Self { name, key, description: description(&declared.attrs), options, declared })
    }

    /// The `T` of a field whose type is written `wrapper<T>`.
    pub fn inside(&self, wrapper: &str) -> Option<TokenStream> {
        let Type::Path(path) = &self.declared.ty else { return None };
        let last = path.path.segments.last().filter(|it| it.ident == wrapper)?;
        let syn::PathArguments::AngleBracketed(arguments) = &last.arguments else { return None };
        Some(arguments.args.last()?.to_token_stream())
    }

    /// Its codec, as one for the type of its value.
    pub fn codec(&self) -> (TokenStream, TokenStream) {
        let value = self.options.get("as").cloned().or_else(|| self.inside("Option"));
        let value = value.unwrap_or_else(|| self.declared.ty.to_token_stream());
        let codec = self.options.other.clone().unwrap_or(quote!(format::Plain));
        (quote!(<_ as format::Codec<'a, #value>>), quote!(&(#codec)))
    }
}

pub fn key_of(name: &Ident) -> String {
    name.unraw().to_string().to_lower_camel_case()
}

/// The first paragraph of a doc comment.
pub fn description(attributes: &[Attribute]) -> String {
    let lines = attributes.iter().filter(|it| it.path().is_ident("doc")).filter_map(|it| {
        let text = it.meta.require_name_value().ok()?.value.to_token_stream();
        Some(syn::parse2::<syn::LitStr>(text).ok()?.value().trim().to_owned())
    });
    Vec::from_iter(lines.take_while(|line| !line.is_empty())).join(" ")
}
