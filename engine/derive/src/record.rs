//! The reader and the schema.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::{Data, DeriveInput, Error, Result};

use crate::builder;
use crate::input::{Field, Options, description, key_of};

const OPTIONS: [&str; 11] = [
    "default", "lenient", "short", "check", "one_of", "tag", "name", "schema", "serde", "builder",
    "track",
];

pub fn expand(input: &DeriveInput) -> Result<TokenStream> {
    let options = Options::parse(&input.attrs, "record", &OPTIONS)?;
    if let Some(other) = &options.other {
        return Err(Error::new_spanned(other, format!("expected one of {OPTIONS:?}")));
    }
    let (this, about) = (&input.ident, description(&input.attrs));
    let usual_name = this.to_string().trim_end_matches("Format").to_token_stream();
    let name = options.get("name").unwrap_or(&usual_name);
    let (read, describe, more) = match (&input.data, options.get("tag")) {
        (Data::Struct(data), None) => {
            let fields = parse(&data.fields)?;
            let builder = builder::expand(input, &options, &fields)?;
            (read(quote!(Self), &fields, &options), describe(&about, &fields, &options), builder)
        }
        (Data::Enum(data), Some(tag)) => tagged(this, data, tag, &about, &options)?,
        _ => return Err(Error::new_spanned(this, "expected a struct, or an enum with a `tag`")),
    };
    let read = match options.has("serde") {
        true => quote!({
            fields.allow_any();
            fields.whole().deserialize()?
        }),
        false => read,
    };
    let (check, keywords) = (options.get("check").into_iter(), options.get("schema").into_iter());
    let short = options.get("short").into_iter();
    let choices = options.get("one_of").map(|list| syn::parse2::<syn::TypeTuple>(list.clone()));
    let one_of = choices.transpose()?.map(|it| Vec::from_iter(it.elems)).map(|choices| {
        quote!(let object = format::derive::one_of(
            object, [#(format::derive::choice::<#choices>(definitions)),*], definitions
        );)
    });
    let (_, lifetime, _) = input.generics.split_for_impl();
    Ok(quote! {
        impl<'a> format::Record<'a> for #this #lifetime {
            const NAME: &'static str = #name;
            #(const SHORT: Option<&'static str> = Some(#short);)*

            fn from_fields(fields: &mut format::derive::Fields<'a>) -> format::derive::Read<Self> {
                let record: Self = #read;
                #(#check(&record, fields)?;)*
                Ok(record)
            }

            fn describe(definitions: &mut format::Definitions) -> format::derive::Value {
                let object = #describe;
                #(let object = format::derive::merge(object, format::derive::json!(#keywords));)*
                #one_of
                object
            }
        }
        #more
    })
}

fn parse(fields: &syn::Fields) -> Result<Vec<Field<'_>>> {
    fields.iter().map(Field::parse).collect()
}

/// An enum, whose variant is named by the field `tag`.
fn tagged(
    this: &syn::Ident,
    data: &syn::DataEnum,
    tag: &TokenStream,
    about: &str,
    options: &Options,
) -> Result<(TokenStream, TokenStream, TokenStream)> {
    let (mut words, mut reads, mut schemas) = (Vec::new(), Vec::new(), Vec::new());
    for variant in &data.variants {
        let (name, fields) = (&variant.ident, parse(&variant.fields)?);
        words.push(key_of(name));
        reads.push(read(quote!(Self::#name), &fields, options));
        schemas.push(describe(&description(&variant.attrs), &fields, options));
    }
    let read = quote!(match format::derive::tag(fields, #tag, Self::TAGS)? {
        #(#words => #reads,)*
        _ => return Err(fields.missing(#tag)),
    });
    let describe = quote!(format::derive::json!({
        "description": #about,
        "anyOf": [#((format::derive::tagged(#tag, #words, #schemas))),*],
    }));
    Ok((read, describe, quote!(impl #this { pub(crate) const TAGS: &[&str] = &[#(#words),*]; })))
}

fn is_keyed(field: &&Field<'_>) -> bool {
    !field.options.has("flatten") && !field.options.has("skip")
}

/// What a field is when it is absent, unless it is needed. `usual` is the record's default.
fn default_of(field: &Field<'_>, record: &Options) -> Option<TokenStream> {
    let name = field.name;
    field.options.default_value().or_else(|| record.has("default").then(|| quote!(usual.#name)))
}

fn read(constructor: TokenStream, fields: &[Field<'_>], record: &Options) -> TokenStream {
    let values = fields.iter().map(|field| {
        let (Field { name, key, options, .. }, (codec, given)) = (field, field.codec());
        let is_lenient = options.has("lenient") || record.has("lenient") && !options.has("strict");
        let default = default_of(field, record);
        let is_optional = field.inside("Option").is_some();
        let read = quote!(|json| #codec::read(#given, json));
        let found = match is_lenient && (is_optional || default.is_some()) {
            true => quote!(fields.lenient_with(#key, #read)),
            false => quote!(fields.json(#key).map(#read).transpose()?),
        };
        let value = match default {
            _ if options.has("flatten") => quote!(format::Record::from_fields(fields)?),
            _ if options.has("skip") || name.to_string().starts_with('_') => {
                default.unwrap_or(quote!(Default::default()))
            }
            _ if field.inside("Items").is_some() => quote!(format::derive::items(fields, #key)),
            _ if is_optional => found,
            Some(default) => quote!(match #found { Some(value) => value, None => #default }),
            None => quote!(#found.ok_or_else(|| fields.missing(#key))?),
        };
        quote!(#name: #value)
    });
    let keys = fields.iter().filter(is_keyed).map(|field| &field.key);
    let usual = record.default_value().into_iter();
    quote!({
        fields.allow(&[#(#keys),*]);
        #(let usual: Self = #usual;)*
        #constructor { #(#values),* }
    })
}

fn describe(about: &str, fields: &[Field<'_>], record: &Options) -> TokenStream {
    let parts = fields.iter().filter(|field| !field.options.has("skip")).map(|field| {
        let (Field { key, description, options, .. }, (codec, given)) = (field, field.codec());
        let declared = &field.declared.ty;
        if options.has("flatten") {
            return quote!(<#declared as format::Record<'a>>::describe(definitions));
        }
        let is_optional = field.inside("Option").is_some();
        let schema = match field.inside("Items") {
            Some(item) => quote!(format::list_of(format::schema_of::<#item>(definitions))),
            None => quote!(#codec::schema(#given, definitions)),
        };
        let default = if is_optional { options.default_value() } else { default_of(field, record) };
        let is_needed = default.is_none() && !is_optional && field.inside("Items").is_none();
        let default = default.map_or(quote!(None), |it| quote!(#codec::write(#given, &(#it))));
        quote!(format::derive::field(#key, #description, #schema, #default, #is_needed))
    });
    let usual = record.default_value().into_iter();
    quote!({
        #(let usual: Self = #usual;)*
        format::derive::object(#about, [#(#parts),*])
    })
}
