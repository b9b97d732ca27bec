#include "kernels/portable.h"

#include "kernels/batch.h"

namespace nardy {

constinit const Kernels kPortableKernels = make_kernels<Portable>("portable");

}  // namespace nardy
