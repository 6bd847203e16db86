"""A backup of the DynamoDB tables."""


class Backup:
    def __init__(self, service):
        self._client = service.services.aws.client("dynamodb")
        self._items = {table: self._scan(table) for table in self._client.list_tables()["TableNames"]}

    def restore(self):
        for table, items in self._items.items():
            for item in self._scan(table):
                self._client.delete_item(TableName=table, Key={"pk": item["pk"], "sk": item["sk"]})
            for item in items:
                self._client.put_item(TableName=table, Item=item)

    def _scan(self, table):
        pages = self._client.get_paginator("scan").paginate(TableName=table)
        return [item for page in pages for item in page["Items"]]
