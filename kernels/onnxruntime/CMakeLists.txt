# Builds the adapter that makes ONNX Runtime's operators into targets.
shapefuzz_find_library(onnxruntime LIBRARY onnxruntime HEADER onnxruntime_cxx_api.h
                       LIBRARY_IN build/Linux/Release build/Linux/RelWithDebInfo build/Linux/Debug
                       HEADER_IN include/onnxruntime include/onnxruntime/core/session)
shapefuzz_add_adapter(onnxruntime PYTHON LINK fmt::fmt)
