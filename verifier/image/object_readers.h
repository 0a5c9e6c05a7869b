// Each format's part of object.h.
#pragma once

#include "image/object.h"

namespace linkproof {

std::vector<StringRef> strongDefinitionsOfElf(StringRef bytes);
std::vector<StringRef> strongDefinitionsOfCoff(StringRef bytes);
std::vector<Section> sectionsOfElf(StringRef bytes);
std::vector<Section> sectionsOfCoff(StringRef bytes);
std::vector<StringRef> valuesOfDirective(StringRef directives, StringRef option);

}  // namespace linkproof
