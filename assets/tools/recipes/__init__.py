"""The models and sounds of The Last Lantern."""
