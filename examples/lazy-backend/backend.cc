extern bool FLAGS_torch_lazy_reuse_ir;
int lazyNodeCount();

int reusableNodes() {
  return FLAGS_torch_lazy_reuse_ir ? lazyNodeCount() : 0;
}
