#pragma once

#include <deque>
#include <unordered_map>

#include "workloads/request_reply/request_keys.hpp"
#include "workloads/sources.hpp"

namespace weft {

/// Hosts that make requests of each other, and answer them.
class Requests final : public Workload {
 public:
  struct Request {
    NodeId client;
    NodeId server;
    bool is_write;
    bool is_served = false;
    std::uint64_t number = 0;  ///< For the observer's use.
    Seconds made = 0;
    Seconds arrived = 0;
    Seconds service_wait = 0;
  };

  /// The sources give the destinations, and with no limit on open requests also their times. The first requests
  /// are spread over `opening`, as hosts that start in step would stay so.
  Requests(const RequestKeys& keys, Sources sources, NodeId hosts, Seconds opening, std::uint64_t seed);

  void start(Network& network, JobId job) override;
  void delivered(const Message& message) override;

  /// The hosts that make any.
  [[nodiscard]] const std::vector<NodeId>& clients() const { return clients_; }

  std::function<void(Request&)> on_made;
  std::function<void(const Request&)> on_completed;

 private:
  struct Server {
    std::size_t busy = 0;
    std::deque<Request> waiting;
  };

  void think(NodeId client);
  void await_next_of_all();
  void make(NodeId client, NodeId server);
  void serve(Request request);
  void end_service(const Request& request);
  void send(const Request& request);
  void after(Seconds delay, std::function<void()> action);

  RequestKeys keys_;
  Sources sources_;
  Seconds opening_;
  Random random_;
  std::vector<NodeId> clients_;
  std::vector<Server> servers_;  ///< By host, if their slots are limited.
  std::unordered_map<MessageId, Request> under_way_;
  Network* network_ = nullptr;
  JobId job_ = 0;
  std::uint64_t timers_ = 0;
  Seconds next_of_all_ = 0;
};

}  // namespace weft
