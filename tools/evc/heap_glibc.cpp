// Page faults are a good part of a build, and a heap that never shrinks takes each only once.
// Huge pages would save a tenth more, but can double the time in a guest whose host takes free memory back.
#include <malloc.h>

#include "tools/evc/heap.hpp"

namespace evkit::tools {

void prepare_heap() {
    constexpr int mebibyte = 1 << 20;
    constexpr int step = 128 * mebibyte;  // Of addresses: only what is touched takes memory.
    mallopt(M_MMAP_THRESHOLD, 32 * mebibyte);
    mallopt(M_TRIM_THRESHOLD, 2 * step);
    mallopt(M_TOP_PAD, step);
}

}  // namespace evkit::tools
