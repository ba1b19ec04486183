"""What the tests of all formats write."""

from functools import cache

from tests.formats.given_parses import Given

AWKWARD_WORDS = [
    *("(", ")", "a)b", "{x}", "[y]", '"', "it's", "a|b", "\\", "\\end{document}", "100%", "$_^~#&`", "*"),
    *("<script>alert(1)</script>", "]]>", "&amp;", "-->", "</tokens>", "%d", "#", "ID=9", "s1_ccg0"),
    *(
        "a b",
        "a\tb",
        "a\nb",
        "\r",
        "\0",
        "\x1b[0m",
        "\x7f",
        "\x85",
        "\u2028",
        "\uffff",
        "é",
        "ÿ",
        "“",
        "猫",
        "😀",
    ),
]

# Between them, these use every rule of the grammar.
EVERY_RULE = [
    "“|LQU Owls|N hunt|TV the|DET mice|N and voles . ”|RQU",
    r"mice that|(NP\NP)/(S[dcl]/NP) owls will|WILL hunt|(S[b]\NP)/NP",
    r"owls hunt|TV often|ADV mice",
    r"we gave|((S[dcl]\NP)/NP)/NP often|ADV owls mice",
    r"we gave|((S[dcl]\NP)/NP)/NP owls mice and cats fish",
    r"we will|WILL give|((S[b]\NP)/NP)/NP and sent|((S[dcl]\NP)/NP)/NP owls mice",
    r"owls are|(S[dcl]\NP)/(S[adj]\NP) wise|S[adj]\NP and hunters",
    r"owls , we say|(S[dcl]/S[dcl])\NP , ”|RQU hunt|IV",
    r"owls hunt|IV , “|LQU creatures",
    r"mice that|(NP\NP)/(S[dcl]/NP) owls eat|TV after|BY catching|(S[ng]\NP)/NP",
]


@cache
def every_rule():
    return Given(*EVERY_RULE)


@cache
def awkward():
    """A sentence for each awkward word."""
    return Given(*["Owls hunt|IV"] * len(AWKWARD_WORDS), words=[[word, "hunt"] for word in AWKWARD_WORDS])


@cache
def with_failures():
    """The first and the last are parsed; the rest are empty, fragments and too long."""
    return Given("Owls|N hunt|IV", "", "the|DET hunt|IV", "a " * 251, "Bats|N fly|IV")


@cache
def two_parses():
    """Two sentences with the same words, which stand for the two parses of one."""
    return Given("we saw|TV owls in|IN Kent", "we saw|TV owls in|OF Kent")


@cache
def deepest():
    return Given("very|N/N " * 248 + "owls|N hunt|IV")
