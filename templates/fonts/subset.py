"""Makes the parts of the math font from STIX Two Math 2.12, with fontTools and brotli.

    python3 subset.py STIXTwoMath-Regular.woff2

Each NAME.txt lists the characters of NAME.woff2, and a test in package tex holds them to what
that package can write. The font is a modified version, so it is renamed.
"""

import sys
from io import BytesIO
from pathlib import Path

from fontTools import subset
from fontTools.misc.transform import Transform
from fontTools.pens.transformPen import TransformPen
from fontTools.pens.ttGlyphPen import TTGlyphPen
from fontTools.pens.recordingPen import DecomposingRecordingPen
from fontTools.ttLib import TTFont
from fontTools.ttLib.scaleUpem import scale_upem

HERE = Path(__file__).parent
FAMILY = "Report Math"
# Spacing accents, and the combining ones whose wide forms they borrow.
WIDE_ACCENTS = {"ˆ": "\u0302", "˜": "\u0303"}
# Characters redrawn for math, each with its new advance, in units of 1/1000 em.
REDRAWN = {
    "ˆ": (Transform(1.25, 0, 0, 1, 0, 0), 428),
    "˜": (Transform(1.2, 0, 0, 1, 0, 0), 457),
    "¯": (Transform(1.45, 0, 0, 1, -24, 0), 460),
    "\u20d7": (Transform(1, 0, 0, 1, 450, 0), 460),
    # TeX's prime is large and low, since it is set as a superscript.
    "′": (Transform(1.5, 0, 0, 1.6, -50, -600), 330),
}


def redraw(font: TTFont, name: str, transform: Transform, advance: int) -> None:
    outline = DecomposingRecordingPen(font.getGlyphSet())
    font.getGlyphSet()[name].draw(outline)
    pen = TTGlyphPen(None)
    outline.replay(TransformPen(pen, transform))
    font["glyf"][name] = pen.glyph()
    font["glyf"][name].recalcBounds(font["glyf"])
    font["hmtx"][name] = (advance, font["glyf"][name].xMin)


def narrow_tall_forms(font: TTFont) -> None:
    """Chromium keeps room for a sign's widest form, whichever it draws, and that shows as a gap."""
    radical_width, tallest = 860, 3200
    variants = font["MATH"].table.MathVariants
    for name, forms in zip(variants.VertGlyphCoverage.glyphs, variants.VertGlyphConstruction):
        if forms.GlyphAssembly:
            forms.MathGlyphVariantRecord = [v for v in forms.MathGlyphVariantRecord if v.AdvanceMeasurement < tallest]
        if name == font.getBestCmap()[ord("√")]:
            tall = [v.VariantGlyph for v in forms.MathGlyphVariantRecord[1:]]
            for glyph in tall + [part.glyph for part in forms.GlyphAssembly.PartRecords]:
                redraw(font, glyph, Transform().scale(radical_width / font["hmtx"][glyph][0], 1), radical_width)


def coarsen(font: TTFont) -> None:
    """Halves the grid, which saves bytes and does not show at reading sizes."""
    scale_upem(font, font["head"].unitsPerEm // 2)
    # scale_upem leaves these fields of the MATH table alone.
    math = font["MATH"].table
    math.MathConstants.DelimitedSubFormulaMinHeight //= 2
    math.MathConstants.DisplayOperatorMinHeight //= 2
    math.MathVariants.MinConnectorOverlap //= 2
    for forms in math.MathVariants.VertGlyphConstruction + math.MathVariants.HorizGlyphConstruction:
        for variant in forms.MathGlyphVariantRecord:
            variant.AdvanceMeasurement //= 2
        for part in forms.GlyphAssembly.PartRecords if forms.GlyphAssembly else []:
            part.StartConnectorLength //= 2
            part.EndConnectorLength //= 2
            part.FullAdvance //= 2


def level_scripts(font: TTFont) -> None:
    """Keeps the scripts of β and x on one line: browsers apply to letters a rule that TeX keeps for boxes."""
    constants = font["MATH"].table.MathConstants
    constants.SubscriptBaselineDropMin.Value = 0
    constants.SuperscriptBaselineDropMax.Value = 380
    constants.StretchStackTopShiftUp.Value = 550


def lend_wide_accents(font: TTFont) -> None:
    """Lets \\widehat and \\widetilde stretch: a browser looks only at the character it is given."""
    glyphs = font.getBestCmap()
    variants = font["MATH"].table.MathVariants
    constructions = dict(zip(variants.HorizGlyphCoverage.glyphs, variants.HorizGlyphConstruction))
    for spacing, combining in WIDE_ACCENTS.items():
        constructions[glyphs[ord(spacing)]] = constructions.pop(glyphs[ord(combining)])
        constructions[glyphs[ord(spacing)]].MathGlyphVariantRecord[0].VariantGlyph = glyphs[ord(spacing)]
    variants.HorizGlyphCoverage.glyphs = sorted(constructions, key=font.getGlyphID)
    variants.HorizGlyphConstruction = [constructions[name] for name in variants.HorizGlyphCoverage.glyphs]


def keep(font: TTFont, characters: str) -> None:
    missing = [c for c in characters if ord(c) not in font.getBestCmap()]
    if missing:
        sys.exit(f"the font lacks {missing}")
    # Browsers do not use kerning at the corners of scripts.
    font["MATH"].table.MathGlyphInfo.MathKernInfo = None
    options = subset.Options(hinting=False, layout_features=["kern"], name_IDs=[0, 1, 2, 4, 5, 6, 14])
    subsetter = subset.Subsetter(options)
    subsetter.populate(text=characters)
    subsetter.subset(font)


def drop_math_table(font: TTFont) -> None:
    """A browser lays formulas out by the first font's table, so whatever stretches must be in the core."""
    variants = font["MATH"].table.MathVariants
    if stretching := variants.VertGlyphCoverage.glyphs + variants.HorizGlyphCoverage.glyphs:
        sys.exit(f"{stretching} belong in core.txt")
    del font["MATH"]


def rename(font: TTFont) -> None:
    for record in font["name"].names:
        if record.nameID in (1, 4):
            record.string = FAMILY
        elif record.nameID == 6:
            record.string = FAMILY.replace(" ", "")


def cut_part(font: TTFont, listing: Path) -> None:
    keep(font, listing.read_text(encoding="utf-8").replace("\n", ""))
    coarsen(font)
    if listing.stem != "core":
        drop_math_table(font)
    rename(font)
    font.flavor = "woff2"
    font.save(listing.with_suffix(".woff2"))


def main(source: str) -> None:
    font = TTFont(source, recalcTimestamp=False)
    for character, (transform, advance) in REDRAWN.items():
        redraw(font, font.getBestCmap()[ord(character)], transform, advance)
    narrow_tall_forms(font)
    level_scripts(font)
    lend_wide_accents(font)
    whole = BytesIO()
    font.flavor = None
    font.save(whole)
    for listing in HERE.glob("*.txt"):
        cut_part(TTFont(BytesIO(whole.getvalue()), recalcTimestamp=False), listing)


if __name__ == "__main__":
    main(sys.argv[1])
