"""`ScoringService` over gRPC. docs/reference/grpc.md says how to generate `scoring_pb2*` from `scoring.proto`."""
