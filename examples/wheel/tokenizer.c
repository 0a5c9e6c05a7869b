int count_tokens(const char* text) {
  int count = 0;
  for (; *text != '\0'; ++text) count += *text == ' ';
  return count;
}
