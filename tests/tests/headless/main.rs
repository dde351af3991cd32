//! Steps scenes with no window, and asserts on the journal and the world. One module a topic.
#![cfg(test)]

mod actions;
mod activation;
mod audio;
mod bad_input;
mod builder;
mod casting;
mod commands;
mod conflicts;
mod control;
mod corpus;
mod crossfade;
mod director;
mod document;
mod effects;
mod events;
mod export;
mod flow;
mod from_code;
mod gameplay_animation;
mod kit;
mod laws;
mod layers;
mod models;
mod particles;
mod property;
mod reload;
mod reverse;
mod root_motion;
mod snapshots;
mod sprites;
mod text;
mod unruly_actions;
mod verify;
mod visual;
