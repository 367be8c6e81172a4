shapefuzz_add_tests(worker shapefuzz_fuzzers_execution)
# The rest of the worker needs the sanitizers' runtimes.
foreach(part comparisons size_schedule step_queue planner work_budget)
  set(source "${PROJECT_SOURCE_DIR}/fuzzers/worker/${part}.cpp")
  target_sources(worker_tests PRIVATE "${source}")
  set_source_files_properties("${source}" PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
endforeach()
