"""A Redis set up as the template sets up ElastiCache: a cluster of one shard, behind TLS and a password."""

import ipaddress
from datetime import UTC, datetime, timedelta
from urllib.parse import quote

import redis
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from tests.support.redis_server import RedisServer, free_port

PASSWORD = "a-redis-password-for-tests"


class ElastiCacheLike(RedisServer):
    def __init__(self, directory):
        certificate, key = _self_signed(directory)
        tls_port = free_port()
        options = {
            "cluster-enabled": "yes",
            "cluster-announce-ip": "127.0.0.1",
            "cluster-port": free_port(),
            "tls-port": tls_port,
            "tls-cluster": "yes",
            "tls-cert-file": certificate,
            "tls-ca-cert-file": certificate,
            "tls-key-file": key,
            "tls-auth-clients": "no",
            "requirepass": PASSWORD,
            "maxmemory": "256mb",
            "maxmemory-policy": "noeviction",
        }
        super().__init__(
            directory, *(part for name, value in options.items() for part in (f"--{name}", str(value)))
        )
        self.client = redis.Redis.from_url(self.url, password=PASSWORD, protocol=2)
        self.secure_url = f"rediss://:{PASSWORD}@127.0.0.1:{tls_port}?ssl_ca_certs={quote(str(certificate))}"

    def start(self):
        super().start()
        self.client.execute_command("CLUSTER", "ADDSLOTSRANGE", 0, 16383)
        return self

    def is_ready(self):
        return self.client.execute_command("CLUSTER INFO")["cluster_state"] == "ok"


def _self_signed(directory):
    key, now = ec.generate_private_key(ec.SECP256R1()), datetime.now(UTC)
    name = x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, "Rankline tests")])
    loopback = x509.SubjectAlternativeName([x509.IPAddress(ipaddress.ip_address("127.0.0.1"))])
    certificate = (
        x509.CertificateBuilder(
            name, name, key.public_key(), 1, now - timedelta(hours=1), now + timedelta(days=1)
        )
        .add_extension(loopback, critical=False)
        .sign(key, hashes.SHA256())
    )
    pem, plain = serialization.Encoding.PEM, serialization.NoEncryption()
    (directory / "redis.crt").write_bytes(certificate.public_bytes(pem))
    (directory / "redis.key").write_bytes(key.private_bytes(pem, serialization.PrivateFormat.PKCS8, plain))
    return directory / "redis.crt", directory / "redis.key"
