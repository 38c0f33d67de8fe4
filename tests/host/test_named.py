"""Which cases a run examines for leaks, on made-up figures and findings."""

import random

from msgspec.structs import replace

from cipherbench.analysis import answers, csvfile
from cipherbench.cases import Case
from cipherbench.workflows.leaks import named
from cipherbench.workflows.leaks.verdicts import Finding
from synthetic import IMAGE, MBEDTLS, footprint, results, row

CBC = "aes-128/cbc"
FINDINGS = {
    "leaks": {"verdict": "branch", "leaks_time": True},
    "constant": {"verdict": "none-seen", "leaks_time": False},
    "unobserved": {"verdict": "not-observable", "unobserved": True},
    "unknown": {"verdict": "not-observable"},
    "wrong": {"verdict": "wrong"},
}


def field(count, chance):
    names = [f"p{number}" for number in range(count)]
    needs = {"context_bytes": 200, "stack_bytes": 100, "heap_bytes": 0}
    rows = [
        row(f"{name}/{CBC}/{op}", size, chance.uniform(1, 9) * size, **needs)
        for name in names
        for op in ("encrypt", "decrypt")
        for size in (16, 1024)
    ]
    free = replace(MBEDTLS, licence="MIT", providers=tuple(names[::2]))
    footprints = tuple(footprint(name, chance.randrange(500, 9000)) for name in names)
    return results(*rows, footprints=footprints, images=(replace(IMAGE, libraries=(free,)),))


def settle(run, truth):
    looks = []

    def look(cases):
        looks.append(cases)
        return {case: Finding(case=str(case), **FINDINGS[truth(case)]) for case in cases}

    return named.settled(run, look), looks


def chosen(run):
    return [[pick.chosen.row.case for pick in answer.picks] for answer in answers.of(run)]


def test_looking_lazily_gives_the_answers_that_looking_at_everything_gives():
    chance = random.Random(22)
    for _ in range(100):
        run = field(10, chance)
        weights = (chance.choice([1, 9]), 2, 1, 1)
        truth = {one.id: chance.choices([*FINDINGS][:4], weights)[0] for one in run.rows}
        lazy, looks = settle(run, truth.get)
        seen = [case for cases in looks for case in cases]
        assert len(seen) == len(set(seen))
        assert {one.row.id for answer in answers.of(lazy) for one in answer.named} <= set(seen)
        known = [Finding(case="", **FINDINGS[truth[one.id]]) for one in run.rows]
        rows = [
            replace(one, leaks_time=finding.leaks_time, unobserved=finding.unobserved)
            for one, finding in zip(run.rows, known, strict=True)
        ]
        assert chosen(lazy) == chosen(replace(run, rows=tuple(rows)))


def test_where_the_winners_are_clean_little_else_is_examined_and_the_rest_is_unknown():
    run, (cases,) = settle(field(40, random.Random(1)), lambda case: "constant")
    assert len(cases) <= 12
    cells = [line.split(",") for line in csvfile.encode(run).decode().splitlines()]
    column = cells[0].index("leaks_time")
    assert all(one[column] == ("0" if Case.parse(one[0]) in cases else "") for one in cells[1:])


def test_a_long_line_of_leaks_takes_few_looks():
    run, looks = settle(field(40, random.Random(1)), lambda case: "leaks")
    assert answers.of(run)[0].constant_time is None and len(looks) <= 9


def test_what_leaks_only_in_decryption_or_proves_wrong_is_not_recommended():
    run = field(3, random.Random(1))
    first, second, third = (one.row.id.provider for one in answers.of(run)[0].candidates)

    def truth(case):
        faults = {(first, "encrypt"): "wrong", (second, "decrypt"): "leaks"}
        return faults.get((case.provider, case.op), "constant")

    run, _ = settle(run, truth)
    (answer,) = answers.of(run)
    assert (answer.fastest.chosen.row.id.provider, answer.fastest.chosen.timing) == (
        second,
        "leaks",
    )
    assert answer.constant_time.chosen.row.id.provider == third
    assert {(one.id.provider, one.samples) for one in run.rows if one.status == "wrong"} == {
        (first, ())
    }
