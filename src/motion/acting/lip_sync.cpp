#include "motion/acting/lip_sync.hpp"

#include <numeric>

#include <opencv2/core.hpp>

#include "core/lists.hpp"
#include "core/math.hpp"
#include "core/parallel.hpp"
#include "core/statistics.hpp"

namespace pegbar::motion {
namespace {

// A slice is a hundredth of a second. Levels are decibels from full scale.
constexpr int kSlicesASecond = 100;
constexpr int kSliceSamples = kVoiceRate / kSlicesASecond;
constexpr int kWindowSamples = 2 * kSliceSamples;
constexpr int kSpectrumSize = 512;

constexpr float kVoiceRange = 36;  // From the loud vowels down to the faintest consonant.
constexpr float kLeastRange = 14;  // The same, however noisy the room.
constexpr float kOverTheRoom = 8;  // Speech stands this far out of the noise.
constexpr float kInaudible = -60;
constexpr float kLoudestRoom = -38;  // A level that never changes is the room's if it is under this.

constexpr int kShortestSound = 3;    // Slices; anything shorter is a click.
constexpr int kLongestClosure = 12;  // A longer hush than this is a pause, and not the start of a consonant.

/// What a change of shape costs, in slices of the wrong one. An eye cannot read more than a dozen shapes a second.
constexpr float kChangeCost = 2.5F;

/// What is heard in one slice.
struct Slice {
  float level = 0;
  float first_formant = 0;  ///< Hertz. It rises as the jaw opens.
  float frontness = 0;      ///< Decibels of the band that is strong in "eh" over the one that is strong in "aw",
  float spread = 0;         ///< and likewise of "ee" over "oo".
  float hiss = 0;           ///< Of the highest band over all the rest.
};

Slice listen(std::span<const float> samples, int index) {
  cv::Mat1f window(1, kSpectrumSize, 0.0F);
  const int first = index * kSliceSamples + (kSliceSamples - kWindowSamples) / 2;
  for (int i = std::max(-first, 0); i < std::min(kWindowSamples, count(samples) - first); ++i)
    window(i) = samples[first + i] * square(std::sin(kPi * (static_cast<float>(i) + 0.5F) / kWindowSamples));
  cv::dft(window, window);
  const auto band = [&](int low, int high, bool by_pitch = false) {
    float total = 1e-12F;
    for (int bin = low * kSpectrumSize / kVoiceRate; bin < high * kSpectrumSize / kVoiceRate; ++bin) {
      const float hertz = static_cast<float>(bin) * kVoiceRate / kSpectrumSize;
      total += (square(window(2 * bin - 1)) + square(window(2 * bin))) * (by_pitch ? hertz : 1);
    }
    return total;
  };
  const auto decibels = [](float ratio) { return 10 * std::log10(ratio); };
  // Hum and rumble lie under the lowest band.
  return {decibels(band(150, 7900) * 16 / (3 * kSpectrumSize * kWindowSamples)),
          band(200, 1150, true) / band(200, 1150), decibels(band(1700, 3200) / band(650, 1450)),
          decibels(band(2000, 3400) / band(700, 1950)), decibels(band(3600, 7900) / band(150, 3600))};
}

/// How unlike each shape a slice of speech is, from 0 to 1.
std::array<float, kVisemes> misfits(const Slice& slice, float loud) {
  const float quiet = smoothstep(loud - 10, loud - 22, slice.level);
  const float hissing = smoothstep(-12, -2, slice.hiss);
  const float faint = smoothstep(loud - 16, loud - 26, slice.level);
  const float vowel = (1 - hissing) * (1 - quiet);
  const float front = smoothstep(-14, -6, slice.frontness);
  const float spread = smoothstep(-4, 4, slice.spread);
  // The second formant of a back vowel is in the band of the first, and seems to raise it.
  const float jaw = slice.first_formant - (1 - front) * 70;
  const float parted = smoothstep(400, 500, jaw);
  const float wide = smoothstep(610, 710, jaw);
  const float humming = smoothstep(380, 300, slice.first_formant);
  std::array<float, kVisemes> fits{};
  const auto fit = [&](Viseme shape) -> float& { return fits[static_cast<int>(shape)]; };
  fit(Viseme::kPressed) = (1 - hissing) * quiet * humming;
  fit(Viseme::kTeeth) = vowel * (1 - parted) * spread + hissing * (1 - faint) + (1 - hissing) * quiet * (1 - humming);
  fit(Viseme::kOpen) = vowel * parted * (1 - wide) * front;
  fit(Viseme::kWide) = vowel * wide;
  fit(Viseme::kRound) = vowel * parted * (1 - wide) * (1 - front);
  fit(Viseme::kPuckered) = vowel * (1 - parted) * (1 - spread);
  fit(Viseme::kBitten) = hissing * faint;
  for (float& share : fits) share = 1 - share;
  return fits;
}

/// The level over which a slice is speech.
float threshold_for(const std::vector<float>& levels, float loud) {
  const float room = quantile(levels, 0.05F);
  if (loud - room < kOverTheRoom) return loud < kLoudestRoom ? 0 : loud - kLeastRange;
  return std::max(
      std::clamp(room + kOverTheRoom, loud - kVoiceRange, std::max(loud - kLeastRange, room + kOverTheRoom / 2)),
      kInaudible);
}

/// Runs of slices with no pause in them.
std::vector<cv::Range> phrases_in(const std::vector<float>& levels, float threshold) {
  std::vector<cv::Range> phrases;
  for (int index = 0; index < count(levels); ++index) {
    if (levels[index] <= threshold) continue;
    if (phrases.empty() || index - phrases.back().end > kLongestClosure) phrases.emplace_back(index, index);
    phrases.back().end = index + 1;
  }
  std::erase_if(phrases, [](const cv::Range& phrase) { return phrase.size() <= kShortestSound; });
  return phrases;
}

/// The shapes that fit best with the fewest changes.
std::vector<Viseme> shapes_for(std::span<const Slice> slices, float loud, float threshold) {
  constexpr float kNever = 1e4F;
  constexpr int kOpening = 5;  // Slices, from the start of speech, in which the lips must be seen to part.
  std::vector<std::array<float, kVisemes>> totals(slices.size());
  for (int index = 0; index < count(slices); ++index) {
    std::array<float, kVisemes> costs = misfits(slices[index], loud);
    float& pressed = costs[static_cast<int>(Viseme::kPressed)];
    if (slices[index].level <= threshold) {
      costs.fill(1.5F);
      pressed = 0;
    }
    if (index < kOpening) pressed = kNever;
    costs[static_cast<int>(Viseme::kRest)] = kNever;
    const std::array<float, kVisemes> last = index > 0 ? totals[index - 1] : std::array<float, kVisemes>();
    const float best = std::ranges::min(last);
    for (int shape = 0; shape < kVisemes; ++shape)
      totals[index][shape] = costs[shape] + std::min(last[shape] - best, kChangeCost);
  }
  std::vector<Viseme> shapes(slices.size());
  for (int index = count(slices) - 1, shape = -1; index >= 0; --index) {
    const auto* const best = std::ranges::min_element(totals[index]);
    if (shape < 0 || totals[index][shape] > *best + kChangeCost) shape = static_cast<int>(best - totals[index].data());
    shapes[index] = static_cast<Viseme>(shape);
  }
  return shapes;
}

}  // namespace

MouthCues cues_for_voice(std::span<const float> samples) {
  std::vector<Slice> slices(samples.size() / kSliceSamples);
  parallel_for(count(slices), [&](int index) { slices[index] = listen(samples, index); });
  const std::vector<float> levels = mapped(slices, &Slice::level);
  // Of what is near the loudest, so that it does not depend on how much silence there is.
  std::vector<float> voiced = levels;
  std::erase_if(voiced, [top = quantile(levels, 0.999F)](float level) { return level < top - 25; });
  const float loud = quantile(voiced, 0.9F);
  const float threshold = threshold_for(levels, loud);
  MouthCues cues{{}};
  const auto add = [&](int slice, Viseme shape) {
    if (slice == 0) cues.clear();
    if (cues.empty() || cues.back().shape != shape)
      cues.push_back({static_cast<double>(slice) / kSlicesASecond, shape});
  };
  for (const cv::Range& phrase : phrases_in(levels, threshold)) {
    const std::vector<Viseme> shapes =
        shapes_for(std::span(slices).subspan(phrase.start, phrase.size()), loud, threshold);
    for (int index = 0; index < count(shapes); ++index) add(phrase.start + index, shapes[index]);
    add(phrase.end, Viseme::kRest);
  }
  const double end = static_cast<double>(slices.size()) / kSlicesASecond;
  if (end > cues.back().seconds) cues.push_back({end});
  return cues;
}

}  // namespace pegbar::motion
