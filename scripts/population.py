"""The seeded population of fabrics and workloads on which scripts/model_errors.py measures `refined`."""

import random
from collections.abc import Callable
from dataclasses import dataclass, field

Keys = dict[str, object]

RULES = ("store-and-forward", "wormhole", "router", "cut-through")
BUFFERED_RULES = ("store-and-forward", "router", "cut-through")
CLUSTERS = ("wormhole-clusters", "multicore-clusters")


@dataclass(frozen=True)
class Member:
    system: str
    keys: Keys
    metrics: tuple[str, ...] = ("latency", "latency_p50", "latency_p99")
    """The tables are of the first."""
    along: str = "rate"
    values: tuple[float, ...] = ()
    """If there are none, it is run at shares of its saturation load."""
    files: dict[str, str] = field(default_factory=dict)


def draw_topology(draw: random.Random, rule: str, kinds: tuple[str, ...] = ()) -> Keys:
    # Without virtual channels, a torus or a dragonfly could deadlock.
    cyclic = [] if rule == "wormhole" else ["torus", "dragonfly"]
    kind = draw.choice(kinds or ["mesh", "fat-tree", "fat-tree", "hyperx", *cyclic])
    shape: Keys
    if kind == "fat-tree":
        trees = [(4, 3, 1), (4, 4, 1), (6, 3, 1), (8, 2, 1), (12, 2, 1), (6, 3, 2), (12, 2, 3)]
        ports, levels, taper = draw.choice(trees)
        shape = {"ports": ports, "levels": levels, "taper": taper}
    elif kind == "dragonfly":
        shape = {"hosts_per_switch": draw.randint(1, 3), "switches_per_group": draw.randint(3, 4), "global_links": 2}
    else:
        shape = {"size": draw.choice(["4x4", "5x5", "6x4", "8x8", "3x3x3"]), "hosts_per_switch": draw.choice([1, 1, 2])}
    routings = ["minimal", "minimal"]
    if rule != "wormhole" or kind == "fat-tree":
        routings.append("ecmp" if kind in ("fat-tree", "hyperx") else "valiant")
    if rule == "cut-through" and kind == "fat-tree":
        routings[0] = "spray"
    return {"topology.kind": kind, "routing": draw.choice(routings)} | {f"topology.{key}": shape[key] for key in shape}


def draw_switching(draw: random.Random, rule: str) -> Keys:
    keys: Keys = {"switching": rule, "link.bandwidth": "25 GB/s", "link.latency": draw.choice(["10 ns", "40 ns"])}
    if rule == "wormhole":
        keys |= {"buffer_flits": draw.choice([1, 2, 4, 16]), "link.latency": 0}  # Such small buffers cover no wire.
    elif rule == "router":
        keys |= {"buffer_flits": draw.choice([4, 8, 16]), "virtual_channels": draw.choice([4, 6, 8])}
        keys["link.latency"] = "10 ns"
    elif rule == "cut-through":
        keys["buffer_size"] = draw.choice(["enough", "32 KiB", "256 KiB", "ample"])
    return keys


def draw_size(draw: random.Random, rule: str) -> int:
    flits = {"wormhole": [3, 8, 32], "router": [1, 2, 4, 6, 8]}.get(rule, [4, 16, 32, 64])
    return 256 * draw.choice(flits)


def draw_pattern(draw: random.Random) -> Keys:
    pattern = draw.choice(["uniform", "uniform", "uniform", "hotspot", "local", "random-permutation"])
    return {"traffic.pattern": pattern} | ({"traffic.share": draw.choice([0.03, 0.1])} if pattern == "hotspot" else {})


def plain(draw: random.Random, base: str, kinds: tuple[str, ...] = ()) -> Member:
    if base not in CLUSTERS:
        keys = draw_switching(draw, base) | draw_topology(draw, base, kinds) | {"message_size": draw_size(draw, base)}
        return Member("network", keys | draw_pattern(draw))
    ports, levels = draw.choice([(4, 2), (4, 3), (6, 2), (8, 1), (8, 2)])
    keys = {"clusters": draw.choice([2, 4, 8, 16, 32]), "ports": ports, "levels": levels}
    if draw.random() < 0.25:
        keys = {"ports": ports, "sizes": [draw.randint(4, 48) for _ in range(draw.randint(2, 8))]}
    if base == "multicore-clusters":
        keys["cores"] = draw.choice([1, 2, 4])
    else:
        keys |= {"message_flits": draw.choice([3, 8, 32, 128]), "buffer_flits": draw.choice([1, 1, 4, 16])}
    return Member(base, keys | draw_pattern(draw))


def bursts(draw: random.Random) -> Member:
    member = plain(draw, draw.choice(RULES + CLUSTERS))
    member.keys.update({"traffic.arrivals": "bursty", "traffic.burst": draw.choice([4, 10, 30])})
    member.keys["traffic.duty"] = draw.choice([0.1, 0.25, 0.5])
    return member


def small_buffers(draw: random.Random) -> Member:
    member = plain(draw, "multicore-clusters")
    member.keys["buffer_packets"] = draw.choice([1, 2, 2, 3, 4])
    return member


def uneven_hops(draw: random.Random) -> Member:
    """One kind of hop takes up to 20 times as long as the others."""
    member = plain(draw, draw.choice(RULES + CLUSTERS + CLUSTERS[:1]))
    factor = 20 ** draw.random()
    if member.system == "network":
        member.keys["host_link.bandwidth"] = round(25e9 * factor ** draw.choice([-1, 1]), -6)
    else:
        hop = 256 / 500e6 if member.system == "wormhole-clusters" else 8192 / 500e6
        key = draw.choice(["outer.network_latency", "outer.network_latency", "outer.switch_latency"])
        member.keys[key] = round((factor - 1) * hop * (2 if "network" in key else 1), 12)
    return member


def slow_first_hops(draw: random.Random) -> Member:
    """A node's hop takes up to 20 times as long as those behind its concentrator."""
    member = plain(draw, "wormhole-clusters")
    member.keys["outer.network_latency"] = round((1.3 * 15 ** draw.random() - 1) * 2 * 256 / 500e6, 12)
    return member


def failed_links(draw: random.Random) -> Member:
    rule = draw.choice(["store-and-forward", "cut-through", "router"])
    member = plain(draw, rule, ("fat-tree", "hyperx", "torus"))
    member.keys.update({"failures.links": draw.randint(1, 3), "failures.seed": draw.randint(1, 1000)})
    member.keys["routing"] = draw.choice(["minimal", "ecmp"])
    if rule == "router":
        member.keys["virtual_channels"] = 8
    return member


def mixed_sizes(draw: random.Random) -> Member:
    rule = draw.choice([*RULES, "flow"])
    member = plain(draw, rule)
    del member.keys["message_size"]
    large = draw_size(draw, rule) * 2
    table = f"256 {draw.choice([0.3, 0.6, 0.8])}\n{large} 1\n"
    keys = member.keys | {"message_sizes": "sizes.txt", "between_sizes": draw.choice(["none", "uniform"])}
    return Member("network", keys, files={"sizes.txt": table})


def long_messages(draw: random.Random) -> Member:
    """They are longer than the buffers."""
    rule = draw.choice(["cut-through", "router"])
    member = plain(draw, rule)
    if rule == "router":
        member.keys.update({"buffer_flits": draw.choice([4, 8]), "message_size": 256 * draw.choice([9, 12, 20])})
    else:
        member.keys.update({"buffer_size": draw.choice(["enough", "32 KiB"])})
        member.keys["message_size"] = draw.choice(["48 KiB", "64 KiB", "128 KiB"])
    return member


def few_virtual_channels(draw: random.Random) -> Member:
    """Routers with the default buffers, and mostly with the fewest virtual channels that their routing needs."""
    member = plain(draw, "router")
    del member.keys["virtual_channels"], member.keys["buffer_flits"]
    if member.keys["routing"] == "valiant":
        member.keys["routing"] = "minimal"
    if member.keys["topology.kind"] in ("mesh", "fat-tree") and draw.random() < 0.5:
        member.keys["virtual_channels"] = 2
    return member


def default_routers(draw: random.Random) -> Member:
    """As above, with packets that are longer than the buffers. Those of the default size are."""
    member = few_virtual_channels(draw)
    member.keys["message_size"] = 256 * draw.choice([12, 20, 32, 32])
    return member


def regular_permutation(draw: random.Random, rule: str) -> Member:
    keys = draw_switching(draw, rule) | {"message_size": draw_size(draw, rule)}
    kind = draw.choice(["mesh", "hyperx", "mesh" if rule == "wormhole" else "torus"])
    keys |= {"topology.kind": kind, "topology.size": draw.choice(["4x4", "8x8"])}
    keys["traffic.pattern"] = draw.choice(["transpose", "bit-complement", "bit-reverse", "tornado", "shuffle", "shift"])
    return Member("network", keys)


def large_fabrics(draw: random.Random) -> Member:
    rule = draw.choice(["store-and-forward", "wormhole", "cut-through"])
    keys = draw_switching(draw, rule) | {"message_size": draw_size(draw, rule)} | draw_pattern(draw)
    if draw.random() < 0.3:
        return Member("network", keys | {"topology.kind": "mesh", "topology.size": draw.choice(["16x16", "8x8x8"])})
    ports, levels = draw.choice([(12, 3), (16, 3), (32, 2)])
    keys |= {"topology.kind": "fat-tree", "topology.ports": ports, "topology.levels": levels}
    return Member("network", keys | {"routing": draw.choice(["minimal", "ecmp"])})


def collective_of(draw: random.Random, choices: list[tuple[str, str]]) -> Member:
    rule = draw.choice(["store-and-forward", "router", "cut-through", "flow", "flow", "ethernet"])
    keys = draw_switching(draw, rule) | draw_topology(draw, rule) | {"workload": "collective"}
    if keys["routing"] == "valiant" or rule == "ethernet":
        keys["routing"] = "minimal"
    kind, algorithm = draw.choice(choices)
    keys |= {"collective.kind": kind, "collective.algorithm": algorithm}
    if algorithm == "halving-doubling" or rule in ("router", "ethernet") or draw.random() < 0.3:
        keys["collective.ranks"] = 16
    keys["placement"] = draw.choice(["packed", "packed", "random"])
    sizes = (16e3, 128e3) if rule == "router" else (16e3, 256e3, 4e6)
    return Member("network", keys, ("completion_time",), "collective.size", sizes)


def collectives(draw: random.Random) -> Member:
    return collective_of(draw, [("all-reduce", "ring"), ("all-reduce", "ring"), ("all-gather", "ring"),
                                ("all-reduce", "halving-doubling"), ("broadcast", "binomial")])


def all_to_all_and_trees(draw: random.Random) -> Member:
    return collective_of(draw, [("all-reduce", "tree"), ("all-to-all", "pairwise"), ("all-to-all", "all-at-once")])


def request_reply(draw: random.Random) -> Member:
    rule = draw.choice([*RULES, "router", "flow"])
    keys = draw_switching(draw, rule) | draw_topology(draw, rule) | {"workload": "request-reply"}
    keys |= {"reply_size": draw_size(draw, rule), "service_time": draw.choice(["0 ns", "200 ns", "1 us"])}
    keys |= {"think_time": draw.choice(["0 ns", "500 ns", "2 us"])}
    return Member("network", keys, ("round_trip", "throughput"), "outstanding", (1, 2, 4, 8, 16))


def coherence(draw: random.Random) -> Member:
    keys: Keys = {"protocol": draw.choice(["msi", "mesi", "moesi"]), "hit_ratio": draw.choice([0.6, 0.8, 0.95])}
    lines = draw.choice([1000, 10_000, 100_000])
    if draw.random() < 0.5:
        keys |= {"architecture": draw.choice(["ring-uma", "ring-numa", "mesh-numa"]), "nodes": draw.choice([4, 16, 32])}
        keys |= {"cache_size": "128 kB", "shared_size": 4000 * lines, "length": draw.choice(["10 m", "1 km", "100 km"])}
    else:
        rule = draw.choice(["store-and-forward", "router", "cut-through"])
        fabric = draw_switching(draw, rule) | draw_topology(draw, rule, ("mesh", "torus", "fat-tree"))
        fabric |= {"link.bandwidth": "4 GB/s"} | ({"flit_size": 32} if rule == "router" else {})
        keys |= {f"fabric.{key}": value for key, value in fabric.items()}
        keys |= {"line_size": 64, "cache_size": 2048, "shared_size": 64 * lines, "memory_time": "40 ns"}
    return Member("shared-memory", keys, ("access_time", "mips"), "share", (1e-3, 0.03, 1))


def optical_switch(draw: random.Random) -> Member:
    lines = draw.choice([[2e-9], [1e-9], [0.5e-9], [1e-9, 2e-9], [0.5e-9, 1e-9, 1.5e-9, 2e-9]])
    keys: Keys = {"slaves": 4, "units": draw.choice([20, 40, 80]), "delay_lines": lines}
    keys |= {"contention": draw.choice(["switch", "switch", "output"]), "remote_share": draw.choice([0, 0, 0.1])}
    return Member("optical-switch", keys, ("delay_line_wait", "scheduler_wait", "latency"))


def dynamic_table(draw: random.Random) -> Member:
    keys: Keys = {"churn": draw.choice(["birth-death", "random-walk", "office"]), "machines": draw.choice([10, 25, 50])}
    keys |= draw.choice([{}, {"costs": "measured"}])
    return Member("dynamic-table", keys, ("reshuffle_rate", "work"), "fraction", (0.85, 0.92, 1))


def of_base(base: str) -> Callable[[random.Random], Member]:
    return lambda draw: plain(draw, base)


KINDS: dict[str, Callable[[random.Random], Member]] = {base: of_base(base) for base in (*RULES, "flow", *CLUSTERS)} | {
    "bursts": bursts,
    "small buffers": small_buffers,
    "uneven hops": uneven_hops,
    "slow first hops": slow_first_hops,
    "failed links": failed_links,
    "mixed sizes": mixed_sizes,
    "long messages": long_messages,
    "few virtual channels": few_virtual_channels,
    "default routers": default_routers,
    "regular permutations": lambda draw: regular_permutation(draw, draw.choice(BUFFERED_RULES)),
    "wormhole permutations": lambda draw: regular_permutation(draw, "wormhole"),
    "large fabrics": large_fabrics,
    "collectives": collectives,
    "all-to-all and trees": all_to_all_and_trees,
    "request-reply": request_reply,
    "shared-memory": coherence,
    "optical-switch": optical_switch,
    "dynamic-table": dynamic_table,
}


def member_of(kind: str, seed: int, number: int) -> Member:
    """It is the same whatever else is drawn."""
    return KINDS[kind](random.Random(f"{kind} {seed} {number}"))
