"""What each rule's test scores, and why the classical bound applies, in a few sentences.

The proofs are in docs/gap-proofs.md. {1} to {4} are the rule's groups of sources, and {x} and
{y} the sources that move those tokens.
"""

BELL_SCORE = (
    "The score adds up, over the four settings with x and y in {{0, 1}}, the probability that "
    "a xor b = x·y. The strategy scores {score}, and a local hidden variable allows at most "
    "{bound} (the CHSH inequality)."
)

MESSAGE_SCORE = (
    "The score is P(a = b | x=0) + P(b=0 | x=1) + P(a=0, b=1 | x=2) - 2 P(b is 0 or 1 | x=2), "
    "where only runs with b in {{0, 1}} count towards a term. The strategy scores {score}. If "
    "Bob's way of answering is independent of x, the most is {bound} (Bonet's inequality)."
)

REASONS = {
    "bell": (
        "x can depend only on {x}, and y only on {y}. The former cannot change y or b, and the "
        "latter cannot change a. So the remaining sources are a local hidden variable."
    ),
    "instrumental": (
        "x can depend only on {x}. The other sources and the message a decide b, so Bob's way of "
        "answering is independent of x."
    ),
    "linked": (
        "x can depend only on {x}, and y only on {y}. The remaining sources are independent of "
        "both settings. With y they decide b, and given them and x, Alice's outcome is "
        "independent of y. So they are a local hidden variable."
    ),
    "idle": (
        "x can depend only on {x}, which cannot change y or b. A source that changes a could "
        "reach y only through a. But a is constant while Alice idles, and y is the same whether "
        "she idles or not. So the settings have separate sources, and the remaining ones are a "
        "local hidden variable."
    ),
    "evans": (
        "given the message a, x is decided by {1}, and b by {2}. These are independent, and the "
        "runs without a test use up all that they allow. That forces x to ignore a, so Bob's "
        "way of answering is independent of x."
    ),
    "rare": (
        "the sources fall into a shared group ({1}), Alice's ({2}) and Bob's ({3}). The shared "
        "group reaches each setting only through the other side, which mostly idles and is then "
        "constant. As x and y are independent, it can change neither, so it is a local hidden "
        "variable."
    ),
    "hidden": (
        "the sources fall into four groups: ({1}), ({2}), ({3}) and ({4}). In nearly all runs c "
        "equals x, which forces x to depend on the second group alone. The last two groups and c "
        "decide b, so Bob's way of answering is independent of x."
    ),
    "repeated": (
        "the sources fall into three groups: ({1}), ({2}) and ({3}). Alice's outcomes are decided "
        "by x and the first two. While she idles, the string y is decided by the first and the "
        "last. Her outcomes for x = 0 and x = 1, added bit by bit, would match at least 70% of y. "
        "That is over 4.86 bits of information, and the shared x can account for only "
        "log2(27) < 4.76. One copy alone does not give this contradiction."
    ),
}
