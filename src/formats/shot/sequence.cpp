#include "formats/shot/languages.hpp"
#include "formats/shot/sections.hpp"

namespace pegbar::formats {
namespace {

constexpr int kSequenceVersion = 1;

SequenceShot read_sequence_shot(const Entry& item, const std::filesystem::path& folder) {
  if (item.value.is_string()) return {read_path(item, folder)};
  const Fields fields(item, {"file", "trim", "dissolve"});
  SequenceShot shot{read_path(fields.needed("file"), folder)};
  if (const Entry* trim = fields["trim"]) shot.trim = read_trim(*trim);
  if (const Entry* dissolve = fields["dissolve"]) shot.dissolve = read_frames(*dissolve, 0);
  return shot;
}

Sequence read_edit(const Entry& root, const std::filesystem::path& folder) {
  const Fields fields(root, {"version", "size", "languages", "sound", "shots"});
  Sequence sequence;
  if (const Entry* size = fields["size"]) sequence.size = read_size(*size);
  sequence.sounds = read_sounds(fields, folder);
  for (const Entry& item : fields.several("shots")) {
    const SequenceShot shot = read_sequence_shot(item, folder);
    item.expect(names_a_shot(shot.file), "a file named like NAME.shot.json");
    item.expect(shot.dissolve == 0 || !sequence.shots.empty(),
                R"(without a "dissolve": that belongs to the later of two shots)");
    sequence.shots.push_back(shot);
  }
  if (sequence.shots.empty()) throw InputError(R"(has nothing to show; add "shots")");
  return sequence;
}

}  // namespace

bool names_a_sequence(const std::filesystem::path& file) {
  return is_json_of_kind(file, "sequence");
}

Localised<Sequence> read_sequence(const std::filesystem::path& file, const std::string& language) {
  return read_localised(file, "sequence", kSequenceVersion, language,
                        [&](const Entry& root) { return read_edit(root, file.parent_path()); });
}

}  // namespace pegbar::formats
