"""ElastiCache for Valkey. It is a cluster even with one shard, so that shards can be added without downtime."""

from infra.aws.cfn import STACK_NAME, Json, number_parameter, ref, resource, sub, text_parameter
from infra.aws.network import REDIS_PORT, SUBNETS

_PASSWORD = sub("{{resolve:secretsmanager:${RedisPassword}}}")

# Functions get the password itself: fetching the secret would add boto3's import and a call to every cold start.
REDIS_SETTINGS = {
    "RANKLINE_REDIS_URL": sub(f"rediss://${{Redis.ConfigurationEndPoint.Address}}:{REDIS_PORT}"),
    "RANKLINE_REDIS_PASSWORD": _PASSWORD,
    "RANKLINE_REDIS_CLUSTER": "true",
}


def valkey() -> Json:
    parameters = {
        "RedisNodeType": text_parameter(
            "ElastiCache node type", "cache.t4g.small", AllowedPattern=r"cache\.[a-z0-9]+\.[a-z0-9]+"
        ),
        "RedisShards": number_parameter("Shards add memory and write capacity", 1, 1, 250),
        "RedisReplicas": number_parameter("Replicas of each shard, for failover", 1, 1, 5),
    }
    engine = {
        "CacheParameterGroupFamily": "valkey8",
        "Description": "A full Redis must refuse writes: evicting would drop entries from rankings",
        "Properties": {"cluster-enabled": "yes", "maxmemory-policy": "noeviction"},
    }
    cluster = {
        "ReplicationGroupDescription": STACK_NAME,
        "Engine": "valkey",
        "EngineVersion": "8.2",
        "CacheNodeType": ref("RedisNodeType"),
        "ClusterMode": "enabled",
        "NumNodeGroups": ref("RedisShards"),
        "ReplicasPerNodeGroup": ref("RedisReplicas"),
        "AutomaticFailoverEnabled": True,
        "MultiAZEnabled": True,
        "TransitEncryptionEnabled": True,
        "AtRestEncryptionEnabled": True,
        "AuthToken": _PASSWORD,
        "Port": REDIS_PORT,
        "CacheParameterGroupName": ref("RedisParameters"),
        "CacheSubnetGroupName": ref("RedisSubnets"),
        "SecurityGroupIds": [ref("RedisGroup")],
    }
    subnets = {"Description": STACK_NAME, "SubnetIds": SUBNETS}
    resources = {
        "RedisParameters": resource("ElastiCache::ParameterGroup", engine),
        "RedisSubnets": resource("ElastiCache::SubnetGroup", subnets),
        "Redis": resource(
            "ElastiCache::ReplicationGroup", cluster, UpdatePolicy={"UseOnlineResharding": True}
        ),
    }
    return {"Parameters": parameters, "Resources": resources}
