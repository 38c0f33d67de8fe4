"""Tries variants: builds them, verifies and times them on the board, and looks for leaks."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from cipherbench import progress
from cipherbench.bench import links
from cipherbench.catalogue import plan
from cipherbench.console import say
from cipherbench.errors import Unusable
from cipherbench.firmware import build, relink
from cipherbench.results import Results, Row
from cipherbench.workflows import runner
from cipherbench.workflows.tune.assembly import Assembler, Part
from cipherbench.workflows.tune.variants import Figures, Request, Trial, Variant

SAMPLES = 3


def _judged(variant: Variant, part: Part, row: Row) -> Trial:
    if row.median is None:
        return Trial(variant, objection=f"{row.status}: {row.detail}")
    figures = Figures(
        row.median, part.footprint.flash_bytes, part.footprint.ram_bytes, row.context_bytes or 0,
        row.stack_bytes or 0, row.heap_bytes or 0,
    )  # fmt: skip
    return Trial(variant, figures, "this emulator gives its engine no latency" * row.overhead_only)


class Trials:
    """Everything that has been tried for one request."""

    def __init__(self, recipe: build.Recipe, kit: relink.Kit, request: Request) -> None:
        self._recipe, self._kit, self._request = recipe, kit, request
        self._assembler = Assembler(kit)
        self.done: dict[Variant, Trial] = {}
        self.parts: dict[Variant, Part] = {}
        self.results: Results | None = None
        """Of the last round, for its board, clock and compiler."""

    def add(self, variants: Iterable[Variant]) -> None:
        built = self._build([v for v in dict.fromkeys(variants) if v not in self.done])
        parts = [(variant, self.parts[variant]) for variant in built]
        images = list(self._assembler.images(parts, self._request.size_bytes)) if parts else []
        for variant in built:
            self.done[variant] = Trial(variant, objection="it does not fit the board")
        if held := [v for v in built if any(image.contents.holds(v.alias) for image in images)]:
            self._time(held, images)
        if self._request.constant_time:
            self._examine([variant for variant in held if not self.done[variant].objection], images)

    def has_layout(self, variant: Variant) -> bool:
        """Whether it has functions to put in another order."""
        return len(self.parts[replace(variant, shuffle=0)].layout) > 1

    def _build(self, variants: Sequence[Variant]) -> list[Variant]:
        def attempt(variant: Variant) -> Part | Unusable:
            try:
                return self._assembler.part(variant)
            except Unusable as error:
                return error

        say(f"Building {len(variants)} variant{'s' * (len(variants) != 1)}")
        with progress.shown(len(variants), "variants") as advance:
            for variant, part in zip(variants, relink.in_parallel(attempt, variants), strict=True):
                advance(1, f"{variant.case.provider} {variant.level}")
                if isinstance(part, Part):
                    self.parts[variant] = part
                else:
                    lines = str(part).splitlines()
                    cause = next((line for line in lines if "error" in line), lines[-1])
                    self.done[variant] = Trial(variant, objection=f"no build: {cause[-200:]}")
        return [variant for variant in variants if variant in self.parts]

    def _time(self, variants: Sequence[Variant], images: Sequence[build.Image]) -> None:
        request, board = self._request, self._recipe.board
        by_case = {str(variant.alias): variant for variant in variants}
        aliases = [variant.alias for variant in variants]
        self.results = runner.measure(
            plan.make((), aliases, [request.size_bytes], request.shape, SAMPLES),
            images,
            lambda image: links.simulated(board, image.elf),
            self._kit.scratch(),
            resumable=False,
        )
        for skip in self.results.skipped:
            self.done[by_case[skip.case]] = Trial(by_case[skip.case], objection=skip.reason)
        for row in self.results.rows:
            variant = by_case[row.case]
            self.done[variant] = _judged(variant, self.parts[variant], row)

    def _examine(self, variants: Sequence[Variant], images: Sequence[build.Image]) -> None:
        from cipherbench.workflows.leaks import findings as leaks

        say(f"Looking for leaks in {len(variants)} of them")
        aliases = [variant.alias for variant in variants]
        with progress.shown(len(variants), "variants") as advance:
            verdicts = {
                finding.case: finding.verdict
                for image in images
                for finding in leaks.examine_image(self._recipe, image, aliases, advance)
            }
        for variant in variants:
            verdict = verdicts.get(str(variant.alias), "not-observable")
            objection = f"the verdict of `leaks` is {verdict}" * (verdict != "none-seen")
            self.done[variant] = replace(self.done[variant], verdict=verdict, objection=objection)
