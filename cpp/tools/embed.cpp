// `embed NAME IN OUT` writes a C++ source whose function NAME returns the bytes of file IN. The build runs it.
#include <array>
#include <fstream>
#include <string>

int main(int argc, char** argv) {
    if (argc != 4) return 2;
    std::ifstream in(argv[2], std::ios::binary);
    std::ofstream out(argv[3]);
    if (!in) return 1;
    // A string compiles many times faster than numbers do. MSVC takes a long one only in short pieces.
    out << "#include \"base/embedded.h\"\n#pragma GCC diagnostic ignored \"-Woverlength-strings\"\n"
        << "alignas(8) static const char text[] =\n";
    for (std::array<char, 1024> piece{}; in;) {
        const std::streamsize size = in.read(piece.data(), piece.size()).gcount();
        std::string octal;
        for (std::streamsize index = 0; index < size; ++index) {
            const int byte = static_cast<unsigned char>(piece[index]);
            octal += '\\';
            for (const int digit : {byte / 64, byte / 8 % 8, byte % 8}) octal += static_cast<char>('0' + digit);
        }
        out << '"' << octal << "\"\n";
    }
    out << ";\nstd::span<const std::byte> nardy::" << argv[1] << "() {\n"
        << "    return std::as_bytes(std::span(text)).first(sizeof text - 1);\n}\n";
    return out.flush() ? 0 : 1;
}
