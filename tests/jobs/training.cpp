#include "tests/programs.hpp"

namespace weft {
namespace {

std::string training(const std::string& keys, const std::string& more = "") {
  return fmt::format("system: network\nparameters: {{workload: training, {}{}}}\n{}",
                     keys.find("topology") == std::string::npos ? "topology.kind: rails, " : "", keys, more);
}

const std::string instant =
    "link: {bandwidth: 1e21, latency: 0}, server.bandwidth: 1e21, switch_delay: 0, collective.algorithm: ring, "
    "gpu: {speed: 100 Tflop/s, efficiency: 1, memory_bandwidth: 1e30}, ";

double sent(const PointResult& point, const std::string& source, const std::string& kind) {
  return detail(point, source, tables::parallelism, kind);
}

}  // namespace

TEST_CASE("with a network that takes no time, a step is the closed form with its bubble") {
  const auto [tensor, stages, chunks, micro_batches] = GENERATE(
      table<int, int, int, int>({{1, 1, 1, 2}, {2, 4, 1, 8}, {1, 8, 1, 3}, {2, 4, 2, 8}, {4, 2, 4, 2}, {1, 8, 4, 24}}));
  CAPTURE(tensor, stages, chunks, micro_batches);
  const int batch = 16 / (tensor * stages) * micro_batches;
  const PointResult point =
      run(training(instant +
                   fmt::format(
                       "servers: 2, server.gpus: 8, training: {{tensor: {}, pipeline: {}, interleave: {}, batch: {}}}",
                       tensor, stages, chunks, batch)))
          .points.at(0);
  const double layers = 32;
  const double hidden = 4096;
  const double flops =
      96.0 * batch * 2048 * layers * hidden * hidden * (1 + 2048 / (6 * hidden) + 51200 / (16 * layers * hidden));
  const Seconds computing = flops / 16 / 100e12;
  const Seconds bubble = computing * (stages - 1) / (chunks * micro_batches);
  CHECK_THAT(completion(point), WithinRel(computing + bubble, 1e-6));
  CHECK_THAT(point.interval("flops_per_gpu")->value * completion(point) * 16, WithinRel(flops, 1e-9));
  CHECK(point.interval("exposed_communication")->value < 1e-6 * computing);
  for (const char* source : {"simulation", "published", "refined"}) {
    CHECK_THAT(detail(point, source, tables::terms, "computing"), WithinRel(computing, 1e-6));
    CHECK_THAT(detail(point, source, tables::terms, "bubble"), WithinAbs(bubble, 1e-6 * computing));
  }
}

TEST_CASE("the bytes of each kind of parallelism are those of the papers") {
  const auto [keys, all_reduces, data_times] = GENERATE(table<std::string, double, double>({
      {"recompute: none", 4, 2},
      {"recompute: full", 6, 2},
      {"recompute: selective, sequence_parallel: true, shard: optimiser", 4, 2},
      {"recompute: none, shard: optimiser, overlap: true", 4, 2},
      {"recompute: none, shard: all", 4, 3 * 6},
  }));
  CAPTURE(keys);
  const PointResult point =
      run(training(instant + "servers: 4, server.gpus: 8, training: {tensor: 4, pipeline: 2, batch: 24, " + keys + "}"))
          .points.at(0);
  const Bytes activations = 2 * 2048 * 4096;
  const Bytes weights = 2 * (12.0 * 32 * 4096 * 4096 + 51200.0 * 4096) / 8;
  for (const char* source : {"simulation", "published", "refined"}) {
    CHECK_THAT(sent(point, source, "tensor"), WithinRel(6 * 16 * all_reduces * 2 * activations * 3 / 4, 1e-9));
    CHECK_THAT(sent(point, source, "pipeline"), WithinRel(6 * activations / 4, 1e-9));
    CHECK_THAT(sent(point, source, "data"), WithinRel(data_times * weights * 3 / 4, 1e-9));
  }
}

TEST_CASE("skew changes nothing where every token visits every expert") {
  const Results results =
      run(training("servers: 1, server.gpus: 8, transformer: {layers: 2, experts: 8, experts_per_token: 8}, "
                   "training: {expert: 8, batch: 8}",
                   "sweep: {transformer.expert_skew: [0, 3]}"));
  CHECK_THAT(results.points[1].interval("completion_time")->value,
             WithinRel(results.points[0].interval("completion_time")->value, 1e-6));
}

TEST_CASE("tokens go to their experts and back, and skew holds all up") {
  const Results results =
      run(training("servers: 2, server.gpus: 8, transformer: {layers: 4, experts: 16, experts_per_token: 2}, "
                   "training: {expert: 8, batch: 16, recompute: none}",
                   "sweep: {transformer.expert_skew: [0, 1]}"));
  for (const PointResult& point : results.points) {
    CHECK_THAT(sent(point, simulation, "expert"), WithinRel(4 * 4 * 2 * (2.0 * 2048 * 4096) * 7 / 8, 1e-9));
    CHECK(std::abs(error_of(point, "refined", "completion_time")) < 0.02);
  }
  for (const char* cause : {"computing", "expert"})
    CHECK(detail(results.points[1], simulation, tables::terms, cause) >
          1.4 * detail(results.points[0], simulation, tables::terms, cause));
}

TEST_CASE("memory is that of Korthikanti et al.") {
  const double each = 2048.0 * 4096;
  const double scores = 5 * 32 * 2048 / 4096.0;
  const auto [keys, per_weight, activations] = GENERATE_COPY(table<std::string, double, Bytes>({
      {"recompute: none", 16, 32 * each * (10 + (24 + scores) / 4)},
      {"recompute: selective, sequence_parallel: true, shard: optimiser", 4 + 12 / 2.0, 32 * each * 34 / 4},
      {"recompute: selective, interleave: 2", 16, 32 * each * (10 + 24 / 4.0) * (1 + 1 / 4.0)},
  }));
  const PointResult point =
      predict(training("servers: 2, server.gpus: 8, training: {tensor: 4, pipeline: 2, batch: 16, " + keys + "}"))
          .points.at(0);
  CHECK_THAT(point.predicted("published", "memory_per_gpu").value(),
             WithinRel(per_weight * (12.0 * 16 * 4096 * 4096 + 51200.0 * 4096) / 4 + activations, 1e-9));
}

TEST_CASE("merged layers take as long as each layer by itself, and refined follows") {
  const std::string keys = GENERATE(as<std::string>{}, "tensor: 2, pipeline: 2", "tensor: 8, sequence_parallel: true",
                                    "pipeline: 2, interleave: 2, overlap: true, shard: optimiser",
                                    "tensor: 2, shard: all", "shard: all, overlap: true");
  CAPTURE(keys);
  const Results results =
      run(training("servers: 2, server: {gpus: 4, nics: 2}, link.latency: 2 us, transformer: {layers: 8, hidden: 1024, "
                   "vocabulary: 1024}, training: {batch: 16, " +
                       keys + "}",
                   "sweep: {detail: [fast, plain]}"));
  CHECK_THAT(completion(results.points[0]), WithinRel(completion(results.points[1]), 0.04));
  CHECK(std::abs(error_of(results.points[0], "refined", "completion_time")) < 0.08);
}

TEST_CASE("overlap hides all but one layer's gradients") {
  const Results results = run(
      training("servers: 4, training.batch: 16, training.micro_batch: 4", "sweep: {training.overlap: [false, true]}"));
  const auto exposed = [&](std::size_t point) {
    return results.points[point].interval("exposed_communication")->value;
  };
  CHECK(exposed(0) > 2 * 2 * 6.65e9 * 0.75 / 50e9);
  CHECK(exposed(1) < 0.1 * exposed(0));
}

TEST_CASE("impossible degrees are refused with the reason") {
  const auto [keys, reason] = GENERATE(table<std::string, std::string>({
      {"training.tensor: 3", "training.tensor: 3 does not divide the 32 heads"},
      {"training.pipeline: 5", "5 does not divide the 32 layers"},
      {"training: {tensor: 8, pipeline: 4}", "tensor × pipeline is 32, which does not divide the 16 GPUs"},
      {"training.data: 32", "gives 32 ranks in all, and there are 16 hosts"},
      {"training.batch: 24", "take a multiple of 16"},
      {"training: {pipeline: 4, interleave: 2, batch: 24}",
       "6 micro-batches of a replica to be a multiple of the 4 stages"},
      {"training.interleave: 2", "needs a pipeline of 2 stages"},
      {"training.expert: 2", "does not divide the 1 experts"},
      {"transformer.kv_heads: 4, training.tensor: 8", "4 heads of keys and values"},
  }));
  CHECK_THAT(Workspace().command("check", training("servers: 2, server.gpus: 8, " + keys)).errors,
             has("s.yaml:2: ") && has(reason));
}

}  // namespace weft
