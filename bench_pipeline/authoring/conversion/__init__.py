"""`corpus convert`: a suite in one language, as native problems that any language can pose.

A reference runs only in the sandbox. Its calls are recorded, and then made again with the types of
the new signature. A problem is kept only if the results are the same and it passes its controls.

- Types: a tuple or a set becomes a list, whole numbers among floats become floats, and a result
  that the tests only check for truth becomes a boolean.
- Comparisons: a tolerance is kept, and so is a comparison through `set` or `sorted`. The loosest
  assertion counts. Floats get at least 1e-9, because languages differ in their last digits.
- Names: one that a shipped language reserves gains an underscore. A parameter that starts with a
  capital is put in lower case, because Ruby would take it for a constant.
- Examples: one with an explanation also stays in the statement. One that the reference contradicts
  is dropped.
- Cases: one is dropped if it has an integer beyond 2^53, an infinite float or over 3,000 items. If
  that is most of a problem's own tests, the problem goes too.
- EvalPlus: the signature comes from the base tests, with floats where most further inputs have
  them. Up to 200 further inputs are added, within 30 KB. One is dropped if it does not fit, takes
  the reference over 0.25 s (so a slow machine may keep fewer), or has text beyond ASCII that the
  base tests lack, since languages disagree about its length.
- humaneval-vox: a problem keeps its id, date, split and reference, but not the retirements and
  errata that a project recorded for it. One that the installed compiler cannot run is left out.
"""
