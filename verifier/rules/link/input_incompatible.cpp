// Objects that cannot be linked together, though each is for the right system and CPU.
#include "rules/rules.h"

namespace linkproof {

const Rule kInputIncompatible = {
    .name = "input-incompatible",
    .severity = "error",
    .meaning = "An input of a link was compiled with options that do not fit the output or the other inputs.",
    .example = "A static library that was compiled without `-fPIC` goes into a shared library.",
    .fix = "Compile that input again with the option that the finding names."};

}  // namespace linkproof
