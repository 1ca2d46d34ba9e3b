#pragma once

#include <string>

#include "core/files.hpp"

namespace pegbar::formats::gltf {

bool is_binary(ByteView file);

/// The JSON of a .glb or .gltf. Refuses a .glb that is cut off.
ByteView json_text(ByteView file);

/// A .glb of JSON and a buffer, which may be empty and whose length is a multiple of four.
Bytes pack_glb(std::string text, ByteView buffer);

/// The buffer of a .glb that we packed, as a data URI.
std::string buffer_as_uri(ByteView glb, std::size_t length);

}  // namespace pegbar::formats::gltf
