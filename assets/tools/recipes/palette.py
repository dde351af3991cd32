"""Every colour of the game: a cool, muted land, so that what is warm draws the eye."""

from kit.mesh import rgb

GRASS, DRY_GRASS, MOSS = rgb("#4f7d5c"), rgb("#8a9a5b"), rgb("#5b8058")
PINE, HEATHER, BLOSSOM = rgb("#33665c"), rgb("#8a6a94"), rgb("#f2dfb8")
EARTH, ROCK, WET_ROCK = rgb("#857060"), rgb("#7b7590"), rgb("#3c3c58")
STONE, PAVING, SHADOW = rgb("#b0a5a3"), rgb("#948b92"), rgb("#1c1828")
PLASTER, STRIPE, COPPER = rgb("#eadfce"), rgb("#b8504a"), rgb("#4c8f88")
WOOD, IRON, BRASS, CHARCOAL = rgb("#6b4a38"), rgb("#45414f"), rgb("#c9973f"), rgb("#2b2224")
DRIFTWOOD, LAMPLIGHT = rgb("#9a7c60"), rgb("#ffc66e")
DEEP_SEA, SHALLOWS, FOAM = rgb("#1f6296"), rgb("#2fa3ad"), rgb("#d5e4e6")
CLOUD_TOP, CLOUD_BELLY = rgb("#a87c9c"), rgb("#f7a583")

SKIN, CHEEK, HAIR, INK = rgb("#e8b48c"), rgb("#e08f78"), rgb("#5c3324"), rgb("#241620")
CLOAK, LINING, SCARF = rgb("#c2423a"), rgb("#6e2632"), rgb("#e8b445")
OILSKIN, NAVY, SILVER = rgb("#d9a03a"), rgb("#2e3f66"), rgb("#dcdde4")
GRANITE, RUNE, LAMPLIGHT = rgb("#7d8294"), rgb("#5ff0e0"), rgb("#ffcf7a")
TUNIC, TROUSERS, FELT = rgb("#3f7f86"), rgb("#4a4560"), rgb("#4a5580")
LEATHER, CANVAS, WHITE = rgb("#7d5134"), rgb("#cbb88f"), rgb("#f7f3ea")
