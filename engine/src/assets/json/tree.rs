//! Builds the syntax tree from jsonc-parser's tokens. That crate's own builder counts a field as a
//! level, so it stops objects at half the limit.

use jsonc_parser::ast::{
    Array, BooleanLit, NullKeyword, NumberLit, Object, ObjectProp, ObjectPropName, StringLit,
    Value as Ast,
};
use jsonc_parser::common::Range;
use jsonc_parser::errors::ParseErrorKind as Kind;
use jsonc_parser::tokens::Token;
use jsonc_parser::{Scanner, ScannerOptions};

/// How many objects and lists may be open at once.
const MAX_DEPTH: usize = 512;

const STANDARD_TOKENS: ScannerOptions = ScannerOptions {
    allow_single_quoted_strings: false,
    allow_hexadecimal_numbers: false,
    allow_unary_plus_numbers: false,
    allow_bare_decimal_point_numbers: false,
    allow_non_finite_numbers: false,
    allow_extended_string_escapes: false,
};

/// Why a text cannot be read as JSON.
#[doc(hidden)]
#[derive(Debug)]
pub struct SyntaxError {
    /// In bytes.
    pub offset: usize,
    /// The cause, with no place.
    pub message: String,
}

impl SyntaxError {
    fn new(offset: usize, kind: &Kind) -> Self {
        let cause = kind.to_string();
        let mut letters = cause.chars();
        let first = letters.next().unwrap_or_default().to_lowercase();
        Self { offset, message: format!("broken JSON: {first}{}", letters.as_str()) }
    }
}

/// Parses standard JSON, with comments and trailing commas.
#[doc(hidden)]
pub fn parse_tree(text: &str) -> Result<Ast<'_>, SyntaxError> {
    let mut parser = Parser(Scanner::new(text, &STANDARD_TOKENS));
    let empty = || SyntaxError { offset: 0, message: "the file holds no JSON".to_owned() };
    let first = parser.next()?.ok_or_else(empty)?;
    let root = parser.value(first, 0)?;
    match parser.next()? {
        None => Ok(root),
        Some(_) => Err(parser.fault(Kind::MultipleRootJsonValues)),
    }
}

/// Parses text that is not a file. Unlike serde_json, which stops at 128 levels, it goes as deep as
/// a file may.
#[doc(hidden)]
pub fn parse_value(text: &str) -> Result<serde_json::Value, SyntaxError> {
    parse_tree(text).map(Into::into)
}

struct Parser<'a>(Scanner<'a>);

impl<'a> Parser<'a> {
    fn next(&mut self) -> Result<Option<Token<'a>>, SyntaxError> {
        loop {
            match self.0.scan().map_err(|it| SyntaxError::new(it.range().start, it.kind()))? {
                Some(Token::CommentLine(_) | Token::CommentBlock(_)) => {}
                token => return Ok(token),
            }
        }
    }

    fn fault(&self, kind: Kind) -> SyntaxError {
        SyntaxError::new(self.0.token_start(), &kind)
    }

    /// From `start` to the end of the last token.
    fn range_from(&self, start: usize) -> Range {
        Range { start, end: self.0.token_end() }
    }

    /// The value that begins with `token`, inside `depth` others.
    fn value(&mut self, token: Token<'a>, depth: usize) -> Result<Ast<'a>, SyntaxError> {
        match token {
            Token::OpenBrace | Token::OpenBracket if depth == MAX_DEPTH => Err(SyntaxError {
                offset: self.0.token_start(),
                message: format!("JSON is nested deeper than the limit of {MAX_DEPTH} levels"),
            }),
            Token::OpenBrace => self.object(depth + 1),
            Token::OpenBracket => self.list(depth + 1),
            _ => self.leaf(token),
        }
    }

    fn leaf(&self, token: Token<'a>) -> Result<Ast<'a>, SyntaxError> {
        let range = self.range_from(self.0.token_start());
        match token {
            Token::String(value) => Ok(Ast::StringLit(StringLit { range, value })),
            Token::Number(value) => Ok(Ast::NumberLit(NumberLit { range, value })),
            Token::Boolean(value) => Ok(Ast::BooleanLit(BooleanLit { range, value })),
            Token::Null => Ok(Ast::NullKeyword(NullKeyword { range })),
            Token::CloseBrace => Err(self.fault(Kind::UnexpectedCloseBrace)),
            Token::CloseBracket => Err(self.fault(Kind::UnexpectedCloseBracket)),
            Token::Comma => Err(self.fault(Kind::UnexpectedComma)),
            Token::Colon => Err(self.fault(Kind::UnexpectedColon)),
            _ => Err(self.fault(Kind::UnexpectedWord)),
        }
    }

    fn list(&mut self, depth: usize) -> Result<Ast<'a>, SyntaxError> {
        let (start, mut elements) = (self.0.token_start(), Vec::new());
        let mut next = self.next()?;
        while let Some(token) = next {
            if matches!(token, Token::CloseBracket) {
                return Ok(Ast::Array(Array { range: self.range_from(start), elements }));
            }
            elements.push(self.value(token, depth)?);
            next = self.after_comma(false)?;
        }
        Err(SyntaxError::new(start, &Kind::UnterminatedArray))
    }

    fn object(&mut self, depth: usize) -> Result<Ast<'a>, SyntaxError> {
        let (start, mut properties) = (self.0.token_start(), Vec::new());
        let mut next = self.next()?;
        while let Some(token) = next {
            if matches!(token, Token::CloseBrace) {
                return Ok(Ast::Object(Object { range: self.range_from(start), properties }));
            }
            let (key, first) = self.key(token)?;
            let value = self.value(first, depth)?;
            let range = self.range_from(key.range.start);
            properties.push(ObjectProp { range, name: ObjectPropName::String(key), value });
            next = self.after_comma(true)?;
        }
        Err(SyntaxError::new(start, &Kind::UnterminatedObject))
    }

    /// A field's key, and the first token of its value.
    fn key(&mut self, token: Token<'a>) -> Result<(StringLit<'a>, Token<'a>), SyntaxError> {
        let key = match token {
            Token::String(value) => {
                StringLit { range: self.range_from(self.0.token_start()), value }
            }
            _ if is_text(&token) => return Err(self.fault(Kind::ExpectedStringObjectProperty)),
            _ => return Err(self.fault(Kind::UnexpectedTokenInObject)),
        };
        if !matches!(self.next()?, Some(Token::Colon)) {
            return Err(self.fault(Kind::ExpectedColonAfterObjectKey));
        }
        let first = self.next()?.ok_or_else(|| self.fault(Kind::ExpectedObjectValue))?;
        Ok((key, first))
    }

    /// The token that follows a value and its comma. The comma is required before another entry.
    fn after_comma(&mut self, is_in_object: bool) -> Result<Option<Token<'a>>, SyntaxError> {
        let end = self.0.token_end();
        let begins_entry = |token: &Token<'_>| match token {
            Token::Word(_) => is_in_object,
            Token::OpenBrace | Token::OpenBracket => !is_in_object,
            _ => is_text(token),
        };
        match self.next()? {
            Some(Token::Comma) => self.next(),
            Some(token) if begins_entry(&token) => Err(SyntaxError::new(end, &Kind::ExpectedComma)),
            other => Ok(other),
        }
    }
}

/// Whether it is anything but punctuation.
fn is_text(token: &Token<'_>) -> bool {
    use Token::{Boolean, Null, Number, String, Word};
    matches!(token, String(_) | Number(_) | Boolean(_) | Null | Word(_))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_short_run_of_tokens_reads_as_it_does_in_jsonc_parser() {
        let options = jsonc_parser::ParseOptions {
            allow_loose_object_property_names: false,
            allow_missing_commas: false,
            allow_single_quoted_strings: false,
            ..Default::default()
        };
        let tokens = ["{", "}", "[", "]", ",", ":", "\"a\":", "1", "null", "word", "/**/", "'"];
        let mut texts = vec![String::new()];
        for _ in 0..5 {
            texts = texts.iter().flat_map(|it| tokens.map(|next| format!("{it}{next} "))).collect();
            for text in &texts {
                let theirs = jsonc_parser::parse_to_ast(text, &Default::default(), &options);
                match (parse_tree(text), theirs) {
                    (ours, Ok(theirs)) => assert_eq!(ours.ok(), theirs.value, "{text}"),
                    (ours, Err(theirs)) => {
                        let ours = ours.unwrap_err();
                        let theirs = SyntaxError::new(theirs.range().start, theirs.kind());
                        assert_eq!((ours.offset, ours.message), (theirs.offset, theirs.message));
                    }
                }
            }
        }
    }

    #[test]
    fn objects_and_lists_both_nest_512_deep() {
        for (open, close) in [("[", "]"), ("{\"a\":", "}")] {
            let nest = |depth| format!("{}1{}", open.repeat(depth), close.repeat(depth));
            assert_eq!(parse_value(&nest(512)).unwrap().to_string(), nest(512));
            for depth in [513, 100_000] {
                let fault = parse_value(&nest(depth)).unwrap_err();
                assert!(fault.offset == 512 * open.len() && fault.message.contains("limit of 512"));
            }
        }
    }
}
