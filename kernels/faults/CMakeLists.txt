# Each kernel here has exactly one fault, on purpose, of a kind that a real framework has shipped.
file(GLOB sources CONFIGURE_DEPENDS *.cpp *.cu)
shapefuzz_add_backend(faults SOURCES ${sources})
