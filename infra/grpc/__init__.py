"""`ScoringService` over gRPC. docs/grpc.md says how the `scoring_pb2*` files are made from `scoring.proto`."""
