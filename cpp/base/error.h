#pragma once

#include <stdexcept>

namespace nardy {

/// Bad input. The message names the cause and is fit to show to a user.
class Error : public std::invalid_argument {
   public:
    using std::invalid_argument::invalid_argument;
};

}  // namespace nardy
