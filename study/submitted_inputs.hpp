#pragma once

#include "output/folder.hpp"
#include "study/scenario/scenario.hpp"
#include "study/snapshots.hpp"

namespace weft {

/// Copies of the scenario and of the files that it names, for tasks that start later on other machines. They lie in
/// the results folder, which those machines share, and are removed with this object.
class SubmittedInputs {
 public:
  SubmittedInputs(const Scenario& scenario, const Folder& results);

  [[nodiscard]] const Path& folder() const { return copies_.path(); }

  /// For a task: snapshots of the user's files, taken from the copies in that folder.
  [[nodiscard]] static Snapshots load(const Path& folder);

 private:
  ScratchFolder copies_;
};

}  // namespace weft
