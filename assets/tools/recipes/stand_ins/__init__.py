"""The six people whom `cueline stage` casts in any screenplay, and the clips that they share."""
