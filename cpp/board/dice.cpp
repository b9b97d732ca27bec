#include "board/dice.h"

#include <string>

#include "base/error.h"

namespace nardy {

Roll Roll::checked(int first, int second) {
    for (const int die : {first, second}) {
        if (die < 1 || die > 6) throw bad_value("a die shows 1 to 6, not " + std::to_string(die));
    }
    return of(first, second);
}

}  // namespace nardy
