#include "sim/engine.hpp"

#include <algorithm>
#include <csignal>
#include <cstdint>
#include <unordered_map>

#include <simgrid/kernel/resource/Model.hpp>
#include <simgrid/kernel/routing/NetPoint.hpp>
#include <simgrid/s4u/Actor.hpp>
#include <simgrid/s4u/Comm.hpp>
#include <simgrid/s4u/Engine.hpp>
#include <simgrid/s4u/Host.hpp>
#include <simgrid/s4u/Link.hpp>
#include <simgrid/s4u/NetZone.hpp>
#include <simgrid/s4u/Semaphore.hpp>
#include <simgrid/version.h>
#include <xbt/log.h>

#include "core/errors.hpp"
#include "platforms/simgrid/corrections.hpp"
#include "sim/crash_watch.hpp"

namespace weft {

namespace s4u = simgrid::s4u;

class BatchModel : public simgrid::kernel::resource::Model {
 public:
  BatchModel() : Model("weft") {}

  void follow(EventSource* source) {
    source_ = source;
    start_ = s4u::Engine::get_clock();
  }

  // Tells the engine that asking for the next event runs events.
  bool next_occurring_event_is_idempotent() override { return false; }

  double next_occurring_event(double /*others*/) override {
    const auto reached = source_ != nullptr && !held ? source_->advance() : std::nullopt;
    // The engine's clock may be a rounding step ahead, and a negative delay would end the run.
    return reached ? std::max(0.0, start_ + *reached - s4u::Engine::get_clock()) : -1;
  }

  void update_actions_state(double /*now*/, double /*delta*/) override {
    if (source_ != nullptr) source_->caught_up();
  }

  bool held = false;

 private:
  EventSource* source_ = nullptr;
  Seconds start_ = 0;
};

namespace {

s4u::Engine* start_engine() {
  xbt_log_control_set("root.thresh:error");
  auto* engine = new s4u::Engine("weft");
  // SimGrid's handler would print a page about its actors.
  std::signal(SIGINT, SIG_DFL);
  // Transfers without TCP's corrections, and times without rounding. Later versions keep surf/ as an alias.
  for (const char* setting : {"network/model:CM02", "network/crosstraffic:0", "network/TCP-gamma:0",
                              "surf/precision:1e-18", "contexts/stack-size:256"})
    s4u::Engine::set_config(setting);
  return engine;
}

/// A zone's hosts come in the order of their declaration, and then its zones in theirs.
void add_hosts(const s4u::NetZone& zone, std::vector<const s4u::Host*>& hosts) {
  std::vector<s4u::Host*> own = zone.get_all_hosts();
  std::erase_if(own, [&](const s4u::Host* host) { return host->get_englobing_zone() != &zone; });
  std::ranges::sort(own, {}, [](const s4u::Host* host) { return host->get_netpoint()->id(); });
  hosts.insert(hosts.end(), own.begin(), own.end());
  for (const s4u::NetZone* child : zone.get_children()) add_hosts(*child, hosts);
}

Link plain_link(const s4u::Link& link) {
  const bool fat = link.get_sharing_policy() == s4u::Link::SharingPolicy::FATPIPE;
  return {link.get_name(), link.get_bandwidth(), link.get_latency(),
          fat ? SharingPolicy::fat_pipe : SharingPolicy::shared};
}

/// The latency that a route has beside that of its links. Nothing if SimGrid finds no route.
std::optional<Seconds> find_route(const s4u::Host& from, const s4u::Host& to, std::vector<s4u::Link*>& links) {
  const CrashWatch watch(from.get_name(), to.get_name());
  Seconds latency = 0;
  links.clear();
  try {
    from.route_to(&to, links, &latency);
  } catch (const std::bad_alloc&) {
    throw;
  } catch (const std::exception&) {
    return {};
  }
  Seconds on_links = 0;
  for (const s4u::Link* link : links) on_links += link->get_latency();
  return latency - on_links > 1e-9 * latency ? latency - on_links : 0;
}

}  // namespace

Gate::Gate() {
  const s4u::SemaphorePtr made = s4u::Semaphore::create(0);
  semaphore_ = {made.get(), [made](s4u::Semaphore* /*freed with this copy*/) {}};
}

void Gate::wait() { semaphore_->acquire(); }
void Gate::open() { semaphore_->release(); }

Engine::Engine(const Path& platform_file) : file_(platform_file), engine_(start_engine()) {
  try {
    const CrashWatch watch;
    engine_->load_platform(absolute(platform_file).string());
    engine_->seal_platform();
  } catch (const std::exception& error) {
    refuse("{}", error.what());
  }
}

std::optional<Link> Engine::link(const std::string& name) const {
  const s4u::Link* half = engine_->link_by_name_or_null(name + "_UP");
  const s4u::Link* found = half != nullptr ? half : engine_->link_by_name_or_null(name);
  if (found == nullptr) return {};
  Link result = plain_link(*found);
  result.name = name;
  if (half != nullptr) result.sharing = SharingPolicy::split_duplex;
  return result;
}

PlatformContents Engine::contents() const {
  PlatformContents result;
  std::vector<const s4u::Host*> hosts;
  add_hosts(*engine_->get_netzone_root(), hosts);
  std::unordered_map<const s4u::NetZone*, std::uint32_t> zones;
  for (const s4u::Host* host : hosts) {
    const auto [zone, is_new] = zones.try_emplace(host->get_englobing_zone(), zones.size());
    if (is_new) result.zones.push_back(zone->first->get_name());
    result.hosts.push_back({host->get_name(), zone->second});
  }
  std::unordered_map<const s4u::Link*, std::uint32_t> numbers;
  for (const s4u::Link* link : engine_->get_all_links()) {
    if (link->get_sharing_policy() == s4u::Link::SharingPolicy::WIFI)
      refuse("link {}: weft does not model WIFI links", link->get_name());
    numbers.emplace(link, result.links.size());
    result.links.push_back(plain_link(*link));
  }
  result.route = [hosts, numbers, found = std::vector<s4u::Link*>()](std::size_t from, std::size_t to,
                                                                     LinkList& links) mutable {
    const std::optional<Seconds> distance = find_route(*hosts[from], *hosts[to], found);
    links.resize(found.size());
    std::ranges::transform(found, links.begin(), [&](const s4u::Link* link) { return numbers.at(link); });
    return distance;
  };
  return corrected(std::move(result), file_);
}

void Engine::run(EventSource& source) {
  if (!model_) engine_->add_model(model_ = std::make_shared<BatchModel>());
  model_->follow(&source);
  run();
  model_->follow(nullptr);
}

void Engine::spawn(const std::string& host, const std::function<void()>& life, bool is_daemon) {
#if SIMGRID_VERSION >= 40100
  const s4u::ActorPtr actor = engine_->host_by_name(host)->add_actor(host, life);
#elif SIMGRID_VERSION >= 40000
  const s4u::ActorPtr actor = s4u::Engine::add_actor(host, engine_->host_by_name(host), life);
#else
  const s4u::ActorPtr actor = s4u::Actor::create(host, engine_->host_by_name(host), life);
#endif
  if (is_daemon) actor->daemonize();
}

void Engine::run() { engine_->run(); }

Seconds Engine::transfer(const std::vector<Transfer>& transfers) {
  model_->held = true;
  const Seconds start = s4u::Engine::get_clock();
  // The network model ends a transfer only when the clock is this near to its time.
  s4u::Engine::set_config("surf/precision", std::max(1e-9, 1e-15 * start));
  std::vector<s4u::CommPtr> running;
  for (const auto& [from, to, size] : transfers)
    running.push_back(s4u::Comm::sendto_async(engine_->host_by_name(from), engine_->host_by_name(to),
                                              static_cast<std::uint64_t>(std::clamp(size, 1.0, 1e19))));
  for (const s4u::CommPtr& each : running) each->wait();
  model_->held = false;
  return s4u::Engine::get_clock() - start;
}

std::string Engine::simgrid_version() {
  return fmt::format("{}.{}.{}", SIMGRID_VERSION_MAJOR, SIMGRID_VERSION_MINOR, SIMGRID_VERSION_PATCH);
}

}  // namespace weft
