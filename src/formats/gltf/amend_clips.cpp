#include <map>

#include "formats/gltf/amend.hpp"
#include "formats/gltf/tracks.hpp"

namespace pegbar::formats::gltf {
namespace {

using nlohmann::json;

bool same_track(const Track& one, const Track& other) {
  return one.channel == other.channel && one.target == other.target && one.interpolation == other.interpolation &&
         one.times == other.times && one.values == other.values;
}

/// A clip on its way into the file.
struct Draft {
  json animation;
  std::vector<Track> missing;  ///< Not yet in the animation.
  std::vector<Track> unheld;   ///< Kept only under extras.pegbar.
};

class ClipWriter {
 public:
  explicit ClipWriter(Amendment& amendment)
      : amendment_(amendment),
        found_(amendment.found),
        root_(amendment.document.root()),
        animations_(std::exchange(root_["animations"], json::array())),
        taken_(found_.character.clips.size()) {}

  void write() && {
    std::vector<Draft> drafts;
    for (const Clip& clip : amendment_.wanted.clips) {
      drafts.push_back(draft_of(clip));
      root_["animations"].push_back(drafts.back().animation);
    }
    amendment_.document.release(accessors_of(animations_));

    root_["animations"].clear();
    std::vector<ClipRecord> records;
    for (int clip = 0; clip < count(drafts); ++clip) {
      Draft& draft = drafts[clip];
      complete(draft);
      const bool has_channel = draft.animation.contains("channels");
      records.push_back(
          {{amendment_.wanted.clips[clip].name, draft.unheld}, has_channel ? count(root_["animations"]) : kNone});
      if (has_channel) root_["animations"].push_back(std::move(draft.animation));
    }
    if (found_.extras.baking) found_.extras.baking->clips = std::move(records);
  }

 private:
  /// Starts from the animation of the same name, if the clip begins with all that that had.
  Draft draft_of(const Clip& clip) {
    std::vector<Track> tracks = live_tracks(clip);
    const json fresh = {{"name", valid_utf8(clip.name)}};
    for (int old = 0; old < count(taken_); ++old) {
      if (taken_[old] || found_.character.clips[old].name != clip.name) continue;
      const std::vector<Track> had = live_tracks(found_.character.clips[old]);
      const auto [old_end, first_new] = std::ranges::mismatch(had, tracks, same_track);
      if (old_end != had.end()) continue;
      taken_[old] = true;
      const ClipRecord record = found_.extras.baking ? found_.extras.baking->clips[old] : ClipRecord{{}, old};
      return {record.animation == kNone ? fresh : animations_.at(record.animation),
              {first_new, tracks.end()},
              record.clip.tracks};
    }
    return {fresh, std::move(tracks), {}};
  }

  void complete(Draft& draft) {
    const Character& wanted = amendment_.wanted;
    // glTF has no animation without a channel, so a clip in which nothing moves holds a joint still.
    if (draft.missing.empty() && !draft.animation.contains("channels") && !found_.extras.baking &&
        !wanted.joints.empty()) {
      const int joint = wanted.skins.empty() ? 0 : wanted.skins[0].joints[0];
      const Vec3& place = wanted.joints[joint].rest.translation;
      draft.missing.push_back(
          {Channel::kTranslation, joint, Interpolation::kStep, {0}, {place.x(), place.y(), place.z()}});
    }
    for (const Track& track : draft.missing) {
      const std::vector<int> nodes = nodes_driven_by(track);
      if (nodes.empty()) {
        draft.unheld.push_back(track);
      } else {
        add_channels(sampling_of(track), nodes, draft.animation);
      }
    }
  }

  /// Makes them ready for it: glTF animates no node that has a matrix.
  std::vector<int> nodes_driven_by(const Track& track) {
    if (track.channel == Channel::kMorphWeights) {
      std::vector<int> nodes = found_.part_nodes[track.target];
      std::erase_if(nodes, [&](int node) { return !root_["nodes"][node].contains("mesh"); });
      return nodes;
    }
    if (track.channel >= Channel::kShear) {
      throw InputError("a clip keys shear or the look of a part, which only a file that Pegbar built can hold");
    }
    const int node = found_.joint_nodes[track.target];
    if (root_["nodes"][node].contains("matrix"))
      set_transform(amendment_.wanted.joints[track.target].rest, root_["nodes"][node]);
    return {node};
  }

  void add_channels(const Sampling& sampling, const std::vector<int>& nodes, json& animation) {
    Document& document = amendment_.document;
    const auto [times, is_new] = time_accessors_.try_emplace(sampling.track.times);
    if (is_new) times->second = document.add_floats(sampling.track.times, TINYGLTF_TYPE_SCALAR);
    const int sampler = count(animation["samplers"]);
    animation["samplers"].push_back({{"input", times->second},
                                     {"output", document.add_floats(sampling.track.values, sampling.type)},
                                     {"interpolation", sampling.interpolation}});
    for (const int node : nodes) {
      animation["channels"].push_back({{"sampler", sampler}, {"target", {{"node", node}, {"path", sampling.path}}}});
    }
  }

  Amendment& amendment_;
  Reading& found_;
  json& root_;
  json animations_;          ///< As the file had them.
  std::vector<bool> taken_;  ///< For each clip that was read, whether a wanted one has claimed it.
  std::map<std::vector<float>, int> time_accessors_;
};

}  // namespace

void amend_clips(Amendment& amendment) {
  ClipWriter(amendment).write();
}

}  // namespace pegbar::formats::gltf
