void* PyLong_FromLong(long value);
int count_tokens(const char* text);

void* PyInit__ext(void) {
  return PyLong_FromLong(count_tokens("a cross built wheel"));
}
