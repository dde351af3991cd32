"""Tools that know nothing of this game: meshes, glTF, rigs, motion and sound."""
