// Defines the signatures that the bundled CPU and CUDA kernels share. The functions in plans.hpp
// look tensors up by the names used here.
#pragma once

#define KERNELS_ANY_TYPE "f16|bf16|f32|f64|i8|i16|i32|i64|u8|bool"
#define KERNELS_SIGNATURE(op, parameters) #op "(" parameters ") -> y with validates"

#define KERNELS_SEQUENCE_LAST \
  KERNELS_SIGNATURE(SequenceLast, "x: " KERNELS_ANY_TYPE "[...], lengths?: i32|i64[...], axis=*")
#define KERNELS_SEQUENCE_MASK \
  KERNELS_SIGNATURE(SequenceMask, "x: f32|f64[...], lengths?: i32|i64[...], axis=*, value=*")
#define KERNELS_SEQUENCE_REVERSE \
  KERNELS_SIGNATURE(SequenceReverse, "x: " KERNELS_ANY_TYPE "[...], lengths?: i32|i64[...], axis=*")
#define KERNELS_REVERSE_SEQUENCE     \
  KERNELS_SIGNATURE(ReverseSequence, \
                    "x: " KERNELS_ANY_TYPE "[...], lengths: i64[...], time_axis=*, batch_axis=*")
#define KERNELS_RESHAPE \
  KERNELS_SIGNATURE(Reshape, "x: " KERNELS_ANY_TYPE "[...], shape=*, allowzero=*")
#define KERNELS_GATHER \
  KERNELS_SIGNATURE(Gather, "x: " KERNELS_ANY_TYPE "[...], indices: i32|i64[...], axis=*")

#define KERNELS_ADD(types) KERNELS_SIGNATURE(Add, "a: " types "[...], b: " types "[...]")
#define KERNELS_MATMUL(types) KERNELS_SIGNATURE(MatMul, "a: " types "[...], b: " types "[...]")
#define KERNELS_SOFTMAX(types) KERNELS_SIGNATURE(Softmax, "x: " types "[...], axis=*")
#define KERNELS_REDUCE_SUM(types) \
  KERNELS_SIGNATURE(ReduceSum, "x: " types "[...], axes=*, keepdims=*, noop_with_empty_axes=*")
