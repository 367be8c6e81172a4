shapefuzz_add_tests(worker shapefuzz_fuzzers_execution)
# The rest of the worker needs the sanitizers' runtimes.
foreach(part comparisons size_schedule planner)
  target_sources(worker_tests PRIVATE "${PROJECT_SOURCE_DIR}/fuzzers/worker/${part}.cpp")
endforeach()
