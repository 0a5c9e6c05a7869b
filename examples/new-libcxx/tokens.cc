#include <span>

// With hardening on, an index that is out of range calls into libc++.
int tokenAt(std::span<const int> tokens, unsigned index) {
  return tokens[index];
}
