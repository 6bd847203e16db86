"""A real Redis Cluster of three primaries on loopback, each with a replica if asked."""

import time
from collections import Counter

import redis
from redis.crc import key_slot

from tests.support.redis_server import RedisServer, free_port

PRIMARIES = 3
SLOTS = 16384


class RedisCluster:
    """Stands where a `RedisServer` does. Its `client` sends `flushall` and the like to every primary."""

    def __init__(self, directory, replicas=False):
        self.nodes, self._bus_ports = [], {}
        for number in range(PRIMARIES * (2 if replicas else 1)):
            (directory / str(number)).mkdir(parents=True)
            bus_port = free_port()
            options = [
                "--cluster-enabled",
                "yes",
                "--cluster-port",
                str(bus_port),
                "--repl-diskless-sync-delay",
                "0",
            ]
            node = RedisServer(directory / str(number), *options, "--cluster-node-timeout", "3000")
            self.nodes.append(node)
            self._bus_ports[node] = bus_port
        self.url = self.nodes[0].url

    def start(self):
        for number, node in enumerate(self.nodes, 1):
            _cluster(node.start(), "SET-CONFIG-EPOCH", number)
        for number, node in enumerate(self.nodes[:PRIMARIES]):
            _cluster(
                node, "ADDSLOTSRANGE", SLOTS * number // PRIMARIES, SLOTS * (number + 1) // PRIMARIES - 1
            )
        for number, node in enumerate(self.nodes):
            for other in self.nodes[:number]:
                _cluster(node, "MEET", "127.0.0.1", other.port, self._bus_ports[other])
        _wait_until(
            lambda: self.is_settled() and all(b"handshake" not in _cluster(n, "NODES") for n in self.nodes)
        )
        for replica, primary in zip(self.nodes[PRIMARIES:], self.nodes, strict=False):
            _cluster(replica, "REPLICATE", _cluster(primary, "MYID"))
        _wait_until(self.is_settled)
        self.client = redis.RedisCluster.from_url(self.url, protocol=2)
        return self

    def kill(self):
        for node in self.nodes:
            node.kill()

    def is_settled(self, without=None):
        def settled(node):
            state = _cluster(node, "INFO")
            linked = node.client.info("replication").get("master_link_status", "up") == "up"
            known = f"cluster_known_nodes:{len(self.nodes)}".encode() in state
            return linked and known and b"cluster_state:ok" in state and b"cluster_slots_ok:16384" in state

        return all(settled(node) for node in self.nodes if node is not without)

    def primary_holding_most(self):
        return max(self._primaries(), key=lambda node: node.client.dbsize())

    def primary_of(self, key):
        slot = key_slot(key.encode())
        ranges = _cluster(self.nodes[0], "SLOTS")
        port = next(primary[1] for first, last, primary, *_ in ranges if first <= slot <= last)
        return next(node for node in self.nodes if node.port == port)

    def stop_replication(self, primary):
        """Its replica gets no more writes, until the primary is restarted."""
        primary.client.execute_command("ACL", "SETUSER", "default", "-psync", "-sync")
        primary.client.client_kill_filter(_type="replica")

    def move_busy_slots(self, slots=8):
        """Moves the slots with the most keys to another primary, a few keys at a time. Yields within each."""
        source = self.primary_holding_most()
        target = next(node for node in self._primaries() if node is not source)
        source_id, target_id = _cluster(source, "MYID"), _cluster(target, "MYID")
        for slot, _ in Counter(map(key_slot, source.client.scan_iter())).most_common(slots):
            _cluster(target, "SETSLOT", slot, "IMPORTING", source_id)
            _cluster(source, "SETSLOT", slot, "MIGRATING", target_id)
            first = True
            while keys := _cluster(source, "GETKEYSINSLOT", slot, 5):
                source.client.execute_command("MIGRATE", "127.0.0.1", target.port, "", 0, 5000, "KEYS", *keys)
                if first:
                    first = False
                    yield
            for node in dict.fromkeys((target, source, *self._primaries())):
                _cluster(node, "SETSLOT", slot, "NODE", target_id)

    def _primaries(self):
        return [node for node in self.nodes if node.client.info("replication")["role"] == "master"]


def _cluster(node, *command):
    return node.client.execute_command("CLUSTER", *command)


def _wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline, "The cluster did not form"
        time.sleep(0.05)
