"""Words that a language's templates put in a program, and that the judge looks for."""

# Starts a line that holds a result. It is no secret: a forged result must still be right.
RESULT_MARK = "@bench-pipeline-result@"
# Replaced for each run by a word that the answer cannot know in advance.
PROOF_MARK = "@bench-pipeline-proof@"
