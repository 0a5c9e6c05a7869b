// The symbols of a COFF object, in the usual form or that of /bigobj.
#pragma once

#include "image/image.h"

namespace linkproof {

bool isBigCoffObject(StringRef bytes);
std::unique_ptr<Symbols> coffObjectSymbols(StringRef bytes);

}  // namespace linkproof
