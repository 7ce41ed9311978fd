#include "bench/program.hpp"

int main(int argc, char** argv) { return ladder::run_program({argv, argv + argc}); }
