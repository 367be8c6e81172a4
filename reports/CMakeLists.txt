# Text is put together once a run, and -O1 builds much sooner.
shapefuzz_add_part(terminal USES core/finding OPTIMIZE 1)
shapefuzz_add_part(formats USES reports/terminal OPTIMIZE 1)
shapefuzz_add_part(reproducers USES core/finding OPTIMIZE 1)
