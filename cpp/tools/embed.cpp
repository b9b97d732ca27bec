// `embed NAME IN OUT` writes a C++ source whose function NAME returns the bytes of file IN. The build runs it.
#include <cstdint>
#include <fstream>

int main(int argc, char** argv) {
    if (argc != 4) return 2;
    std::ifstream in(argv[2], std::ios::binary);
    std::ofstream out(argv[3]);
    if (!in) return 1;
    // Whole words compile many times faster than bytes, and unlike a string they have no limit on length.
    out << "#include \"base/embedded.h\"\nstatic const unsigned long long words[] = {\n";
    std::streamsize size = 0;
    while (in) {
        std::uint64_t word = 0;
        size += in.read(reinterpret_cast<char*>(&word), sizeof word).gcount();
        out << word << "U,\n";
    }
    out << "};\nstd::span<const std::byte> nardy::" << argv[1] << "() {\n"
        << "    return std::as_bytes(std::span(words)).first(" << size << ");\n}\n";
    return out.flush() ? 0 : 1;
}
