#pragma once

#include <sys/mman.h>

#include <new>

#include "image/image.hpp"

namespace pegbar::image {

/// Frees the pixels of `blank`, and makes none.
class PageReturner : public cv::MatAllocator {
 public:
  cv::UMatData* allocate(int /*dims*/, const int* /*sizes*/, int /*type*/, void* /*data*/, std::size_t* /*step*/,
                         cv::AccessFlag /*flags*/, cv::UMatUsageFlags /*usage*/) const override {
    return nullptr;
  }
  bool allocate(cv::UMatData* /*data*/, cv::AccessFlag /*flags*/, cv::UMatUsageFlags /*usage*/) const override {
    return false;
  }

  void deallocate(cv::UMatData* pages) const override {
    munmap(pages->origdata, pages->size);
    delete pages;
  }
};

/// A clear image. A large one takes memory only where it is painted on, so a dot far from a drawing costs little.
inline Image blank(cv::Size size) {
  constexpr std::size_t kLargeBytes = 4 << 20;  // Below this, fresh pages cost more time than they save room.
  static const PageReturner kReturner;
  const std::size_t bytes = sizeof(Pixel) * size.width * size.height;
  if (bytes < kLargeBytes) return {size, Pixel::all(0)};
  void* const pages = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (pages == MAP_FAILED) throw std::bad_alloc();
  Image image(size.height, size.width, static_cast<Pixel*>(pages));
  image.u = new cv::UMatData(&kReturner);
  image.u->data = image.u->origdata = image.data;
  image.u->size = bytes;
  image.u->refcount = 1;
  return image;
}

}  // namespace pegbar::image
