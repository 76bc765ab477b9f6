#include "sim/cli/commands.h"

int main(int argc, char **argv)
{
    return (int)hpasim_main(argc, argv);
}
