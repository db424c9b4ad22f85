#pragma once

#include <list>
#include <set>

#include "app/scenario/scenario.hpp"
#include "core/snapshot.hpp"
#include "validate/folder.hpp"

namespace weft {

using Snapshots = std::list<Snapshot>;

/// The files that parameters name at any point. One that is not used may be absent, and is then left out.
[[nodiscard]] std::set<Path> parameter_files(const Scenario& scenario);

/// Copies of the scenario and of the files that it names, for tasks that start later on other machines. They lie in
/// the results folder, which those machines share, and are removed with this object.
class SubmittedInputs {
 public:
  SubmittedInputs(const Scenario& scenario, const Folder& results);

  [[nodiscard]] const Path& folder() const { return copies_.path(); }

  /// In a task: has the copies in that folder read in place of the user's files.
  [[nodiscard]] static Snapshots take(const Path& folder);

 private:
  ScratchFolder copies_;
};

}  // namespace weft
