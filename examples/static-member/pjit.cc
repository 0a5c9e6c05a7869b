extern "C" void* PyLong_FromLong(long value);

namespace jax {
namespace {

struct CompiledFunctionCache {
  static constexpr int kDefaultCapacity = 4096;
};

void* capacityAsObject(const int& capacity) {
  return PyLong_FromLong(capacity);
}

}  // namespace
}  // namespace jax

extern "C" void* PyInit_xla_extension() {
  return jax::capacityAsObject(jax::CompiledFunctionCache::kDefaultCapacity);
}
