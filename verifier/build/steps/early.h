// A target is checked as soon as it is built, because a build of one target never gets to the last step.
// Other targets are still to come, so only what none of them can change is reported then.
#pragma once

#include "build/steps/checks.h"
#include "report/report.h"

namespace linkproof {

enum class Moment : uint8_t {
  Start,   ///< before anything is built. The check says nothing, and only tells whether all is as it was
  Linked,  ///< before the project's own post-build steps
  Built,
  Finish,
};

struct HeldBack {
  bool waits = false;     ///< a later step must look again
  bool hidesAll = false;  ///< something may be wrong, and nothing can be said yet
};

/// Leaves in a report what may be said at this moment.
HeldBack holdBack(const BuildCheck& check, Moment moment, const Session& session, Report& report);

}  // namespace linkproof
