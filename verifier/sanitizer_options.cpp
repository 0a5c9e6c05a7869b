// LLVM's libraries are built without AddressSanitizer, and share inline allocators with code that is
// built with it. One half would poison memory that the other never unpoisons.
// NOLINTNEXTLINE(bugprone-reserved-identifier,readability-identifier-naming): the sanitizer's own hook
extern "C" const char* __asan_default_options() {
  return "allow_user_poisoning=0";
}
