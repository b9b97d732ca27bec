#pragma once

namespace nardy {

struct Estimate {
    double mean;
    double standard_error;
};

/// A 95% interval reaches this many standard errors from its mean, if that error is well known.
constexpr double kErrorsInMargin = 1.96;

/// How much wider the interval must be if its error was estimated from few samples. This is the 97.5% point of
/// Student's t with `freedom` degrees of freedom, over that of the normal distribution, to within 2%.
constexpr double student_widening(double freedom) {
    const double x = 1 / freedom;
    return 1 + x * (1.21 + x * (1.44 + x * (1.3 + x * 1.6)));
}

}  // namespace nardy
