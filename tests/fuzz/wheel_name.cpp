#include "checks/wheel_tags.h"
#include "fuzz.h"

void linkproof::fuzzOne(StringRef bytes) {
  for (const WheelTag& tag : tagsInFileName(bytes)) parsePlatformTag(tag.platform);
  parseTagSet(bytes);
}
