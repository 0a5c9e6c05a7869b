// Objects that cannot be linked together, though each is for the right system and CPU.
#include "rules/rules.h"

namespace linkproof {

const Rule kInputIncompatible = {
    .name = "input-incompatible",
    .severity = "error",
    .meaning = "Two inputs of a link were compiled in ways that cannot be linked together.",
    .example = "A static library that was compiled without `-fPIC` goes into a shared library.",
    .fix = "Follow the finding's cause."};

}  // namespace linkproof
