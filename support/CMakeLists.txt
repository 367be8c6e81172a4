shapefuzz_add_part(base)
shapefuzz_add_part(os USES support/base)
shapefuzz_add_part(text USES support/os)
