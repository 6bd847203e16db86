from tests.support.faults import instead_of


def test_a_batch_goes_on_for_as_long_as_each_call_gets_something_done(service):
    table, keys = service.services.data_table, [("large", str(number)) for number in range(30)]
    table.put_many({"pk": pk, "sk": sk} for pk, sk in keys)
    call = table._call

    def three_at_most(_, operation, RequestItems):
        wanted = RequestItems[table.name]
        first, rest = (
            {table.name: wanted | {"Keys": some}} for some in (wanted["Keys"][:3], wanted["Keys"][3:])
        )
        return call(operation, RequestItems=first) | {"UnprocessedKeys": rest if wanted["Keys"][3:] else {}}

    with instead_of(type(table), "_call", three_at_most):
        assert len(table.get_many(keys)) == 30
