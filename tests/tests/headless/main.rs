//! Steps scenes with no window, and asserts on the journal and the world. One module a topic.

mod activation;
