#include <string.h>

extern const char assembled;

int one(void) {
  const char class = assembled;
  return class == 255 && strcmp(TEXT, "it's \"é\" $x") == 0;
}
