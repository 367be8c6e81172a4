#include <torch/csrc/utils/pybind.h>
#include <torch/types.h>

void neg_at(int64_t x, int64_t y, int64_t n, int64_t fault);
void neg_out(const torch::Tensor& y, const torch::Tensor& x, int64_t fault);
torch::Tensor neg(const torch::Tensor& x, int64_t fault);

PYBIND11_MODULE(TORCH_EXTENSION_NAME, module) {
  module.def("neg_at", neg_at);
  module.def("neg_out", neg_out);
  module.def("neg", [](const torch::Tensor& x, int64_t fault) { return ::neg(x, fault); });
  module.def("scaled", [](const torch::Tensor& x, const torch::Tensor& on_the_host) {
    return x * *on_the_host.data_ptr<float>();
  });
}
