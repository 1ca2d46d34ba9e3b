#include "formats/psd.hpp"

#include "harness.hpp"

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace pegbar;
  fuzz::attempt([&](formats::ArtBudget& budget) {
    fuzz::check(formats::read_psd({data, size}, budget).layers);
    formats::read_psd_picture({data, size}, budget);
  });
  return 0;
}
