// ggml's gradient of a lookup of rows.

#include "getrows.cu"
#include "ggml_host.hpp"

// `like` gives only the shape. The backend skips an operator whose result is empty.
SHAPEFUZZ_KERNEL(
    get_rows_back,
    "GetRowsBack(grad: f32[k, d], ids: i32[k] in 0..n, like: f32[n, d]) -> table: f32[n, d] where n > 0, d > 0") {
  auto grad = ggml_host::describe(call, "grad"), ids = ggml_host::describe(call, "ids");
  ggml_host::run(call, ggml_cuda_op_get_rows_back, ggml_host::describe(call, "table"),
                 {&grad, &ids});
}

SHAPEFUZZ_REFERENCE(GetRowsBack) {
  const auto grad = call.in("grad");
  const auto ids = call.in_integers("ids");
  const auto table = call.out("table");
  const int64_t d = call["d"];
  for (int64_t i = 0; i < ids.size(); ++i)
    for (int64_t j = 0; j < d; ++j) table(ids[i], j) += grad(i, j);
}
