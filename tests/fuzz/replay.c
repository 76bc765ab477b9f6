/* Stands in for libFuzzer: gives the target each file named on the command line. */
#include "target.h"

enum { LARGEST_INPUT = 1 << 16 };

int main(int count, char **paths)
{
    REQUIRE(count > 1);
    for (int i = 1; i < count; i++) {
        uint8_t data[LARGEST_INPUT];
        FILE *file = fopen(paths[i], "rb");
        REQUIRE(file);
        size_t size = fread(data, 1, sizeof data, file);
        fclose(file);
        fprintf(stderr, "%s\n", paths[i]);
        LLVMFuzzerTestOneInput(data, size);
    }
    return 0;
}
