# Builds the adapter that makes MXNet's operators into targets.
set(wheel lib/python3.9/site-packages/mxnet)
shapefuzz_find_library(mxnet LIBRARY mxnet LIBRARY_IN ${wheel} build
                       HEADER mxnet/c_api.h HEADER_IN ${wheel}/include)
# With OMP_NUM_THREADS set, MXNet uses OpenMP's thread count and does not choose its own. The last
# two variables bound the cache of oneDNN's primitives, and drop the stack trace from error
# messages, which takes milliseconds each time.
shapefuzz_add_adapter(mxnet PYTHON LINK fmt::fmt ENVIRONMENT
                      MXNET_ENGINE_TYPE=NaiveEngine MXNET_USE_OPERATOR_TUNING=0
                      OMP_NUM_THREADS=1 OMP_WAIT_POLICY=passive OPENBLAS_NUM_THREADS=1
                      MXNET_MKLDNN_CACHE_NUM=64 DMLC_LOG_STACK_TRACE_DEPTH=0)
