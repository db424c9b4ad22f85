#pragma once

#include <set>

#include "study/scenario/points.hpp"
#include "study/shard.hpp"
#include "study/simulator.hpp"

namespace weft {

/// A scenario's points, checked, and their results as far as they have been worked out.
class Study {
 public:
  /// Refuses bad files that the points name. If errors are kept, the caller must check each point's fabric.
  explicit Study(Scenario scenario, BadPoints bad_points = BadPoints::refuse);

  [[nodiscard]] const Scenario& scenario() const { return scenario_; }
  [[nodiscard]] const std::vector<Point>& points() const { return points_; }
  /// What the user should know, though the scenario can run.
  [[nodiscard]] const std::set<std::string>& cautions() const { return cautions_; }
  /// For a search along a key: another key that is idle only for the value of this one will matter further on.
  void drop_cautions_lifted_by(const std::string& key);
  /// What has been made of the files that keys name.
  [[nodiscard]] const std::set<std::string>& files_read() const { return files_read_; }
  /// Tells of both.
  void introduce_to(Observer& observer) const;
  [[nodiscard]] Results& results() { return results_; }

  /// From here on the study reads snapshots of its files, so that stored results match the bytes that were simulated.
  /// The study and the folder must outlive the simulator.
  [[nodiscard]] Simulator make_simulator(const Folder& folder, SimulatorOptions options);

  /// Turns a sweep that is `auto` into loads, by searching for each curve's limit. Without a simulator the models do.
  void place_points(Simulator* simulator, std::size_t workers, Observer& observer);

  [[nodiscard]] Job job(std::size_t point) const;
  [[nodiscard]] std::vector<Job> jobs() const;
  void simulate(Simulator& simulator, Observer& observer, Shard shard = {});
  /// Takes the estimates of those points that the folder has stored, and simulates nothing.
  void take_stored(const Folder& folder);
  /// For a sweep that is `auto`: takes the points and estimates of the folder's results. False, with nothing changed,
  /// unless a run of these very curves gave them.
  [[nodiscard]] bool resume_from(const Results& earlier, const Folder& folder);
  void predict();
  /// For results of these points: gives the few that are pictured their fabric's graph, and takes the rows for it from
  /// the others.
  void attach_pictures(Results& results) const;

 private:
  void check_files(BadPoints bad_points);
  void load_platforms();
  void check_fabrics(const std::vector<const Point*>& kinds);
  void redirect_to_snapshots();
  void take_snapshots();
  void list_points();
  [[nodiscard]] Store open_store(const Folder& folder);

  Scenario scenario_;
  std::vector<Point> points_;
  std::set<std::string> cautions_;
  std::set<std::string> files_read_;
  Results results_;
  /// By point: what `auto` found of its curve's limit by simulation.
  std::vector<std::vector<Detail>> searched_limits_;
};

}  // namespace weft
