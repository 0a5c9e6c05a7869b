#include "fuzz.h"
#include "package/wheel_tags.h"

void linkproof::fuzzOne(StringRef bytes) {
  for (const WheelTag& tag : tagsInFileName(bytes)) parsePlatformTag(tag.platform);
  parseTagSet(bytes);
}
