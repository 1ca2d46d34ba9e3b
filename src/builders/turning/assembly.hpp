#pragma once

#include <span>

#include "builders/options.hpp"
#include "builders/rigging/stand.hpp"
#include "builders/turning/shell.hpp"

namespace pegbar::builders {

struct CutSweep {
  Sweep sweep;                ///< As sweep_of gives it.
  std::vector<int> vertices;  ///< For each of its own, the shell's.
};

/// All that was made for one troupe, by station and in the figure's space.
struct TroupeMeshes {
  TurningPart body;
  std::vector<Shell> shells;
  std::vector<std::array<std::vector<CutSweep>, 2>> sweeps;  ///< Of the passage that starts there, from each end.
  std::vector<std::vector<Influences>> weights;
};

/// Gives a character that has its skeleton a part for each layer, and the table with a sweep for each picture and way.
/// The parts' own meshes show the front, for programs that know nothing of the table.
void assemble(const Turnaround& turnaround, std::span<const TroupeMeshes> meshes, Turning turning, const Stand& stand,
              Method method, Character& character);

}  // namespace pegbar::builders
