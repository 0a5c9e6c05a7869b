// One reader for each format. Only binary.cpp and the containers call them.
#pragma once

#include "image/binary.h"

namespace linkproof {

Expected<Image> readElf(StringRef bytes);
Expected<Image> readMachO(StringRef bytes);
Expected<Image> readPe(StringRef bytes);
Expected<Image> readCoffObject(StringRef bytes);
Expected<Binary> readStub(StringRef bytes);
Expected<Binary> readArchive(StringRef bytes, MemberSource memberSource);

/// Any single image, or nothing if the bytes are none.
Expected<std::optional<Image>> readImage(StringRef bytes);

bool isUniversal(StringRef bytes);
Expected<Binary> readUniversal(StringRef bytes, bool mayHoldArchives);

StringRef machOArch(uint32_t cpuType, uint32_t cpuSubtype);
StringRef coffArch(uint16_t machine);

}  // namespace linkproof
