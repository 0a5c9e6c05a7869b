bool FLAGS_torch_lazy_reuse_ir = false;

int lazyNodeCount() {
  return 0;
}
