"""The ledger's bucket as CloudFormation."""

from infra.aws.cfn import (
    RETAINED,
    Json,
    attribute,
    differs,
    named,
    output,
    ref,
    resource,
    sub,
    text_parameter,
    when,
)

# Predictable like the tables' names, so that a new stack can't start over old tables with an empty bucket.
# Bucket names are global, hence the region and account. With the longest stage, no more of the 63 characters are left.
_DEFAULT_NAME = named("${AWS::Region}-${AWS::AccountId}")
_PUBLIC_ACCESS = ("BlockPublicAcls", "BlockPublicPolicy", "IgnorePublicAcls", "RestrictPublicBuckets")


def bucket() -> Json:
    name = text_parameter(
        "A name for the ledger's bucket; empty takes STACK-REGION-ACCOUNT",
        AllowedPattern="([a-z0-9][a-z0-9-]{1,61}[a-z0-9])?",
    )
    return {
        "Parameters": {"BucketName": name},
        "Conditions": {"NamesBucket": differs(ref("BucketName"), "")},
        "Resources": {"LedgerBucket": _bucket(), "LedgerBucketPolicy": _tls_only()},
        "Outputs": {"LedgerBucketName": output("The functions' RANKLINE_BUCKET", ref("LedgerBucket"))},
    }


def _bucket() -> Json:
    """It has no versioning, because old versions would keep the scores of erased players."""
    encryption = {"ServerSideEncryptionByDefault": {"SSEAlgorithm": "AES256"}}
    properties = {
        "BucketName": when("NamesBucket", ref("BucketName"), _DEFAULT_NAME),
        "BucketEncryption": {"ServerSideEncryptionConfiguration": [encryption]},
        "OwnershipControls": {"Rules": [{"ObjectOwnership": "BucketOwnerEnforced"}]},
        "PublicAccessBlockConfiguration": dict.fromkeys(_PUBLIC_ACCESS, True),
    }
    return resource("S3::Bucket", properties, **RETAINED)


def _tls_only() -> Json:
    statement = {
        "Effect": "Deny",
        "Principal": "*",
        "Action": "s3:*",
        "Resource": [attribute("LedgerBucket", "Arn"), sub("${LedgerBucket.Arn}/*")],
        "Condition": {"Bool": {"aws:SecureTransport": "false"}},
    }
    document = {"Version": "2012-10-17", "Statement": [statement]}
    return resource("S3::BucketPolicy", {"Bucket": ref("LedgerBucket"), "PolicyDocument": document})
