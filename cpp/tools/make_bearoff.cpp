// `make_bearoff one_sided|two_sided OUT` computes that bear-off database and writes it. The build runs it.
#include <fstream>
#include <string_view>

#include "eval/bearoff_solver.h"

int main(int argc, char** argv) {
    if (argc != 3) return 2;
    std::ofstream out(argv[2], std::ios::binary);
    const auto write = [&](const auto& table) { out.write(reinterpret_cast<const char*>(table.get()), sizeof *table); };
    std::string_view(argv[1]) == "one_sided" ? write(nardy::solve_one_sided()) : write(nardy::solve_two_sided());
    return out.flush() ? 0 : 1;
}
