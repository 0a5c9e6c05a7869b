// The failure that torch-mlir's users met, with conda-forge's PyTorch.
#include "support/consumer.h"

namespace linkproof {
namespace {

using CorpusTorch = Consumer;

TEST_F(CorpusTorch, AFlagOfALibraryThatIsNotLinkedStopsTheBuild) {
  write("src/backend.cpp",
        "#include <torch/csrc/lazy/core/config.h>\nbool reuses() { return FLAGS_torch_lazy_reuse_ir; }\n");
  plainProject(R"(set(CMAKE_CXX_STANDARD 17)
    foreach(name c10 torch_cpu)
      add_library(${name} SHARED IMPORTED)
      set_target_properties(${name} PROPERTIES IMPORTED_LOCATION ${TORCH}/lib/lib${name}.so)
    endforeach()
    include_directories(${TORCH}/include)
    add_library(backend SHARED backend.cpp)
    target_link_libraries(backend PRIVATE c10))",
               "CXX");
  const std::string fix = "target_link_libraries(backend PRIVATE torch_cpu)";
  EXPECT_THAT(make(verifyAll() + R"("-DTORCH=${LINKPROOF_TEST_CORPUS:?}/conda/linux-64")"),
              Fails("error[symbol-unresolved]", "FLAGS_torch_lazy_reuse_ir", fix));
  sh("cmake -DLINKPROOF_MODE=off out; cmake --build out");
  EXPECT_THAT(run("loads out/libbackend.so"), Fails("undefined symbol", "FLAGS_torch_lazy_reuse_ir"));
  append(fix);
  EXPECT_THAT(make("-DLINKPROOF_MODE=error"), AllOf(Exits(0), Lacks("error[")));
  EXPECT_THAT(run("loads out/libbackend.so"), Exits(0));
}

}  // namespace
}  // namespace linkproof
